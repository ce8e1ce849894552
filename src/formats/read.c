/* From an upload's bytes to its graph: the character set, the format, and the place of an error. */
#include "formats/read.h"

#include "formats/readers/reader.h"

#include <errno.h>
#include <iconv.h>

typedef struct {
    const char *name;
    bool (*read)(reader *input);
    uint64_t (*declared_nodes)(fl_text head, bool is_whole);
} format;

static const format formats[] = {
    {"json", read_json, NULL},
    {"cytoscape", read_json, NULL},
    {"csv", read_edge_list, NULL},
    {"tsv", read_edge_list, NULL},
    {"edgelist", read_edge_list, NULL},
    {"graphml", read_graphml, NULL},
    {"gexf", read_gexf, NULL},
    {"gml", read_gml, NULL},
    {"pajek", read_pajek, pajek_declared_nodes},
    {"mtx", read_matrix_market, matrix_market_declared_nodes},
    {"matrixmarket", read_matrix_market, matrix_market_declared_nodes},
};

/* The format, and any declared size, are looked for in this many bytes of text. */
enum { HEAD_BYTES = 64 << 10 };

static const format *find_format(const char *name, fl_error *error)
{
    const char *names[FL_COUNT(formats) + 1] = {0};
    for (size_t i = 0; i < FL_COUNT(formats); i++) {
        if (strcmp(formats[i].name, name) == 0)
            return &formats[i];
        names[i] = formats[i].name;
    }
    fl_set_unknown(error, "unknown_format", "format", name, names);
    return NULL;
}

bool read_options_from_query(options *query, read_options *settings, fl_error *error)
{
    const struct {
        const char *name, **value;
    } texts[] = {{"format", &settings->format},
                 {"charset", &settings->charset},
                 {"source", &settings->source},
                 {"target", &settings->target},
                 {"weight", &settings->weight}};
    for (size_t i = 0; i < FL_COUNT(texts); i++) {
        const char *value = option_text(query, texts[i].name);
        if (value && !*value)
            return fl_fail(error, FL_INVALID, "invalid_option",
                           "%s= is empty. Give it a value or leave it out.", texts[i].name);
        if (value)
            *texts[i].value = value;
    }
    static const char *const id_types[] = {"auto", "string", NULL};
    static const char *const merges[] = {[FL_DUPLICATES_AUTO] = "auto",
                                         [FL_DUPLICATES_SUM] = "sum",
                                         [FL_DUPLICATES_MAX] = "max",
                                         NULL};
    unsigned id_type = settings->builder.string_ids, merge = settings->builder.duplicates;
    bool header = false;
    if ((settings->format && !find_format(settings->format, error)) ||
        !option_choice(query, "ids", id_types, &id_type, error) ||
        !option_choice(query, "duplicates", merges, &merge, error) ||
        !option_flag(query, "header", &header, error))
        return false;
    settings->builder.string_ids = id_type;
    settings->builder.duplicates = (fl_duplicates)merge;
    if (option_text(query, "header"))
        settings->header = header ? HEADER_PRESENT : HEADER_ABSENT;
    return true;
}

void upload_release(upload *parsed)
{
    fl_graph_free(fl_take(parsed->graph));
    json_decref(fl_take(parsed->envelope));
}

static fl_text head_of(fl_text text, size_t length)
{
    return (fl_text){text.bytes, FL_MIN(text.length, length)};
}

static const char *recognise(fl_text text)
{
    fl_text head = token_trim(head_of(text, HEAD_BYTES)), rest = head, line;
    /* With JSON go a comment above it and the quotes that Windows' shell leaves around it, as its
     * reader has the best message for them. */
    static const char *const json_starts[] = {"{", "[", "'{", "'[", "//", "/*"};
    for (size_t i = 0; i < FL_COUNT(json_starts); i++)
        if (token_starts_with(head, json_starts[i]))
            return "json";
    if (token_starts_with(head, "<"))
        return token_contains(head, "<gexf") && !token_contains(head, "<graphml") ? "gexf"
                                                                                  : "graphml";
    if (token_starts_with(head, "%%MatrixMarket") || token_starts_with(head, "%MatrixMarket"))
        return "mtx";
    if (token_next_content(&rest, '%', &line) &&
        (token_starts_with(line, "*vertices") || token_starts_with(line, "*network")))
        return "pajek";
    return gml_recognise(head) ? "gml" : "edgelist";
}

static const format *format_of(fl_text text, const read_options *settings, fl_error *error)
{
    return find_format(settings->format ? settings->format : recognise(text), error);
}

static bool needs_converting(const char *charset)
{
    return charset && !token_is(fl_text_of(charset), "utf-8") &&
           !token_is(fl_text_of(charset), "utf8");
}

/* On failure `text` is what came before the fault. */
static bool convert(fl_text *text, const char *charset, fl_buffer *converted, fl_error *error)
{
    size_t left = text->length, room = 4 * left;
    char *from = (char *)text->bytes, *to = fl_buffer_room(converted, room);
    *text = head_of(*text, 0);
    if (!fl_buffer_ok(converted, error))
        return false;
    iconv_t converter = iconv_open("UTF-8", charset);
    if ((intptr_t)converter == -1)
        return fl_fail(error, FL_UNSUPPORTED, "unknown_charset",
                       "charset=%.80s is not known. Try utf-8, windows-1252 or utf-16.", charset);
    iconv(converter, &from, &left, &to, &room);
    iconv_close(converter);
    *text = token_between(converted->bytes, to);
    if (left == 0)
        return true;
    fl_set_error(error, FL_MALFORMED, "invalid_encoding",
                 "The byte 0x%02X is not valid in %.80s. Name the right encoding with charset=.",
                 (unsigned char)*from, charset);
    error->line = token_line_number(*text, to);
    return false;
}

static fl_text without_byte_order_mark(fl_text text)
{
    return token_starts_with(text, "\xEF\xBB\xBF") ? token_after(text, 3) : text;
}

/* A sum, since a compiler turns alternatives into a test of bits that it cannot vectorise. */
static inline uint8_t parts_words(char byte)
{
    return (uint8_t)(((unsigned char)byte <= ' ') + (byte == ',') + (byte == ';') + (byte == '|') +
                     (byte == '"'));
}

typedef struct {
    uint64_t items;   /* no more ids, attributes and weights than this are in the text */
    uint64_t members; /* of JSON objects, which cost more where they are part of an envelope */
} census;

/* Items are commas in JSON, and otherwise words. Counting in bytes, a block at a time, lets the
 * loops be vectorised. */
static census count_items(fl_text text, bool is_json)
{
    enum { BLOCK = 240 };
    census total = {.items = 1};
    for (size_t start = 1; start < text.length; start += BLOCK) {
        uint8_t items = 0, members = 0;
        size_t end = FL_MIN(start + BLOCK, text.length);
        for (size_t i = start; is_json && i < end; i++) {
            items = (uint8_t)(items + (text.bytes[i] == ','));
            members = (uint8_t)(members + (text.bytes[i] == ':'));
        }
        for (size_t i = start; !is_json && i < end; i++)
            items =
                (uint8_t)(items + (parts_words(text.bytes[i - 1]) > parts_words(text.bytes[i])));
        total.items += items;
        total.members += members;
    }
    return total;
}

uint64_t read_memory_estimate(fl_text bytes, const read_options *settings)
{
    /* Measured on the densest bodies. An ordinary one, whose ids repeat, takes a fraction. */
    enum { FIXED = 4 << 20, PER_BYTE = 3, PER_CONVERTED_BYTE = 8, PER_ITEM = 56, PER_MEMBER = 56 };
    FL_AUTO(fl_buffer) converted = {0};
    fl_error ignored;
    fl_text head = head_of(bytes, 8 * (size_t)HEAD_BYTES);
    bool is_whole = head.length == bytes.length, converts = needs_converting(settings->charset);
    if (converts)
        convert(&head, settings->charset, &converted, &ignored); /* the cut may split a character */
    head = without_byte_order_mark(head);
    const format *found = format_of(head, settings, &ignored);

    census counted = count_items(bytes, found && found->read == read_json);
    uint64_t members = settings->with_envelope ? counted.members : 0;
    uint64_t declared = found && found->declared_nodes ? found->declared_nodes(head, is_whole) : 0;
    uint32_t limit = settings->builder.limits.max_nodes;
    if (declared == UNKNOWN_COUNT)
        counted.items += limit;
    else if (declared <= limit) /* past the limit it is refused before any work */
        counted.items += declared;
    return FIXED + (converts ? PER_CONVERTED_BYTE : PER_BYTE) * (uint64_t)bytes.length +
           PER_ITEM * counted.items +
           PER_MEMBER * FL_MIN(members, reader_max_envelope_values(settings));
}

static bool check_text(reader *input)
{
    fl_text text = input->text;
    if (token_trim(text).length == 0)
        return reader_malformed(
            input, "empty_body",
            "The body is empty. Send a graph, as with curl --data-binary @FILE.");
    if (token_starts_with(text, "PK\x03\x04"))
        return fl_fail(input->error, FL_UNSUPPORTED, "unsupported_format",
                       "This is a zip archive or a workbook. Unpack it, or save the sheet as CSV.");
    size_t valid = fl_utf8_prefix(text);
    const char *nul = memchr(text.bytes, '\0', valid);
    input->at = nul ? nul : text.bytes + valid;
    if (input->at < token_end(text))
        return reader_malformed(
            input, "invalid_encoding",
            "The byte 0x%02X has no place in UTF-8 text. Save the file as UTF-8, "
            "or name its encoding: charset=windows-1252 for Excel's CSV, "
            "charset=utf-16 for its Unicode text and PowerShell's output.",
            (unsigned char)*input->at);
    input->at = text.bytes;
    if (token_starts_with(token_trim(text), "```"))
        return reader_malformed(
            input, "code_fence",
            "The body starts with a Markdown code fence. Remove the ``` lines.");
    return true;
}

static bool read_text(reader *input)
{
    const read_options *settings = input->settings;
    const format *found = format_of(input->text, settings, input->error);
    if (!found)
        return false;
    input->at = NULL;
    if ((settings->source || settings->target) && found->read != read_json &&
        found->read != read_edge_list)
        return reader_invalid(input, "invalid_option",
                              "source= and target= are for edge lists and JSON, and this is %s.",
                              found->name);
    return reader_start(input) && found->read(input);
}

bool read_upload(fl_text bytes, const read_options *settings, upload *parsed, fl_error *error)
{
    FL_AUTO(fl_buffer) converted = {0};
    if (bytes.length == 0)
        bytes = LITERAL("");
    if (needs_converting(settings->charset) &&
        !convert(&bytes, settings->charset, &converted, error))
        return false;
    FL_AUTO(reader) input = {.text = without_byte_order_mark(bytes),
                             .settings = settings,
                             .warnings = &parsed->warnings,
                             .error = error};
    if (!check_text(&input) || !read_text(&input)) {
        if (input.at && error->status != FL_UNAVAILABLE)
            error->line = token_line_number(input.text, input.at);
        return false;
    }
    if (!input.no_graph && !(parsed->graph = reader_finish(&input)))
        return false;
    parsed->envelope = fl_take(input.envelope);
    return true;
}
