/* One JSON object a line on standard error, so users' text can never forge a line. */
#ifndef SUPPORT_LOG_H
#define SUPPORT_LOG_H

#include <faultline/error.h>
#include <jansson.h>

/* Writes `fields`, which it frees, after the time, the level and the event. */
void log_event(const char *level, const char *event, json_t *fields);

/* For a failure that no client will hear of. */
void log_failure(const char *event, const fl_error *error);

#endif
