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

static void sum_up(const fl_parts *parts, const uint32_t *labels, community *communities,
                   part_sums *sums)
{
    const fl_network *network = &parts->network;
    for (uint32_t node = 0; node < network->node_count; node++) {
        double inside = 0, volume = 0, squares = 0;
        for (uint32_t arc = network->offsets[node]; arc < network->offsets[node + 1]; arc++) {
            double weight = fl_arc_weight(network, arc);
            inside += weight * (labels[network->neighbors[arc]] == labels[node]);
            volume += weight;
            squares += weight * weight;
        }
        community *own = &communities[labels[node]];
        own->inside += inside / 2;
        own->volume += volume;
        own->size++;
        own->part = parts->labels[node];
        part_sums *part = &sums[own->part];
        part->weight += volume / 2;
        part->squares += squares / 2;
        part->edges += fl_degree(network, node) / 2.0;
        part->nodes++;
    }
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

static void add_community(const community *own, part_sums *part, fl_verdict *verdict)
{
    double expected = own->volume * own->volume / (4 * part->weight);
    part->communities++;
    part->inside += own->inside;
    part->expected += expected;
    verdict->cost -= log_factorial(own->size);
    if (own->inside == 0)
        return;
    part->linked_communities++;
    verdict->fit += worth(part) * own->inside * log(own->inside / expected);
    if (is_unweighted(part))
        verdict->fit += crowding(own->inside, own->size);
}

static void add_part(const part_sums *part, fl_verdict *verdict)
{
    double between = part->weight - part->inside, expected = part->weight - part->expected;
    if (FL_MIN(between, expected) > 1e-12 * part->weight)
        verdict->fit += worth(part) * between * log(between / expected);
    if (is_unweighted(part))
        verdict->fit -= crowding(part->edges, part->nodes);

    /* The sizes, who is in which community, and a density for each. */
    verdict->cost += log_factorial(part->nodes - 1) - log_factorial(part->communities - 1) -
                     log_factorial(part->nodes - part->communities);
    verdict->cost += log_factorial(part->nodes);
    verdict->cost += (part->linked_communities - 1) / 2 * log(worth(part) * part->weight);
    verdict->modularity = (part->inside - part->expected) / part->weight;
}

bool fl_judge(const fl_parts *parts, const uint32_t *labels, fl_verdict *verdicts, fl_error *error)
{
    uint32_t count = fl_label_count(labels, parts->network.node_count);
    FL_AUTO(fl_arena) scratch = {0};
    community *communities = fl_new(&scratch, community, count);
    part_sums *sums = fl_new(&scratch, part_sums, parts->count);
    if (!fl_arena_ok(&scratch, error))
        return false;
    sum_up(parts, labels, communities, sums);

    memset(verdicts, 0, parts->count * sizeof *verdicts);
    for (const community *own = communities; own < communities + count; own++)
        if (own->size > 0 && sums[own->part].edges > 0)
            add_community(own, &sums[own->part], &verdicts[own->part]);
    for (uint32_t part = 0; part < parts->count; part++)
        if (sums[part].edges > 0)
            add_part(&sums[part], &verdicts[part]);
    return true;
}
