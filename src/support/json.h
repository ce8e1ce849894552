/* The few things that we need on top of jansson. */
#ifndef SUPPORT_JSON_H
#define SUPPORT_JSON_H

#include <faultline/memory.h>
#include <jansson.h>

/* A whole number as an integer, and null for what JSON cannot hold. */
json_t *json_from_number(double value);

/* Appends `value` without spaces. */
void json_print(fl_buffer *out, const json_t *value);

/* The same, NUL-terminated, in `arena`. NULL, and a failed arena, when out of memory. */
const char *json_print_in(fl_arena *arena, const json_t *value);

#endif
