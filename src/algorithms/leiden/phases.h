/* The three phases of a Leiden pass, and the state that they share. */
#ifndef LEIDEN_PHASES_H
#define LEIDEN_PHASES_H

#include "algorithms/leiden/optimize.h"
#include "algorithms/leiden/tally.h"

typedef struct {
    uint32_t node, target; /* a target of FL_NONE is a new community */
    double lead;           /* of the target over the next best */
} proposal;

/* A sweep of local moving goes in this many batches or more, or else node by node. */
enum { MIN_BATCHES = 4 };

/* Every array but `proposals` has an entry for each node of the network, and one more. */
struct fl_optimizer {
    const fl_context *context;
    const fl_search *search;
    uint64_t random;
    tally *tallies;      /* by slot */
    fl_arena storage[2]; /* for aggregated graphs, which take turns */
    fl_arena arena;

    pass_graph graph;
    uint32_t *order;       /* the nodes, in the order of their visits */
    uint32_t *communities; /* by node */
    uint32_t *pieces;      /* by node, its node in the next pass */
    uint32_t piece_count;

    /* Any phase may overwrite these. */
    double *masses, *leads;
    uint32_t *sizes, *queue, *vacant, *starts, *members, *positions;
    proposal *proposals;
};

bool fl_move_nodes(fl_optimizer *optimizer);
bool fl_refine(fl_optimizer *optimizer, double penalty);
bool fl_aggregate(fl_optimizer *optimizer, fl_arena *storage);

/* Lists the nodes by label in `members` and `starts`, keeping their `order`. */
void fl_list_members(fl_optimizer *optimizer, const uint32_t *labels, uint32_t label_count);

/* How many of `count` items make a task, if together they cost a scan of `arcs` arcs. */
static inline size_t task_grain(size_t count, size_t arcs)
{
    enum { TASK_ARCS = 8192 };
    return 1 + count * TASK_ARCS / (arcs + count + 1);
}

#endif
