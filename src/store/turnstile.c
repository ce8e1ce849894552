#include "store/turnstile.h"

enum { MAX_PASSENGERS = 32 };

/* Lives on the stack of the thread that waits. Each has its own condition, so one turn wakes one
 * thread however many there are. */
typedef struct waiter {
    struct waiter *next;
    pthread_cond_t condition;
    bool alone, woken, failed;
    fl_error *error;
} waiter;

static void sleep_until_woken(turnstile *self, waiter *me)
{
    pthread_cond_init(&me->condition, NULL);
    while (!me->woken)
        pthread_cond_wait(&me->condition, &self->lock);
    pthread_cond_destroy(&me->condition);
}

static void wake(waiter *sleeper)
{
    sleeper->woken = true;
    pthread_cond_signal(&sleeper->condition);
}

static void pass_turn(turnstile *self)
{
    waiter *next = self->first;
    self->taken = next != NULL;
    if (next) {
        self->first = next->next;
        wake(next);
    }
}

bool turnstile_enter(turnstile *self, bool alone)
{
    pthread_mutex_lock(&self->lock);
    if (self->taken) {
        waiter me = {.alone = alone};
        *(self->first ? &self->last->next : &self->first) = &me;
        self->last = &me;
        sleep_until_woken(self, &me);
        if (self->last == &me)
            self->last = NULL;
    }
    self->taken = true;
    bool open = self->passenger_count > 0;
    pthread_mutex_unlock(&self->lock);
    return open;
}

bool turnstile_can_ride(turnstile *self)
{
    pthread_mutex_lock(&self->lock);
    bool can = self->first && !self->first->alone && self->passenger_count < MAX_PASSENGERS;
    pthread_mutex_unlock(&self->lock);
    return can;
}

bool turnstile_ride(turnstile *self, fl_error *error)
{
    pthread_mutex_lock(&self->lock);
    waiter me = {.next = self->passengers, .error = error};
    self->passengers = &me;
    self->passenger_count++;
    pass_turn(self);
    sleep_until_woken(self, &me);
    pthread_mutex_unlock(&self->lock);
    return !me.failed;
}

void turnstile_leave(turnstile *self, const fl_error *failure)
{
    pthread_mutex_lock(&self->lock);
    pass_turn(self);
    for (waiter *each = self->passengers; each; each = each->next) {
        each->failed = failure != NULL;
        if (failure)
            *each->error = *failure;
        wake(each);
    }
    self->passengers = NULL;
    self->passenger_count = 0;
    pthread_mutex_unlock(&self->lock);
}
