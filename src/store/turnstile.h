/* Turns at SQLite's one writer, first come first served, so that a small write waits for at most
 * one chunk of each large one.
 *
 * Writers also share the wait for the disk. One that finds another behind it leaves its transaction
 * open and becomes a passenger; the last in line commits for all and tells them how it went.
 */
#ifndef STORE_TURNSTILE_H
#define STORE_TURNSTILE_H

#include <faultline/error.h>
#include <pthread.h>

/* Starts as {.lock = PTHREAD_MUTEX_INITIALIZER}. */
typedef struct {
    pthread_mutex_t lock;
    bool taken;
    struct waiter *first, *last;
    struct waiter *passengers;
    size_t passenger_count;
} turnstile;

/* True if the turn comes with an open transaction, which it never does to one who goes `alone`. */
bool turnstile_enter(turnstile *self, bool alone);

/* The rest is for whoever has the turn. */
bool turnstile_can_ride(turnstile *self);

/* Passes the turn on, and waits for the commit. */
bool turnstile_ride(turnstile *self, fl_error *error);

/* Passes the turn on with no transaction open. `failure` is NULL if the passengers' work is safe.
 */
void turnstile_leave(turnstile *self, const fl_error *failure);

#endif
