#include "tests/api/contract.h"

#include <ctype.h>
#include <fnmatch.h>
#include <regex.h>
#include <yaml.h>

static json_t *scalar_to_json(const yaml_node_t *node)
{
    const char *value = (const char *)node->data.scalar.value;
    bool plain = node->data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
    return (plain ? json_loads(value, JSON_DECODE_ANY, NULL) : NULL) ?: json_string(value);
}

static json_t *node_to_json(yaml_document_t *document, int index)
{
    const yaml_node_t *node = yaml_document_get_node(document, index);
    if (node->type == YAML_SCALAR_NODE)
        return scalar_to_json(node);
    if (node->type == YAML_SEQUENCE_NODE) {
        json_t *array = json_array();
        for (int *item = node->data.sequence.items.start; item < node->data.sequence.items.top;)
            json_array_append_new(array, node_to_json(document, *item++));
        return array;
    }
    json_t *object = json_object();
    const yaml_node_pair_t *pair = node->data.mapping.pairs.start;
    for (; pair < node->data.mapping.pairs.top; pair++) {
        const char *key = (char *)yaml_document_get_node(document, pair->key)->data.scalar.value;
        json_object_set_new(object, key, node_to_json(document, pair->value));
    }
    return object;
}

json_t *contract(void)
{
    static json_t *loaded;
    if (loaded)
        return loaded;
    blob source = file_bytes("api/openapi.yaml");
    yaml_parser_t parser;
    yaml_document_t document;
    yaml_parser_initialize(&parser);
    yaml_parser_set_input_string(&parser, (const unsigned char *)source.bytes, source.length);
    if (!yaml_parser_load(&parser, &document))
        fail_with("api/openapi.yaml:%zu: %s", parser.problem_mark.line + 1, parser.problem);
    loaded = node_to_json(&document, 1);
    yaml_document_delete(&document);
    yaml_parser_delete(&parser);
    return loaded;
}

json_t *resolved(json_t *value)
{
    const char *reference = json_string_value(json_object_get(value, "$ref"));
    if (!reference)
        return value;
    json_t *target = contract();
    for (const char *step = reference + 1; *step; step += strcspn(step, "/")) {
        step++;
        target = json_object_getn(target, step, strcspn(step, "/"));
    }
    if (!target)
        fail_with("nothing is at %s", reference);
    return target;
}

/* ---- Values ---- */

static bool allows(const json_t *one_or_many, const json_t *value)
{
    for (size_t i = 0; i < json_array_size(one_or_many); i++)
        if (json_equal(json_array_get(one_or_many, i), value))
            return true;
    return json_equal(one_or_many, value);
}

static bool has_type(const json_t *value, const json_t *type)
{
    static const char *const names[] = {
        [JSON_OBJECT] = "object",   [JSON_ARRAY] = "array", [JSON_STRING] = "string",
        [JSON_INTEGER] = "integer", [JSON_REAL] = "number", [JSON_TRUE] = "boolean",
        [JSON_FALSE] = "boolean",   [JSON_NULL] = "null",
    };
    for (size_t i = 0; i < json_array_size(type); i++)
        if (has_type(value, json_array_get(type, i)))
            return true;
    const char *name = json_string_value(type) ?: "";
    return strcmp(name, names[json_typeof(value)]) == 0 ||
           (json_is_integer(value) && strcmp(name, "number") == 0);
}

static bool fits_pattern(const char *value, const char *pattern)
{
    regex_t compiled;
    assert_int_equal(regcomp(&compiled, pattern, REG_EXTENDED | REG_NOSUB), 0);
    bool fits = regexec(&compiled, value, 0, NULL, 0) == 0;
    regfree(&compiled);
    return fits;
}

static bool breaks(const json_t *value, const char *keyword, json_t *rule)
{
    double excess =
        json_is_number(value) ? json_number_value(value) - json_number_value(rule) : NAN;
    if (strcmp(keyword, "type") == 0)
        return !has_type(value, rule);
    if (strcmp(keyword, "enum") == 0)
        return !allows(rule, value);
    if (strcmp(keyword, "pattern") == 0 && json_is_string(value))
        return !fits_pattern(json_string_value(value), json_string_value(rule));
    return (excess < 0 && strcmp(keyword, "minimum") == 0) ||
           (excess > 0 && strcmp(keyword, "maximum") == 0) ||
           (excess <= 0 && strcmp(keyword, "exclusiveMinimum") == 0) ||
           (excess >= 0 && strcmp(keyword, "exclusiveMaximum") == 0);
}

static const char *object_departure(const json_t *object, json_t *schema)
{
    const json_t *required = json_object_get(schema, "required"), *member;
    for (size_t i = 0; i < json_array_size(required); i++)
        if (!json_object_get(object, json_string_value(json_array_get(required, i))))
            return text(" lacks %s", dump(json_array_get(required, i)));

    json_t *properties = json_object_get(schema, "properties");
    json_t *others = json_object_get(schema, "additionalProperties");
    const char *name, *wrong;
    json_object_foreach ((json_t *)object, name, member) {
        json_t *property = json_object_get(properties, name);
        if (properties && !property && !others)
            return text("/%s is not described", name);
        if ((wrong = departure(member, property ?: others)))
            return text("/%s%s", name, wrong);
        json_object_set(property, "seen", json_true());
    }
    return NULL;
}

static const char *array_departure(const json_t *array, json_t *item_schema)
{
    enum { ENOUGH_ROWS = 200 };
    const char *wrong;
    for (size_t i = 0; i < FL_MIN(json_array_size(array), ENOUGH_ROWS); i++)
        if ((wrong = departure(json_array_get(array, i), item_schema)))
            return text("/%zu%s", i, wrong);
    return NULL;
}

static const char *choice_departure(const json_t *value, const json_t *choices)
{
    const char *all = "";
    for (size_t i = 0; i < json_array_size(choices); i++) {
        const char *wrong = departure(value, json_array_get(choices, i));
        if (!wrong)
            return NULL;
        all = text("%s%s%s", all, i > 0 ? ", or " : "", wrong);
    }
    return all;
}

const char *departure(const json_t *value, json_t *schema)
{
    schema = resolved(schema);
    const char *keyword;
    json_t *rule;
    json_object_foreach (schema, keyword, rule) {
        if (strcmp(keyword, "oneOf") == 0 || strcmp(keyword, "anyOf") == 0)
            return choice_departure(value, rule);
        if (breaks(value, keyword, rule))
            return text(" is %.200s, against %s %s", dump(value), keyword, dump(rule));
    }
    return json_is_object(value) ? object_departure(value, schema)
                                 : array_departure(value, json_object_get(schema, "items"));
}

/* ---- Requests and replies ---- */

static void add_member_names(json_t *names, json_t *schema)
{
    schema = resolved(schema);
    const json_t *choices = json_object_get(schema, "anyOf");
    for (size_t i = 0; i < json_array_size(choices); i++)
        add_member_names(names, json_array_get(choices, i));
    json_object_update(names, json_object_get(schema, "properties"));
}

json_t *query_keys_of(json_t *path_item, json_t *operation)
{
    json_t *names = keep(json_object()), *parameters = keep(json_array());
    json_array_extend(parameters, json_object_get(path_item, "parameters"));
    json_array_extend(parameters, json_object_get(operation, "parameters"));
    for (size_t i = 0; i < json_array_size(parameters); i++) {
        json_t *parameter = resolved(json_array_get(parameters, i));
        if (json_object_get(parameter, "explode"))
            add_member_names(names, at(parameter, "schema"));
        else if (strcmp(text_at(parameter, "in"), "query") == 0)
            json_object_set(names, text_at(parameter, "name"), at(parameter, "schema"));
    }
    return names;
}

static json_t *path_item_of(const char *path)
{
    const char *route;
    json_t *item;
    json_object_foreach (at(contract(), "paths"), route, item) {
        char *pattern = text("%s", route);
        for (char *brace; (brace = strchr(pattern, '{'));)
            memset(brace, '*', strcspn(brace, "/"));
        if (fnmatch(pattern, path, FNM_PATHNAME) == 0)
            return item;
    }
    return NULL;
}

static const char *query_departure(char *query, json_t *keys)
{
    for (char *pair; (pair = strsep(&query, "&"));) {
        const char *key = strsep(&pair, "=");
        if (*key && !json_object_get(keys, key))
            return text("the query key %s is not described", key);
    }
    return NULL;
}

static const char *response_departure(const reply *answer, json_t *response)
{
    if (!response)
        return "the status is not described";
    const char *name;
    json_t *described;
    json_object_foreach (json_object_get(response, "headers"), name, described)
        if (json_is_true(json_object_get(resolved(described), "required")) && !header(answer, name))
            return text("the header %s is missing", name);
    if (answer->body.length == 0)
        return NULL;
    const char *type = header(answer, "Content-Type") ?: "";
    described = json_object_getn(json_object_get(response, "content"), type, strcspn(type, ";"));
    if (!described)
        return text("the content type %s is not described", type);
    return answer->json ? departure(answer->json, at(described, "schema")) : NULL;
}

static const char *reply_departure(const reply *answer)
{
    char *query = text("%s", answer->path), *method = text("%s", answer->method);
    for (char *letter = method; *letter; letter++)
        *letter = (char)tolower(*letter);
    json_t *item = path_item_of(strsep(&query, "?"));
    json_t *operation = json_object_get(item, strcmp(method, "head") == 0 ? "get" : method);
    if (!operation && answer->status >= 400)
        return response_departure(answer, at(contract(), "components.responses.Refused"));
    if (!operation)
        return strcmp(method, "options") == 0 ? NULL : "the route is not described";

    json_t *responses = at(operation, "responses");
    json_t *response = json_object_get(responses, text("%ld", answer->status))
                           ?: json_object_get(responses, text("%ldXX", answer->status / 100));
    const char *wrong = response_departure(answer, resolved(response));
    if (wrong || answer->status >= 300)
        return wrong;
    return query_departure(query, query_keys_of(item, operation));
}

void assert_keeps_contract(const reply *answer)
{
    const char *wrong = reply_departure(answer);
    if (wrong)
        fail_with("the %ld to %s %.200s departs from api/openapi.yaml: %.900s\n%.500s",
                  answer->status, answer->method, answer->path, wrong, answer->body.bytes);
}
