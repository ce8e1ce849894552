/* The tables that come of one pass over the edges. Self-loops are in none of them. */
#include "results/order.h"
#include "results/tables.h"

#include <faultline/partition.h>

enum { HISTOGRAM_BINS = 20 };

static double given_weight(const void *context, size_t edge)
{
    const reading *result = context;
    return result->network.weights ? result->network.weights[edge] : 1;
}

static double score(const void *result, size_t edge)
{
    return fl_reliability_score(((const reading *)result)->scores, (uint32_t)edge);
}

static cell read_internal(const field *self, size_t edge)
{
    const uint32_t *labels = self->context;
    fl_edge ends = ((const fl_edge *)self->values)[edge];
    return cell_of_flag(labels[ends.source] == labels[ends.target]);
}

typedef struct {
    const reading *result;
    uint32_t community;
} contact;

static bool touches(const void *context, size_t edge)
{
    const contact *test = context;
    const uint32_t *labels = test->result->labels;
    fl_edge ends = test->result->network.edges[edge];
    return labels[ends.source] == test->community || labels[ends.target] == test->community;
}

static bool choose_edges(reading *result, options *query, row_range *rows)
{
    enum { BY_RELIABILITY, BY_WEIGHT, BY_ENDS };
    static const char *const sorts[] = {"reliability", "weight", NULL};
    unsigned sort = BY_ENDS;
    contact test = {.result = result};
    if (!option_choice(query, "sort", sorts, &sort, result->error) ||
        !reading_community_filter(result, query, &test.community))
        return false;
    if (sort == BY_RELIABILITY && !result->scores.forward)
        return fl_fail(result->error, FL_INVALID, "no_reliability",
                       "The algorithm %s gives no reliability to sort by; auto and ser do.",
                       result->source->job->algorithm);

    rows->count = result->network.edge_count;
    if (test.community != FL_NONE && !rows_keep(rows, touches, &test, result->arena, result->error))
        return false;
    if (sort == BY_RELIABILITY)
        return order_rows(rows, score, result, ORDER_RISING, result->arena, result->error);
    return sort == BY_ENDS ||
           order_rows(rows, given_weight, result, ORDER_FALLING, result->arena, result->error);
}

bool tables_edges(reading *result, options *query, table *rows)
{
    static const uint32_t one = 1;
    const fl_network *network = &result->network;
    if (!choose_edges(result, query, &rows->rows) || !reading_labels(result))
        return false;
    table_add(rows, field_naming(field_of_source(network), &result->source->graph->ids));
    table_add(rows, field_naming(field_of_target(network), &result->source->graph->ids));
    table_add(rows, network->weights ? field_of_array("weight", FL_F64, network->weights)
                                     : field_of_strided("weight", FL_U32, &one, 0));
    table_add(rows, (field){fl_text_of("internal"), read_internal, .values = network->edges,
                            .context = result->labels});
    return reading_add_edge_fields(result, rows);
}

/* Links between communities, in order of target. */
typedef struct {
    uint32_t count;
    uint32_t *sources, *targets;
    double *weights;
} link_list;

static bool find_links(const reading *result, link_list *links)
{
    const fl_network *network = &result->network;
    FL_AUTO(fl_arena) scratch = {0};
    uint32_t *lower = fl_new(&scratch, uint32_t, network->edge_count);
    uint32_t *higher = fl_new(&scratch, uint32_t, network->edge_count);
    if (!fl_arena_ok(&scratch, result->error))
        return false;
    for (uint32_t edge = 0; edge < network->edge_count; edge++) {
        uint32_t a = result->labels[network->edges[edge].source];
        uint32_t b = result->labels[network->edges[edge].target];
        lower[edge] = FL_MIN(a, b);
        higher[edge] = a == b ? FL_NONE : FL_MAX(a, b);
    }
    fl_groups crossing;
    if (!fl_group_by_label(higher, network->edge_count, &crossing, &scratch, result->error))
        return false;

    uint64_t pairs = (uint64_t)crossing.count * crossing.count / 2;
    size_t most = FL_MIN(pairs, crossing.starts[crossing.count]);
    uint32_t *latest = fl_new(&scratch, uint32_t, crossing.count); /* by source: its link, plus 1 */
    *links =
        (link_list){0, fl_new(result->arena, uint32_t, most), fl_new(result->arena, uint32_t, most),
                    fl_new(result->arena, double, most)};
    if (!fl_arena_ok(&scratch, result->error) || !fl_arena_ok(result->arena, result->error))
        return false;
    for (uint32_t target = 0; target < crossing.count; target++) {
        uint32_t earlier = links->count;
        for (uint32_t i = crossing.starts[target]; i < crossing.starts[target + 1]; i++) {
            uint32_t edge = crossing.members[i], source = lower[edge];
            if (latest[source] <= earlier) {
                links->sources[links->count] = source;
                links->targets[links->count] = target;
                latest[source] = ++links->count;
            }
            links->weights[latest[source] - 1] += given_weight(result, edge);
        }
    }
    return true;
}

bool tables_community_links(reading *result, options *query, table *rows)
{
    enum { BY_WEIGHT, BY_ENDS };
    static const char *const sorts[] = {"weight", NULL};
    unsigned sort = BY_ENDS;
    link_list links;
    fl_groups by_source;
    if (!option_choice(query, "sort", sorts, &sort, result->error) || !reading_labels(result) ||
        !find_links(result, &links) ||
        !fl_group_by_label(links.sources, links.count, &by_source, result->arena, result->error))
        return false;
    table_add(rows, field_of_array("source", FL_U32, links.sources));
    table_add(rows, field_of_array("target", FL_U32, links.targets));
    table_add(rows, field_of_array("weight", FL_F64, links.weights));
    rows->rows = (row_range){by_source.members, 0, links.count};
    return sort == BY_ENDS || order_rows(&rows->rows, order_by_array, links.weights, ORDER_FALLING,
                                         result->arena, result->error);
}

bool tables_histogram(reading *result, options *query, table *rows)
{
    (void)query;
    float *bounds = fl_new(result->arena, float, HISTOGRAM_BINS + 1);
    uint32_t *counts = fl_new(result->arena, uint32_t, HISTOGRAM_BINS);
    if (!fl_arena_ok(result->arena, result->error))
        return false;
    for (int bin = 0; bin <= HISTOGRAM_BINS; bin++)
        bounds[bin] = (float)bin / HISTOGRAM_BINS;
    for (uint32_t edge = 0; edge < result->network.edge_count; edge++) {
        /* Start from the nearest bound and compare as floats, so that 0.95 lies in [0.95, 1]. */
        float reliability = fl_reliability_score(result->scores, edge);
        size_t bin = FL_MIN((size_t)(reliability * HISTOGRAM_BINS + 0.5F), HISTOGRAM_BINS - 1);
        counts[bin - (reliability < bounds[bin])]++;
    }
    table_add(rows, field_of_array("from", FL_F32, bounds));
    table_add(rows, field_of_array("to", FL_F32, bounds + 1));
    table_add(rows, field_of_array("edges", FL_U32, counts));
    rows->rows.count = HISTOGRAM_BINS;
    return true;
}
