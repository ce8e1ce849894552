#include "support/json.h"

#include <faultline/text.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

json_t *json_from_number(double value)
{
    if (!isfinite(value))
        return json_null();
    if (value == floor(value) && fabs(value) <= 0x1p53)
        return json_integer((json_int_t)value);
    return json_real(value);
}

json_t *json_from_seconds(double seconds)
{
    return json_real(round(seconds * 1e6) / 1e6);
}

json_t *json_from_bytes(const char *bytes)
{
    char text[512];
    snprintf(text, sizeof text, "%s", bytes);
    fl_repair_utf8(text);
    return json_string(text);
}

/* The significant digits, from `digits` up, with which every real in `value` reads back. */
static int digits_needed(json_t *value, int digits)
{
    const char *key;
    size_t index;
    json_t *member;
    json_object_foreach (value, key, member)
        digits = digits_needed(member, digits);
    json_array_foreach (value, index, member)
        digits = digits_needed(member, digits);

    for (; json_is_real(value) && digits < DBL_DECIMAL_DIG; digits++) {
        char text[32];
        snprintf(text, sizeof text, "%.*g", digits, json_real_value(value));
        if (strtod(text, NULL) == json_real_value(value))
            break;
    }
    return digits;
}

static int append_token(const char *token, size_t length, void *out)
{
    fl_buffer_append(out, token, length);
    return 0;
}

void json_print(fl_buffer *out, json_t *value)
{
    size_t precision = JSON_REAL_PRECISION((size_t)digits_needed(value, DBL_DIG));
    if (json_dump_callback(value, append_token, out, JSON_COMPACT | JSON_ENCODE_ANY | precision) !=
        0)
        out->failed = true;
}

const char *json_print_in(fl_arena *arena, json_t *value)
{
    FL_AUTO(fl_buffer) text = {0};
    json_print(&text, value);
    fl_buffer_append(&text, "", 1);
    arena->failed |= text.failed;
    return text.failed ? NULL : fl_duplicate(arena, text.bytes, text.length, 1);
}

json_t *json_with(json_t *object, const char *key, json_t *value)
{
    if (json_object_set_new(object, key, value) == 0)
        return object;
    json_decref(object);
    return NULL;
}

size_t json_memory_bytes(json_t *value)
{
    enum { MEMBER_BYTES = 160 };
    const char *key;
    size_t index, bytes = json_string_length(value);
    json_t *member;
    json_object_foreach (value, key, member)
        bytes += MEMBER_BYTES + strlen(key) + json_memory_bytes(member);
    json_array_foreach (value, index, member)
        bytes += MEMBER_BYTES + json_memory_bytes(member);
    return bytes;
}

json_t *json_from_names(const char *const *names)
{
    json_t *list = json_array();
    for (; *names; names++)
        json_array_append_new(list, json_string(*names));
    return list;
}

void point_at_member(fl_error *error, const char *parent, const char *name)
{
    char token[sizeof error->pointer];
    size_t length = 0;
    for (; *name && length + 2 < sizeof token; name++) {
        if (*name == '~' || *name == '/') {
            token[length++] = '~';
            token[length++] = *name == '~' ? '0' : '1';
        } else {
            token[length++] = *name;
        }
    }
    fl_set_pointer(error, "%s/%.*s", parent, (int)length, token);
}
