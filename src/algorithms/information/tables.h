/* The tables that information dynamics adds to a partition. */
#ifndef INFORMATION_TABLES_H
#define INFORMATION_TABLES_H

#include "algorithms/information/diffusion.h"
#include "algorithms/information/plateaus.h"

#include <faultline/columns.h>

/* The `views` table while it is filled, one level after another. */
typedef struct {
    uint32_t *nodes, *abouts, *communities;
    float *shares;
    size_t starts[FL_MAX_LEVELS + 1]; /* the first row of each level, and the end of the last */
    uint32_t level_count;
} fl_views;

/* The bytes of one row of `views`, with its level, and of `memberships` and `series`. */
enum { FL_VIEW_BYTES = 20, FL_MEMBERSHIP_BYTES = 12, FL_SERIES_BYTES = 28 };

/* With room for `rows` rows in the arena of `columns`. */
bool fl_views_start(size_t rows, fl_views *views, fl_columns *columns, fl_error *error);

/* Adds the present step as a level whose partition is `communities`. */
bool fl_views_add_level(const fl_context *context, const fl_diffusion *diffusion,
                        const uint32_t *communities, fl_views *views);

bool fl_add_views(const fl_views *views, bool with_levels, fl_columns *columns, fl_error *error);

/* From the views of `level`, whose partition is `communities`. */
bool fl_add_memberships(const fl_context *context, const fl_views *views, uint32_t level,
                        const uint32_t *communities, uint32_t node_count, fl_columns *columns);

/* From history[0] to history[last]. */
bool fl_add_series(const fl_moment *history, uint32_t last, fl_columns *columns, fl_error *error);

#endif
