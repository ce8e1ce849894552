/* Memory that cleans up after itself.
 *
 * Arenas and buffers remember a failed allocation, so a function takes all it needs and checks
 * once. Neither is thread-safe.
 *
 *     FL_AUTO(fl_arena) scratch = {0};
 *     double *volumes = fl_new(&scratch, double, count);
 *     uint32_t *sizes = fl_new(&scratch, uint32_t, count);
 *     if (!fl_arena_ok(&scratch, error))
 *         return false;
 */
#ifndef FAULTLINE_MEMORY_H
#define FAULTLINE_MEMORY_H

#include <faultline/error.h>
#include <string.h>

/* A struct on which TYPE_release(&value) is called at the end of its scope. */
#define FL_AUTO(type) __attribute__((cleanup(type##_release))) type

/* A pointer that is freed at the end of its scope, unless fl_take() handed it on. */
#define FL_OWNED(type)                                                                             \
    __attribute__((cleanup(type##_free_owned))) type * /* NOLINT(*-parentheses) */
#define FL_DEFINE_OWNED(type, free_function)                                                       \
    static inline void type##_free_owned(type **owned) /* NOLINT(*-parentheses) */                 \
    {                                                                                              \
        if (*owned)                                                                                \
            free_function(*owned);                                                                 \
    }
#define fl_take(owned)                                                                             \
    __extension__({                                                                                \
        __typeof__(owned) taken_ = (owned);                                                        \
        (owned) = NULL;                                                                            \
        taken_;                                                                                    \
    })

#define FL_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define FL_MIN(a, b) ((a) < (b) ? (a) : (b))
#define FL_MAX(a, b) ((a) > (b) ? (a) : (b))

void fl_set_out_of_memory(fl_error *error);

/* Allocations that are freed together. */
typedef struct {
    struct fl_block *blocks;
    size_t bytes;
    char *spare; /* what is left of a reservation */
    size_t spare_bytes;
    bool failed;
} fl_arena;

/* Zeroed and aligned to a cache line. NULL only on failure, even for a count of 0. */
void *fl_allocate(fl_arena *arena, size_t count, size_t size);
#define fl_new(arena, type, count) ((type *)fl_allocate(arena, count, sizeof(type)))
void *fl_duplicate(fl_arena *arena, const void *items, size_t count, size_t size);
void fl_arena_release(fl_arena *arena);

/* Makes the next allocations one block, each taking up to a cache line more than its size. A large
 * block is rounded up to whole huge pages, which cost a thirtieth as much to fault in. */
void fl_arena_reserve(fl_arena *arena, size_t bytes);
size_t fl_reserved_bytes(size_t bytes);

/* Moves all that `other` holds into `arena`. */
void fl_arena_adopt(fl_arena *arena, fl_arena *other);

static inline bool fl_arena_ok(const fl_arena *arena, fl_error *error)
{
    if (arena->failed)
        fl_set_out_of_memory(error);
    return !arena->failed;
}

/* Bytes that grow at the end: text being written, or an array of unknown length. */
typedef struct {
    char *bytes;
    size_t length, capacity;
    bool failed;
} fl_buffer;

bool fl_buffer_grow(fl_buffer *buffer, size_t extra);
void fl_buffer_format(fl_buffer *buffer, const char *format, ...) FL_PRINTF(2);
void fl_buffer_release(fl_buffer *buffer);

/* Moves the buffer's first `size` bytes into the arena without copying them, and leaves the buffer
 * empty. They are aligned as by malloc(). NULL only on failure. */
void *fl_arena_keep(fl_arena *arena, fl_buffer *buffer, size_t size);

/* Room for `size` more bytes, or NULL. The caller adds what it wrote to `length`. */
static inline char *fl_buffer_room(fl_buffer *buffer, size_t size)
{
    if (buffer->capacity - buffer->length <= size && !fl_buffer_grow(buffer, size))
        return NULL;
    return buffer->bytes + buffer->length;
}

static inline void fl_buffer_append(fl_buffer *buffer, const void *bytes, size_t size)
{
    char *room = fl_buffer_room(buffer, size);
    if (room && size > 0) {
        memcpy(room, bytes, size);
        buffer->length += size;
    }
}

static inline void fl_buffer_print(fl_buffer *buffer, const char *text)
{
    fl_buffer_append(buffer, text, strlen(text));
}

static inline bool fl_buffer_ok(const fl_buffer *buffer, fl_error *error)
{
    if (buffer->failed)
        fl_set_out_of_memory(error);
    return !buffer->failed;
}

#endif
