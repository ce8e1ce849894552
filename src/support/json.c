#include "support/json.h"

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

static int append_token(const char *token, size_t length, void *out)
{
    fl_buffer_append(out, token, length);
    return 0;
}

void json_print(fl_buffer *out, const json_t *value)
{
    if (json_dump_callback(value, append_token, out, JSON_COMPACT | JSON_ENCODE_ANY) != 0)
        out->failed = true;
}

const char *json_print_in(fl_arena *arena, const json_t *value)
{
    FL_AUTO(fl_buffer) text = {0};
    json_print(&text, value);
    fl_buffer_append(&text, "", 1);
    arena->failed |= text.failed;
    return text.failed ? NULL : fl_duplicate(arena, text.bytes, text.length, 1);
}
