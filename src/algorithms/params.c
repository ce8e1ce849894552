#include <faultline/params.h>

#include <faultline/memory.h>
#include <stdio.h>

const fl_param fl_param_seed = {
    .name = "seed",
    .type = FL_PARAM_INTEGER,
    .maximum = 0x1p53 - 1,
    .description = "Seed of the random numbers. The same seed gives the same result.",
};

const fl_param fl_param_weighted = {
    .name = "weighted",
    .type = FL_PARAM_BOOLEAN,
    .default_value = true,
    .advanced = true,
    .description = "Use the graph's weights. If false, every edge weighs 1, in the metrics too.",
};

fl_params fl_params_of(const fl_param *const *specs)
{
    fl_params params = {.specs = specs};
    for (size_t i = 0; specs[i]; i++)
        params.values[i] = specs[i]->default_value;
    return params;
}

/* The place of the closing NULL for an unknown name. */
static size_t place_of(const fl_params *params, const char *name)
{
    size_t i = 0;
    while (params->specs[i] && strcmp(params->specs[i]->name, name) != 0)
        i++;
    return i;
}

const fl_param *fl_params_find(const fl_params *params, const char *name, fl_error *error)
{
    const fl_param *spec = params->specs[place_of(params, name)];
    if (spec)
        return spec;
    const char *known[FL_MAX_PARAMS + 1] = {0};
    for (size_t i = 0; params->specs[i]; i++)
        known[i] = params->specs[i]->name;
    fl_set_unknown(error, "unknown_parameter", "parameter", name, known);
    return NULL;
}

static size_t count_choices(const fl_param *spec)
{
    size_t count = 0;
    while (spec->choices[count])
        count++;
    return count;
}

static bool is_allowed(const fl_param *spec, double value)
{
    if (!isfinite(value) || (spec->type != FL_PARAM_NUMBER && spec->type != FL_PARAM_NODE_VALUES &&
                             value != floor(value)))
        return false;
    if (spec->type == FL_PARAM_BOOLEAN)
        return value == 0 || value == 1;
    if (spec->type == FL_PARAM_CHOICE)
        return value >= 0 && value < (double)count_choices(spec);
    return (spec->exclusive_minimum ? value > spec->minimum : value >= spec->minimum) &&
           (spec->exclusive_maximum ? value < spec->maximum : value <= spec->maximum);
}

bool fl_param_check(const fl_param *spec, double value, fl_error *error)
{
    if (is_allowed(spec, value))
        return true;
    char upper[64] = "";
    if (isfinite(spec->maximum))
        snprintf(upper, sizeof upper, " and %s %.16g",
                 spec->exclusive_maximum ? "below" : "at most", spec->maximum);
    return fl_fail(error, FL_INVALID, "invalid_parameter", "%s is %.16g; it must be %s %s %.16g%s.",
                   spec->name, value, spec->type == FL_PARAM_INTEGER ? "an integer" : "a number",
                   spec->exclusive_minimum ? "above" : "of at least", spec->minimum, upper);
}

bool fl_params_set(fl_params *params, const char *name, double value, fl_error *error)
{
    const fl_param *spec = fl_params_find(params, name, error);
    if (!spec || !fl_param_check(spec, value, error))
        return false;
    size_t place = place_of(params, name);
    params->values[place] = value;
    params->given[place] = true;
    return true;
}

bool fl_params_choose(fl_params *params, const char *name, const char *choice, fl_error *error)
{
    const fl_param *spec = fl_params_find(params, name, error);
    if (!spec)
        return false;
    if (spec->type != FL_PARAM_CHOICE)
        return fl_fail(error, FL_INVALID, "invalid_parameter", "%s does not take a name.", name);
    for (size_t i = 0; spec->choices[i]; i++)
        if (strcmp(spec->choices[i], choice) == 0)
            return fl_params_set(params, name, (double)i, error);
    fl_set_unknown(error, "invalid_parameter", name, choice, spec->choices);
    return false;
}

double fl_params_get(const fl_params *params, const char *name)
{
    size_t place = place_of(params, name);
    return params->specs[place] ? params->values[place] : NAN;
}

void fl_params_derive(fl_params *params, const char *name, double value)
{
    size_t place = place_of(params, name);
    if (params->specs[place] && !params->given[place])
        params->values[place] = value;
}
