/* Refinement: each community is rebuilt from single nodes into connected pieces. A node that is
 * still alone joins the neighbouring piece of its community that gains the most.
 *
 * Communities do not affect each other, so each is one thread's work. Nodes go by their position
 * in the list of members, which gives a thread a stretch of every array to itself. */
#include "algorithms/leiden/phases.h"

typedef struct {
    fl_optimizer *optimizer;
    double penalty;
    uint32_t *leaders; /* by position, the position of the node that its piece grew from */
} refiner;

static inline uint32_t best_piece(const refiner *self, tally links, uint32_t position,
                                  uint32_t first, uint32_t size)
{
    const fl_optimizer *optimizer = self->optimizer;
    const pass_graph *graph = &optimizer->graph;
    double total;
    uint32_t used = gather_range(links, graph, optimizer->members[position], optimizer->positions,
                                 first, size, &total);
    for (size_t i = 0; i < used; i++) {
        links.labels[i] = self->leaders[links.labels[i]];
        add_to_sum(links, graph, links.labels[i], gathered_weight(links, graph, i));
    }

    uint32_t target = position;
    double price = self->penalty * optimizer->masses[position], best = 0;
    for (uint32_t i = 0; i < used; i++) {
        uint32_t piece = links.labels[i];
        double score = take_sum(links, graph, piece) - price * optimizer->masses[piece];
        target = score > best ? piece : target;
        best = FL_MAX(score, best);
    }
    return target;
}

static void refine_community(const refiner *self, tally links, uint32_t first, uint32_t end)
{
    const fl_optimizer *optimizer = self->optimizer;
    for (uint32_t position = first; position < end; position++) {
        self->leaders[position] = position;
        optimizer->masses[position] = optimizer->graph.masses[optimizer->members[position]];
        optimizer->sizes[position] = 1;
    }
    if (end - first == 1)
        return;
    for (uint32_t position = first; position < end; position++) {
        prefetch_ahead(&optimizer->graph, optimizer->members + position,
                       optimizer->graph.node_count - position, optimizer->positions);
        if (optimizer->sizes[position] > 1)
            continue;
        if (position % 4096 == 0 && fl_is_cancelled(optimizer->context))
            return;
        uint32_t piece = best_piece(self, links, position, first, end - first);
        if (piece != position) {
            self->leaders[position] = piece;
            optimizer->masses[piece] += optimizer->masses[position];
            optimizer->sizes[piece]++;
        }
    }
}

/* Takes the communities that start at these positions, so that tasks are of like size. */
static void refine_communities(void *argument, size_t begin, size_t end, unsigned slot)
{
    const refiner *self = argument;
    const fl_optimizer *optimizer = self->optimizer;
    for (size_t position = begin; position < end;) {
        const uint32_t *starts =
            optimizer->starts + optimizer->communities[optimizer->members[position]];
        if (starts[0] == position)
            refine_community(self, optimizer->tallies[slot], starts[0], starts[1]);
        position = starts[1];
    }
}

bool fl_refine(fl_optimizer *optimizer, double penalty)
{
    uint32_t count = optimizer->graph.node_count;
    fl_list_members(optimizer, optimizer->communities, count);
    for (uint32_t position = 0; position < count; position++)
        optimizer->positions[optimizer->members[position]] = position;

    refiner self = {optimizer, penalty, optimizer->queue};
    fl_parallel(optimizer->context->pool, count, task_grain(count, optimizer->graph.arc_count),
                refine_communities, &self);
    if (!fl_checkpoint(optimizer->context, 0))
        return false;

    uint32_t *numbers = optimizer->sizes;
    optimizer->piece_count = 0;
    for (uint32_t position = 0; position < count; position++) {
        numbers[position] = optimizer->piece_count;
        optimizer->piece_count += self.leaders[position] == position;
    }
    for (uint32_t position = 0; position < count; position++)
        optimizer->pieces[optimizer->members[position]] = numbers[self.leaders[position]];
    return true;
}
