/* From the body of a request to a graph in memory, within the server's limits. */
#ifndef HTTP_INTAKE_H
#define HTTP_INTAKE_H

#include "formats/read.h"
#include "http/exchange.h"

/* Starts as {0}. */
typedef struct {
    pinned_graph *graph; /* not stored yet; NULL only for a job's envelope without one */
    json_t *envelope;
    reservation envelope_memory;
    fl_warnings warnings;
} intake;

bool intake_read(exchange *call, bool with_envelope, intake *taken);
void intake_release(intake *taken);

#endif
