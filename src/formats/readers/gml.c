/* GML: keys with values or bracketed lists, as Newman's collection, NetworkX, igraph, Gephi and
 * yEd write it. Linear time. */
#include "formats/readers/reader.h"

#include <ctype.h>
#include <stdlib.h>

typedef struct {
    reader *input;
    fl_text rest;
    unsigned depth;
    bool failed;
    fl_buffer fields;
} gml;

static void gml_release(gml *parser)
{
    fl_buffer_release(&parser->fields);
}

/* Takes a bracket, a string with its quotes, or a word. Empty at the end. */
static fl_text next_token(fl_text *rest)
{
    const char *at = rest->bytes, *end = token_end(*rest);
    for (bool comment = false; at < end; at++) {
        comment = *at == '#' || (comment && !token_is_line_end(*at));
        if (!comment && !token_is_space(*at))
            break;
    }
    const char *start = at;
    if (at < end && *at == '"') {
        const char *close = memchr(at + 1, '"', (size_t)(end - at - 1));
        at = close ? close + 1 : at + 1;
    } else if (at < end && (*at == '[' || *at == ']')) {
        at++;
    } else {
        while (at < end && !token_is_space(*at) && *at != '[' && *at != ']' && *at != '"')
            at++;
    }
    *rest = token_between(at, end);
    return token_between(start, at);
}

bool gml_recognise(fl_text text)
{
    for (int pairs = 0; pairs < 8; pairs++) {
        fl_text key = next_token(&text), value = next_token(&text);
        if (token_equals(value, "["))
            return token_is(key, "graph");
    }
    return false;
}

static bool expected(gml *parser, const char *what, fl_text found)
{
    parser->failed = true;
    parser->input->at = found.bytes;
    fl_text shown = found.length > 0 ? found : LITERAL("the end of the file");
    return reader_malformed(parser->input, "malformed_gml",
                            "This is not valid GML: expected %s, but found %.*s.", what,
                            FL_QUOTE(shown));
}

/* The character that "&name;" stands for, or 0. */
static uint32_t entity_character(fl_text name)
{
    static const char *const names[] = {"amp", "quot", "lt", "gt", "apos"};
    for (size_t i = 0; i < FL_COUNT(names); i++)
        if (token_equals(name, names[i]))
            return (uint32_t) "&\"<>'"[i];
    bool is_hexadecimal = token_starts_with(name, "#x");
    if (!token_starts_with(name, "#") || !isxdigit((unsigned char)name.bytes[1 + is_hexadecimal]))
        return 0;
    char *end; /* the semicolon stops it */
    unsigned long code = strtoul(name.bytes + 1 + is_hexadecimal, &end, is_hexadecimal ? 16 : 10);
    bool is_character = code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF);
    return end == token_end(name) && is_character ? (uint32_t)code : 0;
}

static bool decode_entities(gml *parser, fl_text *text)
{
    enum { LONGEST = sizeof "&#1114111;" };
    if (!memchr(text->bytes, '&', text->length))
        return true;
    char *start = reader_room_for(parser->input, text->bytes), *to = start;
    if (!start)
        return false;
    for (const char *at = text->bytes, *end = token_end(*text); at < end; at++) {
        const char *close =
            *at == '&' ? memchr(at, ';', FL_MIN((size_t)(end - at), LONGEST)) : NULL;
        uint32_t character = close ? entity_character(token_between(at + 1, close)) : 0;
        if (character) {
            to = token_put_character(to, character);
            at = close;
        } else {
            *to++ = *at;
        }
    }
    *text = token_between(start, to);
    return true;
}

static bool is_list(const field *pair)
{
    return pair->value.kind == FL_NULL && token_equals(pair->value.text, "[");
}

/* Takes the next key and its value, or the bracket that opens its list. False at the end of the
 * list in hand, or on failure. */
static bool next_pair(gml *parser, field *pair)
{
    reader *input = parser->input;
    fl_text key = next_token(&parser->rest);
    if (parser->depth == 0 ? key.length == 0 : token_equals(key, "]")) {
        parser->depth -= parser->depth > 0;
        return false;
    }
    if (key.length == 0 || !(isalpha((unsigned char)key.bytes[0]) || key.bytes[0] == '_'))
        return expected(parser, parser->depth > 0 ? "a key or ]" : "a key", key);
    fl_text value = next_token(&parser->rest);
    if (value.length == 0 || token_equals(value, "]") || token_equals(value, "\""))
        return expected(parser, "a number, a closed string or [", value);
    *pair = (field){key, {FL_NULL, value}, input->at = value.bytes};
    if (is_list(pair)) {
        parser->failed = ++parser->depth > input->settings->max_depth;
        return !parser->failed || reader_refuse_depth(input);
    }
    if (value.bytes[0] != '"') {
        pair->value = token_numeric_scalar(value);
        return true;
    }
    pair->value = (fl_scalar){FL_STRING, {value.bytes + 1, value.length - 2}};
    parser->failed = !decode_entities(parser, &pair->value.text);
    return !parser->failed;
}

static bool skip_list(gml *parser)
{
    for (field pair = {0}; next_pair(parser, &pair);)
        if (is_list(&pair) && !skip_list(parser))
            return false;
    return !parser->failed;
}

static bool take_end(gml *parser, const field *pair, uint32_t *node)
{
    uint32_t named = fl_builder_node(parser->input->builder, pair->value.text, false);
    if (named != FL_NONE && *node != FL_NONE && named != *node)
        return reader_refuse_repeat(parser->input, pair->name);
    *node = named;
    return named != FL_NONE;
}

/* A key that is repeated makes a list, which is no attribute. */
static bool add_attributes(gml *parser, uint32_t node)
{
    const field *fields = (const field *)parser->fields.bytes;
    size_t count = parser->fields.length / sizeof(field);
    for (size_t i = 0; i < count; i++) {
        bool repeated = (i > 0 && fl_text_equal(fields[i].name, fields[i - 1].name)) ||
                        (i + 1 < count && fl_text_equal(fields[i].name, fields[i + 1].name));
        if (!repeated && !reader_attribute(parser->input, node, fields[i].name, fields[i].value))
            return false;
    }
    return true;
}

static bool read_node(gml *parser)
{
    reader *input = parser->input;
    const char *start = input->at;
    uint32_t node = FL_NONE;
    parser->fields.length = 0;
    for (field pair = {0}; next_pair(parser, &pair);) {
        if (!is_list(&pair) && !token_is(pair.name, "id"))
            fl_buffer_append(&parser->fields, &pair, sizeof pair);
        else if (!(is_list(&pair) ? skip_list(parser) : take_end(parser, &pair, &node)))
            return false;
    }
    if (parser->failed || !fl_buffer_ok(&parser->fields, input->error))
        return false;
    input->at = start;
    if (node == FL_NONE)
        return reader_invalid(input, "invalid_graph", "This node needs an id.");
    return reader_list_node(input, node) && add_attributes(parser, node);
}

static bool read_edge(gml *parser)
{
    reader *input = parser->input;
    const char *start = input->at;
    uint32_t source = FL_NONE, target = FL_NONE;
    edge_weight weight = {0};
    for (field pair = {0}; next_pair(parser, &pair);) {
        bool taken;
        if (is_list(&pair))
            taken = skip_list(parser);
        else if (token_is(pair.name, "source"))
            taken = take_end(parser, &pair, &source);
        else if (token_is(pair.name, "target"))
            taken = take_end(parser, &pair, &target);
        else
            taken = reader_offer_weight(input, &weight, pair.name, pair.value);
        if (!taken)
            return false;
    }
    if (parser->failed)
        return false;
    input->at = start;
    if (source == FL_NONE || target == FL_NONE)
        return reader_invalid(input, "invalid_edge", "This edge needs a source and a target.");
    return reader_edge(input, source, target, weight);
}

static bool read_graph(gml *parser)
{
    for (field pair = {0}; next_pair(parser, &pair);) {
        bool read = true;
        if (!is_list(&pair))
            parser->input->directed |=
                token_is(pair.name, "directed") && token_equals(pair.value.text, "1");
        else if (token_is(pair.name, "edge"))
            read = read_edge(parser);
        else
            read = token_is(pair.name, "node") ? read_node(parser) : skip_list(parser);
        if (!read)
            return false;
    }
    return !parser->failed;
}

bool read_gml(reader *input)
{
    FL_AUTO(gml) parser = {.input = input, .rest = input->text};
    bool found = false;
    for (field pair = {0}; next_pair(&parser, &pair);) {
        bool is_graph = is_list(&pair) && token_is(pair.name, "graph");
        if (is_graph && found)
            return reader_refuse_second_graph(input);
        if (is_list(&pair) && !(is_graph ? read_graph(&parser) : skip_list(&parser)))
            return false;
        found |= is_graph;
    }
    return !parser.failed &&
           (found || reader_invalid(input, "no_graph", "The GML has no `graph [ ... ]`."));
}
