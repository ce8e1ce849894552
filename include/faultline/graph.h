/* A graph in canonical form: the same nodes and edges in any order give the same arrays. */
#ifndef FAULTLINE_GRAPH_H
#define FAULTLINE_GRAPH_H

#include <faultline/network.h>

/* Sparse, so that many names on few nodes each cost no more than they did in the input. */
typedef struct {
    fl_scalars names;       /* sorted by bytes */
    const uint32_t *starts; /* attribute a's entries are starts[a] up to starts[a + 1] */
    const uint32_t *nodes;  /* by entry, ascending within an attribute */
    fl_scalars values;      /* by entry */
} fl_attributes;

typedef struct {
    fl_network network;
    fl_scalars ids; /* by node; all FL_NUMBER or all FL_STRING */
    fl_attributes attributes;

    /* Filled in by fl_graph_complete(). */
    bool integer_ids; /* nodes are in order of value, not of bytes */
    uint32_t self_loops;

    fl_arena arena; /* owns the graph and all its arrays */
} fl_graph;

/* For code that fills in the canonical arrays itself; others use a builder. */
fl_graph *fl_graph_new(fl_error *error);
bool fl_graph_complete(fl_graph *graph, fl_error *error);

void fl_graph_free(fl_graph *graph);
FL_DEFINE_OWNED(fl_graph, fl_graph_free)

/* These two give FL_NONE for a name that the graph lacks. */
uint32_t fl_graph_find_node(const fl_graph *graph, fl_text id);
uint32_t fl_graph_find_attribute(const fl_graph *graph, fl_text name);

/* FL_NULL where the node has no value. */
fl_scalar fl_graph_attribute(const fl_graph *graph, uint32_t attribute, uint32_t node);

#endif
