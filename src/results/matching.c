/* The Hungarian method, on the non-empty cells alone.
 *
 * Rows (first labels) and columns have prices, whose sum covers each cell's overlap; a cell is
 * tight where it does so exactly. A round grows a tree along tight cells from every unmatched row
 * that has a price, and each tree that finds a way out shifts its matches along it. If none does,
 * the trees' rows get cheaper by one and their columns dearer.
 *
 * At price p a row looks only at its cells of p items or more, so over all its prices it looks at
 * no more cells than it has items. The rounds that change prices thus take linear time together.
 * Each of the others repeats such a look, and as all trees grow at once there are few of them.
 */
#include "results/matching.h"

#include "core/sort.h"

typedef struct {
    uint32_t price;
    uint32_t root;    /* of the tree that reached it last */
    bool is_finished; /* as a root: its tree has found a way out, which happens once */
} row_state;

typedef struct {
    uint32_t price, partner;
    uint32_t round, parent; /* when it was last reached, and from which row */
} column_state;

typedef struct {
    const fl_overlap *cells; /* by row, and then largest first */
    const uint32_t *starts;
    row_state *rows;
    column_state *columns;
    uint32_t *partners; /* by row */
    uint32_t *queue;    /* the roots, and then the other rows that this round has reached */
    uint32_t root_count, queued, round;
} matcher;

/* Gives `column` to the row that reached it, and so on back to the root. */
static void shift_matches(matcher *self, uint32_t column)
{
    while (column != FL_NONE) {
        uint32_t row = self->columns[column].parent, freed = self->partners[row];
        self->partners[row] = column;
        self->columns[column].partner = row;
        column = freed;
    }
}

/* The way out is a column without a partner, or with one that loses nothing by going without. */
static bool grow_from(matcher *self, uint32_t row)
{
    row_state state = self->rows[row];
    for (uint32_t i = self->starts[row];
         i < self->starts[row + 1] && self->cells[i].shared >= state.price; i++) {
        column_state *column = &self->columns[self->cells[i].second];
        if (column->round == self->round || self->cells[i].shared != state.price + column->price)
            continue;
        column->round = self->round;
        column->parent = row;
        uint32_t holder = column->partner;
        if (holder == FL_NONE || self->rows[holder].price == 0) {
            if (holder != FL_NONE)
                self->partners[holder] = FL_NONE;
            shift_matches(self, self->cells[i].second);
            return true;
        }
        self->rows[holder].root = state.root;
        self->queue[self->queued++] = holder;
    }
    return false;
}

static bool grow_trees(matcher *self)
{
    bool shifted = false;
    self->round++;
    self->queued = self->root_count;
    for (uint32_t next = 0; next < self->queued; next++) {
        uint32_t row = self->queue[next];
        row_state *root = &self->rows[self->rows[row].root];
        if (!root->is_finished && grow_from(self, row))
            shifted = root->is_finished = true;
    }
    return shifted;
}

static void lower_prices(matcher *self)
{
    for (uint32_t i = 0; i < self->queued; i++) {
        uint32_t row = self->queue[i];
        self->rows[row].price--;
        if (self->partners[row] != FL_NONE)
            self->columns[self->partners[row]].price++;
    }
}

static void retire_roots(matcher *self)
{
    uint32_t remaining = 0;
    for (uint32_t i = 0; i < self->root_count; i++) {
        const row_state *root = &self->rows[self->queue[i]];
        if (!root->is_finished && root->price > 0)
            self->queue[remaining++] = self->queue[i];
    }
    self->root_count = remaining;
}

static bool arrange_cells(matcher *self, const fl_contingency *overlaps, fl_arena *scratch,
                          fl_error *error)
{
    uint64_t *keys = fl_new(scratch, uint64_t, overlaps->cell_count);
    fl_overlap *cells = fl_new(scratch, fl_overlap, overlaps->cell_count);
    uint32_t *starts = fl_new(scratch, uint32_t, (size_t)overlaps->first_count + 1);
    if (!fl_arena_ok(scratch, error))
        return false;
    for (uint32_t i = 0; i < overlaps->cell_count; i++) {
        keys[i] = (uint64_t)overlaps->cells[i].first << 32 | ~overlaps->cells[i].shared;
        starts[overlaps->cells[i].first + 1]++;
    }
    fl_accumulate(starts, overlaps->first_count);
    const uint32_t *order = fl_order_by_key(keys, overlaps->cell_count, scratch, error);
    for (uint32_t i = 0; order && i < overlaps->cell_count; i++)
        cells[i] = overlaps->cells[order[i]];
    self->cells = cells;
    self->starts = starts;
    return order != NULL;
}

uint32_t *matching_find(const fl_contingency *overlaps, uint32_t count, fl_arena *arena,
                        fl_error *error)
{
    FL_AUTO(fl_arena) scratch = {0};
    matcher self = {
        .rows = fl_new(&scratch, row_state, overlaps->first_count),
        .columns = fl_new(&scratch, column_state, overlaps->second_count),
        .partners = fl_new(arena, uint32_t, count),
        .queue = fl_new(&scratch, uint32_t, overlaps->first_count),
    };
    if (!fl_arena_ok(arena, error) || !fl_arena_ok(&scratch, error) ||
        !arrange_cells(&self, overlaps, &scratch, error))
        return NULL;
    for (uint32_t row = 0; row < count; row++)
        self.partners[row] = FL_NONE;
    for (uint32_t column = 0; column < overlaps->second_count; column++)
        self.columns[column].partner = FL_NONE;
    for (uint32_t row = 0; row < overlaps->first_count; row++) {
        if (self.starts[row] < self.starts[row + 1]) {
            self.rows[row] = (row_state){.price = self.cells[self.starts[row]].shared, .root = row};
            self.queue[self.root_count++] = row;
        }
    }
    for (; self.root_count > 0; retire_roots(&self))
        if (!grow_trees(&self))
            lower_prices(&self);
    return self.partners;
}
