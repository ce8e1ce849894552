/* One value, and how each syntax spells it so that text stays text. */
#ifndef FORMATS_WRITERS_CELL_H
#define FORMATS_WRITERS_CELL_H

#include <faultline/text.h>

typedef enum {
    SYNTAX_JSON,
    SYNTAX_CSV,         /* with an apostrophe before what a spreadsheet would run */
    SYNTAX_RAW_CSV,     /* without */
    SYNTAX_JSON_IN_CSV, /* an element of a list inside a quoted cell */
    SYNTAX_XML,         /* content, or an attribute in double quotes */
} syntax;

typedef struct {
    enum { CELL_NULL, CELL_TEXT, CELL_LITERAL, CELL_COUNT, CELL_FLOAT, CELL_DOUBLE } kind;
    union {
        fl_text text; /* a literal is a number or a boolean, already spelt */
        uint64_t count;
        double real; /* finite */
    };
} cell;

static inline cell cell_of_text(fl_text text)
{
    return (cell){CELL_TEXT, .text = text};
}

static inline cell cell_of_scalar(fl_scalar scalar)
{
    if (scalar.kind == FL_NULL)
        return (cell){.kind = CELL_NULL};
    return (cell){scalar.kind == FL_STRING ? CELL_TEXT : CELL_LITERAL, .text = scalar.text};
}

static inline cell cell_of_flag(bool flag)
{
    static const fl_text spellings[] = {{"false", 5}, {"true", 4}};
    return (cell){CELL_LITERAL, .text = spellings[flag]};
}

/* FL_NONE is null. */
static inline cell cell_of_index(uint32_t index)
{
    return (cell){index == FL_NONE ? CELL_NULL : CELL_COUNT, .count = index};
}

/* What is not finite is null. */
static inline cell cell_of_double(double real)
{
    return (cell){__builtin_isfinite(real) ? CELL_DOUBLE : CELL_NULL, .real = real};
}

/* Text in XML must have passed cell_check_xml(). */
void cell_write(fl_buffer *out, const cell *value, syntax spelling);
void cell_write_text(fl_buffer *out, fl_text text, syntax spelling);

/* Refuses text with a character that XML 1.0 cannot hold even escaped. `what` names it. */
bool cell_check_xml(fl_text text, const char *what, fl_error *error);

#endif
