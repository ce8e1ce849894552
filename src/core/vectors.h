/* Which vector instructions a run may use. No result depends on it. */
#ifndef CORE_VECTORS_H
#define CORE_VECTORS_H

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

typedef enum { FL_VECTORS_BASELINE, FL_VECTORS_AVX2, FL_VECTORS_AVX512 } fl_vectors;

/* The widest that the processor runs; FAULTLINE_VECTORS=avx2 or baseline caps it. */
static inline fl_vectors fl_widest_vectors(void)
{
#ifdef __x86_64__
    const char *cap = getenv("FAULTLINE_VECTORS");
    bool baseline_only = cap && strcmp(cap, "baseline") == 0;
    bool avx2_at_most = cap && strcmp(cap, "avx2") == 0;
    if (!baseline_only && __builtin_cpu_supports("avx2")) {
        bool avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
                      __builtin_cpu_supports("avx512bw");
        return avx512 && !avx2_at_most ? FL_VECTORS_AVX512 : FL_VECTORS_AVX2;
    }
#endif
    return FL_VECTORS_BASELINE;
}

#endif
