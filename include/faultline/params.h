/* Parameters described as data. Validation, defaults, the catalogue and the page's forms all come
 * from these descriptions. */
#ifndef FAULTLINE_PARAMS_H
#define FAULTLINE_PARAMS_H

#include <faultline/error.h>
#include <math.h>
#include <stdint.h>

typedef enum {
    FL_PARAM_NUMBER,
    FL_PARAM_INTEGER,
    FL_PARAM_BOOLEAN,
    FL_PARAM_CHOICE,      /* held as a position in `choices` */
    FL_PARAM_LABELS,      /* a label for each node, in fl_params.labels */
    FL_PARAM_JOB,         /* the same, which the service takes from an earlier job */
    FL_PARAM_NODE_VALUES, /* a number for each node, in fl_params.node_values */
} fl_param_type;

typedef struct {
    const char *name;
    fl_param_type type;
    double default_value; /* NAN where it is optional or follows from the others */
    double minimum, maximum;
    bool exclusive_minimum, exclusive_maximum;
    const char *const *choices; /* NULL-terminated */
    bool advanced;              /* rarely changed, so a form folds it away */
    const char *description;
} fl_param;

enum { FL_MAX_PARAMS = 24 };

typedef struct {
    const fl_param *const *specs; /* NULL-terminated */
    double values[FL_MAX_PARAMS];
    bool given[FL_MAX_PARAMS];
    const uint32_t *labels;    /* by node, below the number of nodes, or FL_NONE */
    const double *node_values; /* by node, or NaN */
} fl_params;

/* All at their defaults. */
fl_params fl_params_of(const fl_param *const *specs);

/* These refuse an unknown name with the nearest known one, and a bad value with the range. */
const fl_param *fl_params_find(const fl_params *params, const char *name, fl_error *error);
bool fl_params_set(fl_params *params, const char *name, double value, fl_error *error);
bool fl_params_choose(fl_params *params, const char *name, const char *choice, fl_error *error);
bool fl_param_check(const fl_param *spec, double value, fl_error *error);

/* NAN where it has no value. */
double fl_params_get(const fl_params *params, const char *name);

/* Sets a default that follows from other parameters; a given value stays. */
void fl_params_derive(fl_params *params, const char *name, double value);

/* Every algorithm lists these two. */
extern const fl_param fl_param_seed, fl_param_weighted;

#endif
