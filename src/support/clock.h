#ifndef SUPPORT_CLOCK_H
#define SUPPORT_CLOCK_H

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

/* Seconds on a clock that never jumps. */
double clock_seconds(void);

/* Microseconds since 1970. */
typedef int64_t timestamp;

timestamp clock_timestamp(void);

typedef struct {
    char text[32];
} timestamp_text;

/* RFC 3339, in UTC. */
timestamp_text clock_format(timestamp time);

/* False once clock_seconds() has reached `deadline`. */
bool clock_wait_until(pthread_cond_t *condition, pthread_mutex_t *lock, double deadline);

#endif
