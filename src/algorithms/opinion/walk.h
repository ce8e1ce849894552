/* The random-walk matrix P = D⁻¹A, laid out for the integrator.
 *
 * Nodes are renumbered so that neighbours lie close in memory: a walk's arrays, and those of the
 * runs on it, go by these places. Edges keep their numbers. A row can lose arcs where it stands.
 */
#ifndef OPINION_WALK_H
#define OPINION_WALK_H

#include <faultline/context.h>
#include <faultline/network.h>

/* Keeps the inverse of a row's strength finite. */
#define FL_LIGHTEST_WEIGHT 1e-300

typedef struct {
    uint32_t begin, end;
    double inverse_strength; /* 0 for an empty row */
} fl_row;

static inline uint32_t fl_row_length(const fl_row *row)
{
    return row->end - row->begin;
}

/* So far past any row, `neighbors` still holds valid places, for loops that look ahead. */
enum { FL_ARCS_AHEAD = 1024 };

typedef struct {
    const fl_network *network;
    uint32_t node_count;
    atomic_size_t arc_count;  /* of those that remain */
    uint32_t *nodes, *places; /* the network's node at each place, and the inverse */
    uint64_t *keys;
    fl_row *rows;
    uint32_t *hubs, hub_count; /* rows so long that rounding would swallow small changes to a sum */
    float *scales;             /* by place, the inverse strength without weights, else 1 */
    uint32_t *neighbors;       /* by arc; a self-loop is one arc */
    double *weights;           /* by arc; NULL where all are 1 */
    uint32_t *edges; /* by arc, FL_NONE for a self-loop; NULL unless the walk can be pruned */
} fl_walk;

bool fl_walk_build(const fl_context *context, const fl_network *network, bool prunable,
                   fl_walk *walk, fl_arena *arena);
double fl_walk_bytes(const fl_network *network, bool prunable);

/* Drops from these rows the arcs whose edges are not `kept`, and renormalises them. Calls for
 * different rows may be concurrent. */
void fl_walk_prune(fl_walk *walk, const uint32_t *places, size_t count, const bool *kept);

/* Writes every node once to `nodes`, in an order that is quick to integrate. */
bool fl_order_nodes(const fl_context *context, const fl_network *network, uint32_t *nodes);

#endif
