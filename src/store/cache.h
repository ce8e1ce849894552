/* The memory budget, and the loaded graphs and results that are charged to it.
 *
 * An entry is held while it is pinned, and merely cached after that: it makes way for anything that
 * needs the room. The cached entries are few, so finding one is a walk down a short list.
 */
#ifndef STORE_CACHE_H
#define STORE_CACHE_H

#include "store/store.h"

typedef enum { CACHED_GRAPH, CACHED_RESULT } cache_kind;

typedef struct cache_entry {
    union { /* first, so that a pointer to either is one to the entry */
        pinned_graph graph;
        pinned_result result;
    };
    bool ready;

    /* The cache's own. */
    struct cache *owner;
    struct cache_entry *next;
    fl_arena arena;
    cache_kind kind;
    char id[STORE_ID_SIZE];
    uint64_t bytes;
    size_t pins;
    bool forgotten;
} cache_entry;

/* Starts as CACHE_OF(bytes). */
typedef struct cache {
    pthread_mutex_t lock;
    pthread_cond_t loaded;
    cache_entry *entries; /* the most recently used first */
    memory_usage usage;
} cache;

#define CACHE_OF(bytes)                                                                            \
    ((cache){PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, .usage.capacity = (bytes)})

/* Nothing may be pinned any more. */
void cache_release(cache *self);

memory_usage cache_usage(cache *self);

/* Changes a share of the budget from `*held` to `bytes`. Only growth can fail. */
bool cache_charge(cache *self, uint64_t *held, uint64_t bytes, fl_error *error);

/* What is free, counting the graph as free too if it is pinned: a job on it will share it. */
uint64_t cache_room_beside(cache *self, const char *graph_id);

/* An entry that is not `ready` is the caller's to fill, and to finish or unpin. Whoever else wants
 * it waits for that, so nothing is loaded twice. */
cache_entry *cache_pin(cache *self, cache_kind kind, const char *id, fl_error *error);

/* Charges the entry with the size of its contents, and makes it ready. */
bool cache_finish(cache_entry *entry, fl_error *error);

void cache_unpin(cache_entry *entry);
FL_DEFINE_OWNED(cache_entry, cache_unpin)

/* The entry goes as soon as it is not pinned. */
void cache_forget(cache *self, cache_kind kind, const char *id);

#endif
