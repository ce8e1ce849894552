/* How alike two labellings are. Linear in the items, but for AMI's expectation, which visits each
 * pair of distinct group sizes: there are at most sqrt(2n) on each side. */
#include <faultline/metrics.h>

#include <faultline/partition.h>
#include <math.h>

bool fl_tabulate(const uint32_t *first, const uint32_t *second, uint32_t item_count,
                 fl_contingency *table, fl_arena *arena, fl_error *error)
{
    FL_AUTO(fl_arena) scratch = {0};
    fl_groups rows;
    if (!fl_group_by_label(first, item_count, &rows, &scratch, error))
        return false;
    *table = (fl_contingency){.first_count = rows.count,
                              .second_count = fl_label_count(second, item_count)};
    table->cells = fl_new(arena, fl_overlap, item_count);
    table->first_sizes = fl_new(arena, uint32_t, table->first_count);
    table->second_sizes = fl_new(arena, uint32_t, table->second_count);
    uint32_t *latest_cell = fl_new(&scratch, uint32_t, table->second_count); /* counted from 1 */
    if (!fl_arena_ok(arena, error) || !fl_arena_ok(&scratch, error))
        return false;

    for (uint32_t row = 0; row < rows.count; row++) {
        uint32_t earlier_cells = table->cell_count;
        for (uint32_t i = rows.starts[row]; i < rows.starts[row + 1]; i++) {
            uint32_t column = second[rows.members[i]];
            if (column == FL_NONE)
                continue;
            if (latest_cell[column] <= earlier_cells) {
                table->cells[table->cell_count] = (fl_overlap){row, column, 0};
                latest_cell[column] = ++table->cell_count;
            }
            table->cells[latest_cell[column] - 1].shared++;
            table->first_sizes[row]++;
            table->second_sizes[column]++;
            table->item_count++;
        }
    }
    return true;
}

typedef struct {
    double size, groups;
} size_class;

/* One side of the table. */
typedef struct {
    size_class *classes;
    uint32_t class_count, group_count;
    double entropy, pairs;
} margin;

static double pairs_among(double count)
{
    return count * (count - 1) / 2;
}

static bool describe_margin(const uint32_t *sizes, uint32_t count, uint32_t items, margin *side,
                            fl_arena *arena, fl_error *error)
{
    uint32_t size_limit = fl_label_count(sizes, count);
    uint32_t *groups_of_size = fl_new(arena, uint32_t, size_limit);
    *side = (margin){.classes = fl_new(arena, size_class, (size_t)sqrt(2.0 * items) + 1)};
    if (!fl_arena_ok(arena, error))
        return false;
    for (uint32_t group = 0; group < count; group++)
        groups_of_size[sizes[group]]++;
    for (uint32_t size = 1; size < size_limit; size++) {
        uint32_t groups = groups_of_size[size];
        if (groups == 0)
            continue;
        double share = (double)size / items;
        side->classes[side->class_count++] = (size_class){size, groups};
        side->group_count += groups;
        side->entropy -= groups * share * log(share);
        side->pairs += groups * pairs_among(size);
    }
    return true;
}

static double cell_information(double shared, double a, double b, double n)
{
    return shared > 0 ? shared / n * log(n * shared / (a * b)) : 0;
}

/* The mean information of one cell when groups of `a` and `b` are drawn at random from `n` items.
 * Walks the hypergeometric law outwards from its mode until the terms vanish. */
static double expected_cell_information(double a, double b, double n)
{
    const double negligible = 1e-20;
    double mode = floor((a + 1) * (b + 1) / (n + 2));
    double mass = 1, information = cell_information(mode, a, b, n);
    for (double k = mode, odds = 1; odds > negligible; k++) {
        odds *= (a - k) * (b - k) / ((k + 1) * (n - a - b + k + 1));
        mass += odds;
        information += odds * cell_information(k + 1, a, b, n);
    }
    for (double k = mode, odds = 1; odds > negligible; k--) {
        odds *= k * (n - a - b + k) / ((a - k + 1) * (b - k + 1));
        mass += odds;
        information += odds * cell_information(k - 1, a, b, n);
    }
    return information / mass;
}

static double expected_information(const margin *first, const margin *second, double items)
{
    double sum = 0;
    for (uint32_t i = 0; i < first->class_count; i++) {
        for (uint32_t j = 0; j < second->class_count; j++) {
            size_class a = first->classes[i], b = second->classes[j];
            sum += a.groups * b.groups * expected_cell_information(a.size, b.size, items);
        }
    }
    return sum;
}

static fl_agreement score(const fl_contingency *table, const margin *first, const margin *second)
{
    if (table->item_count == 0)
        return (fl_agreement){NAN, NAN, NAN};
    if (table->cell_count == first->group_count && table->cell_count == second->group_count)
        return (fl_agreement){1, 1, 1};
    if (first->group_count == 1 || second->group_count == 1)
        return (fl_agreement){0, 0, 0};

    double items = table->item_count, information = 0, shared_pairs = 0;
    for (const fl_overlap *cell = table->cells; cell < table->cells + table->cell_count; cell++) {
        information += cell_information(cell->shared, table->first_sizes[cell->first],
                                        table->second_sizes[cell->second], items);
        shared_pairs += pairs_among(cell->shared);
    }
    double entropy = (first->entropy + second->entropy) / 2;
    double by_chance = expected_information(first, second, items);
    double pairs_by_chance = first->pairs * second->pairs / pairs_among(items);
    return (fl_agreement){
        .nmi = FL_MAX(information, 0) / entropy,
        .ami = (information - by_chance) / (entropy - by_chance),
        .ari = (shared_pairs - pairs_by_chance) /
               ((first->pairs + second->pairs) / 2 - pairs_by_chance),
    };
}

bool fl_measure_agreement(const uint32_t *first, const uint32_t *second, uint32_t item_count,
                          fl_agreement *agreement, fl_error *error)
{
    FL_AUTO(fl_arena) scratch = {0};
    fl_contingency table;
    margin rows, columns;
    if (!fl_tabulate(first, second, item_count, &table, &scratch, error) ||
        !describe_margin(table.first_sizes, table.first_count, table.item_count, &rows, &scratch,
                         error) ||
        !describe_margin(table.second_sizes, table.second_count, table.item_count, &columns,
                         &scratch, error))
        return false;
    *agreement = score(&table, &rows, &columns);
    return true;
}
