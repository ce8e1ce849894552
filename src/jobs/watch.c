#include "jobs/watch.h"

#include "support/clock.h"

#include <string.h>

void watcher_add(watcher *self, watch_list *list)
{
    pthread_cond_init(&self->woken, NULL);
    self->list = list;
    pthread_mutex_lock(&list->lock);
    LIST_INSERT_HEAD(&list->all, self, links);
    pthread_mutex_unlock(&list->lock);
}

void watcher_release(watcher *self)
{
    if (!self->list)
        return;
    pthread_mutex_lock(&self->list->lock);
    LIST_REMOVE(self, links);
    pthread_mutex_unlock(&self->list->lock);
    pthread_cond_destroy(&self->woken);
    self->list = NULL;
}

watch_event watcher_wait(watcher *self, double deadline)
{
    watch_list *list = self->list;
    pthread_mutex_lock(&list->lock);
    while (!self->changed && !list->closed && clock_wait_until(&self->woken, &list->lock, deadline))
        continue;
    watch_event event = self->changed ? WATCH_CHANGED : WATCH_TIMED_OUT;
    if (list->closed)
        event = WATCH_CLOSED;
    self->changed = false;
    pthread_mutex_unlock(&list->lock);
    return event;
}

void watcher_wake(watcher *self)
{
    pthread_mutex_lock(&self->list->lock);
    self->changed = true;
    pthread_cond_signal(&self->woken);
    pthread_mutex_unlock(&self->list->lock);
}

void watch_notify(void *list, const char *job_id, bool progress_only)
{
    watch_list *watchers = list;
    pthread_mutex_lock(&watchers->lock);
    for (watcher *each = LIST_FIRST(&watchers->all); each; each = LIST_NEXT(each, links)) {
        if ((progress_only && !each->wants_progress) ||
            (job_id && each->job_id && strcmp(job_id, each->job_id) != 0))
            continue;
        each->changed = true;
        pthread_cond_signal(&each->woken);
    }
    pthread_mutex_unlock(&watchers->lock);
}

void watch_close(watch_list *list)
{
    pthread_mutex_lock(&list->lock);
    list->closed = true;
    for (watcher *each = LIST_FIRST(&list->all); each; each = LIST_NEXT(each, links))
        pthread_cond_signal(&each->woken);
    pthread_mutex_unlock(&list->lock);
}
