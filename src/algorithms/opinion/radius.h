/* Decaying confidence: before step t, an edge is cut if its ends' actions are more than R ρ^t
 * apart.
 *
 * A watch remembers how wide the gaps at each node of a batch were, so a step costs the rows of the
 * nodes whose actions changed, and of those that the radius has caught up with.
 */
#ifndef OPINION_RADIUS_H
#define OPINION_RADIUS_H

#include "algorithms/opinion/pruning.h"

/* No two actions are further apart. */
#define FL_WIDEST_GAP 2

#define FL_DEFAULT_RADIUS 20
#define FL_DEFAULT_DECAY 0.99

/* The descriptions of R and rho, which differ between methods in their defaults. */
#define FL_PARAM_RADIUS(default)                                                                   \
    {                                                                                              \
        .name = "R", .type = FL_PARAM_NUMBER, .default_value = (default), .maximum = 1e6,          \
        .exclusive_minimum = true,                                                                 \
        .description = "The confidence radius at the start: before step t, an edge is cut if its " \
                       "ends' actions are more than R times rho^t apart.",                         \
    }
#define FL_PARAM_DECAY(default)                                                                    \
    {                                                                                              \
        .name = "rho", .type = FL_PARAM_NUMBER, .default_value = (default), .maximum = 1,          \
        .exclusive_minimum = true,                                                                 \
        .description = "The factor by which the confidence radius shrinks at each step.",          \
    }

typedef struct {
    double start, decay;
} fl_radius;

fl_radius fl_radius_of(const fl_params *params);
float fl_radius_at(fl_radius radius, uint32_t step);

/* Refuses prepared parameters under which no edge could ever be cut. */
bool fl_check_radius(const fl_params *params, fl_error *error);

/* An edge's gap is at most the larger of its ends' `gaps`. */
typedef struct {
    float *gaps, *block_gaps; /* by place, and the widest of each block of places */
    float widest;
    bool current; /* false makes the next look start afresh */
} fl_watch;

/* The arena remembers a failure. */
fl_watch fl_watch_new(uint32_t node_count, fl_arena *arena);

/* Marks the edges that are wider than `radius` in the integrator's batch number `index`. While the
 * watch is current, it must look after every step. */
void fl_mark_beyond(fl_pruning *pruning, uint32_t index, fl_watch *watch, float radius);

#endif
