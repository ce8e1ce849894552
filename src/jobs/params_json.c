#include "jobs/params_json.h"

#include "support/json.h"

#define JSON_BIT(type) (1U << (type))

static const struct {
    const char *name, *expected;
    unsigned json_types;
} types[] = {
    [FL_PARAM_NUMBER] = {"number", "a number", JSON_BIT(JSON_INTEGER) | JSON_BIT(JSON_REAL)},
    [FL_PARAM_INTEGER] = {"integer", "an integer", JSON_BIT(JSON_INTEGER) | JSON_BIT(JSON_REAL)},
    [FL_PARAM_BOOLEAN] = {"boolean", "true or false", JSON_BIT(JSON_TRUE) | JSON_BIT(JSON_FALSE)},
    [FL_PARAM_CHOICE] = {"string", "a string", JSON_BIT(JSON_STRING)},
    [FL_PARAM_LABELS] = {"labels", "an attribute's name, or an object from node id to label",
                         JSON_BIT(JSON_STRING) | JSON_BIT(JSON_OBJECT)},
    [FL_PARAM_JOB] = {"job", "the id of a job", JSON_BIT(JSON_STRING)},
    [FL_PARAM_NODE_VALUES] = {"object", "an object from node id to number", JSON_BIT(JSON_OBJECT)},
};

static bool is_per_node(const fl_param *spec)
{
    return spec->type == FL_PARAM_LABELS || spec->type == FL_PARAM_JOB ||
           spec->type == FL_PARAM_NODE_VALUES;
}

bool merge_member(json_t *object, const char *name, json_t *value, fl_error *error)
{
    json_auto_t *added = value;
    const json_t *present = json_object_get(object, name);
    bool same_number = json_is_number(present) && json_is_number(added) &&
                       json_number_value(present) == json_number_value(added);
    if (present && !json_is_null(present) && !same_number && !json_equal(present, added))
        return fl_fail(error, FL_INVALID, "conflicting_values",
                       "%s has one value in the query and another in the body; keep one.", name);
    if (json_object_set(object, name, added) == 0)
        return true;
    fl_set_out_of_memory(error);
    return false;
}

bool params_merge_query(const fl_param *const *specs, options *query, json_t *given,
                        fl_error *error)
{
    for (; *specs; specs++) {
        const fl_param *spec = *specs;
        const char *text = option_text(query, spec->name);
        bool flag = false, is_flag = spec->type == FL_PARAM_BOOLEAN;
        if (!text)
            continue;
        if (is_flag && !option_flag(query, spec->name, &flag, error))
            return false;

        double number;
        json_t *value;
        if (is_flag)
            value = json_boolean(flag);
        else if (types[spec->type].json_types & JSON_BIT(JSON_REAL) && parse_number(text, &number))
            value = json_from_number(number);
        else
            value = json_string(text);
        if (!merge_member(given, spec->name, value, error))
            return false;
    }
    return true;
}

static bool set_param(fl_params *params, const char *name, json_t *value, fl_error *error)
{
    const fl_param *spec = fl_params_find(params, name, error);
    if (!spec)
        return false;
    if (json_is_null(value))
        return true;
    if (!(types[spec->type].json_types & JSON_BIT(json_typeof(value)))) {
        FL_AUTO(fl_arena) scratch = {0};
        const char *quoted = json_print_in(&scratch, value);
        return fl_arena_ok(&scratch, error) &&
               fl_fail(error, FL_INVALID, "invalid_parameter", "%s is %.80s; it must be %s.", name,
                       quoted, types[spec->type].expected);
    }
    if (is_per_node(spec))
        return true;
    if (spec->type == FL_PARAM_CHOICE)
        return fl_params_choose(params, name, json_string_value(value), error);
    return fl_params_set(params, name, json_is_true(value) ? 1 : json_number_value(value), error);
}

bool params_from_json(const fl_param *const *specs, json_t *given, const char *pointer,
                      fl_params *params, fl_error *error)
{
    *params = fl_params_of(specs);
    const char *name;
    json_t *value;
    json_object_foreach (given, name, value) {
        if (!set_param(params, name, value, error)) {
            point_at_member(error, pointer, name);
            return false;
        }
    }
    return true;
}

static json_t *value_to_json(const fl_param *spec, double value)
{
    if (isnan(value) || is_per_node(spec))
        return json_null();
    if (spec->type == FL_PARAM_CHOICE)
        return json_string(spec->choices[(size_t)value]);
    return spec->type == FL_PARAM_BOOLEAN ? json_boolean(value != 0) : json_from_number(value);
}

json_t *params_to_json(const fl_params *params, json_t *given)
{
    json_t *used = json_object();
    for (size_t i = 0; params->specs[i]; i++) {
        const fl_param *spec = params->specs[i];
        json_t *as_given = is_per_node(spec) ? json_object_get(given, spec->name) : NULL;
        used = json_with(used, spec->name,
                         as_given ? json_incref(as_given) : value_to_json(spec, params->values[i]));
    }
    return used;
}

static json_t *describe(const fl_param *spec)
{
    bool ranged = spec->type == FL_PARAM_NUMBER || spec->type == FL_PARAM_INTEGER ||
                  spec->type == FL_PARAM_NODE_VALUES;
    json_t *entry = json_object();
    entry = json_with(entry, "name", json_string(spec->name));
    entry = json_with(entry, "type", json_string(types[spec->type].name));
    entry = json_with(entry, "default", value_to_json(spec, spec->default_value));
    entry = json_with(entry, "minimum", json_from_number(ranged ? spec->minimum : NAN));
    entry = json_with(entry, "maximum", json_from_number(ranged ? spec->maximum : NAN));
    entry = json_with(entry, "exclusive_minimum", json_boolean(spec->exclusive_minimum));
    entry = json_with(entry, "exclusive_maximum", json_boolean(spec->exclusive_maximum));
    if (spec->choices)
        entry = json_with(entry, "choices", json_from_names(spec->choices));
    entry = json_with(entry, "advanced", json_boolean(spec->advanced));
    entry = json_with(entry, "description", json_string(spec->description));
    return entry;
}

json_t *params_describe(const fl_param *const *specs)
{
    json_t *list = json_array();
    for (; *specs; specs++)
        json_array_append_new(list, describe(*specs));
    return list;
}
