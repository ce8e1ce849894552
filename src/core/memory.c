#include <faultline/memory.h>

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(start, size)
#define ASAN_UNPOISON_MEMORY_REGION(start, size)
#endif

enum { CACHE_LINE = 64, PAGE = 4096, HUGE_PAGE = 2 << 20 };

struct fl_block {
    struct fl_block *next;
    void *kept; /* the bytes of a buffer, where the block stands for those */
};

void fl_set_out_of_memory(fl_error *error)
{
    fl_set_error(error, FL_UNAVAILABLE, "out_of_memory", "Out of memory; try again later.");
}

/* A virtual machine can take milliseconds to back a fresh huge page, which less does not repay. */
static bool is_large(size_t size)
{
    return size > 2 * (size_t)HUGE_PAGE;
}

/* Graph work jumps about in large arrays, and pays for it in page faults and TLB misses. The advice
 * covers the whole of the allocator's mapping, because it cannot grow one that has been split. */
static void prefer_huge_pages(void *start, size_t size)
{
    size_t lead = (uintptr_t)start % PAGE;
    if (is_large(size))
        madvise((char *)start - lead, lead + size, MADV_HUGEPAGE);
}

static void *take_spare(fl_arena *arena, size_t bytes)
{
    char *items = arena->spare;
    size_t taken = (bytes / CACHE_LINE + 1) * CACHE_LINE;
    arena->spare += taken;
    arena->spare_bytes -= taken;
    ASAN_UNPOISON_MEMORY_REGION(items, bytes);
    return items;
}

void *fl_allocate(fl_arena *arena, size_t count, size_t size)
{
    size_t bytes;
    bool possible = !__builtin_mul_overflow(count, size, &bytes) && bytes < PTRDIFF_MAX / 2;
    if (possible && bytes + CACHE_LINE <= arena->spare_bytes)
        return take_spare(arena, bytes);
    /* The page with the allocator's own header is never huge, so large items start past it. */
    size_t alignment = is_large(bytes) ? HUGE_PAGE : CACHE_LINE;
    struct fl_block *block = possible ? calloc(1, alignment + bytes) : NULL;
    if (!block) {
        arena->failed = true;
        return NULL;
    }
    block->next = arena->blocks;
    arena->blocks = block;
    arena->bytes += bytes + CACHE_LINE;

    size_t slack = (uintptr_t)block % alignment;
    char *items = (char *)block + alignment - slack;
    prefer_huge_pages(items, bytes);
    ASAN_POISON_MEMORY_REGION(items + bytes, slack);
    return items;
}

size_t fl_reserved_bytes(size_t bytes)
{
    return is_large(bytes) ? (bytes + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE : bytes;
}

void fl_arena_reserve(fl_arena *arena, size_t bytes)
{
    bytes = fl_reserved_bytes(bytes);
    arena->spare = fl_allocate(arena, bytes, 1);
    arena->spare_bytes = arena->spare ? bytes : 0;
    ASAN_POISON_MEMORY_REGION(arena->spare, arena->spare_bytes);
}

void *fl_duplicate(fl_arena *arena, const void *items, size_t count, size_t size)
{
    void *copy = fl_allocate(arena, count, size);
    if (copy && count > 0)
        memcpy(copy, items, count * size);
    return copy;
}

void fl_arena_adopt(fl_arena *arena, fl_arena *other)
{
    struct fl_block **end = &other->blocks;
    while (*end)
        end = &(*end)->next;
    *end = arena->blocks;
    arena->blocks = other->blocks;
    arena->bytes += other->bytes;
    arena->failed |= other->failed;
    *other = (fl_arena){0};
}

void fl_arena_release(fl_arena *arena)
{
    struct fl_block *block = arena->blocks;
    *arena = (fl_arena){0}; /* first, as an arena may live in one of its own blocks */
    while (block) {
        struct fl_block *next = block->next;
        free(block->kept);
        free(block);
        block = next;
    }
}

bool fl_buffer_grow(fl_buffer *buffer, size_t extra)
{
    size_t capacity = FL_MAX(buffer->length + extra + CACHE_LINE, 2 * buffer->capacity);
    bool possible = !buffer->failed && extra < PTRDIFF_MAX / 2;
    char *bytes = possible ? realloc(buffer->bytes, capacity) : NULL;
    if (!bytes) {
        buffer->failed = true;
        return false;
    }
    prefer_huge_pages(bytes, capacity);
    buffer->bytes = bytes;
    buffer->capacity = capacity;
    return true;
}

void *fl_arena_keep(fl_arena *arena, fl_buffer *buffer, size_t size)
{
    void *kept = fl_allocate(arena, 0, 0) ? realloc(buffer->bytes, FL_MAX(size, 1)) : NULL;
    if (!kept) {
        arena->failed = true;
        return NULL;
    }
    arena->blocks->kept = kept;
    arena->bytes += size;
    *buffer = (fl_buffer){0};
    return kept;
}

void fl_buffer_format(fl_buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);

    char *room = fl_buffer_room(buffer, length + 1);
    if (!room)
        return;
    va_start(arguments, format);
    vsnprintf(room, length + 1, format, arguments);
    va_end(arguments);
    buffer->length += length;
}

void fl_buffer_release(fl_buffer *buffer)
{
    free(buffer->bytes);
    *buffer = (fl_buffer){0};
}
