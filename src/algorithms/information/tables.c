/* A view is a node's row with its labels named and placed in communities. Memberships add up the
 * views by community. Both cost O(nodes top_k log top_k).
 */
#include "algorithms/information/tables.h"

#include <faultline/metrics.h>
#include <faultline/partition.h>
#include <math.h>
#include <stdlib.h>

/* A node belongs to each community that has this much of its largest share. */
#define OVERLAP_RATIO 0.2

enum { NODE_GRAIN = 1024, SHORT_ROW = 32 };

static bool comes_before(const fl_belief *first, const fl_belief *second)
{
    return fl_belief_rank(*first) > fl_belief_rank(*second);
}

static int compare_beliefs(const void *first, const void *second)
{
    return comes_before(second, first) - comes_before(first, second);
}

/* By falling share, then by label. The labels differ. */
static void sort_beliefs(fl_belief *beliefs, size_t count)
{
    if (count > SHORT_ROW) {
        qsort(beliefs, count, sizeof *beliefs, compare_beliefs);
        return;
    }
    fl_belief unsorted[SHORT_ROW];
    memcpy(unsorted, beliefs, count * sizeof *beliefs);
    for (size_t i = 0; i < count; i++) {
        size_t place = 0; /* counting has no branch to mispredict */
        for (size_t other = 0; other < count; other++)
            place += comes_before(&unsorted[other], &unsorted[i]);
        beliefs[place] = unsorted[i];
    }
}

/* Views */

typedef struct {
    const fl_context *context;
    const fl_diffusion *diffusion;
    const uint32_t *communities;
    fl_views *views;
    uint32_t *homes;    /* by a label's name */
    size_t *first_rows; /* by node */
    fl_belief *sorted;  /* a row for each slot */
} view_task;

bool fl_views_start(size_t rows, fl_views *views, fl_columns *columns, fl_error *error)
{
    *views = (fl_views){
        .nodes = fl_new(&columns->arena, uint32_t, rows),
        .abouts = fl_new(&columns->arena, uint32_t, rows),
        .communities = fl_new(&columns->arena, uint32_t, rows),
        .shares = fl_new(&columns->arena, float, rows),
    };
    return fl_arena_ok(&columns->arena, error);
}

/* A label's home is the community with most of the nodes where it leads, or FL_NONE. */
static bool find_homes(const uint32_t *leaders, const uint32_t *communities, uint32_t node_count,
                       uint32_t *homes, fl_error *error)
{
    FL_AUTO(fl_arena) scratch = {0};
    fl_contingency table;
    uint32_t *most = fl_new(&scratch, uint32_t, node_count);
    if (!fl_arena_ok(&scratch, error) ||
        !fl_tabulate(leaders, communities, node_count, &table, &scratch, error))
        return false;
    for (uint32_t label = 0; label < node_count; label++)
        homes[label] = FL_NONE;
    for (uint32_t i = 0; i < table.cell_count; i++) {
        fl_overlap cell = table.cells[i];
        if (cell.shared > most[cell.first] ||
            (cell.shared == most[cell.first] && cell.second < homes[cell.first])) {
            most[cell.first] = cell.shared;
            homes[cell.first] = cell.second;
        }
    }
    return true;
}

static void write_views(void *argument, size_t begin, size_t end, unsigned slot)
{
    const view_task *task = argument;
    const fl_knowledge *knowledge = &task->diffusion->knowledge;
    fl_views *views = task->views;
    fl_belief *sorted = task->sorted + slot * knowledge->rows.width;
    for (uint32_t node = (uint32_t)begin; node < end && !fl_is_cancelled(task->context); node++) {
        uint32_t length = knowledge->rows.lengths[node];
        memcpy(sorted, fl_row(&knowledge->rows, node), length * sizeof *sorted);
        sort_beliefs(sorted, length);
        for (size_t i = 0, row = task->first_rows[node]; i < length; i++, row++) {
            uint32_t name = knowledge->names[fl_label_of(sorted[i])];
            views->nodes[row] = node;
            views->abouts[row] = name;
            views->shares[row] = (float)fl_amount_of(sorted[i]) / (float)FL_WHOLE_SHARE;
            /* The clean-up may have parted a node from the home of the label that it follows. */
            views->communities[row] = i == 0 ? task->communities[node] : task->homes[name];
        }
    }
}

bool fl_views_add_level(const fl_context *context, const fl_diffusion *diffusion,
                        const uint32_t *communities, fl_views *views)
{
    const fl_rows *rows = &diffusion->knowledge.rows;
    uint32_t node_count = diffusion->knowledge.network->node_count;
    FL_AUTO(fl_arena) scratch = {0};
    view_task task = {
        .context = context,
        .diffusion = diffusion,
        .communities = communities,
        .views = views,
        .homes = fl_new(&scratch, uint32_t, node_count),
        .first_rows = fl_new(&scratch, size_t, node_count),
        .sorted = fl_new(&scratch, fl_belief, fl_pool_threads(context->pool) * rows->width),
    };
    if (!fl_arena_ok(&scratch, context->error) ||
        !find_homes(diffusion->leaders, communities, node_count, task.homes, context->error))
        return false;

    size_t row = views->starts[views->level_count];
    for (uint32_t node = 0; node < node_count; node++) {
        task.first_rows[node] = row;
        row += rows->lengths[node];
    }
    views->starts[++views->level_count] = row;
    fl_parallel(context->pool, node_count, NODE_GRAIN, write_views, &task);
    return fl_checkpoint(context, 0);
}

bool fl_add_views(const fl_views *views, bool with_levels, fl_columns *columns, fl_error *error)
{
    size_t rows = views->starts[views->level_count];
    fl_columns_borrow(columns, "views.node", FL_NODE, rows, 1, views->nodes);
    fl_columns_borrow(columns, "views.about", FL_NODE, rows, 1, views->abouts);
    fl_columns_borrow(columns, "views.share", FL_F32, rows, 1, views->shares);
    fl_columns_borrow(columns, "views.community", FL_U32, rows, 1, views->communities);
    uint32_t *levels = with_levels ? fl_columns_add(columns, "views.level", FL_U32, rows, 1) : NULL;
    for (uint32_t level = 0; levels && level < views->level_count; level++)
        for (size_t row = views->starts[level]; row < views->starts[level + 1]; row++)
            levels[row] = level;
    return fl_arena_ok(&columns->arena, error);
}

/* Memberships */

/* Turns one node's views, from `begin` to `end`, into shares of communities, and returns how many.
 * `sums` is by community, and all 0 before and after. */
static size_t find_memberships(const fl_views *views, size_t begin, size_t end, double *sums,
                               fl_belief *found)
{
    double largest = 0;
    for (size_t row = begin; row < end; row++) {
        uint32_t community = views->communities[row];
        if (community != FL_NONE) {
            sums[community] += views->shares[row];
            largest = FL_MAX(largest, sums[community]);
        }
    }
    size_t count = 0;
    for (size_t row = begin; row < end; row++) {
        uint32_t community = views->communities[row];
        if (community == FL_NONE)
            continue;
        if (row == begin || sums[community] >= OVERLAP_RATIO * largest) {
            found[count] = fl_belief_of((uint32_t)(sums[community] * FL_WHOLE_SHARE), community);
            count++;
        }
        sums[community] = 0;
    }
    sort_beliefs(found, count);
    return count;
}

bool fl_add_memberships(const fl_context *context, const fl_views *views, uint32_t level,
                        const uint32_t *communities, uint32_t node_count, fl_columns *columns)
{
    size_t first = views->starts[level], last = views->starts[level + 1];
    FL_AUTO(fl_arena) scratch = {0};
    double *sums = fl_new(&scratch, double, fl_label_count(communities, node_count));
    fl_belief *found = fl_new(&scratch, fl_belief, last - first);
    size_t *starts = fl_new(&scratch, size_t, (size_t)node_count + 1);
    if (!fl_arena_ok(&scratch, context->error))
        return false;
    size_t end = first;
    for (uint32_t node = 0; node < node_count; node++) {
        if (node % NODE_GRAIN == 0 && !fl_checkpoint(context, 0))
            return false;
        size_t begin = end;
        while (end < last && views->nodes[end] == node)
            end++;
        starts[node + 1] =
            starts[node] + find_memberships(views, begin, end, sums, found + starts[node]);
    }

    size_t rows = starts[node_count];
    uint32_t *nodes = fl_columns_add(columns, "memberships.node", FL_NODE, rows, 1);
    uint32_t *joined = fl_columns_add(columns, "memberships.community", FL_U32, rows, 1);
    float *shares = fl_columns_add(columns, "memberships.share", FL_F32, rows, 1);
    if (!fl_arena_ok(&columns->arena, context->error))
        return false;
    for (uint32_t node = 0; node < node_count; node++) {
        double total = 0;
        for (size_t row = starts[node]; row < starts[node + 1]; row++)
            total += fl_amount_of(found[row]);
        for (size_t row = starts[node]; row < starts[node + 1]; row++) {
            nodes[row] = node;
            joined[row] = fl_label_of(found[row]);
            shares[row] = (float)(fl_amount_of(found[row]) / total);
        }
    }
    return true;
}

/* Series */

bool fl_add_series(const fl_moment *history, uint32_t last, fl_columns *columns, fl_error *error)
{
    size_t rows = (size_t)last + 1;
    uint32_t *steps = fl_columns_add(columns, "series.step", FL_U32, rows, 1);
    double *entropy = fl_columns_add(columns, "series.entropy", FL_F64, rows, 1);
    double *change = fl_columns_add(columns, "series.entropy_change", FL_F64, rows, 1);
    double *crisp = fl_columns_add(columns, "series.crisp_entropy", FL_F64, rows, 1);
    if (!fl_arena_ok(&columns->arena, error))
        return false;
    for (uint32_t step = 0; step <= last; step++) {
        steps[step] = step;
        entropy[step] = history[step].entropy;
        change[step] = step > 0 ? entropy[step] - entropy[step - 1] : NAN;
        crisp[step] = history[step].crisp_entropy;
    }
    return true;
}
