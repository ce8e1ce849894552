#include <faultline/partition.h>

#include "core/sort.h"

/* Union-find inside the labels themselves. A parent is never higher than its child. */
static uint32_t find_root(uint32_t *parents, uint32_t node)
{
    while (parents[node] != node) {
        parents[node] = parents[parents[node]];
        node = parents[node];
    }
    return node;
}

static uint32_t connect(const fl_network *network, const bool *kept, const uint32_t *groups,
                        uint32_t *labels)
{
    for (uint32_t node = 0; node < network->node_count; node++)
        labels[node] = node;
    for (uint32_t e = 0; e < network->edge_count; e++) {
        fl_edge edge = network->edges[e];
        if ((kept && !kept[e]) || (groups && groups[edge.source] != groups[edge.target]) ||
            labels[edge.source] == labels[edge.target])
            continue;
        uint32_t first = find_root(labels, edge.source), second = find_root(labels, edge.target);
        labels[FL_MAX(first, second)] = FL_MIN(first, second);
    }
    uint32_t count = 0;
    for (uint32_t node = 0; node < network->node_count; node++)
        labels[node] = labels[node] == node ? count++ : labels[labels[node]];
    return count;
}

uint32_t fl_components(const fl_network *network, const bool *kept, uint32_t *labels)
{
    return connect(network, kept, NULL, labels);
}

uint32_t fl_connected_pieces(const fl_network *network, const uint32_t *groups, uint32_t *labels)
{
    return connect(network, NULL, groups, labels);
}

uint32_t fl_label_count(const uint32_t *labels, uint32_t node_count)
{
    uint32_t count = 0;
    for (uint32_t node = 0; node < node_count; node++)
        count = FL_MAX(count, labels[node] + 1); /* FL_NONE wraps to 0 */
    return count;
}

bool fl_number_by_size(uint32_t *labels, uint32_t node_count, fl_error *error)
{
    FL_AUTO(fl_arena) scratch = {0};
    uint32_t label_count = fl_label_count(labels, node_count), count = 0;
    uint32_t *seen_as = fl_new(&scratch, uint32_t, label_count); /* counted from 1 */
    uint32_t *numbers = fl_new(&scratch, uint32_t, label_count);
    uint64_t *outsiders = fl_new(&scratch, uint64_t, label_count);
    if (!fl_arena_ok(&scratch, error))
        return false;

    for (uint32_t node = 0; node < node_count; node++) {
        if (seen_as[labels[node]] == 0) {
            outsiders[count] = node_count;
            seen_as[labels[node]] = ++count;
        }
        labels[node] = seen_as[labels[node]] - 1;
        outsiders[labels[node]]--;
    }
    const uint32_t *order = fl_order_by_key(outsiders, count, &scratch, error);
    if (!order)
        return false;
    for (uint32_t number = 0; number < count; number++)
        numbers[order[number]] = number;
    for (uint32_t node = 0; node < node_count; node++)
        labels[node] = numbers[labels[node]];
    return true;
}

bool fl_group_by_label(const uint32_t *labels, uint32_t item_count, fl_groups *groups,
                       fl_arena *arena, fl_error *error)
{
    uint32_t count = fl_label_count(labels, item_count);
    uint32_t *starts = fl_new(arena, uint32_t, (size_t)count + 2);
    uint32_t *members = fl_new(arena, uint32_t, item_count);
    if (!fl_arena_ok(arena, error))
        return false;

    uint32_t *cursors = starts + 1;
    for (uint32_t item = 0; item < item_count; item++)
        if (labels[item] != FL_NONE)
            cursors[labels[item] + 1]++;
    fl_accumulate(cursors, count);
    for (uint32_t item = 0; item < item_count; item++)
        if (labels[item] != FL_NONE)
            members[cursors[labels[item]]++] = item;
    *groups = (fl_groups){count, starts, members};
    return true;
}
