/* Counts and durations, in the text format of Prometheus. Thread-safe. */
#ifndef SUPPORT_TELEMETRY_H
#define SUPPORT_TELEMETRY_H

#include <faultline/memory.h>
#include <pthread.h>

/* A counter and a histogram of durations, for each set of labels that has been seen. */
typedef struct {
    const char *counter_name, *counter_help, *histogram_name, *histogram_help;
    pthread_mutex_t lock;
    fl_buffer series;
} tally;

/* `labels` such as `status="200"` must come from a fixed set, never from a client. */
void tally_add(tally *self, double seconds, const char *labels, ...) FL_PRINTF(3);
void tally_print(tally *self, fl_buffer *out);
void tally_release(tally *self);

void gauge_print(fl_buffer *out, const char *name, const char *help, double value);

#endif
