/* Tables inside a job, as `include` asks for them. */
#ifndef HTTP_TABLES_H
#define HTTP_TABLES_H

#include "http/exchange.h"

enum { MAX_INCLUDED = 12 };

typedef struct {
    char names[MAX_INCLUDED][32];
    size_t count;
} inclusion;

/* Refuses a table that the algorithm does not give. `list` may be NULL. */
bool inclusion_read(const char *list, const char *algorithm, inclusion *included, fl_error *error);

/* Replies with a job that has succeeded and its tables, cut as `query` says. */
bool reply_job_with_tables(exchange *call, const job_record *job, const inclusion *included,
                           options *query);

#endif
