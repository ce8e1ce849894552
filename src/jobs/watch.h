/* Lets threads sleep until a job changes. A change is only a hint to look in the store again. */
#ifndef JOBS_WATCH_H
#define JOBS_WATCH_H

#include <pthread.h>
#include <stdbool.h>
#include <sys/queue.h>

typedef struct watcher watcher;

/* Starts with its lock initialised. */
typedef struct {
    pthread_mutex_t lock;
    LIST_HEAD(, watcher) all;
    bool closed;
} watch_list;

/* Starts as {0}, and must not move once it is added. */
struct watcher {
    const char *job_id; /* NULL for all jobs */
    bool wants_progress;

    watch_list *list;
    LIST_ENTRY(watcher) links;
    pthread_cond_t woken;
    bool changed;
};

/* Add a watcher before looking at the job, so that no change falls in between. */
void watcher_add(watcher *self, watch_list *list);
void watcher_release(watcher *self);

typedef enum { WATCH_CHANGED, WATCH_TIMED_OUT, WATCH_CLOSED } watch_event;

/* Reports each change since the last call once. `deadline` is on clock_seconds(). */
watch_event watcher_wait(watcher *self, double deadline);
void watcher_wake(watcher *self);

/* Has the signature of the store's on_change. */
void watch_notify(void *list, const char *job_id, bool progress_only);

/* Ends every wait, now and later. */
void watch_close(watch_list *list);

#endif
