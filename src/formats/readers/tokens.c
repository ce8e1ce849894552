/* Lines, words and numbers of borrowed text, each in time linear in what it passes over. */
#include "formats/readers/tokens.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>

bool token_starts_with(fl_text text, const char *prefix)
{
    size_t length = strlen(prefix);
    return text.length >= length && (length == 0 || strncasecmp(text.bytes, prefix, length) == 0);
}

bool token_is(fl_text text, const char *word)
{
    return text.length == strlen(word) && token_starts_with(text, word);
}

bool token_is_any(fl_text text, const char *const *words)
{
    while (*words && !token_is(text, *words))
        words++;
    return *words != NULL;
}

bool token_contains(fl_text text, const char *part)
{
    /* memchr() is many times as fast as memmem(), and often settles it. */
    for (const char *byte = part; *byte; byte++)
        if (text.length == 0 || !memchr(text.bytes, *byte, text.length))
            return false;
    return memmem(text.bytes, text.length, part, strlen(part)) != NULL;
}

bool token_next_line(fl_text *rest, fl_text *line)
{
    if (rest->length == 0)
        return false;
    const char *at = rest->bytes, *end = token_end(*rest);
    while (at < end && !token_is_line_end(*at))
        at++;
    *line = token_between(rest->bytes, at);
    if (end - at >= 2 && at[0] == '\r' && at[1] == '\n')
        at++;
    *rest = token_between(at < end ? at + 1 : end, end);
    return true;
}

bool token_next_content(fl_text *rest, char comment, fl_text *line)
{
    while (token_next_line(rest, line)) {
        *line = token_trim(*line);
        if (line->length > 0 && line->bytes[0] != comment)
            return true;
    }
    return false;
}

bool token_next_word(fl_text *line, fl_text *word)
{
    const char *start = line->bytes, *end = token_end(*line);
    while (start < end && token_is_blank(*start))
        start++;
    if (start == end)
        return false;
    const char *at = start + 1;
    if (*start == '"') {
        /* A quote inside a word does not close it. One that is never closed runs to the end. */
        while (at < end && !(*at == '"' && (at + 1 == end || token_is_blank(at[1]))))
            at++;
        *word = token_between(start + 1, at);
        at += at < end;
    } else {
        while (at < end && !token_is_blank(*at))
            at++;
        *word = token_between(start, at);
    }
    *line = token_between(at, end);
    return true;
}

size_t token_line_number(fl_text text, const char *place)
{
    size_t number = 1;
    for (const char *at = text.bytes; at < place; at++)
        number += *at == '\n' || (*at == '\r' && (at + 1 == token_end(text) || at[1] != '\n'));
    return number;
}

bool token_count(fl_text text, uint64_t *count)
{
    uint64_t value = 0;
    for (size_t i = 0; i < text.length; i++) {
        if (!token_is_digit(text.bytes[i]))
            return false;
        value =
            value >= UINT64_MAX / 10 ? UINT64_MAX : value * 10 + (uint64_t)(text.bytes[i] - '0');
    }
    *count = value;
    return text.length > 0;
}

bool token_next_count(fl_text *line, uint64_t *count)
{
    fl_text word;
    return token_next_word(line, &word) && token_count(word, count);
}

enum { MAX_EXACT_DIGITS = 19, MAX_NUMBER_LENGTH = 400 };

/* digits / 10^places, several times as fast as strtod(). The quotient has over 60 bits, and its
 * last says whether anything remained, so converting it rounds as the exact value would. */
static inline double divide_exactly(uint64_t digits, size_t places)
{
    static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,
                                    1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19};
    if (digits < UINT64_C(1) << 53)
        return (double)digits / powers[places];
    uint64_t divisor = (uint64_t)powers[places];
    int shift = 63 + __builtin_clzll(digits) - __builtin_clzll(divisor);
    unsigned __int128 dividend = (unsigned __int128)digits << shift;
    uint64_t quotient = (uint64_t)(dividend / divisor);
    return ldexp((double)(quotient | ((unsigned __int128)quotient * divisor != dividend)), -shift);
}

static inline const char *take_digits(const char *at, const char *end, uint64_t *digits)
{
    uint64_t value = *digits;
    for (uint64_t eight; end - at >= 8 && (eight = word_number(word_at(at, end), 8)) != UINT64_MAX;
         at += 8)
        value = value * 100000000 + eight;
    for (; at < end && token_is_digit(*at); at++)
        value = value * 10 + (uint64_t)(*at - '0');
    *digits = value;
    return at;
}

/* Most weights are a few digits and perhaps a point, all in one word. */
static inline bool take_short_decimal(fl_text text, double *number)
{
    uint64_t word = word_of(text), point = word_equal(word, '.');
    size_t length = text.length, places = 0;
    if (point && length > 1) {
        uint64_t whole = (UINT64_C(1) << 8 * word_first(point)) - 1;
        word = (word & whole) | (word >> 8 & ~whole);
        places = --length - word_first(point);
    }
    uint64_t digits = word_number(word, length);
    if (digits == UINT64_MAX)
        return false;
    *number = divide_exactly(digits, places);
    return true;
}

/* Not inlined, so that short decimals do not pay for its guarded stack. */
static __attribute__((noinline)) bool take_any_decimal(fl_text text, double *number)
{
    const char *start = text.bytes + (text.bytes[0] == '-' || text.bytes[0] == '+');
    const char *end = token_end(text);
    uint64_t digits = 0;
    const char *point = take_digits(start, end, &digits);
    const char *at = point < end && *point == '.' ? take_digits(point + 1, end, &digits) : point;
    size_t whole = (size_t)(point - start), places = at > point ? (size_t)(at - point - 1) : 0;
    if (whole + places == 0 || token_skip_exponent(at, end) != end)
        return false;
    if (at == end && places + (whole == 1 && *start == '0' ? 0 : whole) <= MAX_EXACT_DIGITS) {
        *number = (text.bytes[0] == '-' ? -1 : 1) * divide_exactly(digits, places);
        return true;
    }
    char terminated[MAX_NUMBER_LENGTH + 1];
    memcpy(terminated, text.bytes, text.length);
    terminated[text.length] = '\0';
    *number = strtod(terminated, NULL);
    return true;
}

bool token_number(fl_text text, double *number)
{
    if (text.length == 0 || text.length > MAX_NUMBER_LENGTH)
        return false;
    return (text.length <= 8 && take_short_decimal(text, number)) || take_any_decimal(text, number);
}

fl_scalar token_numeric_scalar(fl_text text)
{
    static const char *const missing[] = {"",     "nan",      "inf",       "+inf",
                                          "-inf", "infinity", "-infinity", NULL};
    if (text.length > 0 && token_json_number_length(text) == text.length)
        return (fl_scalar){FL_NUMBER, text};
    return (fl_scalar){token_is_any(text, missing) ? FL_NULL : FL_STRING, text};
}

char *token_put_character(char *to, uint32_t code_point)
{
    static const uint8_t leads[] = {0x00, 0xC0, 0xE0, 0xF0};
    int tail = (code_point >= 0x80) + (code_point >= 0x800) + (code_point >= 0x10000);
    *to++ = (char)(leads[tail] | code_point >> (6 * tail));
    while (tail-- > 0)
        *to++ = (char)(0x80 | (code_point >> (6 * tail) & 0x3F));
    return to;
}
