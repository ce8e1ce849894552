#include "support/options.h"

#include <faultline/text.h>
#include <math.h>
#include <stdlib.h>

static const char *value_of(const options *query, const char *name)
{
    for (size_t i = 0; i < query->given_count; i++)
        if (strcmp(query->given[i].name, name) == 0)
            return query->given[i].value;
    return NULL;
}

static bool is_known(const options *query, const char *name)
{
    for (size_t i = 0; i < query->known_count; i++)
        if (strcmp(query->known[i], name) == 0)
            return true;
    return false;
}

bool options_add(options *query, const char *name, const char *value, fl_error *error)
{
    const char *earlier = value_of(query, name);
    if (earlier && strcmp(earlier, value) != 0)
        return fl_fail(error, FL_INVALID, "conflicting_values",
                       "%.80s is given twice, as \"%.80s\" and as \"%.80s\"; keep one.", name,
                       earlier, value);
    if (earlier)
        return true;
    if (query->given_count == MAX_OPTIONS)
        return fl_fail(error, FL_INVALID, "too_many_query_keys", "A query takes at most %d keys.",
                       MAX_OPTIONS);
    query->given[query->given_count].name = name;
    query->given[query->given_count++].value = value;
    return true;
}

const char *option_text(options *query, const char *name)
{
    if (!is_known(query, name) && query->known_count < MAX_OPTIONS)
        query->known[query->known_count++] = name;
    return value_of(query, name);
}

bool option_flag(options *query, const char *name, bool *value, fl_error *error)
{
    const char *text = option_text(query, name);
    if (!text)
        return true;
    /* Any letter case, because Python clients send "True". */
    bool yes = strcasecmp(text, "true") == 0 || strcmp(text, "1") == 0;
    if (!yes && strcasecmp(text, "false") != 0 && strcmp(text, "0") != 0)
        return fl_fail(error, FL_INVALID, "invalid_option",
                       "%s is \"%.80s\"; it must be true or false.", name, text);
    *value = yes;
    return true;
}

bool parse_number(const char *text, double *value)
{
    char *end;
    *value = strtod(text, &end);
    return end != text && *end == '\0' && isfinite(*value);
}

bool option_number(options *query, const char *name, double minimum, double maximum, double *value,
                   fl_error *error)
{
    const char *text = option_text(query, name);
    if (text && !(parse_number(text, value) && *value >= minimum && *value <= maximum))
        return fl_fail(error, FL_INVALID, "invalid_option",
                       "%s is \"%.80s\"; it must be a number from %.16g to %.16g.", name, text,
                       minimum, maximum);
    return true;
}

bool option_count(options *query, const char *name, uint64_t maximum, uint64_t *value,
                  fl_error *error)
{
    const char *text = option_text(query, name);
    if (!text)
        return true;
    double number, largest = FL_MIN((double)maximum, 0x1p53);
    if (!parse_number(text, &number) || number != floor(number) || number < 0 || number > largest)
        return fl_fail(error, FL_INVALID, "invalid_option",
                       "%s is \"%.80s\"; it must be an integer from 0 to %.0f.", name, text,
                       largest);
    *value = (uint64_t)number;
    return true;
}

bool option_choice(options *query, const char *name, const char *const *choices, unsigned *value,
                   fl_error *error)
{
    const char *text = option_text(query, name);
    if (!text)
        return true;
    for (unsigned i = 0; choices[i]; i++) {
        if (strcmp(choices[i], text) == 0) {
            *value = i;
            return true;
        }
    }
    fl_set_unknown(error, "invalid_option", name, text, choices);
    return false;
}

bool options_finish(const options *query, fl_error *error)
{
    for (size_t i = 0; i < query->given_count; i++) {
        if (!is_known(query, query->given[i].name)) {
            fl_set_unknown(error, "unknown_query_key", "query key", query->given[i].name,
                           query->known);
            return false;
        }
    }
    return true;
}

void options_forget(options *query, size_t known_count)
{
    while (query->known_count > known_count)
        query->known[--query->known_count] = NULL;
}
