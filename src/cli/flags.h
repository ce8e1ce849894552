/* The command line and its twin in the environment: --max-body is FAULTLINE_MAX_BODY. */
#ifndef CLI_FLAGS_H
#define CLI_FLAGS_H

#include "support/settings.h"

#include <stdio.h>

/* `arguments` ends with NULL. Strings are borrowed, or put in `arena`. */
bool flags_read(char **arguments, settings *chosen, fl_arena *arena, fl_error *error);

void flags_print_help(FILE *out);

#endif
