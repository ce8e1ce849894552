/* Where the entropy of a run pauses, the nodes agree on one level of a hierarchy. */
#ifndef INFORMATION_PLATEAUS_H
#define INFORMATION_PLATEAUS_H

#include <stdint.h>

/* What is recorded of each step. */
typedef struct {
    double entropy, crisp_entropy;
    double modularity; /* of the leaders; only where levels are wanted */
} fl_moment;

enum { FL_MAX_LEVELS = 6 };

/* Finds the plateaus of the crisp entropy in history[1] to history[last], and gives in order the
 * step of each with the highest modularity, if that is positive. Of more than FL_MAX_LEVELS it
 * keeps those with the highest modularity. Returns how many there are. */
uint32_t fl_find_plateaus(const fl_moment *history, uint32_t last, uint32_t steps[FL_MAX_LEVELS]);

#endif
