/* The nodes and edges of JSON, in whichever arrays and objects they come. Each function reads the
 * value that the scanner is at, and moves past it. */
#ifndef READERS_JSON_RECORDS_H
#define READERS_JSON_RECORDS_H

#include "formats/readers/json_scanner.h"
#include "formats/readers/reader.h"

typedef struct {
    reader *input;
    scanner json;

    /* The record in hand: its own scalars, and those in `data`, `attributes` or `metadata`. */
    fl_buffer outer, inner;
    const char *record_at;
    const field *edge_ends[2]; /* its fields that are the ends, if it was added as an edge */

    fl_buffer columns; /* fl_text: the names of the items of an edge that is an array, if any */
    enum { ENDS_ARE_IDS, ENDS_ARE_POSITIONS, ENDS_ARE_POSITIONS_OR_NAMES } ends;
    bool has_numeric_name;    /* so a string of digits is no position */
    bool touches_listed_node; /* some edge does */
} json_reader;

void json_reader_release(json_reader *records);

/* Fails at the scanner's place, saying what should be there. */
bool records_refuse(json_reader *records, const char *expectation);

static inline const field *records_fields(const fl_buffer *fields, size_t *count)
{
    *count = fields->length / sizeof(field);
    return (const field *)fields->bytes;
}

/* A record is taken from an object, or started and then taken one value at a time. */
bool records_take_object(json_reader *records);
void records_start(json_reader *records);
bool records_take_value(json_reader *records, fl_text name);

/* Sets `found` to the field of that name in any letter case, or to NULL. Refuses two that differ.
 */
bool records_find(json_reader *records, const fl_buffer *fields, const char *name,
                  const field **found);

bool records_refuse_id(json_reader *records, const field *holder);

/* The id that a field holds. Tables with weights turn a whole-number id into 7.0, which is 7. */
static inline bool records_id(json_reader *records, const field *holder, fl_scalar *id)
{
    *id = holder->value;
    if (id->kind != FL_NUMBER)
        return id->kind == FL_STRING || records_refuse_id(records, holder);
    size_t length = id->text.length;
    while (length > 1 && id->text.bytes[length - 1] == '0')
        length--;
    if (id->text.bytes[length - 1] == '.')
        id->text.length = length - 1;
    return true;
}

/* These two add the record in hand. */
bool records_add_node(json_reader *records);
bool records_add_edge(json_reader *records);

bool records_read_nodes(json_reader *records);

/* An array of edges, or of Cytoscape's nodes and edges mixed. */
bool records_read_edges(json_reader *records);
bool records_read_edge(json_reader *records);

/* The array of names for the items of the edges that follow. */
bool records_read_columns(json_reader *records);

/* NetworkX's lists of neighbours, one for each node that was read. */
bool records_read_adjacency(json_reader *records);

#endif
