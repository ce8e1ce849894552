/* Pajek's .net files, and the one network of a .paj project. Time is linear in the text and the
 * declared nodes. */
#include "formats/readers/reader.h"

#include <ctype.h>
#include <inttypes.h>

typedef struct pajek pajek;
typedef bool line_reader(pajek *file, fl_text line);

struct pajek {
    reader *input;
    line_reader *read_line; /* of the open section */
    bool has_vertices, in_arcs;
    uint32_t first_mode; /* the nodes of a two-mode network's first side, or 0 */
    uint64_t matrix_cells, matrix_size;
    size_t other_objects;
};

/* Parses the rest of a *Vertices line. */
static bool parse_counts(fl_text line, uint64_t *nodes, uint64_t *first_mode)
{
    fl_text word;
    *first_mode = 0;
    return token_next_count(&line, nodes) &&
           (!token_next_word(&line, &word) ||
            (token_count(word, first_mode) && *first_mode <= *nodes));
}

uint64_t pajek_declared_nodes(fl_text head, bool is_whole)
{
    uint64_t nodes, first_mode;
    for (fl_text line, word;
         token_next_content(&head, '%', &line) && (is_whole || head.length > 0);)
        if (token_next_word(&line, &word) && token_is(word, "*vertices"))
            return parse_counts(line, &nodes, &first_mode) ? nodes : 0;
    return is_whole ? 0 : UNKNOWN_COUNT;
}

/* After the label come coordinates, perhaps a shape, and then keys with values. */
static bool read_vertex_attributes(reader *input, uint32_t node, fl_text line)
{
    static const char *const shapes[] = {"ellipse", "box",   "diamond", "triangle", "cross",
                                         "empty",   "house", "man",     "woman",    NULL};
    fl_text key, value;
    while (token_next_word(&line, &key)) {
        if (key.length == 0 || !isalpha((unsigned char)key.bytes[0]) || token_is_any(key, shapes))
            continue;
        if (token_next_word(&line, &value) && !token_equals(key, "label") &&
            !reader_attribute(input, node, key, token_numeric_scalar(value)))
            return false;
    }
    return true;
}

static bool read_vertex(pajek *file, fl_text line)
{
    reader *input = file->input;
    fl_text number, label;
    token_next_word(&line, &number);
    uint32_t node = reader_numbered_node(input, number);
    if (node == FL_NONE || !token_next_word(&line, &label))
        return node != FL_NONE;
    return reader_attribute(input, node, LITERAL("label"), (fl_scalar){FL_STRING, label}) &&
           read_vertex_attributes(input, node, line);
}

static bool read_edge(pajek *file, fl_text line)
{
    reader *input = file->input;
    fl_text first, second, third;
    token_next_word(&line, &first);
    if (token_end(first)[-1] == ':') /* the number of a relation */
        token_next_word(&line, &first);
    if (!token_next_word(&line, &second))
        return reader_malformed(input, "malformed_pajek", "An edge needs two vertex numbers.");
    uint32_t source = reader_numbered_node(input, first);
    uint32_t target = source == FL_NONE ? FL_NONE : reader_numbered_node(input, second);
    if (target == FL_NONE)
        return false;
    /* Keys with values, as in "c Blue", and times in brackets may stand where the weight would. */
    edge_weight weight = {0};
    bool weighted = token_next_word(&line, &third) && third.length > 0 && third.bytes[0] != '[' &&
                    !(isalpha((unsigned char)third.bytes[0]) && line.length > 0);
    return (!weighted || reader_take_weight(input, &weight, third)) &&
           reader_edge(input, source, target, weight);
}

static bool read_neighbours(pajek *file, fl_text line)
{
    reader *input = file->input;
    fl_text word;
    token_next_word(&line, &word);
    uint32_t source = reader_numbered_node(input, word);
    while (source != FL_NONE && token_next_word(&line, &word))
        if (!reader_edge(input, source, reader_numbered_node(input, word), (edge_weight){0}))
            return false;
    return source != FL_NONE;
}

static bool refuse_matrix_size(pajek *file)
{
    return reader_malformed(file->input, "malformed_pajek",
                            "The *Matrix should have %" PRIu64
                            " numbers for the declared vertices.",
                            file->matrix_size);
}

static bool read_matrix_row(pajek *file, fl_text line)
{
    uint32_t columns = file->input->listed_nodes - file->first_mode;
    for (fl_text word; token_next_word(&line, &word); file->matrix_cells++) {
        if (file->matrix_cells == file->matrix_size)
            return refuse_matrix_size(file);
        if (!reader_matrix_cell(file->input, (uint32_t)(file->matrix_cells / columns),
                                file->first_mode + (uint32_t)(file->matrix_cells % columns), word))
            return false;
    }
    return true;
}

static bool skip_line(pajek *file, fl_text line)
{
    (void)file, (void)line;
    return true;
}

static bool refuse_line(pajek *file, fl_text line)
{
    return reader_malformed(file->input, "malformed_pajek",
                            "Expected *Vertices and their count, but found \"%.*s\".",
                            FL_QUOTE(line));
}

static bool open_vertices(pajek *file, fl_text line)
{
    uint64_t nodes, first_mode;
    if (file->has_vertices)
        return reader_refuse_second_graph(file->input);
    if (!parse_counts(line, &nodes, &first_mode))
        return refuse_line(file, line);
    file->has_vertices = true;
    file->first_mode = (uint32_t)first_mode;
    file->read_line = read_vertex;
    return reader_numbered_nodes(file->input, nodes);
}

static bool open_edges(pajek *file, fl_text keyword)
{
    static const struct {
        const char *keyword;
        line_reader *read_line;
    } sections[] = {{"*edges", read_edge},
                    {"*arcs", read_edge},
                    {"*edgeslist", read_neighbours},
                    {"*arcslist", read_neighbours},
                    {"*matrix", read_matrix_row}};
    for (size_t i = 0; i < FL_COUNT(sections); i++) {
        if (!token_is(keyword, sections[i].keyword))
            continue;
        uint64_t nodes = file->input->listed_nodes, side = file->first_mode;
        file->read_line = sections[i].read_line;
        file->in_arcs = token_starts_with(keyword, "*arcs");
        file->matrix_cells = 0;
        file->matrix_size =
            file->read_line == read_matrix_row ? (side > 0 ? side : nodes) * (nodes - side) : 0;
        return file->has_vertices || refuse_line(file, keyword);
    }
    return reader_malformed(file->input, "malformed_pajek",
                            "%.*s is no section of a Pajek network. Expected *Vertices, *Edges, "
                            "*Arcs, *Edgeslist, *Arcslist or *Matrix.",
                            FL_QUOTE(keyword));
}

static bool open_section(pajek *file, fl_text line)
{
    static const char *const others[] = {"*partition", "*vector",    "*permutation",
                                         "*cluster",   "*hierarchy", NULL};
    if (file->matrix_cells != file->matrix_size)
        return refuse_matrix_size(file);
    fl_text keyword;
    token_next_word(&line, &keyword);
    if (token_is(keyword, "*network")) {
        file->read_line = refuse_line;
        return true;
    }
    if (file->has_vertices && token_is_any(keyword, others)) {
        file->read_line = skip_line;
        file->other_objects++;
    }
    if (file->read_line == skip_line)
        return true;
    return token_is(keyword, "*vertices") ? open_vertices(file, line) : open_edges(file, keyword);
}

bool read_pajek(reader *input)
{
    pajek file = {.input = input, .read_line = refuse_line};
    for (fl_text rest = input->text, line; token_next_content(&rest, '%', &line);) {
        input->at = line.bytes;
        bool opens = line.bytes[0] == '*';
        if (!(opens ? open_section(&file, line) : file.read_line(&file, line)))
            return false;
        input->directed |= !opens && file.in_arcs && file.read_line != skip_line;
    }
    if (file.matrix_cells != file.matrix_size)
        return refuse_matrix_size(&file);
    if (file.other_objects > 0)
        fl_warn(input->warnings, "sections_ignored",
                "Ignored %zu partitions, vectors and the like that follow the network.",
                file.other_objects);
    return file.has_vertices || refuse_line(&file, LITERAL(""));
}
