/* Lines, words and numbers of borrowed text. Nothing here allocates. */
#ifndef READERS_TOKENS_H
#define READERS_TOKENS_H

#include "core/word.h"

#define LITERAL(string) ((fl_text){"" string, sizeof(string) - 1})

static inline bool token_is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

static inline bool token_is_blank(char byte)
{
    return byte == ' ' || byte == '\t';
}

static inline bool token_is_line_end(char byte)
{
    return byte == '\n' || byte == '\r';
}

static inline bool token_is_space(char byte)
{
    return token_is_blank(byte) || token_is_line_end(byte);
}

static inline fl_text token_between(const char *start, const char *end)
{
    return (fl_text){start, (size_t)(end - start)};
}

static inline const char *token_end(fl_text text)
{
    return text.bytes + text.length;
}

static inline fl_text token_after(fl_text text, size_t count)
{
    return (fl_text){text.bytes + count, text.length - count};
}

static inline fl_text token_trim(fl_text text)
{
    while (text.length > 0 && token_is_space(text.bytes[0]))
        text = token_after(text, 1);
    while (text.length > 0 && token_is_space(text.bytes[text.length - 1]))
        text.length--;
    return text;
}

static inline bool token_equals(fl_text text, const char *word)
{
    return fl_text_equal(text, fl_text_of(word));
}

/* These three ignore the case of ASCII letters. `words` ends with NULL. */
bool token_is(fl_text text, const char *word);
bool token_starts_with(fl_text text, const char *prefix);
bool token_is_any(fl_text text, const char *const *words);

bool token_contains(fl_text text, const char *part);

/* Takes the next line off `rest`, without its LF, CRLF or CR. False when none is left. */
bool token_next_line(fl_text *rest, fl_text *line);

/* The same, trimmed, passing over empty lines and those that start with `comment`. */
bool token_next_content(fl_text *rest, char comment, fl_text *line);

/* Takes the next word off `line`: up to a blank, or between double quotes. */
bool token_next_word(fl_text *line, fl_text *word);

/* The line of `text`, counted from 1, that `place` is on. */
size_t token_line_number(fl_text text, const char *place);

/* A number without a sign, fraction or exponent. One past 64 bits gives UINT64_MAX. */
bool token_count(fl_text text, uint64_t *count);
bool token_next_count(fl_text *line, uint64_t *count);

/* A decimal number, correctly rounded; infinite where it is too large. */
bool token_number(fl_text text, double *number);

static inline bool token_is_number(fl_text text)
{
    double ignored;
    return token_number(text, &ignored);
}

static inline const char *token_skip_digits(const char *at, const char *end)
{
    for (;; at += 8) {
        uint64_t others = word_not_digit(word_at(at, end));
        if (others)
            return at + word_first(others);
    }
}

/* Stays where it is unless a whole exponent follows. */
static inline const char *token_skip_exponent(const char *at, const char *end)
{
    if (end - at < 2 || (*at != 'e' && *at != 'E'))
        return at;
    const char *digits = at + 1 + (at[1] == '+' || at[1] == '-');
    const char *after = token_skip_digits(digits, end);
    return after > digits ? after : at;
}

/* How many leading bytes are a number by JSON's stricter rules. */
static inline size_t token_json_number_length(fl_text text)
{
    const char *at = text.bytes, *end = token_end(text);
    at += at < end && *at == '-';
    if (at == end || !token_is_digit(*at))
        return 0;
    at = *at == '0' ? at + 1 : token_skip_digits(at, end);
    if (end - at >= 2 && *at == '.' && token_is_digit(at[1]))
        at = token_skip_digits(at + 1, end);
    return (size_t)(token_skip_exponent(at, end) - text.bytes);
}

/* FL_NUMBER where JSON could write it so, FL_NULL for NaN or an infinity, else FL_STRING. */
fl_scalar token_numeric_scalar(fl_text text);

/* Writes up to four bytes of UTF-8, and returns their end. */
char *token_put_character(char *to, uint32_t code_point);

#endif
