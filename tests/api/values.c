/* Writing, reading and comparing JSON in few words. */
#include "tests/api/harness.h"

static bool drop(void *value)
{
    json_decref(value);
    return true;
}

json_t *keep(json_t *value)
{
    at_test_end(drop, value);
    return value;
}

char *json_text_from(const char *format, va_list arguments)
{
    char *result = text_from(format, arguments);
    for (char *quote = result; *quote; quote++)
        if (*quote == '\'')
            *quote = '"';
    return result;
}

static json_t *parse(const char *source)
{
    json_error_t error;
    json_t *value = json_loads(source, JSON_DECODE_ANY, &error);
    if (!value)
        fail_with("%s in %.900s", error.text, source);
    return keep(value);
}

json_t *json(const char *format, ...)
{
    return parse(FORMATTED(json_text_from, format));
}

const char *dump(const json_t *value)
{
    const size_t flags = JSON_COMPACT | JSON_ENCODE_ANY;
    size_t size = json_dumpb(value, NULL, 0, flags);
    char *result = scratch_bytes(size + 1);
    json_dumpb(value, result, size, flags);
    return result;
}

json_t *at(const json_t *value, const char *path)
{
    size_t length = strcspn(path, ".");
    json_t *member = json_is_array(value) ? json_array_get(value, strtoul(path, NULL, 10))
                                          : json_object_getn(value, path, length);
    if (!member)
        fail_with("no %s in %.900s", path, dump(value));
    return path[length] ? at(member, path + length + 1) : member;
}

double number_at(const json_t *value, const char *path)
{
    if (!json_is_number(at(value, path)))
        fail_with("%s is no number in %.900s", path, dump(value));
    return json_number_value(at(value, path));
}

const char *text_at(const json_t *value, const char *path)
{
    if (!json_is_string(at(value, path)))
        fail_with("%s is no string in %.900s", path, dump(value));
    return json_string_value(at(value, path));
}

const char *id_of(const json_t *value)
{
    return text_at(value, "id");
}

json_t *column(const json_t *rows, const char *name)
{
    json_t *values = keep(json_array());
    for (size_t i = 0; i < json_array_size(rows); i++)
        json_array_append(values, at(json_array_get(rows, i), name));
    return values;
}

bool matches(const json_t *value, const json_t *pattern)
{
    if (json_is_number(value) && json_is_number(pattern))
        return fabs(json_number_value(value) - json_number_value(pattern)) <= 1e-6;

    const json_t *wanted;
    if (json_is_object(value) && json_is_object(pattern)) {
        const char *name;
        json_object_foreach ((json_t *)pattern, name, wanted)
            if (!matches(json_object_get(value, name), wanted))
                return false;
        return true;
    }
    if (json_is_array(value) && json_is_array(pattern)) {
        size_t i;
        json_array_foreach (pattern, i, wanted)
            if (!matches(json_array_get(value, i), wanted))
                return false;
        return json_array_size(value) == json_array_size(pattern);
    }
    return json_equal(value, pattern);
}

json_t *find_row(const json_t *rows, const char *pattern, ...)
{
    const json_t *wanted = parse(FORMATTED(json_text_from, pattern));
    for (size_t i = 0; i < json_array_size(rows); i++)
        if (matches(json_array_get(rows, i), wanted))
            return json_array_get(rows, i);
    return NULL;
}

size_t count_rows(const json_t *rows, const char *pattern, ...)
{
    const json_t *wanted = parse(FORMATTED(json_text_from, pattern));
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(rows); i++)
        count += matches(json_array_get(rows, i), wanted);
    return count;
}

void assert_matches(const json_t *value, const char *pattern, ...)
{
    const char *wanted = FORMATTED(json_text_from, pattern);
    if (!matches(value, parse(wanted)))
        fail_with("expected %.900s\nand got %.2000s", wanted, dump(value));
}

void assert_same_json(const json_t *first, const json_t *second)
{
    if (!json_equal(first, second))
        fail_with("%.1500s\ndiffers from\n%.1500s", dump(first), dump(second));
}
