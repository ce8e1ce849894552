/* Telling costs a pass over the edges. Where there are patches, merging them costs an iteration of
 * Leiden for each halving of the resolution. */
#include "algorithms/auto/continuum.h"

enum { SAMPLE = 1024, HIGHEST_OCTAVE = 5, FALLBACK_OCTAVE = -1, LOWEST_OCTAVE = -10 };

/* A border is arbitrary if the ends of its edges share many neighbours and tend to agree. Between
 * true communities they share few, and agree half the time. */
#define ARBITRARY_OVERLAP 0.125
#define ARBITRARY_RELIABILITY 0.6

/* In nats. Over two octaves the entropy of a continuum's community sizes falls by about 0.9. */
#define PLATEAU_DROP 0.4
#define TRIVIAL_ENTROPY 0.3

/* The Jaccard index of the ends' other neighbours. */
static double overlap(const fl_network *network, fl_edge edge)
{
    uint32_t first = fl_degree(network, edge.source), second = fl_degree(network, edge.target);
    if (FL_MIN(first, second) < FL_MAX(first, second) / 16)
        return 0; /* near enough, and a hub's row is long */
    const uint32_t *a = network->neighbors + network->offsets[edge.source], *a_end = a + first;
    const uint32_t *b = network->neighbors + network->offsets[edge.target], *b_end = b + second;
    uint32_t shared = 0;
    while (a < a_end && b < b_end) {
        uint32_t left = *a, right = *b;
        shared += left == right;
        a += left <= right;
        b += right <= left;
    }
    return shared > 0 ? shared / (first + second - 2.0 - shared) : 0;
}

static bool is_cut(const fl_network *network, const uint32_t *labels, uint32_t edge)
{
    return labels[network->edges[edge].source] != labels[network->edges[edge].target];
}

static bool has_arbitrary_borders(const fl_network *network, fl_members edges,
                                  const float *reliability, const uint32_t *labels)
{
    uint32_t cut = 0;
    double agreement = 0;
    for (uint32_t i = 0; i < edges.count; i++) {
        bool counts = is_cut(network, labels, edges.items[i]);
        cut += counts;
        agreement += fl_weight_if(counts, reliability[edges.items[i]]);
    }
    if (agreement <= ARBITRARY_RELIABILITY * cut)
        return false;

    uint32_t stride = 1 + cut / SAMPLE, seen = 0;
    double excess = 0;
    for (uint32_t i = 0; i < edges.count; i++)
        if (is_cut(network, labels, edges.items[i]) && seen++ % stride == 0)
            excess += overlap(network, network->edges[edges.items[i]]) - ARBITRARY_OVERLAP;
    return excess > 0;
}

/* The parts with patches are taken as one graph, in which a whole part can be a community. */
typedef struct {
    const fl_problem *problem;
    uint32_t *nodes, node_count; /* of those parts */
    uint32_t *current, *previous, *sizes;
} scan;

static double size_entropy(const scan *self)
{
    memset(self->sizes, 0, self->problem->network->node_count * sizeof *self->sizes);
    for (uint32_t i = 0; i < self->node_count; i++)
        self->sizes[self->current[self->nodes[i]]]++;
    double entropy = 0;
    for (uint32_t label = 0; label < self->problem->network->node_count; label++) {
        double share = (double)self->sizes[label] / self->node_count;
        entropy -= share > 0 ? share * log(share) : 0;
    }
    return entropy;
}

static bool adopt(const scan *self, uint32_t *found, uint32_t *labels, fl_error *error)
{
    if (!fl_name_by_first_node(found, self->problem->network->node_count, found, error))
        return false;
    for (uint32_t i = 0; i < self->node_count; i++)
        labels[self->nodes[i]] = found[self->nodes[i]];
    return true;
}

/* Halves the resolution until three partitions in a row are alike, and takes the middle one. */
static bool find_plateau(const fl_context *context, const scan *self, fl_objective objective,
                         uint32_t *labels)
{
    const fl_network *network = self->problem->network;
    size_t bytes = network->node_count * sizeof *labels;
    memcpy(self->current, labels, bytes);
    double last = INFINITY, before_last = INFINITY, span = HIGHEST_OCTAVE - LOWEST_OCTAVE + 1;
    for (int octave = HIGHEST_OCTAVE; octave >= LOWEST_OCTAVE; octave--) {
        int done = HIGHEST_OCTAVE - octave;
        fl_context phase = fl_phase(context, done / span, (done + 1) / span);
        phase.seed += (unsigned)done;
        fl_search search = {{objective.masses, ldexp(1, octave)}, .iterations = 1};
        memcpy(self->previous, self->current, bytes);
        if (!fl_optimize(&phase, self->problem->optimizer, network, &search, self->current, NULL))
            return false;
        double entropy = size_entropy(self);
        if (entropy < TRIVIAL_ENTROPY)
            return true;
        if (before_last - entropy < PLATEAU_DROP && entropy < log(self->node_count / 4.0))
            return adopt(self, self->previous, labels, context->error);
        if (octave == FALLBACK_OCTAVE && !adopt(self, self->current, labels, context->error))
            return false;
        before_last = last;
        last = entropy;
    }
    return true;
}

bool fl_merge_patches(const fl_context *context, const fl_parts *parts, const fl_problem *problem,
                      const float *reliability, uint32_t *labels)
{
    const fl_network *network = &parts->network;
    FL_AUTO(fl_arena) scratch = {0};
    uint32_t *groups = fl_duplicate(&scratch, parts->labels, network->node_count, sizeof *groups);
    double *masses = fl_new(&scratch, double, network->node_count);
    scan self = {
        .problem = problem,
        .nodes = fl_new(&scratch, uint32_t, network->node_count),
        .current = fl_new(&scratch, uint32_t, network->node_count),
        .previous = fl_new(&scratch, uint32_t, network->node_count),
        .sizes = fl_new(&scratch, uint32_t, network->node_count),
    };
    if (!fl_arena_ok(&scratch, context->error))
        return false;
    for (uint32_t part = 0; part < parts->edges.count; part++) {
        if (!has_arbitrary_borders(network, fl_members_of(&parts->edges, part), reliability,
                                   labels))
            continue;
        fl_members nodes = fl_members_of(&parts->nodes, part);
        for (uint32_t i = 0; i < nodes.count; i++) {
            groups[nodes.items[i]] = parts->count;
            self.nodes[self.node_count++] = nodes.items[i];
        }
    }
    fl_objective objective;
    return self.node_count == 0 ||
           (fl_separate_modularity(network, groups, masses, &objective, context->error) &&
            find_plateau(context, &self, objective, labels));
}
