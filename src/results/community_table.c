/* The `communities` table. Its figures come from a few passes over the edges and the nodes. */
#include "results/matching.h"
#include "results/order.h"
#include "results/tables.h"

#include <faultline/partition.h>

enum { TOP_NODES = 5 };

static double size_of(const void *communities, size_t index)
{
    return ((const fl_community *)communities)[index].size;
}

static double weight_of(const void *communities, size_t index)
{
    return ((const fl_community *)communities)[index].internal_weight;
}

static double density_of(const void *communities, size_t index)
{
    const fl_community *community = (const fl_community *)communities + index;
    double size = community->size;
    return size > 1 ? 2.0 * community->internal_edges / (size * (size - 1)) : 0;
}

static double conductance_of(const void *communities, size_t index)
{
    return ((const fl_community *)communities)[index].conductance;
}

static cell read_density(const field *self, size_t index)
{
    return cell_of_double(density_of(self->values, index));
}

static bool choose_rows(const reading *result, options *query, const fl_community *communities,
                        row_range *rows)
{
    enum { BY_SIZE, BY_WEIGHT, BY_DENSITY, BY_CONDUCTANCE };
    static const char *const sorts[] = {"size", "internal_weight", "density", "conductance", NULL};
    static row_key *const keys[] = {size_of, weight_of, density_of, conductance_of};
    unsigned sort = BY_SIZE;
    uint64_t min_size = 0;
    if (!option_choice(query, "sort", sorts, &sort, result->error) ||
        !option_count(query, "min_size", UINT32_MAX, &min_size, result->error))
        return false;
    while (rows->count > 0 && communities[rows->count - 1].size < min_size)
        rows->count--;
    return order_rows(rows, keys[sort], communities,
                      sort == BY_CONDUCTANCE ? ORDER_RISING : ORDER_FALLING, result->arena,
                      result->error);
}

static bool add_top_nodes(const reading *result, uint32_t count, table *rows)
{
    FL_AUTO(fl_arena) scratch = {0};
    const double *strengths = reading_strengths(result, result->labels, &scratch);
    uint32_t *tops = fl_new(result->arena, uint32_t, (size_t)count * TOP_NODES);
    if (!fl_arena_ok(&scratch, result->error) || !fl_arena_ok(result->arena, result->error))
        return false;
    for (size_t i = 0; i < (size_t)count * TOP_NODES; i++)
        tops[i] = FL_NONE;
    for (uint32_t node = 0; node < result->network.node_count; node++) {
        uint32_t *top = tops + (size_t)result->labels[node] * TOP_NODES;
        size_t place = TOP_NODES;
        while (place > 0 &&
               (top[place - 1] == FL_NONE || strengths[top[place - 1]] < strengths[node]))
            place--;
        if (place < TOP_NODES) {
            memmove(top + place + 1, top + place, (TOP_NODES - 1 - place) * sizeof *top);
            top[place] = node;
        }
    }
    field list = field_of_array("top_nodes", FL_U32, tops);
    list.shape = FIELD_PADDED_LIST;
    list.width = TOP_NODES;
    table_add(rows, field_naming(list, &result->source->graph->ids));
    return true;
}

static bool add_truth(const reading *result, uint32_t count, table *rows)
{
    const uint32_t *truth = fl_columns_values(result->source->columns, "truth.label");
    fl_scalars names;
    if (!truth || !fl_columns_find_scalars(result->source->columns, "truth.names", &names)) {
        table_add(rows, field_of_nulls("truth"));
        return true;
    }
    FL_AUTO(fl_arena) scratch = {0};
    fl_contingency overlaps;
    if (!fl_tabulate(result->labels, truth, result->network.node_count, &overlaps, &scratch,
                     result->error))
        return false;
    const uint32_t *partners = matching_find(&overlaps, count, result->arena, result->error);
    table_add(rows, field_naming(field_of_array("truth", FL_U32, partners),
                                 fl_duplicate(result->arena, &names, 1, sizeof names)));
    return partners && fl_arena_ok(result->arena, result->error);
}

static bool add_parents(const reading *result, uint32_t count, table *rows)
{
    if (result->level == FL_NONE || result->level + 1 >= result->level_count) {
        table_add(rows, field_of_nulls("parent"));
        return true;
    }
    FL_AUTO(fl_arena) scratch = {0};
    uint32_t *parents = fl_new(result->arena, uint32_t, count);
    uint32_t *most = fl_new(&scratch, uint32_t, count);
    fl_contingency overlaps;
    if (!fl_arena_ok(result->arena, result->error) || !fl_arena_ok(&scratch, result->error) ||
        !fl_tabulate(result->labels, reading_level_labels(result, result->level + 1),
                     result->network.node_count, &overlaps, &scratch, result->error))
        return false;
    for (uint32_t i = 0; i < overlaps.cell_count; i++) {
        fl_overlap part = overlaps.cells[i];
        if (part.shared > most[part.first]) {
            most[part.first] = part.shared;
            parents[part.first] = part.second;
        }
    }
    table_add(rows, field_of_array("parent", FL_U32, parents));
    return true;
}

bool tables_communities(reading *result, options *query, table *rows)
{
    if (!reading_labels(result))
        return false;
    uint32_t count = fl_label_count(result->labels, result->network.node_count);
    fl_community *communities = fl_measure_communities(&result->network, result->labels, count,
                                                       result->arena, result->error);
    rows->rows.count = count;
    if (!communities || !choose_rows(result, query, communities, &rows->rows))
        return false;
    for (uint32_t i = 0; i < count; i++)
        communities[i].internal_weight /= result->network.scale;

    table_add(rows, field_of_item("community"));
    table_add(rows, FIELD_OF_MEMBER(communities, size, FL_U32));
    table_add(rows, FIELD_OF_MEMBER(communities, internal_weight, FL_F64));
    table_add(rows, (field){fl_text_of("density"), read_density, .values = communities});
    table_add(rows, FIELD_OF_MEMBER(communities, conductance, FL_F64));
    return add_top_nodes(result, count, rows) && add_truth(result, count, rows) &&
           add_parents(result, count, rows);
}
