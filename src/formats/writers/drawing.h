/* A graph, or a part of one, with further fields on it, in the formats of other tools. Composing
 * takes time linear in the graph and its attributes. */
#ifndef FORMATS_WRITERS_DRAWING_H
#define FORMATS_WRITERS_DRAWING_H

#include "formats/writers/document.h"

typedef enum { DRAWING_JSON, DRAWING_CSV, DRAWING_CYTOSCAPE, DRAWING_GRAPHML } drawing_format;
extern const char *const drawing_format_names[]; /* NULL-terminated */

/* What it points at must outlive the stream. */
typedef struct {
    drawing_format format;
    bool raw; /* leave CSV unguarded against spreadsheets */
    const fl_graph *graph;
    const double *weights;          /* the graph's, or NULL to leave them out */
    const bool *chosen;             /* by node; NULL for all. An edge needs both its ends */
    table node_fields, edge_fields; /* their rows are not used */
} drawing;

/* Takes `out`, which is still without text, even on failure. */
stream *drawing_open(document *out, const drawing *picture, fl_error *error);

#endif
