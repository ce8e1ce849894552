/* api/openapi.yaml as JSON, and the part of JSON Schema that it uses. Every reply that a test gets
 * through libcurl is checked against it. */
#ifndef TESTS_CONTRACT_H
#define TESTS_CONTRACT_H

#include "tests/api/harness.h"

json_t *contract(void);

/* What a $ref points to; any other value as it is. */
json_t *resolved(json_t *value);

/* The names of an operation's query parameters, as the keys of an object. */
json_t *query_keys_of(json_t *path_item, json_t *operation);

/* What is wrong with the value, or NULL. Stricter than the standard: an object whose schema lists
 * `properties` may have others only where `additionalProperties` says so. Each property that is
 * met is marked `seen` in the schema. */
const char *departure(const json_t *value, json_t *schema);

void assert_keeps_contract(const reply *answer);

#endif
