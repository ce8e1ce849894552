/* Stored graphs, their chunks, and the memory that loaded ones take. */
#include "tests/unit/store_fixture.h"

static fl_graph *two_chunks(void)
{
    return lattice(20000, 10);
}

static const char *saved_id(test_store *t, fl_graph *graph)
{
    FL_OWNED(pinned_graph) pinned = adopt_and_save(t, graph);
    return text("%s", pinned->id);
}

TEST(saves_a_graph_once_and_describes_it)
{
    test_store *t = open_store();
    const char *description = "{'nodes':[{'id':'z','truth':1}],'edges':[['a','b',2],['c','c',1]]}";
    FL_OWNED(pinned_graph) first = adopt(t, graph_of_json(json("%s", description)));
    FL_OWNED(pinned_graph) second = adopt(t, graph_of_json(json("%s", description)));
    assert_ptr_equal(first, second);
    for (int round = 0; round < 2; round++) {
        bool created;
        must(t, store_save_graph(t->store, first, &created, &t->error));
        assert_int_equal(created, round == 0);
    }
    graph_record *record = store_get_graph(t->store, first->id, &t->arena, &t->error);
    must(t, record);
    assert_true(record->nodes == 4 && record->edges == 1 && record->self_loops == 1);
    assert_true(record->components == 3 && record->weighted && record->created_at > 0);
    assert_string_equal(record->attributes, "[\"truth\"]");

    const char *newer = saved_id(t, graph_of("a-b"));
    size_t count;
    graph_record *page =
        store_list_graphs(t->store, (store_page){0, 1}, &count, &t->arena, &t->error);
    assert_true(count == 1 && strcmp(page->id, newer) == 0);
    page =
        store_list_graphs(t->store, (store_page){page->sequence, 9}, &count, &t->arena, &t->error);
    assert_true(count == 1 && strcmp(page->id, first->id) == 0);
}

TEST(a_graph_in_use_goes_only_with_its_jobs)
{
    test_store *t = open_store();
    job_record *job = finished_job(t, 10);
    for (int more_than_a_batch = 0; more_than_a_batch < 130; more_than_a_batch++)
        submit_triangles(t);
    FL_OWNED(pinned_graph) graph = store_pin_graph(t->store, job->graph_id, &t->error);
    FL_OWNED(pinned_result) result = store_pin_result(t->store, job, graph->graph, &t->error);
    must(t, result);

    assert_refused(t, store_delete_graph(t->store, graph->id, false, &t->error), FL_CONFLICT);
    t->status_changes = 0;
    must(t, store_delete_graph(t->store, graph->id, true, &t->error));
    assert_int_equal(t->status_changes, 131);
    sweep_down_to(t, 0);
    assert_refused(t, store_pin_graph(t->store, graph->id, &t->error), FL_NOT_FOUND);
    assert_refused(t, store_pin_result(t->store, job, graph->graph, &t->error), FL_NOT_FOUND);

    assert_int_equal(graph->graph->network.edges[6].target, 5);
    assert_int_equal(((const uint32_t *)fl_columns_values(&result->columns, "series.step"))[9], 9);
    store_unpin_result(fl_take(result));
    store_unpin_graph(fl_take(graph));
    assert_int_equal(store_memory(t->store).cached, 0);
}

TEST(a_damaged_chunk_is_a_clear_error_and_can_be_deleted)
{
    const char *damages[] = {
        "UPDATE chunks SET checksum = checksum + 1 WHERE number = 1",
        "UPDATE chunks SET bytes = substr(bytes, 2) WHERE number = 0",
        "UPDATE chunks SET bytes = '' WHERE number = 1",
        "DELETE FROM chunks WHERE number = 1",
        "DELETE FROM chunks WHERE number = 0; UPDATE chunks SET number = 0",
        "DELETE FROM chunks",
    };
    test_store *t = open_store();
    for (size_t i = 0; i < FL_COUNT(damages); i++) {
        const char *id = saved_id(t, two_chunks());
        reopen_store(t);
        run_sql(t->config.location, damages[i]);
        assert_refused(t, store_pin_graph(t->store, id, &t->error), FL_INTERNAL);
        assert_contains(t->error.message, text("graph %s is damaged", id));
        must(t, store_delete_graph(t->store, id, false, &t->error));
        sweep_down_to(t, 0);
    }
}

TEST(the_sweep_spares_writes_under_way)
{
    test_store *t = open_store();
    run_sql(t->config.location,
            "INSERT INTO loose_storage VALUES ('live', 1, 9000000000000000), ('stale', 2, 1);"
            "INSERT INTO chunks VALUES ('live', 0, 0, 'x'), ('stale', 0, 0, 'x'),"
            "('stale', 1, 0, 'x')");
    eventually(store_maintain(t->store, &t->error) &&
               sql_number(t, "SELECT count(*) FROM chunks") < 2);
    assert_string_equal(run_sql(t->config.location, "SELECT storage FROM chunks"), "live");

    /* A server that starts knows the writer to be dead only if it is the only server. */
    reopen_store(t);
    must(t, store_maintain(t->store, &t->error));
    assert_int_equal(sql_number(t, "SELECT count(*) FROM chunks"), on_postgres());
}

TEST(reserving_evicts_the_cache_but_not_what_is_pinned)
{
    enum { BUDGET = 10000000 };
    test_store *t = open_store(.memory_bytes = BUDGET);
    FL_AUTO(reservation) room = {0};
    must(t, store_reserve(t->store, BUDGET, &room, &t->error));
    pinned_graph *graph = store_adopt_graph(t->store, two_chunks(), &room, &t->error);
    must(t, graph);
    uint64_t size = store_memory(t->store).held;
    assert_in_range(size, graph->graph->arena.bytes, graph->graph->arena.bytes + 8192);
    bool created;
    must(t, store_save_graph(t->store, graph, &created, &t->error));
    const char *id = text("%s", graph->id);

    assert_refused(t, store_reserve(t->store, BUDGET + 1, &room, &t->error), FL_TOO_LARGE);
    assert_refused(t, store_reserve(t->store, BUDGET, &room, &t->error), FL_UNAVAILABLE);
    store_unpin_graph(graph);
    assert_int_equal(store_memory(t->store).cached, size);
    must(t, store_reserve(t->store, BUDGET - 1000000, &room, &t->error));
    assert_int_equal(store_memory(t->store).cached, 0);

    assert_refused(t, store_pin_graph(t->store, id, &t->error), FL_UNAVAILABLE);
    assert_refused(t, store_adopt_graph(t->store, two_chunks(), NULL, &t->error), FL_UNAVAILABLE);
    reservation_release(&room);
    FL_OWNED(pinned_graph) loaded = store_pin_graph(t->store, id, &t->error);
    must(t, loaded);
    assert_int_equal(loaded->graph->network.edge_count, 200000);
}

TEST(the_cache_stays_small)
{
    test_store *t = open_store();
    uint64_t after_100 = 0;
    for (int i = 1; i <= 1000; i++) {
        store_unpin_graph(adopt(t, graph_of(text("a-n%04d", i))));
        after_100 = i == 100 ? store_memory(t->store).cached : after_100;
    }
    assert_int_equal(store_memory(t->store).cached, after_100);
    for (uint32_t i = 0; i < 12; i++)
        store_unpin_graph(adopt(t, lattice(20000 + i, 10)));
    assert_in_range(store_memory(t->store).cached, 16 << 20, 32 << 20);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        API_TEST(saves_a_graph_once_and_describes_it),
        API_TEST(a_graph_in_use_goes_only_with_its_jobs),
        API_TEST(a_damaged_chunk_is_a_clear_error_and_can_be_deleted),
        API_TEST(the_sweep_spares_writes_under_way),
        API_TEST(reserving_evicts_the_cache_but_not_what_is_pinned),
        API_TEST(the_cache_stays_small),
    };
    return run_api_tests(tests);
}
