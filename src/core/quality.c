/* How well a partition fits its graph. One pass over the edges. */
#include <faultline/metrics.h>

#include <faultline/partition.h>
#include <math.h>

/* Edges of one source are adjacent, so its community's sums stay in registers meanwhile. The
 * comparison is multiplied in, as a branch on it would be mispredicted. */
static void add_edges(const fl_network *network, const uint32_t *labels, fl_community *communities)
{
    for (uint32_t e = 0; e < network->edge_count;) {
        uint32_t source = network->edges[e].source, own = labels[source], inner_edges = 0;
        double inner = 0, outer = 0;
        for (; e < network->edge_count && network->edges[e].source == source; e++) {
            uint32_t other = labels[network->edges[e].target];
            double weight = fl_edge_weight(network, e), cut = weight * (other != own);
            inner_edges += other == own;
            inner += weight - cut;
            outer += cut;
            communities[other].cut_weight += cut;
        }
        communities[own].internal_edges += inner_edges;
        communities[own].internal_weight += inner;
        communities[own].cut_weight += outer;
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
    add_edges(network, labels, communities);

    double total_volume = 0;
    for (uint32_t c = 0; c < count; c++) {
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
