/* A strict JSON scanner that builds no tree and keeps numbers as they were written. Beyond
 * RFC 8259 it takes NaN and Infinity, as Python writes them. Like jansson it refuses \u0000 and
 * lone surrogates. The text must be valid UTF-8.
 *
 *     for (size_t index = 0; scan_item(json, index); index++)
 *         if (!scan_skip(json))
 *             return false;
 *     return !json->failed;
 */
#ifndef READERS_JSON_SCANNER_H
#define READERS_JSON_SCANNER_H

#include "formats/readers/reader.h"

/* A copy is a bookmark. */
typedef struct {
    reader *input;
    const char *at, *end;
    unsigned depth_left;
    bool failed;
} scanner;

/* At the start of the reader's text. Scanned texts stay valid as long as the reader. */
scanner scan_start(reader *input);

/* Moves to the next byte that is not white space and returns it, or NUL at the end. */
static inline char scan_peek(scanner *json)
{
    for (; json->at < json->end; json->at++)
        if ((unsigned char)*json->at > ' ' || !token_is_space(*json->at))
            return *json->at;
    return '\0';
}

static inline bool scan_at_container(scanner *json)
{
    char next = scan_peek(json);
    return next == '[' || next == '{';
}

/* Fails, quoting what stands where `expected` should. */
void scan_expected(scanner *json, const char *expected);

static inline bool scan_step(scanner *json, size_t index, char close)
{
    if (index == 0) {
        if (json->depth_left-- == 0) {
            json->failed = true;
            return reader_refuse_depth(json->input);
        }
        json->at++;
    }
    char next = scan_peek(json);
    if (next == close) {
        json->at++;
        json->depth_left++;
        return false;
    }
    if (index > 0 && next != ',') {
        scan_expected(json, close == ']' ? "',' or ']'" : "',' or '}'");
        return false;
    }
    json->at += index > 0;
    scan_peek(json);
    return true;
}

/* These two move to the next value of an array or object, from its bracket where `index` is 0.
 * They return false after the last one, or on failure. */
static inline bool scan_item(scanner *json, size_t index)
{
    return scan_step(json, index, ']');
}

bool scan_member(scanner *json, size_t index, fl_text *key);

/* The rare halves of the two below. */
bool scan_escaped_string(scanner *json, fl_text *text);
bool scan_word(scanner *json, fl_scalar *value);

/* Where the characters of a string that stand for themselves end. */
static inline const char *scan_plain_characters(const char *at, const char *end)
{
    for (;; at += 8) {
        uint64_t word = word_at(at, end);
        uint64_t stops = word_equal(word, '"') | word_equal(word, '\\') | word_below(word, ' ');
        if (stops)
            return at + word_first(stops);
    }
}

static inline bool scan_string(scanner *json, fl_text *text)
{
    const char *start = ++json->at, *at = scan_plain_characters(start, json->end);
    if (at == json->end || *at != '"')
        return scan_escaped_string(json, text);
    *text = token_between(start, at);
    json->at = at + 1;
    return true;
}

/* null is an FL_NULL with no text; NaN and the infinities are FL_NULL with theirs. */
static inline bool scan_scalar(scanner *json, fl_scalar *value)
{
    if (scan_peek(json) == '"') {
        value->kind = FL_STRING;
        return scan_string(json, &value->text);
    }
    size_t length = token_json_number_length(token_between(json->at, json->end));
    if (length == 0)
        return scan_word(json, value);
    *value = (fl_scalar){FL_NUMBER, {json->at, length}};
    json->at += length;
    return true;
}

/* Checks a value of any kind and moves past it. */
bool scan_skip(scanner *json);

/* Fails if anything is left. */
bool scan_finish(scanner *json);

/* Sets the error's pointer to the value that starts at `place`, or else holds it. */
void scan_locate(reader *input, const char *place);

#endif
