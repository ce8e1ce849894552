/* One run of the information dynamics, taken a step at a time. */
#ifndef INFORMATION_DIFFUSION_H
#define INFORMATION_DIFFUSION_H

#include "algorithms/information/row.h"

#include <faultline/context.h>

typedef struct {
    fl_knowledge knowledge;
    uint32_t *leaders;    /* by node, the name of the label with its largest share */
    double entropy;       /* of the labels' shares over all nodes */
    double crisp_entropy; /* of the leaders */
    uint32_t quiet_steps; /* how many of the latest steps changed no leader */
    bool converged;

    /* Private. */
    fl_rows next;
    uint32_t *order;      /* in which to visit the nodes; it changes no result */
    uint32_t *renumbered; /* by label; FL_NONE once no node holds it */
    double total_strength;
    struct fl_diffusion_slot *slots;
    unsigned slot_count;
    fl_arena arena;
} fl_diffusion;

double fl_diffusion_bytes(const fl_network *network, uint32_t top_k, unsigned threads);

/* Step 0: each node knows only itself. Self-loops play no part. */
bool fl_diffusion_start(const fl_context *context, const fl_network *network, const fl_rule *rule,
                        fl_diffusion *diffusion);
void fl_diffusion_release(fl_diffusion *diffusion);

bool fl_diffusion_step(const fl_context *context, fl_diffusion *diffusion);

static inline bool fl_diffusion_is_over(const fl_diffusion *diffusion)
{
    return diffusion->converged || diffusion->knowledge.step >= diffusion->knowledge.rule.max_steps;
}

#endif
