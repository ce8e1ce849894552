/* Splits an edge list in linear time. Cells point into the text, and only a row whose quoting
 * matters goes through libcsv. */
#include "formats/readers/rows.h"

#include <csv.h>

static bool is_comment_mark(char byte)
{
    return byte == '#' || byte == '%';
}

/* "#python,#java" is an edge between hashtags, where "# a, b" and "#note" are comments. */
static bool is_comment(fl_text line, char separator)
{
    line = token_trim(line);
    if (line.length == 0 || !is_comment_mark(line.bytes[0]))
        return false;
    return separator == ' ' || !memchr(line.bytes, separator, line.length) ||
           line.bytes[1] == ' ' || is_comment_mark(line.bytes[1]);
}

static bool is_decimal(fl_text word)
{
    size_t digits = 0, marks = 0;
    for (size_t i = 0; i < word.length; i++) {
        digits += token_is_digit(word.bytes[i]);
        marks += word.bytes[i] == ',' || word.bytes[i] == '.';
    }
    return digits > 0 && marks <= 1 && digits + marks == word.length;
}

/* Lines such as "1 2<tab>3", "a b 0,5" and "a b {'x': 1, 'y': 2}" hold a separator that is not
 * what parts their ends. */
static bool is_parted_by_spaces(fl_text line, char separator)
{
    fl_text first, second, third, rest = line;
    if (!token_next_word(&rest, &first) || !token_next_word(&rest, &second) ||
        memchr(line.bytes, separator, (size_t)(token_end(second) - line.bytes)))
        return false;
    if (token_is_number(first) && token_is_number(second))
        return true;
    return separator == ',' && token_next_word(&rest, &third) && third.length > 0 &&
           (third.bytes[0] == '{' || (is_decimal(third) && token_trim(rest).length == 0));
}

/* Takes a line off `rest`, or several where quotes span them, and says whether `separator` is in
 * it outside the quotes. */
static bool take_line_with(fl_text *rest, char separator)
{
    bool quoted = false, found = false;
    char before = ' ';
    fl_text line;
    for (int lines = 0; (lines == 0 || quoted) && token_next_line(rest, &line); lines++) {
        for (size_t i = 0; i < line.length; before = line.bytes[i++]) {
            if (line.bytes[i] == '"' && (quoted || strchr(" \t,;|\"", before)))
                quoted = !quoted;
            found |= !quoted && line.bytes[i] == separator;
        }
    }
    return found;
}

/* The longest run of the first lines that have the separator; 0 if too few do. */
static size_t score_separator(fl_text rest, char separator)
{
    size_t lines = 0, hits = 0, run = 0, longest = 0;
    while (lines < EXCERPT_ROWS && rest.length > 0) {
        fl_text ahead = rest, line;
        token_next_line(&ahead, &line);
        if (token_trim(line).length == 0 || is_comment(line, separator)) {
            rest = ahead;
            continue;
        }
        bool spaced = hits == 0 && is_parted_by_spaces(line, separator);
        bool hit = take_line_with(&rest, separator) && !spaced;
        /* Files that are typed by hand mix tabs and spaces. */
        if (separator == '\t' && !hit && hits > 0 && token_contains(token_trim(line), " "))
            return 0;
        lines++;
        hits += hit;
        run = hit ? run + 1 : 0;
        longest = FL_MAX(longest, run);
    }
    return 2 * hits > lines || run >= 2 ? longest : 0;
}

static char choose_separator(fl_text text)
{
    char best = ' ';
    size_t best_score = 0;
    for (const char *separator = "\t;,|"; *separator; separator++) {
        size_t score = score_separator(text, *separator);
        if (score > best_score) {
            best = *separator;
            best_score = score;
        }
    }
    return best;
}

void rows_start(row_splitter *rows, reader *input)
{
    rows->input = input;
    rows->rest = input->text;
    fl_text after = input->text, line;
    const char *format = input->settings->format;
    if (token_next_line(&after, &line) && line.length == 5 && token_starts_with(line, "sep=")) {
        rows->separator = line.bytes[4]; /* Excel's own convention */
        rows->rest = after;
    } else if (format && strcmp(format, "tsv") == 0) {
        rows->separator = '\t';
    } else {
        rows->separator = choose_separator(input->text);
    }
}

/* Counts cells past the limit without keeping them. */
static inline void add_cell(row_splitter *rows, size_t *count, fl_text cell)
{
    if (*count < MAX_COLUMNS)
        rows->cells[*count] = cell;
    ++*count;
}

static size_t split_on_blanks(row_splitter *rows, fl_text line)
{
    size_t count = 0;
    for (fl_text word; (line = token_trim(line)).length > 0;) {
        if (count >= 2 && line.bytes[0] == '#')
            break;
        if (count == 2 && cell_is_dictionary(line)) {
            add_cell(rows, &count, line);
            break;
        }
        token_next_word(&line, &word);
        add_cell(rows, &count, word);
    }
    return count;
}

/* Gives 0 on meeting quotes that hold a quote, a separator or a line break. */
static size_t split_plain(row_splitter *rows, fl_text line)
{
    const char *end = token_end(line), separator = rows->separator;
    size_t count = 0;
    for (const char *start = line.bytes, *at = start;; start = ++at) {
        if (count == 2 && cell_is_dictionary(token_trim(token_between(start, end))))
            at = end;
        while (at < end && *at != separator)
            at++;
        fl_text cell = token_trim(token_between(start, at));
        if (cell.length > 0 && cell.bytes[0] == '"') {
            if (memchr(cell.bytes + 1, '"', cell.length - 1) != token_end(cell) - 1)
                return 0;
            cell = (fl_text){cell.bytes + 1, cell.length - 2};
        }
        add_cell(rows, &count, cell);
        if (at == end)
            return count;
    }
}

typedef struct {
    row_splitter *rows;
    char *to;
    size_t count;
    bool ended;
} quoted_row;

static void on_cell(void *bytes, size_t length, void *argument)
{
    quoted_row *state = argument;
    if (length > 0)
        memcpy(state->to, bytes, length);
    add_cell(state->rows, &state->count, (fl_text){state->to, length});
    state->to += length;
}

static void on_row_end(int terminator, void *argument)
{
    (void)terminator;
    ((quoted_row *)argument)->ended = true;
}

/* Gives 0 on failure. */
static size_t split_quoted(row_splitter *rows, fl_text line)
{
    reader *input = rows->input;
    quoted_row state = {.rows = rows, .to = reader_room_for(input, line.bytes)};
    if (!state.to)
        return 0;
    __attribute__((cleanup(csv_free))) struct csv_parser parser;
    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI);
    csv_set_delim(&parser, (unsigned char)rows->separator);
    do {
        /* By default libcsv grows a cell 128 bytes at a time, which is quadratic. */
        csv_set_blk_size(&parser, (size_t)(rows->rest.bytes - input->at));
        size_t length = (size_t)(rows->rest.bytes - line.bytes);
        if (csv_parse(&parser, line.bytes, length, on_cell, on_row_end, &state) != length)
            break;
    } while (!state.ended && token_next_line(&rows->rest, &line));
    if (csv_error(&parser) == CSV_SUCCESS && csv_fini(&parser, on_cell, on_row_end, &state) == 0)
        return state.count;
    if (csv_error(&parser) == CSV_EPARSE)
        fl_set_error(input->error, FL_MALFORMED, "malformed_csv",
                     "A quote in this row is stray or never closed. Put quotes around a whole "
                     "cell, and double any within it.");
    else
        fl_set_out_of_memory(input->error);
    return 0;
}

bool rows_split(row_splitter *rows, fl_text line, row *split)
{
    rows->input->at = line.bytes;
    bool on_blanks = rows->separator == ' ';
    size_t count = on_blanks ? split_on_blanks(rows, line) : split_plain(rows, line);
    if (count == 0 && !on_blanks && (count = split_quoted(rows, line)) == 0)
        return false;
    if (count > MAX_COLUMNS)
        return fl_fail(rows->input->error, FL_TOO_LARGE, "too_many_columns",
                       "This row has %zu cells, and the limit is %d. If curl sent the file, use "
                       "--data-binary: -d drops its line breaks.",
                       count, MAX_COLUMNS);
    rows->has_separator = count > 1;
    while (count > 0 && rows->cells[count - 1].length == 0)
        count--;
    split->cells = rows->cells;
    split->count = count;
    split->at = line.bytes;
    return true;
}

/* Where a cell ends, or has a blank, a quote or a comment mark. */
static inline const char *skip_bare_cell(const char *at, const char *end, char separator)
{
    for (;; at += 8) {
        uint64_t word = word_at(at, end);
        uint64_t stops = word_below(word, '%' + 1) | word_equal(word, separator);
        if (stops)
            return at + word_first(stops);
    }
}

/* Most rows are bare cells with one separator between them. This takes such a row in one pass, and
 * leaves any other. */
static bool take_bare_row(row_splitter *rows, row *next)
{
    const char *at = rows->rest.bytes, *end = token_end(rows->rest), separator = rows->separator;
    size_t count = 0;
    for (;; at++) {
        const char *start = at;
        at = skip_bare_cell(start, end, separator);
        if (at == start || end - at < 2 || *start == '{' || count == MAX_COLUMNS)
            return false;
        rows->cells[count++] = token_between(start, at);
        if (*at != separator && (separator != ' ' || *at != '\t'))
            break;
    }
    if (*at != '\n' && (*at++ != '\r' || *at != '\n'))
        return false;
    *next = (row){.cells = rows->cells, .count = count, .at = rows->rest.bytes};
    rows->input->at = rows->rest.bytes;
    rows->has_separator = count > 1;
    rows->rest = token_between(at + 1, end);
    return true;
}

bool rows_next(row_splitter *rows, row *next)
{
    if (take_bare_row(rows, next))
        return true;
    *next = (row){0};
    for (fl_text line; token_next_line(&rows->rest, &line); next->after_gap = true) {
        if (is_comment(line, rows->separator)) {
            next->comment = token_trim(line);
            rows->comments++;
            continue;
        }
        rows->failed = !rows_split(rows, line, next);
        if (rows->failed || next->count > 0)
            return !rows->failed;
    }
    return false;
}
