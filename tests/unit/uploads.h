/* Tables of bodies and what reading them should give. */
#ifndef TESTS_UPLOADS_H
#define TESTS_UPLOADS_H

#include "formats/read.h"
#include "tests/support/testing.h"

/* `query` is such as "weight=none&header=true". Besides a request's keys it takes `envelope=true`,
 * `max_nodes`, `max_edges` and `max_id`. The body is copied, so that reading past it is caught. */
bool try_upload(fl_text body, const char *query, upload *parsed, fl_error *error);
upload upload_of(const char *body, const char *query);
upload upload_of_file(const char *path);

/* Edges, loops and lone nodes in canonical order, as in "a-b b-c:2.5 c-c z". */
void describe_graph(const fl_graph *graph, fl_buffer *text);

/* An attribute by node, as in "x,,y"; empty where the graph lacks it. */
void assert_attribute(const fl_graph *graph, const char *name, const char *expected);

typedef struct {
    const char *body, *graph;
    const char *warnings; /* all their codes, in order and parted by spaces; NULL for none */
    const char *query;
} reading;

typedef struct {
    const char *body;
    fl_status status;
    const char *code;
    size_t line;
    const char *says; /* a part of the message */
    const char *pointer, *query;
} refusal;

void assert_readings(const reading *cases, size_t count);
void assert_refusals(const refusal *cases, size_t count);

#endif
