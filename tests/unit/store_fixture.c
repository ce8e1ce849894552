#include "tests/unit/store_fixture.h"

static void count_change(void *listener, const char *job_id, bool progress_only)
{
    test_store *t = listener;
    if (!job_id)
        t->blanket_changes++;
    else if (progress_only)
        t->progress_changes++;
    else
        t->status_changes++;
}

void close_store(test_store *t)
{
    if (t->store)
        store_close(fl_take(t->store));
}

static bool release_store(void *subject)
{
    test_store *t = subject;
    uint64_t held = t->store ? store_memory(t->store).held : 0;
    close_store(t);
    fl_arena_release(&t->arena);
    return held == 0;
}

void reopen_store(test_store *t)
{
    close_store(t);
    t->store = store_open(&t->config, &t->error);
    must(t, t->store);
}

test_store *open_configured_store(store_config config)
{
    test_store *t = scratch_bytes(sizeof *t);
    t->config = config;
    t->config.location = config.location ? config.location : fresh_database();
    t->config.memory_bytes = config.memory_bytes ? config.memory_bytes : 1 << 30;
    t->config.lease_s = config.lease_s ? config.lease_s : 600;
    t->config.on_change = count_change;
    t->config.listener = t;
    at_test_end(release_store, t);
    reopen_store(t);
    return t;
}

long sql_number(const test_store *t, const char *format, ...)
{
    return strtol(run_sql(t->config.location, FORMATTED(text_from, format)), NULL, 10);
}

fl_graph *lattice(uint32_t nodes, uint32_t reach)
{
    fl_error error;
    FL_OWNED(fl_builder) builder = fl_builder_new(NULL, &error);
    assert_succeeds(builder, error);
    for (uint32_t node = 0; node < nodes; node++)
        assert_int_equal(fl_builder_integer_node(builder, node), node);
    for (uint32_t node = 0; node < nodes; node++)
        for (uint32_t step = 1; step <= reach; step++)
            assert_succeeds(fl_builder_edge(builder, node, (node + step) % nodes), error);
    fl_graph *graph = fl_builder_finish(builder, &(fl_warnings){0});
    assert_succeeds(graph, error);
    return graph;
}

pinned_graph *adopt(test_store *t, fl_graph *graph)
{
    pinned_graph *pinned = store_adopt_graph(t->store, graph, NULL, &t->error);
    must(t, pinned);
    return pinned;
}

pinned_graph *adopt_and_save(test_store *t, fl_graph *graph)
{
    pinned_graph *pinned = adopt(t, graph);
    bool created;
    must(t, store_save_graph(t->store, pinned, &created, &t->error));
    return pinned;
}

job_submission submission_on(const pinned_graph *graph)
{
    return (job_submission){
        .job = {.algorithm = "leiden", .params = "{}", .timeout_s = 60, .small = true},
        .graph = graph,
        .graph_is_inline = true,
        .max_queued = 10000,
    };
}

job_record *submit(test_store *t, job_submission submission)
{
    job_record *job = store_submit(t->store, &submission, &t->arena, &t->error);
    must(t, job);
    return job;
}

job_record *submit_triangles(test_store *t)
{
    FL_OWNED(pinned_graph) graph = adopt(t, graph_of(TWO_TRIANGLES));
    return submit(t, submission_on(graph));
}

job_record *stored_job(test_store *t, const char *id)
{
    job_record *job = store_get_job(t->store, id, &t->arena, &t->error);
    must(t, job);
    return job;
}

job_record *claim(test_store *t)
{
    job_record *job;
    must(t, store_claim(t->store, false, &job, &t->arena, &t->error));
    return job;
}

fl_columns result_of(uint32_t nodes, size_t steps)
{
    fl_columns columns = {0};
    fl_columns_add(&columns, "partition.community", FL_U32, nodes, 1);
    uint32_t *series = fl_columns_add(&columns, "series.step", FL_U32, steps, 1);
    for (size_t step = 0; series && step < steps; step++)
        series[step] = (uint32_t)step;
    return columns;
}

bool try_to_finish(test_store *t, job_record *job, uint32_t nodes, size_t steps)
{
    FL_AUTO(fl_columns) result = result_of(nodes, steps);
    job->status = JOB_SUCCEEDED;
    job->summary = "{\"communities\":1}";
    return store_publish(t->store, job, &result, &t->error);
}

job_record *finished_job(test_store *t, size_t steps)
{
    submit_triangles(t);
    job_record *job = claim(t);
    must(t, job && try_to_finish(t, job, 6, steps));
    return stored_job(t, job->id);
}

void sweep_down_to(test_store *t, long chunks)
{
    eventually(store_maintain(t->store, &t->error) &&
               sql_number(t, "SELECT count(*) FROM loose_storage") == 0);
    assert_int_equal(sql_number(t, "SELECT count(*) FROM chunks"), chunks);
}

void limit_file_size(rlim_t bytes)
{
    struct rlimit limit;
    getrlimit(RLIMIT_FSIZE, &limit);
    limit.rlim_cur = FL_MIN(bytes, limit.rlim_max);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &limit);
}

bool lift_file_limit(void *unused)
{
    (void)unused;
    limit_file_size(RLIM_INFINITY);
    return true;
}
