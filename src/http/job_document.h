/* A job as clients see it. */
#ifndef HTTP_JOB_DOCUMENT_H
#define HTTP_JOB_DOCUMENT_H

#include "store/store.h"

/* Appends the job as a JSON object without its closing brace, so that tables can follow. */
void job_print_members(fl_buffer *out, const job_record *job);

void job_print(fl_buffer *out, const job_record *job);

#endif
