/* A reply that is written a piece at a time, so that its size never matters. */
#ifndef FORMATS_STREAM_H
#define FORMATS_STREAM_H

#include <faultline/memory.h>

enum { STREAM_PIECE_BYTES = 64 * 1024 };

typedef struct stream stream;

/* The first member of a struct that holds the writer's own state. */
struct stream {
    /* Appends about STREAM_PIECE_BYTES to `out`, and returns false with the last piece. All that
     * can be refused was checked when the stream was opened; only `out` can still fail. */
    bool (*write)(stream *self, fl_buffer *out);
    void (*close)(stream *self);
    const char *content_type;
    const char *file_extension; /* of a download, or NULL */
    size_t held_bytes;          /* of memory, now that it is open */
};

static inline void stream_close(stream *self)
{
    self->close(self);
}

FL_DEFINE_OWNED(stream, stream_close)

#endif
