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

/* jansson gives all the reals of a document one precision, which turns 4.1 into 4.0999999999999996
 * beside a number that needs every digit. */
static void print_real(fl_buffer *out, double value)
{
    char text[32];
    for (int digits = DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value);
        if (strtod(text, NULL) == value)
            break;
    }
    fl_buffer_print(out, text);
}

static void print_object(fl_buffer *out, json_t *object)
{
    const char *key, *separator = "";
    json_t *member;
    fl_buffer_print(out, "{");
    json_object_foreach (object, key, member) {
        json_auto_t *name = json_string_nocheck(key);
        fl_buffer_print(out, separator);
        json_print(out, name);
        fl_buffer_print(out, ":");
        json_print(out, member);
        separator = ",";
    }
    fl_buffer_print(out, "}");
}

static void print_array(fl_buffer *out, json_t *array)
{
    fl_buffer_print(out, "[");
    for (size_t i = 0; i < json_array_size(array); i++) {
        fl_buffer_print(out, i > 0 ? "," : "");
        json_print(out, json_array_get(array, i));
    }
    fl_buffer_print(out, "]");
}

static int append_token(const char *token, size_t length, void *out)
{
    fl_buffer_append(out, token, length);
    return 0;
}

void json_print(fl_buffer *out, json_t *value)
{
    if (json_is_object(value))
        print_object(out, value);
    else if (json_is_array(value))
        print_array(out, value);
    else if (json_is_real(value))
        print_real(out, json_real_value(value));
    else if (json_dump_callback(value, append_token, out, JSON_ENCODE_ANY) != 0)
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
