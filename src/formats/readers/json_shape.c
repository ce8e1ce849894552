/* Records that are written alike, in time linear in their text and with no memory of their own. */
#include "formats/readers/json_shape.h"

#include <strings.h>

/* Fields of one name have to agree, and Cytoscape's `group` tells nodes from edges. So these, like
 * nested values, count as part of the shape. */
static bool is_fixed(const json_reader *records, const field *all, size_t count, const field *one)
{
    for (const field *other = all; other < all + count; other++)
        if (other != one && other->name.length == one->name.length &&
            strncasecmp(other->name.bytes, one->name.bytes, one->name.length) == 0)
            return true;
    return *one->at == '{' || *one->at == '[' ||
           (records->inner.length > 0 && token_is(one->name, "group"));
}

static void add_fields(const json_reader *records, fl_buffer *part, record_shape *shape)
{
    field *all = (field *)part->bytes;
    size_t count = part->length / sizeof *all;
    for (size_t i = 0; i < count; i++) {
        if (is_fixed(records, all, count, &all[i]))
            continue;
        size_t place = shape->count++;
        for (; place > 0 && shape->fields[place - 1]->at > all[i].at; place--)
            shape->fields[place] = shape->fields[place - 1];
        shape->fields[place] = &all[i];
    }
}

bool shape_learn(json_reader *records, record_shape *shape)
{
    if (records->outer.length + records->inner.length > MAX_SHAPE_FIELDS * sizeof(field))
        return false;
    shape->count = 0;
    add_fields(records, &records->outer, shape);
    add_fields(records, &records->inner, shape);

    scanner again = records->json;
    again.at = records->record_at;
    for (size_t i = 0; i < shape->count; i++) {
        shape->gaps[i] = token_between(again.at, shape->fields[i]->at);
        again.at = shape->fields[i]->at;
        if (!scan_scalar(&again, &shape->fields[i]->value))
            return false;
    }
    shape->gaps[shape->count] = token_between(again.at, records->json.at);
    return true;
}

static inline bool skip_gap(scanner *json, fl_text gap)
{
    if ((size_t)(json->end - json->at) < gap.length || memcmp(json->at, gap.bytes, gap.length) != 0)
        return false;
    json->at += gap.length;
    scan_peek(json);
    return true;
}

bool shape_take(json_reader *records, const record_shape *shape)
{
    scanner ahead = records->json;
    for (size_t i = 0; i < shape->count; i++) {
        if (!skip_gap(&ahead, shape->gaps[i]) || scan_at_container(&ahead))
            return false;
        shape->fields[i]->at = ahead.at;
        if (!scan_scalar(&ahead, &shape->fields[i]->value))
            return false;
    }
    if (!skip_gap(&ahead, shape->gaps[shape->count]))
        return false;
    records->input->at = records->record_at = records->json.at;
    records->json.at = ahead.at;
    return true;
}
