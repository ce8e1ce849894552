/* The graph as `auto` sees it. Each large component is a part, the small ones together are another,
 * and so are the lone nodes. Parts are judged on their own, so that one cannot hide the structure
 * of another. */
#ifndef AUTO_PARTS_H
#define AUTO_PARTS_H

#include <faultline/context.h>
#include <faultline/partition.h>

typedef struct {
    /* Without self-loops. In each part the heaviest weights are capped, and the cap is 1. */
    fl_network network;
    uint32_t count;
    uint32_t *labels;     /* by node, its part */
    uint32_t *components; /* by node */
    fl_groups nodes, edges;
} fl_parts;

bool fl_find_parts(const fl_network *network, fl_parts *parts, fl_arena *arena, fl_error *error);

typedef struct {
    const uint32_t *items;
    uint32_t count;
} fl_members;

static inline fl_members fl_members_of(const fl_groups *groups, uint32_t label)
{
    uint32_t start = groups->starts[label];
    return (fl_members){groups->members + start, groups->starts[label + 1] - start};
}

#endif
