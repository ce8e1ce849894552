/* The list of samples, and the checks that come before building any of them. */
#include "samples/samples.h"

#include "formats/read.h"

const sample *const samples[] = {
    &sample_karate, &sample_football, &sample_dolphins,     &sample_two_hubs,
    &sample_sbm,    &sample_planted,  &sample_hierarchical, NULL};

/* The peak of a generator and the builder together, the finished graph included. */
enum { FIXED_BYTES = 1 << 20, BYTES_PER_NODE = 240, BYTES_PER_EDGE = 32 };

const sample *sample_find(const char *name, fl_error *error)
{
    const char *names[FL_COUNT(samples)] = {0};
    for (size_t i = 0; samples[i]; i++) {
        if (strcmp(samples[i]->name, name) == 0)
            return samples[i];
        names[i] = samples[i]->name;
    }
    fl_set_unknown(error, "unknown_sample", "sample", name, names);
    error->status = FL_NOT_FOUND;
    return NULL;
}

bool sample_plan(const sample *source, const fl_params *params, fl_limits limits,
                 uint64_t *memory_bytes, fl_error *error)
{
    sample_size size = source->size;
    if (source->measure && !source->measure(params, &size, error))
        return false;
    if (size.nodes > limits.max_nodes)
        return fl_fail(error, FL_TOO_LARGE, "too_many_nodes",
                       "This %s graph would have %.0f nodes, and the limit is %u. Ask for a "
                       "smaller one, or raise --max-nodes.",
                       source->name, size.nodes, limits.max_nodes);
    if (size.edges > limits.max_edges)
        return fl_fail(error, FL_TOO_LARGE, "too_many_edges",
                       "This %s graph would have about %.0f edges, and the limit is %u. Ask for a "
                       "smaller or sparser one, or raise --max-edges.",
                       source->name, size.edges, limits.max_edges);
    *memory_bytes =
        (uint64_t)(FIXED_BYTES + BYTES_PER_NODE * size.nodes + BYTES_PER_EDGE * size.edges);
    return true;
}

static fl_graph *read_document(const char *document, fl_limits limits, fl_error *error)
{
    read_options settings = {.builder.limits = limits, .max_depth = 8};
    FL_AUTO(upload) parsed = {0};
    if (!read_upload(fl_text_of(document), &settings, &parsed, error))
        return NULL;
    return fl_take(parsed.graph);
}

fl_graph *sample_build(const sample *source, const fl_params *params, fl_limits limits,
                       fl_error *error)
{
    uint64_t memory_bytes;
    if (!sample_plan(source, params, limits, &memory_bytes, error))
        return NULL;
    if (source->document)
        return read_document(source->document, limits, error);

    FL_OWNED(fl_builder) builder = fl_builder_new(&(fl_builder_options){.limits = limits}, error);
    if (!builder || !source->generate(params, builder, error))
        return NULL;
    fl_warnings merged_repeats = {0};
    return fl_builder_finish(builder, &merged_repeats);
}
