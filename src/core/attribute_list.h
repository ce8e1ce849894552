/* Node attributes as a file lists them, and how they become a graph's. */
#ifndef CORE_ATTRIBUTE_LIST_H
#define CORE_ATTRIBUTE_LIST_H

#include "core/dictionary.h"

#include <faultline/graph.h>

/* Starts as {0}. */
typedef struct {
    fl_dictionary names;
    fl_scalar_list values;
    fl_buffer owners; /* by value, its name and its node's handle */
} fl_attribute_list;

bool fl_attribute_list_add(fl_attribute_list *list, uint32_t handle, fl_text name, fl_scalar value,
                           fl_error *error);
void fl_attribute_list_release(fl_attribute_list *list);

/* Fills in the attributes of `graph`, whose ids are set. `node_of` maps a handle to its node. */
bool fl_merge_attributes(const fl_attribute_list *list, const uint32_t *node_of, fl_graph *graph,
                         fl_error *error);

#endif
