/* The query of a request. Code asks for each key that it understands, and options_finish() then
 * refuses any other with the nearest of those, so no list of allowed keys is kept by hand. */
#ifndef SUPPORT_OPTIONS_H
#define SUPPORT_OPTIONS_H

#include <faultline/error.h>
#include <stdint.h>

enum { MAX_OPTIONS = 64 };

/* Starts as {0}, and borrows all its strings. */
typedef struct {
    struct {
        const char *name, *value;
    } given[MAX_OPTIONS];
    size_t given_count;
    const char *known[MAX_OPTIONS + 1];
    size_t known_count;
} options;

/* Refuses a name given twice with different values. */
bool options_add(options *query, const char *name, const char *value, fl_error *error);

/* NULL where it was not given. */
const char *option_text(options *query, const char *name);

/* These leave `value` alone where the option was not given. `choices` ends with NULL. */
bool option_flag(options *query, const char *name, bool *value, fl_error *error);
bool option_number(options *query, const char *name, double minimum, double maximum, double *value,
                   fl_error *error);
bool option_count(options *query, const char *name, uint64_t maximum, uint64_t *value,
                  fl_error *error);
bool option_choice(options *query, const char *name, const char *const *choices, unsigned *value,
                   fl_error *error);

bool options_finish(const options *query, fl_error *error);

/* Makes unknown again the keys asked for since `known_count` was this low. */
void options_forget(options *query, size_t known_count);

/* Whether all of `text` is one finite number. */
bool parse_number(const char *text, double *value);

#endif
