/* A network's structure under weights of its own. */
#ifndef AUTO_OVERLAY_H
#define AUTO_OVERLAY_H

#include <faultline/network.h>

typedef struct {
    fl_network network;
    double *weights; /* by edge, to be filled in with values of at most 2 */
    double *arc_weights;
    uint32_t *cursors;
} fl_overlay;

/* `arena` remembers a failure. */
fl_overlay fl_overlay_of(const fl_network *network, fl_arena *arena);

/* Makes the network ready, once the weights have been written. */
void fl_overlay_link(const fl_overlay *overlay);

#endif
