/* The parameters of information dynamics, and the presets that fill them in. */
#ifndef INFORMATION_SETTINGS_H
#define INFORMATION_SETTINGS_H

#include "algorithms/information/row.h"

#include <faultline/params.h>

extern const fl_param *const fl_information_params[];

/* Gives each parameter that the caller left out its preset's value. */
bool fl_apply_preset(const fl_network *network, fl_params *params, fl_error *error);

/* These take prepared parameters. */
fl_rule fl_rule_of(const fl_params *params, uint32_t node_count);
bool fl_wants_levels(const fl_params *params);

/* What to run when a search for levels finds none: the default preset, in no more steps than the
 * caller allowed. */
fl_rule fl_fallback_rule(const fl_params *params, uint32_t node_count);

#endif
