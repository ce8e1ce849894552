/* How well a partition fits its graph. One pass over the edges. */
#include <faultline/metrics.h>

#include <faultline/partition.h>
#include <math.h>

enum { BLOCK = 256 };

/* A branch on whether an edge is cut would be mispredicted, so a block's cut edges are listed and
 * added afterwards. Sums of reals are slow to chain, and without weights a count does instead. */
static void add_edges(const fl_network *network, uint32_t begin, uint32_t end,
                      const uint32_t *labels, fl_community *communities)
{
    const fl_edge *edges = network->edges;
    uint32_t cut[BLOCK] = {0}, cut_count = 0;
    for (uint32_t e = begin; e < end; e++) {
        uint32_t own = labels[edges[e].source], inside = own == labels[edges[e].target];
        communities[own].internal_edges += inside;
        if (network->weights)
            communities[own].internal_weight += fl_weight_if(inside, fl_edge_weight(network, e));
        cut[cut_count] = e;
        cut_count += !inside;
    }
    for (const uint32_t *e = cut; e < cut + cut_count; e++) {
        double weight = fl_edge_weight(network, *e);
        communities[labels[edges[*e].source]].cut_weight += weight;
        communities[labels[edges[*e].target]].cut_weight += weight;
    }
}

fl_community *fl_measure_communities(const fl_network *network, const uint32_t *labels,
                                     uint32_t count, fl_arena *arena, fl_error *error)
{
    fl_community *communities = fl_new(arena, fl_community, count);
    if (!fl_arena_ok(arena, error))
        return NULL;
    for (uint32_t node = 0; node < network->node_count; node++) {
        communities[labels[node]].size++;
        communities[labels[node]].internal_weight += fl_loop_weight(network, node);
    }
    for (uint32_t e = 0; e < network->edge_count; e += BLOCK)
        add_edges(network, e, FL_MIN(e + BLOCK, network->edge_count), labels, communities);

    double total_volume = 0;
    for (uint32_t c = 0; c < count; c++) {
        if (!network->weights)
            communities[c].internal_weight += communities[c].internal_edges;
        communities[c].volume = 2 * communities[c].internal_weight + communities[c].cut_weight;
        total_volume += communities[c].volume;
    }
    for (fl_community *community = communities; community < communities + count; community++) {
        double rest = FL_MAX(total_volume - community->volume, community->cut_weight);
        double smaller = FL_MIN(community->volume, rest);
        community->conductance = smaller > 0 ? community->cut_weight / smaller : NAN;
    }
    return communities;
}

bool fl_measure_quality(const fl_network *network, const uint32_t *labels, fl_quality *quality,
                        fl_error *error)
{
    FL_AUTO(fl_arena) scratch = {0};
    uint32_t count = fl_label_count(labels, network->node_count), with_conductance = 0;
    const fl_community *communities =
        fl_measure_communities(network, labels, count, &scratch, error);
    if (!communities)
        return false;

    *quality = (fl_quality){.modularity = NAN, .coverage = NAN, .conductance = NAN};
    double internal = 0, volume = 0, squared_volumes = 0, conductance = 0;
    for (const fl_community *each = communities; each < communities + count; each++) {
        quality->communities += each->size > 0;
        quality->singletons += each->size == 1;
        internal += each->internal_weight;
        volume += each->volume;
        squared_volumes += each->volume * each->volume;
        if (!isnan(each->conductance)) {
            conductance += each->conductance;
            with_conductance++;
        }
    }
    if (network->edge_count > 0) {
        quality->coverage = 2 * internal / volume;
        quality->modularity = quality->coverage - squared_volumes / (volume * volume);
    }
    if (with_conductance > 0)
        quality->conductance = conductance / with_conductance;
    return true;
}
