/* Parameters as clients write and read them, for algorithms and generators alike. */
#ifndef JOBS_PARAMS_JSON_H
#define JOBS_PARAMS_JSON_H

#include "support/options.h"

#include <faultline/params.h>
#include <jansson.h>

/* Sets a member, which it takes, unless the object has it with another value. */
bool merge_member(json_t *object, const char *name, json_t *value, fl_error *error);

/* Adds to the object `given` the parameters that the query holds. */
bool params_merge_query(const fl_param *const *specs, options *query, json_t *given,
                        fl_error *error);

/* Null means the default. Of per-node parameters only the type is checked: see inputs.h. `pointer`
 * is where `given` stood in the request. */
bool params_from_json(const fl_param *const *specs, json_t *given, const char *pointer,
                      fl_params *params, fl_error *error);

/* Every value in use. Per-node parameters are repeated as they were given. */
json_t *params_to_json(const fl_params *params, json_t *given);

json_t *params_describe(const fl_param *const *specs);

#endif
