/* api/openapi.yaml against the server, in both directions. The harness checks each reply of every
 * test; these check what a single reply cannot show. */
#include "tests/api/contract.h"

#include "results/results.h"

static void assert_same_keys(const char *what, json_t *described, json_t *served)
{
    const char *key;
    json_t *value;
    json_object_foreach (served, key, value)
        if (!json_object_get(described, key))
            fail_with("%s: api/openapi.yaml lacks %s", what, key);
    json_object_foreach (described, key, value)
        if (!json_object_get(served, key))
            fail_with("%s: the server lacks %s", what, key);
}

static json_t *schema_named(const char *name)
{
    return at(at(contract(), "components.schemas"), name);
}

static json_t *catalogue(server *api, const char *kind)
{
    return at(expect(get(api, "/v1/%s", kind), 200), kind);
}

TEST(the_server_hands_out_this_document)
{
    assert_string_equal(get(start_server(), "/openapi.yaml")->body.bytes,
                        file_bytes("api/openapi.yaml").bytes);
}

TEST(the_checker_notices_each_kind_of_departure)
{
    static const char *const wrong[] = {
        "[{'node':1,'community':0}]",
        "[{'node':1,'community':0,'share':1,'extra':1}]",
        "[{'node':1,'community':'0','share':1}]",
        "[{'node':1.5,'community':0,'share':1}]",
        "[{'node':1,'community':0,'share':1.5}]",
    };
    json_t *rows = schema_named("MembershipsRows");
    assert_null(departure(json("[{'node':1,'community':0,'share':1}]"), rows));
    for (size_t i = 0; i < FL_COUNT(wrong); i++)
        assert_non_null(departure(json("%s", wrong[i]), rows));
    assert_non_null(departure(json("'done'"), schema_named("Status")));
    assert_non_null(departure(json("'12'"), schema_named("Id")));
    assert_non_null(departure(json("[{'step':1}]"), schema_named("SeriesRows")));
}

static void assert_describes(json_t *described, const json_t *parameter)
{
    bool open_below = json_is_true(at(parameter, "exclusive_minimum"));
    bool open_above = json_is_true(at(parameter, "exclusive_maximum"));
    const char *const keywords[][2] = {
        {"default", "default"},
        {"choices", "enum"},
        {"minimum", open_below ? "exclusiveMinimum" : "minimum"},
        {"maximum", open_above ? "exclusiveMaximum" : "maximum"},
    };
    const json_t *values = json_object_get(described, "additionalProperties") ?: described;
    for (size_t i = 0; i < FL_COUNT(keywords); i++)
        if (!json_equal(json_object_get(parameter, keywords[i][0]) ?: json_null(),
                        json_object_get(values, keywords[i][1]) ?: json_null()))
            fail_with("%s does not describe %s", dump(described), dump(parameter));

    const char *type = text_at(parameter, "type");
    bool is_name = strcmp(type, "labels") == 0 || strcmp(type, "job") == 0;
    assert_contains(dump(at(described, "type")), is_name ? "string" : type);
}

static void assert_same_parameters(const json_t *entries, json_t *choices)
{
    size_t i, p;
    json_t *entry, *parameter;
    assert_same_json(column(entries, "name"), column(choices, "title"));
    json_array_foreach (entries, i, entry) {
        json_t *described = at(json_array_get(choices, i), "properties");
        json_t *served = keep(json_object());
        json_array_foreach (at(entry, "params"), p, parameter)
            json_object_set(served, text_at(parameter, "name"), parameter);
        assert_same_keys(text_at(entry, "name"), described, served);
        json_array_foreach (at(entry, "params"), p, parameter)
            assert_describes(at(described, text_at(parameter, "name")), parameter);
    }
}

TEST(the_parameters_are_those_of_the_catalogues)
{
    server *api = start_server();
    assert_same_json(column(catalogue(api, "algorithms"), "name"),
                     at(schema_named("AlgorithmName"), "enum"));
    assert_same_parameters(catalogue(api, "algorithms"), at(schema_named("Params"), "anyOf"));
    assert_same_parameters(catalogue(api, "samples"), at(schema_named("SampleParams"), "anyOf"));
}

static const char *const methods[][2] = {{"get", "GET"}, {"post", "POST"}, {"delete", "DELETE"}};

TEST(the_routes_are_those_of_the_route_table)
{
    json_t *described = keep(json_object()), *served = keep(json_object()), *item;
    const char *path;
    json_object_foreach (at(contract(), "paths"), path, item)
        for (size_t m = 0; m < FL_COUNT(methods); m++)
            json_object_set(described, text("%s %s", methods[m][1], path),
                            json_object_get(item, methods[m][0]));

    char *source = text("%s", file_bytes("src/http/routes.c").bytes), method[8], pattern[64];
    for (const char *line; (line = strsep(&source, "\n"));) {
        if (sscanf(line, " {\"%7[A-Z]\", \"%63[^\"]", method, pattern) != 2)
            continue;
        const char *table = strstr(pattern, "{table}");
        for (const char *const *name = table_names; table && *name; name++)
            json_object_set(served, text("GET %.*s%s", (int)(table - pattern), pattern, *name),
                            json_true());
        if (!table)
            json_object_set(served, text("%s %s", method, pattern), json_true());
    }
    assert_same_keys("routes", described, served);
}

/* Jobs that between them have every table, column and figure. */
static json_t *varied_jobs(server *api)
{
    static const char *const runs[][2] = {
        {"auto", ""},          {"ser", "'mode':'opinion'"},
        {"rnp_dc", ""},        {"information_dynamics", "'preset':'hierarchy'"},
        {"dynamics", "'T':1"}, {"spectrum", ""},
    };
    const char *graphs[] = {
        upload_json(api, "{'nodes':[{'id':0,'label':'Ada'}],'edges':" TRIANGLES "}"),
        add_sample(api, "hierarchical?groups=2&blocks=2&size=20")};
    json_t *jobs = keep(json_array());
    for (size_t i = 0; i < FL_COUNT(runs); i++)
        json_array_append(jobs, run_on(api, graphs[i > 0], runs[i][0], runs[i][1]));
    return jobs;
}

static const char *filled(const char *path, const char *placeholder, const char *value)
{
    const char *place = strstr(path, placeholder);
    return place ? text("%.*s%s%s", (int)(place - path), path, value, place + strlen(placeholder))
                 : path;
}

/* The refusal of an unknown query key lists the known ones. */
static void add_known_keys(server *api, const char *method, const char *target, json_t *known)
{
    bool needs_graph = *method == 'P' && !strstr(target, "samples");
    reply *answer = ask(api, .method = method, .path = text("%s&unheard_of=1", target),
                        .body = needs_graph ? blob_of(TRIANGLES) : (blob){0});
    if (answer->status == 404) /* this job lacks the table */
        return;
    const char *detail = text_at(assert_problem(answer, 422, "unheard_of"), "detail");
    char *list = text("%s", strstr(detail, "Known:") ?: "");
    strsep(&list, " ");
    for (const char *key; (key = strsep(&list, ", ."));)
        if (*key)
            json_object_set(known, key, json_true());
}

static json_t *known_keys(server *api, const char *method, const char *path, const json_t *jobs)
{
    json_t *known = keep(json_object()), *each;
    size_t i;
    if (strstr(path, "{name}")) {
        json_array_foreach (catalogue(api, "samples"), i, each)
            add_known_keys(api, method, text("%s?", filled(path, "{name}", text_at(each, "name"))),
                           known);
    } else if (strcmp(path, "/v1/jobs") == 0) {
        json_array_foreach (catalogue(api, "algorithms"), i, each)
            add_known_keys(api, method, text("%s?algorithm=%s", path, text_at(each, "name")),
                           known);
    } else {
        const char *query = strcmp(path, "/v1/jobs/{id}") == 0 && *method == 'G' ? "include=" : "";
        json_array_foreach (jobs, i, each) {
            const char *id = text_at(each, strstr(path, "graphs") ? "graph_id" : "id");
            const char *target = filled(filled(path, "{id}", id), "{other}", id);
            add_known_keys(api, method, text("%s?%s", target, query), known);
        }
    }
    return known;
}

TEST(the_query_keys_are_those_that_each_route_takes)
{
    server *api = start_server();
    json_t *jobs = varied_jobs(api), *item;
    const char *path;
    json_object_foreach (at(contract(), "paths"), path, item) {
        for (size_t m = 0; m < FL_COUNT(methods) && strncmp(path, "/v1/", 4) == 0; m++) {
            json_t *operation = json_object_get(item, methods[m][0]);
            if (operation)
                assert_same_keys(text("%s %s", methods[m][1], path), query_keys_of(item, operation),
                                 known_keys(api, methods[m][1], path, jobs));
        }
    }
}

static void assert_all_seen(const char *place, json_t *schema)
{
    const char *name;
    json_t *part;
    size_t i;
    json_object_foreach (json_object_get(schema, "properties"), name, part)
        if (!json_object_get(part, "seen"))
            fail_with("no reply has the %s of %s", name, place);
    json_object_foreach (schema, name, part)
        assert_all_seen(place, part);
    json_array_foreach (schema, i, part)
        assert_all_seen(place, part);
}

TEST(every_field_that_is_described_comes_in_some_reply)
{
    server *api = start_server();
    json_t *jobs = varied_jobs(api), *algorithms = catalogue(api, "algorithms"), *job, *table;
    size_t j, t;
    json_array_foreach (jobs, j, job) {
        json_t *algorithm = find_row(algorithms, "{'name':'%s'}", text_at(job, "algorithm"));
        json_array_foreach (at(algorithm, "outputs"), t, table)
            expect(get(api, "/v1/jobs/%s?include=%s", id_of(job), json_string_value(table)), 200);
    }
    get(api, "/v1/jobs/%s/compare/%s?include=changes", text_at(jobs, "0.id"),
        text_at(jobs, "1.id"));
    catalogue(api, "samples");
    post(api, "/v1/jobs?dry_run=true", "[[1,2],[1,2]]");
    post(api, "/v1/jobs", "[[1]]");
    post(api, "/v1/jobs", "[[");

    const json_t *inputs = json("['GraphDocument','JobRequest','Params','SampleParams']");
    const char *name;
    json_t *schema;
    json_object_foreach (at(contract(), "components.schemas"), name, schema)
        if (!find_row(inputs, "'%s'", name))
            assert_all_seen(name, schema);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        API_TEST(the_server_hands_out_this_document),
        API_TEST(the_checker_notices_each_kind_of_departure),
        API_TEST(the_parameters_are_those_of_the_catalogues),
        API_TEST(the_routes_are_those_of_the_route_table),
        API_TEST(the_query_keys_are_those_that_each_route_takes),
        API_TEST(every_field_that_is_described_comes_in_some_reply),
    };
    return run_api_tests(tests);
}
