/* Evidence is a description length. The model is a degree-corrected block model in which each
 * community has its own density and all pairs between communities share one. */
#include "algorithms/auto/evidence.h"

#include <math.h>

typedef struct {
    double inside, volume;
    uint32_t size, part;
} community;

typedef struct {
    double weight, squares, edges;
    double inside, expected; /* over its communities */
    double nodes, communities, linked_communities;
} part_sums;

/* lgamma() writes to a global. */
static double log_factorial(double count)
{
    int sign;
    return lgamma_r(count + 1, &sign);
}

/* What a Poisson count of edges misses in a dense group, where a pair holds one edge at most. */
static double crowding(double edges, double nodes)
{
    double pairs = FL_MAX(nodes * (nodes - 1) / 2, 1);
    return edges < pairs ? edges + (pairs - edges) * log1p(-edges / pairs) : edges;
}

static double log_choose(double count, double chosen)
{
    return log_factorial(count) - log_factorial(chosen) - log_factorial(count - chosen);
}

typedef struct {
    community *communities;
    uint32_t count;
    part_sums *parts;
    fl_arena arena;
} census;

static void census_release(census *self)
{
    fl_arena_release(&self->arena);
}

typedef struct {
    double inside, volume, squares;
} row_sums;

static row_sums sum_row(const fl_network *network, const uint32_t *labels, uint32_t node)
{
    row_sums sums = {0};
    uint32_t count = 0, degree = fl_degree(network, node);
    for (size_t arc = network->offsets[node]; arc < network->offsets[node + 1]; arc++) {
        bool inside = labels[network->neighbors[arc]] == labels[node];
        count += inside;
        if (network->arc_weights) {
            double weight = network->arc_weights[arc];
            sums.inside += fl_weight_if(inside, weight);
            sums.volume += weight;
            sums.squares += weight * weight;
        }
    }
    return network->arc_weights ? sums : (row_sums){count, degree, degree};
}

static bool take_census(const fl_parts *parts, const uint32_t *labels, census *self,
                        fl_error *error)
{
    const fl_network *network = &parts->network;
    self->count = fl_label_count(labels, network->node_count);
    self->communities = fl_new(&self->arena, community, self->count);
    self->parts = fl_new(&self->arena, part_sums, parts->count);
    if (!fl_arena_ok(&self->arena, error))
        return false;
    for (uint32_t node = 0; node < network->node_count; node++) {
        row_sums row = sum_row(network, labels, node);
        community *own = &self->communities[labels[node]];
        own->inside += row.inside / 2;
        own->volume += row.volume;
        own->size++;
        own->part = parts->labels[node];
        part_sums *part = &self->parts[own->part];
        part->weight += row.volume / 2;
        part->squares += row.squares / 2;
        part->edges += fl_degree(network, node) / 2.0;
        part->nodes++;
    }
    return true;
}

/* Weights are at most 1, so they sum to the number of edges only where all are equal. */
static bool is_unweighted(const part_sums *part)
{
    return part->weight == part->edges;
}

/* How many independent edges a unit of weight is worth. */
static double worth(const part_sums *part)
{
    return part->weight / part->squares;
}

static double expected_inside(const community *own, const part_sums *part)
{
    return own->volume * own->volume / (4 * part->weight);
}

static double fit_inside(const community *own, const part_sums *part)
{
    if (own->inside == 0)
        return 0;
    return worth(part) * own->inside * log(own->inside / expected_inside(own, part)) +
           (is_unweighted(part) ? crowding(own->inside, own->size) : 0);
}

static double density_cost(const part_sums *part)
{
    return log(worth(part) * part->weight) / 2;
}

static void add_community(const community *own, part_sums *part, fl_verdict *verdict)
{
    part->communities++;
    part->linked_communities += own->inside > 0;
    part->inside += own->inside;
    part->expected += expected_inside(own, part);
    verdict->fit += fit_inside(own, part);
    verdict->cost -= log_factorial(own->size);
}

static void add_part(const part_sums *part, fl_verdict *verdict)
{
    double between = part->weight - part->inside, expected = part->weight - part->expected;
    if (FL_MIN(between, expected) > 1e-12 * part->weight) {
        /* The resolution is that of Newman, Physical Review E 94:052315 (2016). */
        double high = part->inside / part->expected, low = between / expected;
        verdict->fit += worth(part) * between * log(low);
        if (high > 1.001 * low)
            verdict->resolution = (high - low) / log(high / low);
    }
    if (is_unweighted(part))
        verdict->fit -= crowding(part->edges, part->nodes);

    /* The sizes, who is in which community, and a density for each. */
    verdict->cost += log_choose(part->nodes - 1, part->communities - 1);
    verdict->cost += log_factorial(part->nodes);
    verdict->cost += (part->linked_communities - 1) * density_cost(part);
    verdict->modularity = (part->inside - part->expected) / part->weight;
}

bool fl_judge(const fl_parts *parts, const uint32_t *labels, fl_verdict *verdicts, fl_error *error)
{
    FL_AUTO(census) all = {0};
    if (!take_census(parts, labels, &all, error))
        return false;
    for (uint32_t part = 0; part < parts->count; part++)
        verdicts[part] = (fl_verdict){.resolution = 1};
    for (const community *own = all.communities; own < all.communities + all.count; own++)
        if (own->size > 0 && all.parts[own->part].edges > 0)
            add_community(own, &all.parts[own->part], &verdicts[own->part]);
    for (uint32_t part = 0; part < parts->count; part++)
        if (all.parts[part].edges > 0)
            add_part(&all.parts[part], &verdicts[part]);
    return true;
}

/* The evidence for one small community against a background with no others. */
static bool stands_out(const community *own, const part_sums *part)
{
    if (own->inside == 0)
        return false;
    double surplus = worth(part) * (own->inside - expected_inside(own, part));
    return fit_inside(own, part) - surplus >
           log_choose(part->nodes, own->size) + density_cost(part);
}

bool fl_pool_background(const fl_parts *parts, uint32_t *labels, fl_error *error)
{
    FL_AUTO(census) all = {0};
    if (!take_census(parts, labels, &all, error))
        return false;
    uint32_t background = FL_NONE;
    for (uint32_t node = 0; node < parts->network.node_count; node++) {
        const community *own = &all.communities[labels[node]];
        if (stands_out(own, &all.parts[own->part]))
            continue;
        if (background == FL_NONE)
            background = labels[node];
        labels[node] = background;
    }
    return true;
}
