/* MatrixMarket: a square matrix, by coordinates or as a dense array, whose rows are the nodes from
 * 1. Time is linear in the text and the declared nodes. */
#include "formats/readers/reader.h"

#include <inttypes.h>

typedef struct {
    bool dense, pattern, complex, general, skew;
    uint64_t rows, columns, entries;
} matrix;

static bool parse_banner(fl_text *rest, matrix *shape)
{
    static const char *const fields[] = {"real",    "double",  "integer", "unsigned-integer",
                                         "pattern", "complex", NULL};
    static const char *const symmetries[] = {"general", "symmetric", "skew-symmetric", "hermitian",
                                             NULL};
    fl_text line = {0}, words[5];
    *rest = token_between(token_trim(*rest).bytes, token_end(*rest));
    token_next_line(rest, &line);
    for (size_t i = 0; i < FL_COUNT(words); i++)
        if (line.length == 0 || !token_next_word(&line, &words[i]))
            return false;
    *shape = (matrix){.dense = token_is(words[2], "array"),
                      .pattern = token_is(words[3], "pattern"),
                      .complex = token_is(words[3], "complex"),
                      .general = token_is(words[4], "general"),
                      .skew = token_is(words[4], "skew-symmetric")};
    return token_is(words[1], "matrix") && token_is_any(words[3], fields) &&
           token_is_any(words[4], symmetries) &&
           (shape->dense ? !shape->pattern : token_is(words[2], "coordinate"));
}

static bool parse_size(fl_text line, matrix *shape)
{
    fl_text word;
    if (!token_next_count(&line, &shape->rows) || !token_next_count(&line, &shape->columns) ||
        (!shape->dense && !token_next_count(&line, &shape->entries)))
        return false;
    if (shape->dense && shape->general)
        shape->entries = shape->rows * shape->rows;
    else if (shape->dense)
        shape->entries = shape->rows * (shape->skew ? shape->rows - 1 : shape->rows + 1) / 2;
    return !token_next_word(&line, &word);
}

uint64_t matrix_market_declared_nodes(fl_text head, bool is_whole)
{
    matrix shape;
    fl_text line;
    bool has_size = parse_banner(&head, &shape) && token_next_content(&head, '%', &line);
    if (!is_whole && head.length == 0)
        return UNKNOWN_COUNT;
    return has_size && parse_size(line, &shape) ? shape.rows : 0;
}

static bool read_header(reader *input, fl_text *rest, matrix *shape)
{
    input->at = rest->bytes;
    if (!parse_banner(rest, shape))
        return reader_malformed(input, "malformed_matrix",
                                "The first line must be like \"%%%%MatrixMarket matrix coordinate "
                                "real symmetric\".");
    if (shape->complex && !input->ignores_weights)
        return reader_invalid(
            input, "invalid_weight",
            "Complex numbers cannot be weights. Pass weight=none to ignore them.");
    fl_text line = *rest;
    bool has_size = token_next_content(rest, '%', &line) && parse_size(line, shape);
    input->at = line.bytes;
    if (!has_size)
        return reader_malformed(input, "malformed_matrix",
                                "Expected the counts of rows and columns%s, but found \"%.*s\".",
                                shape->dense ? "" : " and entries", FL_QUOTE(line));
    if (shape->rows != shape->columns)
        return reader_invalid(input, "invalid_graph",
                              "A graph's matrix is square, but this has %" PRIu64
                              " rows and %" PRIu64
                              " columns. Send a bipartite graph as an edge list with different ids "
                              "on its two sides.",
                              shape->rows, shape->columns);
    return reader_numbered_nodes(input, shape->rows);
}

static bool read_coordinates(reader *input, const matrix *shape, fl_text line)
{
    fl_text words[5], rest = line;
    size_t count = 0, wanted = shape->pattern ? 2 : 3 + (size_t)shape->complex;
    while (count < FL_COUNT(words) && token_next_word(&rest, &words[count]))
        count++;
    if (count != wanted)
        return reader_malformed(input, "malformed_matrix",
                                "By the first line an entry has %zu numbers, but this is \"%.*s\".",
                                wanted, FL_QUOTE(line));
    uint32_t source = reader_numbered_node(input, words[0]);
    edge_weight weight = {0};
    return source != FL_NONE && (shape->pattern || reader_take_weight(input, &weight, words[2])) &&
           reader_edge(input, source, reader_numbered_node(input, words[1]), weight);
}

bool read_matrix_market(reader *input)
{
    matrix shape;
    fl_text rest = input->text, line;
    if (!read_header(input, &rest, &shape))
        return false;
    /* An array goes down each column in turn, from the diagonal unless it is general. */
    uint32_t row = shape.skew, column = 0;
    uint64_t entries = 0;
    for (; token_next_content(&rest, '%', &line); entries++) {
        input->at = line.bytes;
        if (entries >= shape.entries)
            continue;
        if (!(shape.dense ? reader_matrix_cell(input, row, column, line)
                          : read_coordinates(input, &shape, line)))
            return false;
        if (++row == shape.rows) {
            column++;
            row = shape.general ? 0 : column + shape.skew;
        }
    }
    return entries == shape.entries ||
           reader_malformed(input, "malformed_matrix",
                            "The matrix declares %" PRIu64 " entries but has %" PRIu64
                            ". Was it cut short, or edited?",
                            shape.entries, entries);
}
