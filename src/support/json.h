/* The few things that we need on top of jansson. */
#ifndef SUPPORT_JSON_H
#define SUPPORT_JSON_H

#include <faultline/memory.h>
#include <jansson.h>

/* A whole number as an integer, and null for what JSON cannot hold. */
json_t *json_from_number(double value);

/* To the microsecond. */
json_t *json_from_seconds(double seconds);

/* The start of a client's bytes, as a string even if they are not UTF-8. */
json_t *json_from_bytes(const char *bytes);

/* Appends `value` without spaces. Reals read back exactly, and 0.1 stays 0.1. */
void json_print(fl_buffer *out, json_t *value);

/* The same, NUL-terminated, in `arena`. NULL, and a failed arena, when out of memory. */
const char *json_print_in(fl_arena *arena, json_t *value);

/* `object` with one more member. Takes both, and gives NULL if either is or memory runs out, so
 * that a document is whole or missing and is checked once, when it is printed. */
json_t *json_with(json_t *object, const char *key, json_t *value);

/* About what jansson holds for `value`, which may be NULL. */
size_t json_memory_bytes(json_t *value);

/* `names` ends with NULL. */
json_t *json_from_names(const char *const *names);

/* Sets the error's pointer to the member `name` of the object at the pointer `parent`. */
void point_at_member(fl_error *error, const char *parent, const char *name);

#endif
