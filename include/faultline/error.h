/* How every function reports failure: it fills an fl_error and returns false or NULL. */
#ifndef FAULTLINE_ERROR_H
#define FAULTLINE_ERROR_H

#include <stdbool.h>
#include <stddef.h>

#define FL_PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

typedef enum {
    FL_OK,
    FL_MALFORMED,   /* the input cannot be parsed */
    FL_INVALID,     /* the input is well formed but wrong */
    FL_UNSUPPORTED, /* an encoding or format that we do not read */
    FL_TOO_LARGE,   /* past a stated limit */
    FL_UNAUTHORIZED,
    FL_FORBIDDEN,
    FL_NOT_FOUND,
    FL_NOT_ALLOWED,
    FL_CONFLICT,
    FL_BUSY,        /* a queue is full */
    FL_UNAVAILABLE, /* short of memory or cut off from the store; worth trying again */
    FL_DISK_FULL,
    FL_CANCELLED,
    FL_INTERNAL,
} fl_status;

typedef struct {
    fl_status status;
    const char *code;  /* a stable snake_case name, in static storage */
    char message[768]; /* valid UTF-8 that quotes the bad value and says how to fix it */
    char pointer[256]; /* a JSON pointer into the input, or empty */
    size_t line;       /* a line of the input counted from 1, or 0 */
} fl_error;

/* Also clears the place, so callers add `pointer` or `line` afterwards. */
void fl_set_error(fl_error *error, fl_status status, const char *code, const char *format, ...)
    FL_PRINTF(4);
void fl_set_pointer(fl_error *error, const char *format, ...) FL_PRINTF(2);

/* For `return fl_fail(...)`. A macro so that static analysis sees the false. */
#define fl_fail(...) (fl_set_error(__VA_ARGS__), false)

/* Refuses `name` as an unknown `what`, suggesting the nearest of `known` (NULL-terminated). */
void fl_set_unknown(fl_error *error, const char *code, const char *what, const char *name,
                    const char *const *known);

/* What a caller should hear about work that still succeeded. */
typedef struct {
    const char *code;
    char message[384];
} fl_warning;

enum { FL_MAX_WARNINGS = 16 };

typedef struct {
    fl_warning items[FL_MAX_WARNINGS];
    size_t count;
} fl_warnings;

void fl_warn(fl_warnings *warnings, const char *code, const char *format, ...) FL_PRINTF(3);

#endif
