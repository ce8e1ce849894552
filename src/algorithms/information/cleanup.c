/* Passes over the groups, smallest first, until none is absorbed. A pass reads only the edges of
 * groups that have as much weight leaving as inside. Being absorbed at least doubles the weight
 * inside a node's group, so its edges are not read again often.
 */
#include "algorithms/information/cleanup.h"

#include <faultline/metrics.h>
#include <faultline/partition.h>
#include <stdlib.h>

/* Sums of weights this close count as equal, so that their unit decides nothing. */
#define TOLERANCE 1e-12

enum { VISITS_PER_CHECKPOINT = 1024 };

typedef struct {
    float volume; /* as a share of the total, which the rounding frees of the unit too */
    uint32_t group;
} visit;

typedef struct {
    const fl_network *network;
    uint32_t *labels;      /* by node */
    uint32_t *next_member; /* by node, ending in FL_NONE */
    double total_volume;

    uint32_t count;
    fl_community *groups; /* an absorbed one has size 0 */
    uint32_t *first_member;
    double *links;    /* by group, the weight to it from the one being visited; else 0 */
    uint32_t *linked; /* the groups that have such a weight */
    visit *visits;
} merger;

static bool is_loose(const fl_community *group)
{
    return group->size > 0 && group->volume >= 3 * group->internal_weight * (1 - TOLERANCE);
}

static uint32_t gather_links(merger *self, uint32_t group)
{
    const fl_network *network = self->network;
    uint32_t count = 0;
    for (uint32_t node = self->first_member[group]; node != FL_NONE;
         node = self->next_member[node]) {
        for (uint32_t arc = network->offsets[node]; arc < network->offsets[node + 1]; arc++) {
            uint32_t other = self->labels[network->neighbors[arc]];
            double weight = fl_arc_weight(network, arc);
            if (other == group || weight == 0)
                continue;
            if (self->links[other] == 0)
                self->linked[count++] = other;
            self->links[other] += weight;
        }
    }
    return count;
}

/* The neighbour that should absorb `group`, or FL_NONE, and the weight between the two. */
static uint32_t choose_host(merger *self, uint32_t group, double *host_link)
{
    const fl_community *guest = &self->groups[group];
    double slack = TOLERANCE * guest->volume, best_gain = 0;
    uint32_t host = FL_NONE;
    for (uint32_t i = 0, count = gather_links(self, group); i < count; i++) {
        uint32_t other = self->linked[i];
        double link = self->links[other];
        self->links[other] = 0;
        double gain = link - guest->volume * (self->groups[other].volume / self->total_volume);
        bool better = gain > best_gain + slack || (gain >= best_gain - slack && other < host);
        if (better && link >= guest->internal_weight - slack) {
            host = other;
            best_gain = gain;
            *host_link = link;
        }
    }
    return host;
}

static void absorb(merger *self, uint32_t host, uint32_t group, double link)
{
    uint32_t *end = &self->first_member[group];
    for (; *end != FL_NONE; end = &self->next_member[*end])
        self->labels[*end] = host;
    *end = self->first_member[host];
    self->first_member[host] = self->first_member[group];

    fl_community *guest = &self->groups[group];
    self->groups[host].size += guest->size;
    self->groups[host].volume += guest->volume;
    self->groups[host].internal_weight += guest->internal_weight + link;
    guest->size = 0;
}

static int compare_visits(const void *first, const void *second)
{
    const visit *a = first, *b = second;
    if (a->volume != b->volume)
        return a->volume < b->volume ? -1 : 1;
    return (a->group > b->group) - (a->group < b->group);
}

static bool make_pass(const fl_context *context, merger *self, bool *changed)
{
    uint32_t count = 0;
    for (uint32_t group = 0; group < self->count; group++)
        if (self->groups[group].size > 0 && self->groups[group].volume > 0)
            self->visits[count++] =
                (visit){(float)(self->groups[group].volume / self->total_volume), group};
    qsort(self->visits, count, sizeof(visit), compare_visits);

    *changed = false;
    for (uint32_t i = 0; i < count; i++) {
        if (i % VISITS_PER_CHECKPOINT == 0 && !fl_checkpoint(context, 0))
            return false;
        uint32_t group = self->visits[i].group;
        double link = 0;
        uint32_t host = is_loose(&self->groups[group]) ? choose_host(self, group, &link) : FL_NONE;
        if (host != FL_NONE) {
            absorb(self, host, group, link);
            *changed = true;
        }
    }
    return true;
}

static bool merge_loose_groups(const fl_context *context, const fl_network *network, uint32_t count,
                               uint32_t *communities)
{
    FL_AUTO(fl_arena) scratch = {0};
    merger self = {
        .network = network,
        .labels = communities,
        .next_member = fl_new(&scratch, uint32_t, network->node_count),
        .count = count,
        .groups = fl_measure_communities(network, communities, count, &scratch, context->error),
        .first_member = fl_new(&scratch, uint32_t, count),
        .links = fl_new(&scratch, double, count),
        .linked = fl_new(&scratch, uint32_t, count),
        .visits = fl_new(&scratch, visit, count),
    };
    if (!fl_arena_ok(&scratch, context->error))
        return false;

    for (uint32_t group = 0; group < count; group++) {
        self.first_member[group] = FL_NONE;
        self.total_volume += self.groups[group].volume;
    }
    for (uint32_t node = network->node_count; node-- > 0;) {
        self.next_member[node] = self.first_member[communities[node]];
        self.first_member[communities[node]] = node;
    }
    for (bool changed = true; changed;)
        if (!make_pass(context, &self, &changed))
            return false;
    return true;
}

bool fl_clean_up(const fl_context *context, const fl_network *network, const uint32_t *leaders,
                 bool merge, uint32_t *communities)
{
    uint32_t count = fl_connected_pieces(network, leaders, communities);
    return (!merge || merge_loose_groups(context, network, count, communities)) &&
           fl_number_by_size(communities, network->node_count, context->error);
}
