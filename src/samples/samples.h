/* Built-in graphs and generators. Like an algorithm, each is a table entry. */
#ifndef SAMPLES_SAMPLES_H
#define SAMPLES_SAMPLES_H

#include <faultline/builder.h>
#include <faultline/params.h>

/* Parameters that a paper used on a sample. */
typedef struct {
    const char *name, *algorithm;
    const char *params; /* a JSON object */
} sample_setting;

typedef struct {
    double nodes, edges; /* expected */
} sample_size;

typedef struct {
    const char *name, *description;
    const char *credit;             /* authors and terms; NULL for a generator */
    const fl_param *const *params;  /* NULL-terminated */
    const sample_setting *settings; /* ends with a NULL name */

    /* A built-in graph has these two. */
    const char *document; /* JSON */
    sample_size size;

    /* A generator has these. `measure` refuses bad combinations of parameters, in constant time. */
    bool (*measure)(const fl_params *params, sample_size *size, fl_error *error);
    bool (*generate)(const fl_params *params, fl_builder *builder, fl_error *error);
} sample;

extern const sample sample_karate, sample_football, sample_dolphins, sample_two_hubs, sample_sbm,
    sample_planted, sample_hierarchical;

extern const sample *const samples[]; /* NULL-terminated */

/* FL_NOT_FOUND, with the nearest name. */
const sample *sample_find(const char *name, fl_error *error);

/* Checks the parameters and the limits before any work starts. */
bool sample_plan(const sample *source, const fl_params *params, fl_limits limits,
                 uint64_t *memory_bytes, fl_error *error);

/* Makes the same checks first. Known groups are in the attribute `truth`. */
fl_graph *sample_build(const sample *source, const fl_params *params, fl_limits limits,
                       fl_error *error);

#endif
