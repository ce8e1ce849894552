/* A program writes all its records alike. The shape of one is the text around its scalars, and
 * comparing that is several times as fast as finding the members of each record anew. */
#ifndef READERS_JSON_SHAPE_H
#define READERS_JSON_SHAPE_H

#include "formats/readers/json_records.h"

enum { MAX_SHAPE_FIELDS = 12 };

typedef struct {
    size_t count;
    field *fields[MAX_SHAPE_FIELDS];    /* of the record in hand, in the order of the text */
    fl_text gaps[MAX_SHAPE_FIELDS + 1]; /* before each of them, and up to the next record */
} record_shape;

/* Of the record in hand, with the scanner at the item after it. False where it has too many fields.
 */
bool shape_learn(json_reader *records, record_shape *shape);

/* If the next record has the shape, gives its values to the record in hand and moves to the item
 * after it. Otherwise the scanner stays, and the record in hand is spoilt. */
bool shape_take(json_reader *records, const record_shape *shape);

#endif
