/* `planted`: communities with power-law sizes and degrees, in the style of the ABCD benchmark.
 * Each node gets a number of edge ends. A share `mixing` of them is paired at random across the
 * graph and the rest within its community. Time and memory are linear in the output. */
#include "samples/generator.h"

typedef struct {
    double exponent, low, high;
} power_law;

typedef struct {
    uint32_t nodes;
    double mixing;
    power_law degrees, sizes;
} planted_model;

typedef struct {
    planted_model model;
    uint64_t random;
    fl_builder *builder;
    fl_buffer inner_ends, outer_ends; /* of uint32_t nodes, still to be paired */
} wiring;

static void wiring_release(wiring *state)
{
    fl_buffer_release(&state->inner_ends);
    fl_buffer_release(&state->outer_ends);
}

static planted_model model_of(const fl_params *params)
{
    double nodes = fl_params_get(params, "nodes");
    return (planted_model){
        .nodes = (uint32_t)nodes,
        .mixing = fl_params_get(params, "mixing"),
        .degrees = {2.5, fl_params_get(params, "min_degree"),
                    fmin(fl_params_get(params, "max_degree"), nodes)},
        .sizes = {1.5, fl_params_get(params, "min_size"), fl_params_get(params, "max_size")},
    };
}

/* The whole part of a draw from the continuous law on [low, high + 1). */
static uint32_t draw(power_law law, uint64_t *random)
{
    double power = 1 - law.exponent, first = pow(law.low, power), last = pow(law.high + 1, power);
    double value = pow(first + fl_unit(fl_next_random(random)) * (last - first), 1 / power);
    return (uint32_t)fmin(fmax(value, law.low), law.high);
}

static double mean_of(power_law law)
{
    double power = 1 - law.exponent, low = law.low, high = law.high + 1;
    double continuous = power / (power + 1) * (pow(high, power + 1) - pow(low, power + 1)) /
                        (pow(high, power) - pow(low, power));
    return fmax(low, continuous - 0.5);
}

static void shuffle(uint32_t *items, size_t count, uint64_t *random)
{
    for (size_t i = count; i > 1; i--) {
        size_t chosen = fl_next_random(random) % i;
        uint32_t item = items[chosen];
        items[chosen] = items[i - 1];
        items[i - 1] = item;
    }
}

/* Empties `ends`. An odd one out is dropped, as are self-loops; the builder merges repeats. */
static bool pair_up(wiring *state, fl_buffer *ends, fl_error *error)
{
    if (!fl_buffer_ok(ends, error))
        return false;
    uint32_t *nodes = (uint32_t *)ends->bytes;
    size_t count = ends->length / sizeof *nodes;
    ends->length = 0;
    shuffle(nodes, count, &state->random);
    for (size_t i = 0; i + 1 < count; i += 2)
        if (nodes[i] != nodes[i + 1] && !fl_builder_edge(state->builder, nodes[i], nodes[i + 1]))
            return false;
    return true;
}

static void add_ends(wiring *state, uint32_t node, uint32_t community_size)
{
    const planted_model *model = &state->model;
    /* A node's inner ends should not outnumber the other members. */
    double room = fmax(model->degrees.low, (community_size - 1) / (1 - model->mixing));
    uint32_t degree = (uint32_t)fmin(draw(model->degrees, &state->random), room);
    for (uint32_t end = 0; end < degree; end++) {
        bool outer = fl_unit(fl_next_random(&state->random)) < model->mixing;
        fl_buffer_append(outer ? &state->outer_ends : &state->inner_ends, &node, sizeof node);
    }
}

static bool generate(const fl_params *params, fl_builder *builder, fl_error *error)
{
    FL_AUTO(wiring) state = {model_of(params), generator_stream(params), .builder = builder};
    FL_AUTO(fl_arena) scratch = {0};
    uint32_t nodes = state.model.nodes;
    uint32_t *order = fl_new(&scratch, uint32_t, nodes);
    if (!fl_arena_ok(&scratch, error) || !generator_add_nodes(builder, nodes))
        return false;

    /* Members are scattered, so that an id gives nothing away. */
    for (uint32_t node = 0; node < nodes; node++)
        order[node] = node;
    shuffle(order, nodes, &state.random);

    for (uint32_t placed = 0, community = 0; placed < nodes; community++) {
        uint32_t size = draw(state.model.sizes, &state.random);
        if (size + state.model.sizes.low > nodes - placed)
            size = nodes - placed;
        for (uint32_t member = 0; member < size; member++, placed++) {
            add_ends(&state, order[placed], size);
            if (!generator_label(builder, order[placed], "truth", community))
                return false;
        }
        if (!pair_up(&state, &state.inner_ends, error))
            return false;
    }
    return pair_up(&state, &state.outer_ends, error);
}

static bool check_order(const fl_params *params, const char *lower, const char *upper,
                        fl_error *error)
{
    double low = fl_params_get(params, lower), high = fl_params_get(params, upper);
    return low <= high || fl_fail(error, FL_INVALID, "invalid_parameter",
                                  "%s is %.0f, which is above %s (%.0f). Lower the one or raise "
                                  "the other.",
                                  lower, low, upper, high);
}

static bool measure(const fl_params *params, sample_size *size, fl_error *error)
{
    planted_model model = model_of(params);
    *size = (sample_size){model.nodes, model.nodes * mean_of(model.degrees) / 2};
    return check_order(params, "min_degree", "max_degree", error) &&
           check_order(params, "min_size", "max_size", error) &&
           check_order(params, "min_degree", "nodes", error);
}

const sample sample_planted = {
    .name = "planted",
    .description = "A benchmark graph with power-law degrees and community sizes. The truth is "
                   "the planted community.",
    .params =
        (const fl_param *const[]){
            COUNT_PARAM("nodes", 1000, 1, "The number of nodes."),
            PROBABILITY_PARAM("mixing", 0.3,
                              "The share of edge ends that are wired across the whole graph."),
            COUNT_PARAM("min_degree", 10, 1, "The fewest edge ends of a node; repeats then merge."),
            COUNT_PARAM("max_degree", 100, 1, "The most edge ends of a node."),
            COUNT_PARAM("min_size", 20, 1, "The fewest nodes in a community."),
            COUNT_PARAM("max_size", 250, 1,
                        "The most nodes in a community. The last also takes those left over."),
            &fl_param_seed,
            NULL,
        },
    .settings =
        (const sample_setting[]){
            {"Social learning paper: sequential RNP", "rnp", "{\"mode\":\"sequential\"}"},
            {0},
        },
    .measure = measure,
    .generate = generate,
};
