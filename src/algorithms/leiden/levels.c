/* Levels nest, so the number of communities both orders them and tells repeats apart. */
#include "algorithms/leiden/levels.h"

void fl_levels_release(fl_levels *levels)
{
    fl_buffer_release(&levels->rows);
    levels->count = 0;
}

bool fl_levels_add(fl_levels *levels, const uint32_t *labels, fl_error *error)
{
    fl_buffer_append(&levels->rows, labels, levels->node_count * sizeof *labels);
    levels->count++;
    return fl_buffer_ok(&levels->rows, error);
}

static const uint32_t *row(const fl_levels *levels, uint32_t level)
{
    return (const uint32_t *)(const void *)levels->rows.bytes + (size_t)level * levels->node_count;
}

static uint32_t count_communities(const uint32_t *labels, uint32_t node_count, bool *seen)
{
    uint32_t count = 0;
    memset(seen, 0, node_count);
    for (uint32_t node = 0; node < node_count; node++) {
        count += !seen[labels[node]];
        seen[labels[node]] = true;
    }
    return count;
}

/* The level with the most communities below `bound`, or FL_NONE. */
static uint32_t next_coarser(const uint32_t *counts, uint32_t level_count, uint32_t bound)
{
    uint32_t next = FL_NONE;
    for (uint32_t level = 0; level < level_count; level++)
        if (counts[level] < bound && (next == FL_NONE || counts[level] > counts[next]))
            next = level;
    return next;
}

bool fl_levels_publish(fl_levels *levels, fl_result *result, fl_error *error)
{
    uint32_t width = levels->node_count;
    if (!fl_levels_add(levels, result->communities, error))
        return false;
    FL_AUTO(fl_arena) scratch = {0};
    uint32_t *counts = fl_new(&scratch, uint32_t, levels->count);
    uint32_t *chosen = fl_new(&scratch, uint32_t, levels->count);
    bool *seen = fl_new(&scratch, bool, width);
    if (!fl_arena_ok(&scratch, error))
        return false;
    for (uint32_t level = 0; level < levels->count; level++)
        counts[level] = count_communities(row(levels, level), width, seen);

    uint32_t distinct = 0;
    for (uint32_t level = next_coarser(counts, levels->count, FL_NONE); level != FL_NONE;
         level = next_coarser(counts, levels->count, counts[level])) {
        if (counts[level] == counts[levels->count - 1])
            fl_result_add_figure(result, "level", FL_PARAM_INTEGER, distinct);
        chosen[distinct++] = level;
    }
    uint32_t *column =
        fl_columns_add(&result->columns, "levels.community", FL_U32, distinct, width);
    if (!fl_arena_ok(&result->columns.arena, error))
        return false;
    for (size_t i = 0; i < distinct && width > 0; i++)
        memcpy(column + i * width, row(levels, chosen[i]), width * sizeof *column);
    return true;
}

double fl_levels_bytes(const fl_network *network)
{
    /* A pass typically merges three nodes into one. */
    return sizeof(uint32_t) * (2 + log(network->node_count + 1.0) / log(3)) * network->node_count;
}
