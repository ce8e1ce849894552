#include "algorithms/information/settings.h"

enum { PRESET_DEFAULT, PRESET_PAPER, PRESET_HIERARCHY };

static const fl_rule presets[] = {
    [PRESET_DEFAULT] = {.normalization = FL_NORMALIZE_NONE,
                        .memory = 0.5,
                        .alpha = 1.4,
                        .balance = 0.6,
                        .jitter = 0.05,
                        .floor = 1e-6,
                        .top_k = 16,
                        .max_steps = 200,
                        .stop_on_stable_leaders = true},
    [PRESET_PAPER] = {.normalization = FL_NORMALIZE_COLUMN,
                      .memory = 0.2,
                      .alpha = 1.4,
                      .top_k = 64,
                      .max_steps = 200,
                      .stop_on_stable_leaders = true},
    [PRESET_HIERARCHY] = {.normalization = FL_NORMALIZE_NONE,
                          .memory = 0.5,
                          .alpha = 1.05,
                          .floor = 1e-6,
                          .top_k = 8,
                          .max_steps = 400},
};

static const fl_param preset = {
    .name = "preset",
    .type = FL_PARAM_CHOICE,
    .default_value = PRESET_DEFAULT,
    .choices = (const char *const[]){"default", "paper", "hierarchy", NULL},
    .description = "Fills in the parameters that you leave out. `default` suits most graphs, "
                   "`paper` is the published method, and `hierarchy` looks for levels.",
};

static const fl_param memory = {
    .name = "m",
    .type = FL_PARAM_NUMBER,
    .default_value = NAN,
    .maximum = 1,
    .exclusive_maximum = true,
    .description = "Memory: the weight that a node gives to what it already knows. 0.5, or 0.2 "
                   "under `paper`.",
};

static const fl_param alpha = {
    .name = "alpha",
    .type = FL_PARAM_NUMBER,
    .default_value = NAN,
    .minimum = 1,
    .exclusive_minimum = true,
    .maximum = 100,
    .description = "Competition: the power to which shares are raised. Higher gives smaller "
                   "communities. 1.4, or 1.05 under `hierarchy`.",
};

static const fl_param normalization = {
    .name = "normalization",
    .type = FL_PARAM_CHOICE,
    .default_value = NAN,
    .choices = (const char *const[]){"none", "row", "column", NULL},
    .advanced = true,
    .description = "What a neighbour's voice is divided by: nothing, the listener's degree (`row`) "
                   "or the speaker's (`column`). `none`, or `column` under `paper`.",
};

static const fl_param balance = {
    .name = "balance",
    .type = FL_PARAM_NUMBER,
    .default_value = NAN,
    .maximum = 1,
    .exclusive_maximum = true,
    .advanced = true,
    .description = "Discounts what a label gains from its sheer size, so that none takes over. "
                   "0.6 under `default`, else 0.",
};

static const fl_param top_k = {
    .name = "top_k",
    .type = FL_PARAM_INTEGER,
    .default_value = NAN,
    .minimum = 1,
    .maximum = 1e9,
    .description = "How many labels a node remembers; time and memory grow with it. 16, or 64 "
                   "under `paper` and 8 under `hierarchy`.",
};

static const fl_param jitter = {
    .name = "jitter",
    .type = FL_PARAM_NUMBER,
    .default_value = NAN,
    .maximum = 10,
    .advanced = true,
    .description = "The size of a seeded nudge in the first step, which breaks ties between twin "
                   "labels. 0.05 under `default`, else 0.",
};

static const fl_param share_floor = {
    .name = "floor",
    .type = FL_PARAM_NUMBER,
    .default_value = NAN,
    .maximum = 1,
    .exclusive_maximum = true,
    .advanced = true,
    .description = "A node forgets labels below this fraction of its strongest. 1e-6, or 0 under "
                   "`paper`.",
};

static const fl_param max_steps = {
    .name = "max_steps",
    .type = FL_PARAM_INTEGER,
    .default_value = NAN,
    .minimum = 1,
    .maximum = 1e6,
    .advanced = true,
    .description = "Stop after this many steps even if the run has not settled. 200, or 400 under "
                   "`hierarchy`.",
};

static const fl_param merge = {
    .name = "merge",
    .type = FL_PARAM_BOOLEAN,
    .default_value = true,
    .maximum = 1,
    .advanced = true,
    .description = "Merge groups that are tied to a neighbour at least as strongly as to "
                   "themselves, where modularity allows.",
};

const fl_param *const fl_information_params[] = {
    &preset,      &memory,    &alpha, &top_k,         &normalization,     &balance, &jitter,
    &share_floor, &max_steps, &merge, &fl_param_seed, &fl_param_weighted, NULL,
};

static const fl_rule *preset_of(const fl_params *params)
{
    return &presets[(size_t)fl_params_get(params, preset.name)];
}

bool fl_apply_preset(const fl_network *network, fl_params *params, fl_error *error)
{
    (void)network, (void)error;
    const fl_rule *rule = preset_of(params);
    fl_params_derive(params, normalization.name, rule->normalization);
    fl_params_derive(params, memory.name, rule->memory);
    fl_params_derive(params, alpha.name, rule->alpha);
    fl_params_derive(params, balance.name, rule->balance);
    fl_params_derive(params, jitter.name, rule->jitter);
    fl_params_derive(params, share_floor.name, rule->floor);
    fl_params_derive(params, top_k.name, rule->top_k);
    fl_params_derive(params, max_steps.name, rule->max_steps);
    return true;
}

/* There are only as many labels as nodes. */
static uint32_t row_width(double wanted, uint32_t node_count)
{
    return (uint32_t)fmin(wanted, fmax(node_count, 1));
}

fl_rule fl_rule_of(const fl_params *params, uint32_t node_count)
{
    return (fl_rule){
        .normalization = (fl_normalization)fl_params_get(params, normalization.name),
        .memory = fl_params_get(params, memory.name),
        .alpha = fl_params_get(params, alpha.name),
        .balance = fl_params_get(params, balance.name),
        .jitter = fl_params_get(params, jitter.name),
        .floor = fl_params_get(params, share_floor.name),
        .top_k = row_width(fl_params_get(params, top_k.name), node_count),
        .max_steps = (uint32_t)fl_params_get(params, max_steps.name),
        .stop_on_stable_leaders = preset_of(params)->stop_on_stable_leaders,
        .merge_loose_groups = fl_params_get(params, merge.name) != 0,
    };
}

bool fl_wants_levels(const fl_params *params)
{
    return preset_of(params) == &presets[PRESET_HIERARCHY];
}

fl_rule fl_fallback_rule(const fl_params *params, uint32_t node_count)
{
    fl_rule rule = presets[PRESET_DEFAULT];
    rule.merge_loose_groups = fl_params_get(params, merge.name) != 0;
    rule.top_k = row_width(rule.top_k, node_count);
    rule.max_steps = (uint32_t)fmin(rule.max_steps, fl_params_get(params, max_steps.name));
    return rule;
}
