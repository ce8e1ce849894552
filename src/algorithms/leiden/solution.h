/* What `leiden` and `auto` do once they have communities: keep them under `max_size`, weigh them
 * against those of an `initial` job, and publish them with their levels. */
#ifndef LEIDEN_SOLUTION_H
#define LEIDEN_SOLUTION_H

#include "algorithms/leiden/optimize.h"

extern const fl_param fl_param_max_size, fl_param_initial;

typedef struct {
    const fl_network *network;
    fl_optimizer *optimizer;
    fl_objective objective;
    uint32_t max_size;       /* 0 for no bound */
    const uint32_t *initial; /* by node, a label or FL_NONE; NULL for none */
} fl_problem;

/* Takes `max_size` and `initial` from the parameters. */
fl_problem fl_problem_of(const fl_network *network, const fl_params *params,
                         fl_optimizer *optimizer);

typedef struct {
    uint32_t *labels;
    fl_levels levels;
    bool was_split;       /* to meet `max_size` */
    uint32_t forced_cuts; /* communities that were cut for their size alone */
} fl_solution;

/* Singletons. The labels lie in `arena`, which remembers a failure. */
fl_solution fl_solution_of(const fl_network *network, fl_arena *arena);
void fl_solution_release(fl_solution *solution);
bool fl_solution_publish(fl_solution *solution, fl_result *result, fl_error *error);

/* Names each community after its first node, and leaves alone a node labelled FL_NONE. Under such
 * names a community can be split with no regard to the others. `names` may be `labels`. */
bool fl_name_by_first_node(const uint32_t *labels, uint32_t node_count, uint32_t *names,
                           fl_error *error);

/* Splits communities until none is above `max_size`. If any was, the stages become the levels. */
bool fl_bound_sizes(const fl_context *context, const fl_problem *problem, fl_solution *solution);

/* Makes the levels a single finer one: each community split by modularity on its own subgraph. */
bool fl_subdivide(const fl_context *context, const fl_problem *problem, fl_solution *solution);

/* The `initial` communities, changed only where the graph clearly asks for it, and bounded. To
 * leave its community, a node or a group must gain `loyalty` times its strength. */
bool fl_warm_start(const fl_context *context, const fl_problem *problem, double loyalty,
                   fl_solution *solution);

/* A warm start is given up once its score falls short of a fresh start's by this share. */
double fl_warm_tolerance(const fl_problem *problem);

/* The memory that the solutions of a run take, and the work on them. */
double fl_solution_bytes(const fl_network *network, const fl_params *params);

#endif
