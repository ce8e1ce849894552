/* One set of helper threads for all runs.
 *
 * The caller of a loop always works on it, and idle helpers join in, so a loop never waits for a
 * thread and may contain another. Pieces are handed out by an atomic counter. Waking a sleeper
 * costs more than many a loop, so both sides watch for a moment before they sleep. They do not
 * yield meanwhile: on a busy machine that gives away a whole time slice.
 */
#include <faultline/context.h>

#include <pthread.h>
#include <time.h>

#define WATCH_SECONDS 200e-6

typedef struct loop {
    fl_task *task;
    void *argument;
    size_t count, grain;
    atomic_size_t next;
    atomic_uint helpers;
    struct loop *earlier;
} loop;

struct fl_pool {
    pthread_mutex_t lock;
    pthread_cond_t loop_opened, helper_left;
    loop *open_loops;
    atomic_uint openings;
    bool stopping;
    atomic_uint slots_taken;
    unsigned helper_count;
    pthread_t *helpers;
    fl_arena arena;
};

static double seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void work_on(loop *work, unsigned slot)
{
    for (;;) {
        size_t begin = atomic_fetch_add(&work->next, work->grain);
        if (begin >= work->count)
            return;
        work->task(work->argument, begin, FL_MIN(begin + work->grain, work->count), slot);
    }
}

/* The unfinished loop with the fewest helpers, so that concurrent runs share them evenly. */
static loop *neediest_loop(const fl_pool *pool)
{
    loop *best = NULL;
    for (loop *each = pool->open_loops; each; each = each->earlier)
        if (each->next < each->count && (!best || each->helpers <= best->helpers))
            best = each;
    return best;
}

static void await_opening(fl_pool *pool)
{
    unsigned seen = pool->openings;
    pthread_mutex_unlock(&pool->lock);
    for (double end = seconds() + WATCH_SECONDS; pool->openings == seen && seconds() < end;)
        continue;
    pthread_mutex_lock(&pool->lock);
    if (pool->openings == seen && !pool->stopping)
        pthread_cond_wait(&pool->loop_opened, &pool->lock);
}

static void *help(void *argument)
{
    fl_pool *pool = argument;
    unsigned slot = ++pool->slots_taken; /* 0 is the caller's */
    pthread_mutex_lock(&pool->lock);
    while (!pool->stopping) {
        loop *work = neediest_loop(pool);
        if (!work) {
            await_opening(pool);
            continue;
        }
        work->helpers++;
        pthread_mutex_unlock(&pool->lock);
        work_on(work, slot);
        work->helpers--; /* the last touch: the caller may return at once */
        pthread_mutex_lock(&pool->lock);
        pthread_cond_broadcast(&pool->helper_left);
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

static void open_loop(fl_pool *pool, loop *work)
{
    pthread_mutex_lock(&pool->lock);
    work->earlier = pool->open_loops;
    pool->open_loops = work;
    pool->openings++;
    pthread_mutex_unlock(&pool->lock);
    pthread_cond_broadcast(&pool->loop_opened);
}

static void close_loop(fl_pool *pool, const loop *work)
{
    for (double end = seconds() + WATCH_SECONDS; work->helpers > 0 && seconds() < end;)
        continue;
    pthread_mutex_lock(&pool->lock);
    loop **link = &pool->open_loops;
    while (*link != work)
        link = &(*link)->earlier;
    *link = work->earlier;
    while (work->helpers > 0)
        pthread_cond_wait(&pool->helper_left, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
}

void fl_parallel(fl_pool *pool, size_t count, size_t grain, fl_task *task, void *argument)
{
    loop work = {.task = task, .argument = argument, .count = count, .grain = FL_MAX(grain, 1)};
    bool shared = fl_pool_threads(pool) > 1 && count > work.grain;
    if (shared)
        open_loop(pool, &work);
    work_on(&work, 0);
    if (shared)
        close_loop(pool, &work);
}

fl_pool *fl_pool_new(unsigned threads, fl_error *error)
{
    fl_arena arena = {0};
    FL_OWNED(fl_pool) pool = fl_new(&arena, fl_pool, 1);
    if (!fl_arena_ok(&arena, error))
        return NULL;
    *pool = (fl_pool){.lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP,
                      .loop_opened = PTHREAD_COND_INITIALIZER,
                      .helper_left = PTHREAD_COND_INITIALIZER,
                      .arena = arena};
    pool->helpers = fl_new(&pool->arena, pthread_t, threads);
    if (!fl_arena_ok(&pool->arena, error))
        return NULL;
    for (; pool->helper_count + 1 < threads; pool->helper_count++) {
        if (pthread_create(&pool->helpers[pool->helper_count], NULL, help, pool) != 0) {
            fl_set_error(error, FL_UNAVAILABLE, "no_threads", "Cannot start %u threads.", threads);
            return NULL;
        }
    }
    return fl_take(pool);
}

void fl_pool_free(fl_pool *pool)
{
    if (!pool)
        return;
    pthread_mutex_lock(&pool->lock);
    pool->stopping = true;
    pthread_cond_broadcast(&pool->loop_opened);
    pthread_mutex_unlock(&pool->lock);
    for (unsigned i = 0; i < pool->helper_count; i++)
        pthread_join(pool->helpers[i], NULL);
    fl_arena_release(&pool->arena);
}

unsigned fl_pool_threads(const fl_pool *pool)
{
    return pool ? pool->helper_count + 1 : 1;
}
