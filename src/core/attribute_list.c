#include "core/attribute_list.h"

#include "core/sort.h"

typedef struct {
    uint32_t name, handle;
} owner;

bool fl_attribute_list_add(fl_attribute_list *list, uint32_t handle, fl_text name, fl_scalar value,
                           fl_error *error)
{
    owner added = {fl_dictionary_add(&list->names, (fl_scalar){FL_STRING, name}, error), handle};
    if (added.name == FL_NONE)
        return false;
    fl_buffer_append(&list->owners, &added, sizeof added);
    return fl_buffer_ok(&list->owners, error) && fl_scalar_list_add(&list->values, value, error);
}

void fl_attribute_list_release(fl_attribute_list *list)
{
    fl_dictionary_release(&list->names);
    fl_scalar_list_release(&list->values);
    fl_buffer_release(&list->owners);
}

/* Sets the graph's attribute names, and returns for each value its attribute above its node. */
static uint64_t *place_values(const fl_attribute_list *list, const uint32_t *node_of,
                              fl_graph *graph, fl_arena *scratch, fl_error *error)
{
    const fl_scalars *names = &list->names.entries.view;
    uint32_t *attribute_of = fl_new(scratch, uint32_t, names->count);
    uint64_t *places = fl_new(scratch, uint64_t, list->values.view.count);
    const uint32_t *order = fl_order_texts(names, false, scratch, error);
    if (!order || !fl_scalars_gather(names, order, names->count, &graph->attributes.names,
                                     &graph->arena, error))
        return NULL;
    for (uint32_t attribute = 0; attribute < names->count; attribute++)
        attribute_of[order[attribute]] = attribute;

    const owner *owners = (const owner *)list->owners.bytes;
    for (uint32_t i = 0; i < list->values.view.count; i++)
        places[i] = (uint64_t)attribute_of[owners[i].name] << 32 | node_of[owners[i].handle];
    return places;
}

static bool check_repeat(const fl_graph *graph, uint64_t place, fl_scalar first, fl_scalar second,
                         fl_error *error)
{
    if (first.kind == second.kind && fl_text_equal(first.text, second.text))
        return true;
    return fl_fail(error, FL_INVALID, "conflicting_attribute",
                   "Node \"%.*s\" has two values for \"%.*s\": %.*s and %.*s. List each node once.",
                   FL_QUOTE(fl_scalar_at(&graph->ids, (uint32_t)place).text),
                   FL_QUOTE(fl_scalar_at(&graph->attributes.names, (uint32_t)(place >> 32)).text),
                   FL_QUOTE(first.text), FL_QUOTE(second.text));
}

bool fl_merge_attributes(const fl_attribute_list *list, const uint32_t *node_of, fl_graph *graph,
                         fl_error *error)
{
    FL_AUTO(fl_arena) scratch = {0};
    const fl_scalars *values = &list->values.view;
    const uint64_t *places = place_values(list, node_of, graph, &scratch, error);
    uint32_t *order = places ? fl_order_by_key(places, values->count, &scratch, error) : NULL;
    if (!order)
        return false;
    uint32_t *starts = fl_new(&graph->arena, uint32_t, (size_t)graph->attributes.names.count + 1);
    uint32_t *nodes = fl_new(&graph->arena, uint32_t, values->count);
    if (!fl_arena_ok(&graph->arena, error))
        return false;

    uint32_t kept = 0;
    for (uint32_t i = 0; i < values->count; i++) {
        uint64_t place = places[order[i]];
        if (kept == 0 || place != places[order[kept - 1]]) {
            starts[(place >> 32) + 1]++;
            nodes[kept] = (uint32_t)place;
            order[kept++] = order[i];
        } else if (!check_repeat(graph, place, fl_scalar_at(values, order[kept - 1]),
                                 fl_scalar_at(values, order[i]), error)) {
            return false;
        }
    }
    fl_accumulate(starts, graph->attributes.names.count);
    graph->attributes.starts = starts;
    graph->attributes.nodes = nodes;
    return fl_scalars_gather(values, order, kept, &graph->attributes.values, &graph->arena, error);
}
