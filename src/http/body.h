/* The body of a request. A small one stays in memory; a large one goes to a file that has no name
 * and is mapped, so bodies on their way in cost no memory to speak of. */
#ifndef HTTP_BODY_H
#define HTTP_BODY_H

#include <faultline/text.h>

/* Starts with the first two fields set. */
typedef struct {
    const char *directory;
    uint64_t limit;

    uint64_t length;
    fl_buffer small; /* what is not in the file */
    bool has_file, starts_like_gzip;
    int file;
    void *mapping;
} body;

bool body_check_length(const body *self, uint64_t length, fl_error *error);
bool body_append(body *self, const void *bytes, size_t length, fl_error *error);

/* All of it, gunzipped if it starts like gzip, and valid until the release. */
bool body_contents(body *self, fl_text *contents, fl_error *error);

void body_release(body *self);

#endif
