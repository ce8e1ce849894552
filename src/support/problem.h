/* Errors and warnings as clients see them. An error is RFC 9457, in a refusal or a failed job. */
#ifndef SUPPORT_PROBLEM_H
#define SUPPORT_PROBLEM_H

#include <faultline/error.h>
#include <jansson.h>

unsigned problem_status(const fl_error *error);
json_t *problem_document(const fl_error *error);
json_t *warnings_document(const fl_warnings *warnings);

#endif
