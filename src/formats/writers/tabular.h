/* Any table as JSON objects or as CSV. */
#ifndef FORMATS_WRITERS_TABULAR_H
#define FORMATS_WRITERS_TABULAR_H

#include "formats/writers/document.h"

#define JSON_CONTENT_TYPE "application/json"
#define CSV_CONTENT_TYPE "text/csv; charset=utf-8"

/* Objects with commas between them. */
extern const row_layout tabular_json_layout;

void tabular_add_json_array(document *out, const table *rows);

/* `raw` leaves text unguarded against spreadsheets. */
void tabular_add_csv_header(document *out, const table *rows, bool raw);
void tabular_add_csv_rows(document *out, const table *rows, bool raw);

#endif
