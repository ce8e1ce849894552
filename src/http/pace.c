#include "http/pace.h"

#include "support/clock.h"

#include <math.h>
#include <stdlib.h>
#include <sys/socket.h>

struct pace {
    pace_list *list;
    LIST_ENTRY(pace) links;
    int socket;
    _Atomic double deadline; /* written by the connection's own thread alone */
    double time_left;
};

pace *pace_add(pace_list *list, int socket)
{
    pace *self = calloc(1, sizeof *self);
    if (!self)
        return NULL;
    self->list = list;
    self->socket = socket;
    pace_start_turn(self);

    pthread_mutex_lock(&list->lock);
    LIST_INSERT_HEAD(&list->all, self, links);
    pthread_mutex_unlock(&list->lock);
    return self;
}

void pace_remove(pace *self)
{
    pthread_mutex_lock(&self->list->lock);
    LIST_REMOVE(self, links);
    pthread_mutex_unlock(&self->list->lock);
    free(self);
}

void pace_start_turn(pace *self)
{
    self->deadline = clock_seconds() + self->list->patience_s;
}

void pace_pause_turn(pace *self)
{
    self->time_left = self->deadline - clock_seconds();
    self->deadline = INFINITY;
}

void pace_resume_turn(pace *self)
{
    self->deadline = clock_seconds() + self->time_left;
}

void pace_credit(pace *self, size_t bytes)
{
    double saved_up = fmin(self->deadline, clock_seconds() + self->list->patience_s);
    self->deadline = saved_up + (double)bytes / self->list->bytes_per_second;
}

size_t pace_enforce(pace_list *list)
{
    size_t count = 0;
    double now = clock_seconds();
    pthread_mutex_lock(&list->lock);
    for (pace *each = LIST_FIRST(&list->all); each; each = LIST_NEXT(each, links), count++)
        if (each->deadline < now)
            shutdown(each->socket, SHUT_RDWR);
    pthread_mutex_unlock(&list->lock);
    return count;
}
