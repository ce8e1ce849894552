/* Escaping and quoting. Text is valid UTF-8 already, so only ASCII needs care. */
#include "formats/writers/cell.h"

#include "formats/writers/number.h"

enum { IN_JSON = 1, IN_CSV = 2, IN_XML = 4, IN_ALL = 7 };

/* By byte, where it cannot stand as it is. Some spreadsheets split CSV at tabs or semicolons. */
static const uint8_t special[256] = {
    [0 ... 0x1f] = IN_ALL, ['"'] = IN_ALL, ['\\'] = IN_JSON, [','] = IN_CSV,
    [';'] = IN_CSV,        ['&'] = IN_XML, ['<'] = IN_XML,   ['>'] = IN_XML,
};

static size_t plain_prefix(fl_text text, unsigned where)
{
    size_t length = 0;
    while (length < text.length && !(special[(uint8_t)text.bytes[length]] & where))
        length++;
    return length;
}

static void escape_for_json(fl_buffer *out, char byte, const char *quote)
{
    switch (byte) {
    case '"':
        fl_buffer_format(out, "\\%s", quote);
        break;
    case '\\':
        fl_buffer_print(out, "\\\\");
        break;
    case '\n':
        fl_buffer_print(out, "\\n");
        break;
    case '\t':
        fl_buffer_print(out, "\\t");
        break;
    default:
        fl_buffer_format(out, "\\u%04x", (unsigned)byte);
    }
}

/* Parsers turn a tab or line end in an attribute into a space, unless it is a reference. */
static void escape_for_xml(fl_buffer *out, char byte)
{
    static const char *const references[] = {
        ['\t'] = "&#9;", ['\n'] = "&#10;", ['\r'] = "&#13;", ['"'] = "&quot;",
        ['&'] = "&amp;", ['<'] = "&lt;",   ['>'] = "&gt;",
    };
    fl_buffer_print(out, references[(uint8_t)byte]);
}

/* `quote` spells the double quotes around the text, and is empty for XML. */
static inline void write_escaped(fl_buffer *out, fl_text text, unsigned where, const char *quote)
{
    fl_buffer_print(out, quote);
    for (;;) {
        size_t plain = plain_prefix(text, where);
        fl_buffer_append(out, text.bytes, plain);
        if (plain == text.length)
            break;
        if (where == IN_XML)
            escape_for_xml(out, text.bytes[plain]);
        else
            escape_for_json(out, text.bytes[plain], quote);
        text = (fl_text){text.bytes + plain + 1, text.length - plain - 1};
    }
    fl_buffer_print(out, quote);
}

/* Text that only looks guarded is guarded too, so that a reader can take the guard off again. */
static bool needs_guard(fl_text text)
{
    size_t start = 0;
    while (start < text.length && text.bytes[start] == '\'')
        start++;
    if (start == text.length)
        return false;
    char first = text.bytes[start];
    return first == '=' || first == '+' || first == '@' || first == '\t' || first == '\r' ||
           (first == '-' && !fl_text_is_integer(text));
}

/* Besides what RFC 4180 asks for: what a reader might trim, or take for a comment or a null. */
static bool needs_quotes(fl_text text)
{
    if (text.length == 0 || plain_prefix(text, IN_CSV) < text.length)
        return true;
    char first = text.bytes[0];
    return first == '#' || first == '%' || first == ' ' || text.bytes[text.length - 1] == ' ';
}

static void write_csv(fl_buffer *out, fl_text text, bool guarded)
{
    char *start = fl_buffer_room(out, 2 * text.length + 3), *to = start;
    if (!start)
        return;
    bool quoted = needs_quotes(text);
    if (quoted)
        *to++ = '"';
    if (guarded && needs_guard(text))
        *to++ = '\'';
    for (size_t i = 0; i < text.length; i++) {
        if (text.bytes[i] == '"')
            *to++ = '"';
        *to++ = text.bytes[i];
    }
    if (quoted)
        *to++ = '"';
    out->length += (size_t)(to - start);
}

void cell_write_text(fl_buffer *out, fl_text text, syntax spelling)
{
    if (spelling == SYNTAX_JSON)
        write_escaped(out, text, IN_JSON, "\"");
    else if (spelling == SYNTAX_JSON_IN_CSV)
        write_escaped(out, text, IN_JSON, "\"\"");
    else if (spelling == SYNTAX_XML)
        write_escaped(out, text, IN_XML, "");
    else
        write_csv(out, text, spelling == SYNTAX_CSV);
}

static void write_number(fl_buffer *out, const cell *value)
{
    char *start = fl_buffer_room(out, NUMBER_BYTES);
    if (!start)
        return;
    char *end = value->kind == CELL_COUNT   ? number_put_count(start, value->count)
                : value->kind == CELL_FLOAT ? number_put_float(start, (float)value->real)
                                            : number_put_double(start, value->real);
    out->length += (size_t)(end - start);
}

void cell_write(fl_buffer *out, const cell *value, syntax spelling)
{
    if (value->kind == CELL_LITERAL)
        fl_buffer_append(out, value->text.bytes, value->text.length);
    else if (value->kind == CELL_TEXT)
        cell_write_text(out, value->text, spelling);
    else if (value->kind != CELL_NULL)
        write_number(out, value);
    else if (spelling == SYNTAX_JSON || spelling == SYNTAX_JSON_IN_CSV)
        fl_buffer_print(out, "null");
}

/* The character at `bytes` if XML cannot hold it, else FL_NONE. */
static uint32_t forbidden_in_xml(const uint8_t *bytes)
{
    if (bytes[0] < 0x20 && bytes[0] != '\t' && bytes[0] != '\n' && bytes[0] != '\r')
        return bytes[0];
    if (bytes[0] == 0xef && bytes[1] == 0xbf && bytes[2] >= 0xbe)
        return 0xfffe + (bytes[2] & 1U);
    return FL_NONE;
}

bool cell_check_xml(fl_text text, const char *what, fl_error *error)
{
    for (size_t i = 0; i < text.length; i++) {
        uint32_t character = forbidden_in_xml((const uint8_t *)text.bytes + i);
        if (character != FL_NONE) {
            fl_text start = {text.bytes, i};
            return fl_fail(error, FL_INVALID, "not_xml",
                           "XML cannot hold the character U+%04X, which follows \"%.*s\" in %s. "
                           "Use format=json.",
                           character, FL_QUOTE(start), what);
        }
    }
    return true;
}
