#include "algorithms/information/plateaus.h"

#include <faultline/memory.h>
#include <math.h>

#define PLATEAU_HEIGHT 0.05
#define LEAST_MODULARITY 1e-9
#define MODULARITY_TIE 1e-12

enum { SHORTEST_PLATEAU = 5 };

static uint32_t end_of_pause(const fl_moment *history, uint32_t first, uint32_t last)
{
    uint32_t end = first;
    while (end < last &&
           fabs(history[end + 1].crisp_entropy - history[first].crisp_entropy) <= PLATEAU_HEIGHT)
        end++;
    return end;
}

static uint32_t best_step(const fl_moment *history, uint32_t first, uint32_t last)
{
    uint32_t best = first;
    for (uint32_t step = first + 1; step <= last; step++)
        if (history[step].modularity > history[best].modularity + MODULARITY_TIE)
            best = step;
    return best;
}

/* Appends `step`, at the cost of the weakest if there is no room. Returns the new count. */
static uint32_t keep_step(const fl_moment *history, uint32_t *steps, uint32_t count, uint32_t step)
{
    if (count == FL_MAX_LEVELS) {
        uint32_t weakest = 0;
        for (uint32_t i = 1; i < count; i++)
            if (history[steps[i]].modularity < history[steps[weakest]].modularity)
                weakest = i;
        if (history[step].modularity <= history[steps[weakest]].modularity)
            return count;
        count--;
        memmove(steps + weakest, steps + weakest + 1, (count - weakest) * sizeof *steps);
    }
    steps[count] = step;
    return count + 1;
}

uint32_t fl_find_plateaus(const fl_moment *history, uint32_t last, uint32_t steps[FL_MAX_LEVELS])
{
    uint32_t count = 0;
    for (uint32_t first = 1; first <= last; first++) {
        /* The dynamics slow down as they go, so a later pause must last longer to count. */
        uint32_t end = end_of_pause(history, first, last);
        if (end < last && end - first + 1 < fmax(SHORTEST_PLATEAU, first / 4.0))
            continue;
        uint32_t step = best_step(history, first, end);
        if (history[step].modularity > LEAST_MODULARITY)
            count = keep_step(history, steps, count, step);
        first = end;
    }
    return count;
}
