/* The JSON scanner: linear time, and no memory unless strings have escapes. */
#include "formats/readers/json_scanner.h"

#include <stdio.h>

scanner scan_start(reader *input)
{
    return (scanner){input, input->text.bytes, token_end(input->text), input->settings->max_depth,
                     false};
}

void scan_expected(scanner *json, const char *expected)
{
    json->failed = true;
    fl_text rest = {json->at, FL_MIN((size_t)(json->end - json->at), 24)}, found;
    if (token_next_line(&rest, &found))
        fl_set_error(json->input->error, FL_MALFORMED, "malformed_json",
                     "This is not valid JSON: expected %s, but found `%.*s`.", expected,
                     (int)fl_utf8_prefix(found), found.bytes);
    else
        fl_set_error(json->input->error, FL_MALFORMED, "malformed_json",
                     "The JSON ends early: expected %s. Was the body cut short?", expected);
}

static bool expected(scanner *json, const char *what)
{
    scan_expected(json, what);
    return false;
}

/* The value of the \uXXXX at `at`, or 0. */
static uint32_t code_unit(const char *at, const char *end)
{
    if (end - at < 6 || at[0] != '\\' || at[1] != 'u')
        return 0;
    uint32_t unit = 0;
    for (int i = 2; i < 6; i++) {
        int letter = at[i] | 0x20;
        if (!token_is_digit(at[i]) && (letter < 'a' || letter > 'f'))
            return 0;
        unit = unit << 4 | (uint32_t)(token_is_digit(at[i]) ? at[i] - '0' : letter - 'a' + 10);
    }
    return unit;
}

/* Moves past an escape and returns its character, or returns 0. */
static uint32_t take_escape(scanner *json)
{
    static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    if (json->end - json->at < 2)
        return 0;
    const char *letter = memchr(letters, json->at[1], sizeof letters - 1);
    if (letter) {
        json->at += 2;
        return (uint32_t)meanings[letter - letters];
    }
    uint32_t high = code_unit(json->at, json->end);
    if (high < 0xD800 || high > 0xDFFF) {
        json->at += high ? 6 : 0;
        return high;
    }
    uint32_t low = code_unit(json->at + 6, json->end);
    if (high > 0xDBFF || low < 0xDC00 || low > 0xDFFF)
        return 0;
    json->at += 12;
    return 0x10000 + ((high - 0xD800) << 10) + (low - 0xDC00);
}

bool scan_escaped_string(scanner *json, fl_text *text)
{
    char *start = reader_room_for(json->input, json->at), *to = start;
    json->failed = !start;
    if (!start)
        return false;
    while (json->at < json->end && *json->at != '"' && (unsigned char)*json->at >= ' ') {
        if (*json->at != '\\') {
            *to++ = *json->at++;
            continue;
        }
        uint32_t character = take_escape(json);
        if (character == 0)
            return expected(json, "the escape of a whole character other than NUL");
        to = token_put_character(to, character);
    }
    if (json->at == json->end || *json->at != '"')
        return expected(json, "a closing quote before any line break or control character");
    json->at++;
    *text = token_between(start, to);
    return true;
}

bool scan_member(scanner *json, size_t index, fl_text *key)
{
    if (!scan_step(json, index, '}'))
        return false;
    if (scan_peek(json) != '"')
        return expected(json, "a key in double quotes (no comma may follow the last member)");
    if (!scan_string(json, key))
        return false;
    if (scan_peek(json) != ':')
        return expected(json, "':'");
    json->at++;
    scan_peek(json);
    return true;
}

bool scan_word(scanner *json, fl_scalar *value)
{
    static const struct {
        const char *word;
        fl_kind kind;
    } words[] = {{"null", FL_NULL}, {"true", FL_BOOLEAN},  {"false", FL_BOOLEAN},
                 {"NaN", FL_NULL},  {"Infinity", FL_NULL}, {"-Infinity", FL_NULL}};
    for (size_t i = 0; i < FL_COUNT(words); i++) {
        size_t length = strlen(words[i].word);
        if ((size_t)(json->end - json->at) >= length &&
            memcmp(json->at, words[i].word, length) == 0) {
            *value = (fl_scalar){words[i].kind, {json->at, i == 0 ? 0 : length}};
            json->at += length;
            return true;
        }
    }
    return expected(json, scan_peek(json) == ']' ? "a value (no comma may follow the last item)"
                                                 : "a value");
}

/* Puts a step in front of the error's pointer, as a failure unwinds. Where it is too long, the
 * pointer ends at the last whole step that fits. */
static bool fail_within(scanner *json, fl_text step)
{
    char *pointer = json->input->error->pointer, joined[2 * sizeof json->input->error->pointer + 2];
    size_t length = 0, limit = sizeof json->input->error->pointer;
    joined[length++] = '/';
    for (size_t i = 0; i < step.length && length < limit; i++) {
        char byte = step.bytes[i];
        if (byte == '~' || byte == '/') {
            joined[length++] = '~';
            byte = byte == '~' ? '0' : '1';
        }
        joined[length++] = byte;
    }
    memcpy(joined + length, pointer, strlen(pointer) + 1);
    while (strlen(joined) >= limit)
        *strrchr(joined, '/') = '\0';
    memcpy(pointer, joined, strlen(joined) + 1);
    return false;
}

static bool fail_within_item(scanner *json, size_t index)
{
    char digits[24];
    (void)snprintf(digits, sizeof digits, "%zu", index);
    return fail_within(json, fl_text_of(digits));
}

bool scan_skip(scanner *json)
{
    fl_scalar ignored;
    fl_text key;
    switch (scan_peek(json)) {
    case '[':
        for (size_t index = 0; scan_item(json, index); index++)
            if (!scan_skip(json))
                return fail_within_item(json, index);
        return !json->failed;
    case '{':
        for (size_t index = 0; scan_member(json, index, &key); index++)
            if (!scan_skip(json))
                return fail_within(json, key);
        return !json->failed;
    default:
        return scan_scalar(json, &ignored);
    }
}

bool scan_finish(scanner *json)
{
    scan_peek(json);
    return json->at == json->end || expected(json, "the end of the body");
}

/* Scanning the text up to `place` fails exactly there, and the failure has the path. So the way
 * to a good body keeps no track of where it is. */
void scan_locate(reader *input, const char *place)
{
    fl_error original = *input->error;
    input->error->pointer[0] = '\0';
    scanner before = scan_start(input);
    before.end = place;
    scan_skip(&before);
    memcpy(original.pointer, input->error->pointer, sizeof original.pointer);
    *input->error = original;
}
