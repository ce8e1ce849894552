/* Users' text: node ids, attribute names and attribute values, kept as they were written. */
#ifndef FAULTLINE_TEXT_H
#define FAULTLINE_TEXT_H

#include <faultline/memory.h>
#include <stdint.h>

/* No node, no label, no value. */
#define FL_NONE UINT32_MAX

/* Borrowed UTF-8, not NUL-terminated. */
typedef struct {
    const char *bytes;
    size_t length;
} fl_text;

/* The arguments of a "%.*s" that quotes text in a message. */
#define FL_QUOTE(text) (int)FL_MIN((text).length, 80), (text).bytes

static inline fl_text fl_text_of(const char *string)
{
    return (fl_text){string, strlen(string)};
}

static inline bool fl_text_equal(fl_text a, fl_text b)
{
    return a.length == b.length && (a.length == 0 || memcmp(a.bytes, b.bytes, a.length) == 0);
}

int fl_text_compare(fl_text a, fl_text b);

/* A decimal integer of any length with no plus sign, leading zero or "-0". */
bool fl_text_is_integer(fl_text text);
int fl_integer_compare(fl_text a, fl_text b);

/* How many leading bytes are valid UTF-8. */
size_t fl_utf8_prefix(fl_text text);

/* Puts a question mark in place of each byte that is not. */
void fl_repair_utf8(char *string);

/* The text of an FL_NUMBER is a JSON number, and that of an FL_BOOLEAN is `true` or `false`. */
typedef enum { FL_NULL, FL_STRING, FL_NUMBER, FL_BOOLEAN } fl_kind;

typedef struct {
    fl_kind kind;
    fl_text text;
} fl_scalar;

/* A packed list of scalars. */
typedef struct {
    uint32_t count;
    const uint64_t *offsets; /* count + 1 places in `bytes` */
    const uint8_t *kinds;
    const char *bytes;
} fl_scalars;

static inline fl_scalar fl_scalar_at(const fl_scalars *scalars, uint32_t index)
{
    uint64_t start = scalars->offsets[index];
    return (fl_scalar){(fl_kind)scalars->kinds[index],
                       {scalars->bytes + start, scalars->offsets[index + 1] - start}};
}

#endif
