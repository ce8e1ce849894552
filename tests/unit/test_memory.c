/* Arenas, across the sizes at which they change how they allocate. */
#include "tests/support/fixtures.h"

#include <faultline/memory.h>

static void take_and_check(fl_arena *arena)
{
    static const size_t sizes[] = {0, 1, 63, 64, 4096, (2 << 20) - 1, 2 << 20, 5, (3 << 20) + 1};
    unsigned char *blocks[FL_COUNT(sizes)];
    for (size_t i = 0; i < FL_COUNT(sizes); i++) {
        blocks[i] = fl_new(arena, unsigned char, sizes[i]);
        assert_non_null(blocks[i]);
        assert_int_equal((uintptr_t)blocks[i] % 64, 0);
    }
    for (size_t i = 0; i < FL_COUNT(sizes); i++) {
        unsigned char seen = 0;
        for (size_t byte = 0; byte < sizes[i]; byte++)
            seen |= blocks[i][byte];
        assert_int_equal(seen, 0);
        memset(blocks[i], 0xff, sizes[i]);
    }
}

static void blocks_are_zeroed_aligned_and_apart(void **state)
{
    (void)state;
    static const size_t reservations[] = {0, 100, 5000, 1 << 20, 16 << 20};
    for (size_t i = 0; i < FL_COUNT(reservations); i++) {
        FL_AUTO(fl_arena) arena = {0};
        fl_arena_reserve(&arena, reservations[i]);
        take_and_check(&arena);
    }
}

static void a_reservation_is_all_that_its_blocks_cost(void **state)
{
    (void)state;
    FL_AUTO(fl_arena) arena = {0};
    fl_arena_reserve(&arena, 8 << 20);
    size_t reserved = arena.bytes;
    take_and_check(&arena);
    assert_int_equal(arena.bytes, reserved);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blocks_are_zeroed_aligned_and_apart),
        cmocka_unit_test(a_reservation_is_all_that_its_blocks_cost),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
