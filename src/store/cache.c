#include "store/cache.h"

#include "store/ids.h"

/* Loading is quick, so the cache is for what is in use just now, and a server at rest stays small.
 * It stretches to twice its largest entry, so that one large graph and its result fit as well. */
enum { MAX_CACHED_ENTRIES = 64, MODEST_BYTES = 32 << 20 };

static void free_entries(cache_entry *entry)
{
    while (entry) {
        if (entry->kind == CACHED_RESULT)
            fl_columns_release(&entry->result.columns);
        else if (entry->graph.graph)
            fl_graph_free((fl_graph *)entry->graph.graph);
        fl_arena arena = entry->arena;
        entry = entry->next;
        fl_arena_release(&arena);
    }
}

/* Evicts what is forgotten or over a bound. The memory is freed after the lock is let go. */
static void trim_and_unlock(cache *self)
{
    uint64_t largest = 0;
    for (const cache_entry *entry = self->entries; entry; entry = entry->next)
        if (entry->pins == 0 && !entry->forgotten)
            largest = FL_MAX(largest, entry->bytes);
    uint64_t room = self->usage.capacity - self->usage.held;
    room = FL_MIN(room, FL_MAX(MODEST_BYTES, 2 * largest));

    cache_entry *evicted = NULL;
    size_t kept = 0;
    self->usage.cached = 0;
    for (cache_entry **link = &self->entries, *entry; (entry = *link);) {
        if (entry->pins > 0) {
            link = &entry->next;
        } else if (!entry->forgotten && kept < MAX_CACHED_ENTRIES &&
                   self->usage.cached + entry->bytes <= room) {
            kept++;
            self->usage.cached += entry->bytes;
            link = &entry->next;
        } else {
            *link = entry->next;
            entry->next = evicted;
            evicted = entry;
        }
    }
    pthread_mutex_unlock(&self->lock);
    free_entries(evicted);
}

void cache_release(cache *self)
{
    free_entries(fl_take(self->entries));
}

memory_usage cache_usage(cache *self)
{
    pthread_mutex_lock(&self->lock);
    memory_usage usage = self->usage;
    pthread_mutex_unlock(&self->lock);
    return usage;
}

static bool refuse(memory_usage usage, uint64_t bytes, fl_error *error)
{
    if (bytes > usage.capacity)
        return fl_fail(error, FL_TOO_LARGE, "memory_limit",
                       "This needs about %.1f MB of memory and the server has %.1f MB in all; "
                       "raise --memory.",
                       (double)bytes / 1e6, (double)usage.capacity / 1e6);
    return fl_fail(error, FL_UNAVAILABLE, "memory_busy",
                   "This needs about %.1f MB of memory and other work holds %.1f of the server's "
                   "%.1f MB; try again shortly.",
                   (double)bytes / 1e6, (double)usage.held / 1e6, (double)usage.capacity / 1e6);
}

bool cache_charge(cache *self, uint64_t *held, uint64_t bytes, fl_error *error)
{
    pthread_mutex_lock(&self->lock);
    memory_usage others = self->usage;
    others.held -= *held;
    bool fits = bytes <= others.capacity - others.held;
    if (fits) {
        self->usage.held = others.held + bytes;
        *held = bytes;
    }
    if (self->usage.cached > self->usage.capacity - self->usage.held)
        trim_and_unlock(self);
    else
        pthread_mutex_unlock(&self->lock);
    return fits || refuse(others, bytes, error);
}

/* The link that points at the entry, or the NULL at the end of the list. */
static cache_entry **find(cache *self, cache_kind kind, const char *id)
{
    cache_entry **link = &self->entries;
    while (*link && ((*link)->forgotten || (*link)->kind != kind || strcmp((*link)->id, id) != 0))
        link = &(*link)->next;
    return link;
}

uint64_t cache_room_beside(cache *self, const char *graph_id)
{
    pthread_mutex_lock(&self->lock);
    const cache_entry *graph = *find(self, CACHED_GRAPH, graph_id);
    uint64_t room = self->usage.capacity - self->usage.held;
    room += graph && graph->pins > 0 ? graph->bytes : 0;
    pthread_mutex_unlock(&self->lock);
    return room;
}

static cache_entry *new_entry(cache *self, cache_kind kind, const char *id, fl_error *error)
{
    fl_arena arena = {0};
    cache_entry *entry = fl_new(&arena, cache_entry, 1);
    if (!fl_arena_ok(&arena, error))
        return NULL;
    entry->owner = self;
    entry->arena = arena;
    entry->kind = kind;
    id_copy(entry->id, id);
    return entry;
}

cache_entry *cache_pin(cache *self, cache_kind kind, const char *id, fl_error *error)
{
    pthread_mutex_lock(&self->lock);
    cache_entry **link;
    while (*(link = find(self, kind, id)) && !(*link)->ready)
        pthread_cond_wait(&self->loaded, &self->lock);

    cache_entry *entry = *link ? *link : new_entry(self, kind, id, error);
    if (entry) {
        *link = entry->next;
        entry->next = self->entries;
        self->entries = entry;
        if (entry->pins++ == 0) {
            self->usage.cached -= entry->bytes;
            self->usage.held += entry->bytes;
        }
    }
    pthread_mutex_unlock(&self->lock);
    return entry;
}

bool cache_finish(cache_entry *entry, fl_error *error)
{
    cache *self = entry->owner;
    const fl_arena *contents =
        entry->kind == CACHED_GRAPH ? &entry->graph.graph->arena : &entry->result.columns.arena;
    /* No more than that, since it is what jobs and replies count on when they reserve the rest. */
    if (!cache_charge(self, &entry->bytes, contents->bytes, error))
        return false;
    pthread_mutex_lock(&self->lock);
    entry->ready = true;
    pthread_cond_broadcast(&self->loaded);
    pthread_mutex_unlock(&self->lock);
    return true;
}

void cache_unpin(cache_entry *entry)
{
    cache *self = entry->owner;
    pthread_mutex_lock(&self->lock);
    if (!entry->ready) {
        entry->forgotten = true;
        pthread_cond_broadcast(&self->loaded);
    }
    if (--entry->pins == 0)
        self->usage.held -= entry->bytes;
    trim_and_unlock(self);
}

void cache_forget(cache *self, cache_kind kind, const char *id)
{
    pthread_mutex_lock(&self->lock);
    cache_entry *entry = *find(self, kind, id);
    if (entry)
        entry->forgotten = true;
    trim_and_unlock(self);
}
