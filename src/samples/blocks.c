/* `sbm` and `hierarchical`: equal blocks, with each pair of nodes linked independently. Drawing the
 * gap to the next linked node, not a coin for each pair, makes the time linear in the output. */
#include "samples/generator.h"

/* Node i lies in set i / size of each level, and the last level is the whole graph. A pair is
 * linked with the probability of the first level at which its nodes share a set. */
typedef struct {
    const char *attribute; /* names the node's set, or NULL */
    double size, probability;
} level;

typedef struct {
    level levels[3];
    size_t depth;
} block_model;

static sample_size size_of(block_model model)
{
    sample_size size = {.nodes = model.levels[model.depth - 1].size};
    double nearer = 1;
    for (size_t i = 0; i < model.depth; i++) {
        size.edges +=
            size.nodes * (model.levels[i].size - nearer) * model.levels[i].probability / 2;
        nearer = model.levels[i].size;
    }
    return size;
}

/* Links `node` to each of begin ... end - 1 with the given probability. */
static bool link_range(fl_builder *builder, uint32_t node, uint32_t begin, uint32_t end,
                       double probability, uint64_t *random)
{
    if (probability == 0)
        return true;
    double log_miss = log1p(-probability);
    for (uint32_t other = begin; other < end; other++) {
        double gap = log1p(-fl_unit(fl_next_random(random))) / log_miss;
        if (gap >= end - other)
            break;
        other += (uint32_t)gap;
        if (!fl_builder_edge(builder, node, other))
            return false;
    }
    return true;
}

static bool generate(block_model model, uint64_t random, fl_builder *builder)
{
    uint32_t nodes = (uint32_t)size_of(model).nodes;
    if (!generator_add_nodes(builder, nodes))
        return false;
    for (uint32_t node = 0; node < nodes; node++) {
        uint32_t begin = node + 1;
        for (const level *at = model.levels; at < model.levels + model.depth; at++) {
            uint32_t set = node / (uint32_t)at->size, end = (set + 1) * (uint32_t)at->size;
            if (at->attribute && !generator_label(builder, node, at->attribute, set))
                return false;
            if (!link_range(builder, node, begin, end, at->probability, &random))
                return false;
            begin = end;
        }
    }
    return true;
}

static block_model flat_model(const fl_params *params)
{
    double block = fl_params_get(params, "size");
    return (block_model){
        {{"truth", block, fl_params_get(params, "p_in")},
         {NULL, block * fl_params_get(params, "blocks"), fl_params_get(params, "p_out")}},
        .depth = 2};
}

static bool measure_flat(const fl_params *params, sample_size *size, fl_error *error)
{
    (void)error;
    *size = size_of(flat_model(params));
    return true;
}

static bool generate_flat(const fl_params *params, fl_builder *builder, fl_error *error)
{
    (void)error;
    return generate(flat_model(params), generator_stream(params), builder);
}

const sample sample_sbm = {
    .name = "sbm",
    .description = "A stochastic block model with equal blocks. The truth is the block.",
    .params =
        (const fl_param *const[]){
            COUNT_PARAM("blocks", 3, 1, "The number of blocks."),
            COUNT_PARAM("size", 40, 1, "The nodes in each block."),
            PROBABILITY_PARAM("p_in", 0.5, "The chance of an edge within a block."),
            PROBABILITY_PARAM("p_out", 0.01, "The chance of an edge between blocks."),
            &fl_param_seed,
            NULL,
        },
    .settings =
        (const sample_setting[]){
            {"Social learning paper: SER", "ser", "{}"},
            {"Social learning paper: RNP", "rnp", "{}"},
            {"Social learning paper: RNP-DC", "rnp_dc", "{}"},
            {"Social learning paper: RNP-DC with the staircase", "rnp_dc",
             "{\"signal\":\"staircase\",\"K\":2.5,\"h\":0.1,\"R\":4,\"rho\":0.98}"},
            {0},
        },
    .measure = measure_flat,
    .generate = generate_flat,
};

static block_model nested_model(const fl_params *params)
{
    double block = fl_params_get(params, "size"), group = block * fl_params_get(params, "blocks");
    return (block_model){
        {{"truth", block, fl_params_get(params, "p_in")},
         {"group", group, fl_params_get(params, "p_group")},
         {NULL, group * fl_params_get(params, "groups"), fl_params_get(params, "p_out")}},
        .depth = 3};
}

static bool measure_nested(const fl_params *params, sample_size *size, fl_error *error)
{
    (void)error;
    *size = size_of(nested_model(params));
    return true;
}

static bool generate_nested(const fl_params *params, fl_builder *builder, fl_error *error)
{
    (void)error;
    return generate(nested_model(params), generator_stream(params), builder);
}

const sample sample_hierarchical = {
    .name = "hierarchical",
    .description = "Blocks within groups. The truth is the block, and the attribute `group` holds "
                   "the coarser level.",
    .params =
        (const fl_param *const[]){
            COUNT_PARAM("groups", 4, 1, "The number of groups."),
            COUNT_PARAM("blocks", 4, 1, "The blocks in each group."),
            COUNT_PARAM("size", 32, 1, "The nodes in each block."),
            PROBABILITY_PARAM("p_in", 0.5, "The chance of an edge within a block."),
            PROBABILITY_PARAM("p_group", 0.03, "The chance of an edge between a group's blocks."),
            PROBABILITY_PARAM("p_out", 0.002, "The chance of an edge between groups."),
            &fl_param_seed,
            NULL,
        },
    .settings =
        (const sample_setting[]){
            {"Information dynamics: both levels", "information_dynamics",
             "{\"preset\":\"hierarchy\"}"},
            {0},
        },
    .measure = measure_nested,
    .generate = generate_nested,
};
