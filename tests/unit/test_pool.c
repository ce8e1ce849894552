#include "tests/support/fixtures.h"

#include <pthread.h>

enum { THREADS = 4, OUTER = 13, INNER = 101, GRAIN = 7, CALLERS = 3, ROUNDS = 50 };

typedef struct {
    fl_pool *pool;
    unsigned visits[OUTER][INNER];
    atomic_uint faults;
} grid;

typedef struct {
    grid *whole;
    size_t row;
    atomic_bool slot_in_use[THREADS];
} row_visit;

static void visit_cells(void *argument, size_t begin, size_t end, unsigned slot)
{
    row_visit *visit = argument;
    visit->whole->faults += begin % GRAIN != 0 || atomic_exchange(&visit->slot_in_use[slot], true);
    for (size_t cell = begin; cell < end; cell++)
        visit->whole->visits[visit->row][cell]++;
    visit->slot_in_use[slot] = false;
}

static void visit_row(void *argument, size_t begin, size_t end, unsigned slot)
{
    (void)end, (void)slot;
    row_visit visit = {argument, .row = begin};
    fl_parallel(visit.whole->pool, INNER, GRAIN, visit_cells, &visit);
}

static void *visit_grid(void *argument)
{
    for (int round = 0; round < ROUNDS; round++)
        fl_parallel(((grid *)argument)->pool, OUTER, 1, visit_row, argument);
    return NULL;
}

TEST(nested_loops_of_concurrent_callers_visit_everything_once)
{
    fl_error error;
    FL_OWNED(fl_pool) pool = fl_pool_new(THREADS, &error);
    static grid grids[CALLERS];
    pthread_t callers[CALLERS];
    for (size_t i = 0; i < CALLERS; i++) {
        grids[i].pool = pool;
        assert_int_equal(pthread_create(&callers[i], NULL, visit_grid, &grids[i]), 0);
    }
    for (size_t i = 0; i < CALLERS; i++) {
        pthread_join(callers[i], NULL);
        assert_int_equal(grids[i].faults, 0);
        for (size_t cell = 0; cell < (size_t)OUTER * INNER; cell++)
            assert_int_equal(grids[i].visits[cell / INNER][cell % INNER], ROUNDS);
    }
}

TEST(phases_nest_and_progress_never_falls)
{
    fl_error error;
    fl_monitor monitor = {0};
    fl_context whole = {.monitor = &monitor, .error = &error, .progress_span = 1};
    fl_context second_half = fl_phase(&whole, 0.5, 1);
    fl_context third_quarter = fl_phase(&second_half, 0, 0.5);
    assert_true(fl_checkpoint(&third_quarter, 0.5));
    assert_true(fl_checkpoint(&whole, 0.1));
    assert_near(monitor.progress, 0.625, 0);
    monitor.cancelled = true;
    assert_false(fl_checkpoint(&whole, 0.7));
    assert_int_equal(error.status, FL_CANCELLED);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nested_loops_of_concurrent_callers_visit_everything_once),
        cmocka_unit_test(phases_nest_and_progress_never_falls),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
