/* What the formats of a drawing share: the graph laid out as tables. */
#ifndef FORMATS_WRITERS_GRAPH_TABLES_H
#define FORMATS_WRITERS_GRAPH_TABLES_H

#include "formats/writers/drawing.h"

/* `nodes` starts with `id`. `edges` starts with `source` and `target`, and `loops`, whose items are
 * nodes, has the same fields. */
typedef struct {
    table nodes, edges, loops;
} graph_tables;

bool graph_tables_lay_out(graph_tables *tables, const drawing *picture, fl_arena *arena,
                          fl_error *error);

/* The graph's attributes by node, named so as not to clash with the fields of `nodes`. */
const sparse_fields *graph_tables_attributes(const fl_graph *graph, const table *nodes,
                                             fl_arena *arena, fl_error *error);

bool graphml_compose(document *out, const fl_graph *graph, const graph_tables *tables,
                     fl_error *error);

#endif
