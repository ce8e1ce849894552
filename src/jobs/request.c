#include "jobs/request.h"

#include "jobs/params_json.h"
#include "support/json.h"

enum { MAX_NAME_BYTES = 1024 };

static bool refuse_member(const char *name, const char *expected, fl_error *error)
{
    fl_set_error(error, FL_INVALID, "invalid_field", "%s must be %s.", name, expected);
    point_at_member(error, "", name);
    return false;
}

/* NULL for null too. */
static json_t *member(const job_request *asked, const char *name)
{
    json_t *value = json_object_get(asked->envelope, name);
    return json_is_null(value) ? NULL : value;
}

static bool merge_query(json_t *envelope, options *query, fl_error *error)
{
    static const char *const texts[] = {"algorithm", "graph_id", "truth", "name"};
    for (size_t i = 0; i < FL_COUNT(texts); i++) {
        const char *text = option_text(query, texts[i]);
        if (text && !merge_member(envelope, texts[i], json_string(text), error))
            return false;
    }
    double timeout_s = NAN;
    return option_number(query, "timeout_s", 0, 1e9, &timeout_s, error) &&
           (isnan(timeout_s) ||
            merge_member(envelope, "timeout_s", json_from_number(timeout_s), error));
}

static bool read_text(const job_request *asked, const char *name, const char **text,
                      fl_error *error)
{
    const json_t *value = member(asked, name);
    *text = json_string_value(value);
    if (value && (!*text || json_string_length(value) > MAX_NAME_BYTES ||
                  strlen(*text) != json_string_length(value)))
        return refuse_member(name, "a string of at most 1024 bytes", error);
    return true;
}

static bool read_algorithm(job_request *asked, fl_error *error)
{
    const char *name;
    if (!read_text(asked, "algorithm", &name, error))
        return false;
    asked->algorithm = name ? fl_algorithm_find(name, error) : fl_algorithms[0];
    if (!asked->algorithm)
        fl_set_pointer(error, "/algorithm");
    return asked->algorithm != NULL;
}

static bool takes(const fl_algorithm *algorithm, const char *name)
{
    const fl_param *const *spec = algorithm->params;
    while (*spec && strcmp((*spec)->name, name) != 0)
        spec++;
    return *spec != NULL;
}

static bool check_key(const job_request *asked, const char *key, fl_error *error)
{
    static const char *const known[] = {"algorithm", "params", "truth", "name",  "timeout_s",
                                        "graph_id",  "graph",  "nodes", "edges", NULL};
    for (size_t i = 0; known[i]; i++)
        if (strcmp(key, known[i]) == 0)
            return true;
    if (takes(asked->algorithm, key))
        fl_set_error(error, FL_INVALID, "unknown_key",
                     "\"%s\" is a parameter; put it inside \"params\".", key);
    else
        fl_set_unknown(error, "unknown_key", "key", key, known);
    point_at_member(error, "", key);
    return false;
}

/* A parameter of another algorithm most often means that "algorithm" was left out. */
static bool check_owner(const job_request *asked, const char *name, fl_error *error)
{
    const fl_algorithm *const *owner = fl_algorithms;
    while (*owner && !takes(*owner, name))
        owner++;
    fl_params own = fl_params_of(asked->algorithm->params);
    return !*owner || fl_params_find(&own, name, error) ||
           fl_fail(error, error->status, error->code,
                   "%s This job's algorithm is %s; algorithm=%s takes %s.", error->message,
                   asked->algorithm->name, (*owner)->name, name);
}

static bool check_owners(const job_request *asked, const options *query, fl_error *error)
{
    const char *name;
    json_t *value;
    json_object_foreach (asked->given_params, name, value) {
        if (!check_owner(asked, name, error)) {
            point_at_member(error, "/params", name);
            return false;
        }
    }
    for (size_t i = 0; i < query->given_count; i++)
        if (!check_owner(asked, query->given[i].name, error))
            return false;
    return true;
}

static bool read_params(job_request *asked, options *query, fl_error *error)
{
    if (!member(asked, "params") && !merge_member(asked->envelope, "params", json_object(), error))
        return false;
    asked->given_params = member(asked, "params");
    if (!json_is_object(asked->given_params))
        return refuse_member("params", "an object", error);
    const fl_param *const *specs = asked->algorithm->params;
    return check_owners(asked, query, error) &&
           params_merge_query(specs, query, asked->given_params, error) &&
           params_from_json(specs, asked->given_params, "/params", &asked->params, error);
}

bool job_request_read(json_t *envelope, options *query, job_request *asked, fl_error *error)
{
    asked->envelope = envelope ? json_incref(envelope) : json_object();
    if (!merge_query(asked->envelope, query, error) || !read_algorithm(asked, error))
        return false;
    const char *key;
    json_t *value;
    json_object_foreach (asked->envelope, key, value)
        if (!check_key(asked, key, error))
            return false;

    asked->truth = member(asked, "truth");
    if (asked->truth && !json_is_string(asked->truth) && !json_is_object(asked->truth))
        return refuse_member("truth", "an attribute's name, or an object from node id to label",
                             error);
    const json_t *timeout = member(asked, "timeout_s");
    asked->timeout_s = timeout ? json_number_value(timeout) : INFINITY;
    if (asked->timeout_s <= 0)
        return refuse_member("timeout_s", "a number of seconds above 0", error);
    return read_text(asked, "graph_id", &asked->graph_id, error) &&
           read_text(asked, "name", &asked->name, error) && read_params(asked, query, error);
}

void job_request_release(job_request *asked)
{
    json_decref(asked->envelope);
}
