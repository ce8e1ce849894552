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

/* null is an FL_NULL with no text; NaN and the infinities are FL_NULL with theirs. */
bool scan_scalar(scanner *json, fl_scalar *value);

/* The short way for the commonest id: takes a plain integer of up to 18 digits, or nothing. */
static inline bool scan_small_integer(scanner *json, int64_t *value)
{
    const char *start = json->at;
    size_t length = token_leading_integer(token_between(start, json->end), value);
    if (length == 0 || start + length == json->end)
        return false;
    char next = start[length];
    if (next == '.' || next == 'e' || next == 'E')
        return false;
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
