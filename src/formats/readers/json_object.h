/* A JSON object that may hold a graph, with its members noted so that their order does not matter.
 */
#ifndef READERS_JSON_OBJECT_H
#define READERS_JSON_OBJECT_H

#include "core/dictionary.h"
#include "formats/readers/json_records.h"

typedef struct {
    fl_text key, value;
    bool used;
} member;

typedef struct {
    json_reader *records;
    scanner inside; /* a bookmark at the depth of the members */
    bool is_body;
    fl_dictionary keys;
    fl_buffer members;
    bool is_graph;    /* its own members are nodes or edges */
    bool holds_graph; /* or those of an object within it are */
    bool has_edges;
} object;

member *object_find(const object *self, const char *key);

static inline bool member_starts_with(const member *found, char bracket)
{
    return found && found->value.bytes[0] == bracket;
}

static inline bool member_is_container(const member *found)
{
    return member_starts_with(found, '[') || member_starts_with(found, '{');
}

/* Marks the member as used, and puts the scanner at its value. */
json_reader *object_go_to(object *self, member *found);

/* Call it before reading the object's edges. Refuses a second list of them, or a second graph. */
bool object_claim_edges(object *self);

/* Reads the edges if the members make a table as pandas writes one, and else does nothing. */
bool object_read_table(object *self);

/* Hands the members that are still unused to the envelope, or reports them as ignored. */
bool object_settle_other_members(object *self);

#endif
