/* The steps that most tests share: make a graph, run a job, read a table. */
#include "tests/api/harness.h"

blob ring_edges(unsigned nodes)
{
    return clique_ring_edges(nodes, 1);
}

blob clique_ring_edges(unsigned cliques, unsigned size)
{
    fl_buffer list = {0};
    for (unsigned node = 0; node < cliques * size; node++) {
        for (unsigned other = node - node % size; other < node; other++)
            fl_buffer_format(&list, "%u %u\n", other, node);
        if ((node + 1) % size == 0)
            fl_buffer_format(&list, "%u %u\n", node, (node + 1) % (cliques * size));
    }
    return keep_buffer(&list);
}

static json_t *stored_graph(const reply *answer)
{
    return expect(answer, answer->status == 200 ? 200 : 201);
}

json_t *upload(server *api, blob body)
{
    return stored_graph(ask(api, .path = "/v1/graphs", .body = body));
}

const char *upload_json(server *api, const char *json_format, ...)
{
    return id_of(upload(api, blob_of(FORMATTED(json_text_from, json_format))));
}

const char *add_sample(server *api, const char *name_and_query)
{
    const char *path = text("/v1/samples/%s", name_and_query);
    return id_of(stored_graph(ask(api, .method = "POST", .path = path)));
}

const char *submit_job(server *api, const char *json_format, ...)
{
    return id_of(expect(post(api, "/v1/jobs", "%s", FORMATTED(text_from, json_format)), 202));
}

json_t *run_job(server *api, const char *json_format, ...)
{
    json_t *job = await_job(api, submit_job(api, "%s", FORMATTED(text_from, json_format)));
    assert_matches(job, "{'status':'succeeded'}");
    return job;
}

json_t *run_on(server *api, const char *graph_id, const char *algorithm, const char *params)
{
    return run_job(api, "{'graph_id':'%s','algorithm':'%s','params':{%s}}", graph_id, algorithm,
                   params);
}

const char *submit_long_job(server *api)
{
    return submit_job(api,
                      "{'graph_id':'%s','algorithm':'ser',"
                      "'params':{'n_runs':100000,'h':0.001,'T':900}}",
                      id_of(upload(api, ring_edges(3000))));
}

const char *start_long_job(server *api)
{
    const char *id = submit_long_job(api);
    eventually(job_is(api, id, "running"));
    return id;
}

json_t *get_job(server *api, const char *id)
{
    return expect(get(api, "/v1/jobs/%s", id), 200);
}

bool job_is(server *api, const char *id, const char *status)
{
    return strcmp(text_at(get_job(api, id), "status"), status) == 0;
}

json_t *await_job(server *api, const char *id)
{
    json_t *job;
    eventually((job = expect(get(api, "/v1/jobs/%s?wait=1", id), 200),
                !json_is_null(at(job, "finished_at"))));
    return job;
}

void cancel_job(server *api, const char *id)
{
    reply *answer = ask(api, .method = "POST", .path = text("/v1/jobs/%s/cancel", id));
    assert_matches(expect(answer, 200), "{'status':'cancelled'}");
}

json_t *rows_of(server *api, const json_t *job, const char *table_and_query)
{
    json_t *page = expect(get(api, "/v1/jobs/%s/%s", id_of(job), table_and_query), 200);
    return at(page, text("%.*s", (int)strcspn(table_and_query, "?"), table_and_query));
}

const char *all_tables(server *api, const json_t *job)
{
    json_t *catalogue = at(expect(get(api, "/v1/algorithms"), 200), "algorithms");
    json_t *tables = at(find_row(catalogue, "{'name':'%s'}", text_at(job, "algorithm")), "outputs");
    assert_true(json_array_size(tables) >= 4);
    const char *all = "";
    for (size_t i = 0; i < json_array_size(tables); i++) {
        const char *table = json_string_value(json_array_get(tables, i));
        reply *answer = get(api, "/v1/jobs/%s/%s?format=csv", id_of(job), table);
        expect(answer, 200);
        all = text("%s%s", all, answer->body.bytes);
    }
    return all;
}

double metric(server *api, const char *name)
{
    const char *page = get(api, "/metrics")->body.bytes, *start = text("\n%s ", name);
    assert_contains(page, start);
    return strtod(strstr(page, start) + strlen(start), NULL);
}
