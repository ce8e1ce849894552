#include "support/clock.h"

#include <errno.h>
#include <stdio.h>
#include <time.h>

enum { MICROSECONDS = 1000000 };

double clock_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

timestamp clock_timestamp(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (timestamp)now.tv_sec * MICROSECONDS + now.tv_nsec / 1000;
}

timestamp_text clock_format(timestamp time)
{
    timestamp_text formatted;
    time_t seconds = time / MICROSECONDS;
    struct tm parts = {0};
    gmtime_r(&seconds, &parts);
    size_t length = strftime(formatted.text, sizeof formatted.text, "%FT%T", &parts);
    snprintf(formatted.text + length, sizeof formatted.text - length, ".%06dZ",
             (int)(time % MICROSECONDS));
    return formatted;
}

bool clock_wait_until(pthread_cond_t *condition, pthread_mutex_t *lock, double deadline)
{
    time_t seconds = (time_t)deadline;
    struct timespec until = {seconds, (long)((deadline - (double)seconds) * 1e9)};
    return pthread_cond_clockwait(condition, lock, CLOCK_MONOTONIC, &until) != ETIMEDOUT;
}
