#include <faultline/error.h>

#include <ctype.h>
#include <faultline/text.h>
#include <stdarg.h>
#include <stdio.h>

/* Messages quote input that may be cut short or not be text at all, and JSON must carry them. */
__attribute__((format(printf, 3, 0))) static void
format_as_utf8(char *text, size_t size, const char *format, va_list arguments)
{
    vsnprintf(text, size, format, arguments);
    fl_repair_utf8(text);
}

void fl_set_error(fl_error *error, fl_status status, const char *code, const char *format, ...)
{
    fl_error fresh = {.status = status, .code = code}; /* the arguments may point into `error` */
    va_list arguments;
    va_start(arguments, format);
    format_as_utf8(fresh.message, sizeof fresh.message, format, arguments);
    va_end(arguments);
    *error = fresh;
}

void fl_set_pointer(fl_error *error, const char *format, ...)
{
    char pointer[sizeof error->pointer];
    va_list arguments;
    va_start(arguments, format);
    format_as_utf8(pointer, sizeof pointer, format, arguments);
    va_end(arguments);
    memcpy(error->pointer, pointer, strlen(pointer) + 1);
}

void fl_warn(fl_warnings *warnings, const char *code, const char *format, ...)
{
    if (warnings->count == FL_MAX_WARNINGS)
        return;
    fl_warning *warning = &warnings->items[warnings->count++];
    warning->code = code;
    va_list arguments;
    va_start(arguments, format);
    format_as_utf8(warning->message, sizeof warning->message, format, arguments);
    va_end(arguments);
}

enum { MAX_COMPARED = 64 };

static bool same_letter(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* The fewest insertions, deletions, replacements and swaps of neighbours, ignoring case. */
static int edit_distance(const char *first, const char *second)
{
    int rows = (int)strnlen(first, MAX_COMPARED), columns = (int)strnlen(second, MAX_COMPARED);
    int edits[MAX_COMPARED + 1][MAX_COMPARED + 1] = {0};
    for (int i = 0; i <= rows; i++) {
        for (int j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                edits[i][j] = i + j;
                continue;
            }
            int replaced = edits[i - 1][j - 1] + !same_letter(first[i - 1], second[j - 1]);
            edits[i][j] = FL_MIN(replaced, FL_MIN(edits[i - 1][j], edits[i][j - 1]) + 1);
            if (i > 1 && j > 1 && same_letter(first[i - 1], second[j - 2]) &&
                same_letter(first[i - 2], second[j - 1]))
                edits[i][j] = FL_MIN(edits[i][j], edits[i - 2][j - 2] + 1);
        }
    }
    return edits[rows][columns];
}

void fl_set_unknown(fl_error *error, const char *code, const char *what, const char *name,
                    const char *const *known)
{
    if (!known[0]) {
        fl_set_error(error, FL_INVALID, code, "Unknown %s \"%.80s\"; none is taken here.", what,
                     name);
        return;
    }
    char list[sizeof error->message] = "";
    const char *nearest = known[0];
    for (size_t i = 0; known[i]; i++) {
        if (edit_distance(name, known[i]) < edit_distance(name, nearest))
            nearest = known[i];
        size_t used = strlen(list);
        snprintf(list + used, sizeof list - used, "%s%s", i > 0 ? ", " : "", known[i]);
    }
    fl_set_error(error, FL_INVALID, code, "Unknown %s \"%.80s\". Did you mean \"%s\"? Known: %s.",
                 what, name, nearest, list);
}
