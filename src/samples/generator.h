/* What the generators share. Their nodes are 0, 1, ..., so an id is also the builder's handle. */
#ifndef SAMPLES_GENERATOR_H
#define SAMPLES_GENERATOR_H

#include "core/random.h"
#include "samples/samples.h"

#include <stdio.h>

#define COUNT_PARAM(key, initial, least, text)                                                     \
    &(const fl_param)                                                                              \
    {                                                                                              \
        .name = (key), .type = FL_PARAM_INTEGER, .default_value = (initial), .minimum = (least),   \
        .maximum = 1e9, .description = (text)                                                      \
    }

#define PROBABILITY_PARAM(key, initial, text)                                                      \
    &(const fl_param)                                                                              \
    {                                                                                              \
        .name = (key), .type = FL_PARAM_NUMBER, .default_value = (initial), .maximum = 1,          \
        .description = (text)                                                                      \
    }

static inline uint64_t generator_stream(const fl_params *params)
{
    return fl_mix((uint64_t)fl_params_get(params, "seed"));
}

static inline bool generator_add_nodes(fl_builder *builder, uint32_t count)
{
    for (uint32_t node = 0; node < count; node++)
        if (fl_builder_integer_node(builder, node) == FL_NONE)
            return false;
    return true;
}

static inline bool generator_label(fl_builder *builder, uint32_t node, const char *attribute,
                                   uint32_t label)
{
    char digits[16];
    snprintf(digits, sizeof digits, "%u", label);
    return fl_builder_attribute(builder, node, fl_text_of(attribute),
                                (fl_scalar){FL_NUMBER, fl_text_of(digits)});
}

#endif
