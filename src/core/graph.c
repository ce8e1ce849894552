#include <faultline/graph.h>

#include "core/random.h"

fl_graph *fl_graph_new(fl_error *error)
{
    fl_arena arena = {0};
    fl_graph *graph = fl_new(&arena, fl_graph, 1);
    if (!fl_arena_ok(&arena, error))
        return NULL;
    graph->arena = arena;
    return graph;
}

void fl_graph_free(fl_graph *graph)
{
    if (graph)
        fl_arena_release(&graph->arena);
}

/* The same on every machine, unlike the dictionary's hash: results depend on it. */
static uint64_t key_of(fl_text id)
{
    uint64_t key = id.length;
    for (size_t at = 0; at < id.length; at += sizeof key) {
        uint64_t word = 0;
        for (size_t i = at; i < id.length && i < at + sizeof key; i++)
            word = word << 8 | (unsigned char)id.bytes[i];
        key = fl_mix_pair(key, word);
    }
    return key;
}

bool fl_graph_complete(fl_graph *graph, fl_error *error)
{
    fl_network *network = &graph->network;
    uint64_t *keys = fl_new(&graph->arena, uint64_t, network->node_count);
    if (!fl_arena_ok(&graph->arena, error))
        return false;
    graph->integer_ids = true;
    graph->self_loops = 0;
    for (uint32_t node = 0; node < network->node_count; node++) {
        fl_text id = fl_scalar_at(&graph->ids, node).text;
        keys[node] = key_of(id);
        graph->integer_ids = graph->integer_ids && fl_text_is_integer(id);
        graph->self_loops += network->loops && network->loops[node] > 0;
    }
    network->keys = keys;
    return fl_network_link(network, &graph->arena, error);
}

static uint32_t search(const fl_scalars *sorted, fl_text wanted, int (*compare)(fl_text, fl_text))
{
    uint32_t low = 0, high = sorted->count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        int order = compare(fl_scalar_at(sorted, middle).text, wanted);
        if (order == 0)
            return middle;
        if (order < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return FL_NONE;
}

uint32_t fl_graph_find_node(const fl_graph *graph, fl_text id)
{
    if (!graph->integer_ids)
        return search(&graph->ids, id, fl_text_compare);
    return fl_text_is_integer(id) ? search(&graph->ids, id, fl_integer_compare) : FL_NONE;
}

uint32_t fl_graph_find_attribute(const fl_graph *graph, fl_text name)
{
    return search(&graph->attributes.names, name, fl_text_compare);
}

fl_scalar fl_graph_attribute(const fl_graph *graph, uint32_t attribute, uint32_t node)
{
    const fl_attributes *attributes = &graph->attributes;
    uint32_t low = attributes->starts[attribute], end = attributes->starts[attribute + 1];
    if (end - low == graph->network.node_count)
        return fl_scalar_at(&attributes->values, low + node);

    for (uint32_t high = end; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (attributes->nodes[middle] < node)
            low = middle + 1;
        else
            high = middle;
    }
    if (low < end && attributes->nodes[low] == node)
        return fl_scalar_at(&attributes->values, low);
    return (fl_scalar){FL_NULL, {"", 0}};
}
