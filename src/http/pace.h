/* Hangs up on clients that stall or trickle. libmicrohttpd only counts idleness, under which a byte
 * a second lasts for ever.
 *
 * Each connection has a deadline while it is the client's turn. Every byte that moves buys a little
 * time, so that a transfer of any size succeeds at the minimum rate or above. Time cannot be saved
 * up, or a fast start would pay for days of trickling.
 */
#ifndef HTTP_PACE_H
#define HTTP_PACE_H

#include <pthread.h>
#include <stddef.h>
#include <sys/queue.h>

typedef struct pace pace;

typedef struct {
    double patience_s, bytes_per_second;
    pthread_mutex_t lock;
    LIST_HEAD(, pace) all;
} pace_list;

/* NULL when out of memory. The client's turn starts at once. */
pace *pace_add(pace_list *list, int socket);
void pace_remove(pace *self);

void pace_start_turn(pace *self);
void pace_pause_turn(pace *self);
void pace_resume_turn(pace *self);
void pace_credit(pace *self, size_t bytes);

/* To be called every second or so. Returns the number of connections. */
size_t pace_enforce(pace_list *list);

#endif
