#include "http/body.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#define ZLIB_CONST
#include <zlib.h>

enum { SMALL_BYTES = 64 * 1024 };

static bool refuse_spooling(fl_error *error)
{
    if (errno == ENOSPC || errno == EDQUOT || errno == EFBIG)
        return fl_fail(error, FL_DISK_FULL, "disk_full",
                       "There is no room on the disk for this upload. Free some, and try again.");
    return fl_fail(error, FL_UNAVAILABLE, "spool_failed", "Cannot keep the upload on disk: %s.",
                   strerrordesc_np(errno));
}

static bool open_file(body *self, fl_error *error)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/.faultline-upload-XXXXXX", self->directory);
    int descriptor = mkstemp(path);
    if (descriptor < 0)
        return refuse_spooling(error);
    unlink(path);
    self->file = fdopen(descriptor, "w+");
    if (!self->file) {
        close(descriptor);
        return refuse_spooling(error);
    }
    return fwrite(self->small.bytes, 1, self->small.length, self->file) == self->small.length ||
           refuse_spooling(error);
}

bool body_check_length(const body *self, uint64_t length, fl_error *error)
{
    return length <= self->limit ||
           fl_fail(error, FL_TOO_LARGE, "body_too_large",
                   "The body, once decompressed, is over the limit of %" PRIu64
                   " bytes (--max-body).",
                   self->limit);
}

bool body_append(body *self, const void *bytes, size_t length, fl_error *error)
{
    if (!body_check_length(self, self->length + length, error))
        return false;
    self->length += length;

    /* The start is kept in any case: it tells gzip from the rest. */
    size_t kept = FL_MIN(length, SMALL_BYTES - self->small.length);
    fl_buffer_append(&self->small, bytes, kept);
    if (!fl_buffer_ok(&self->small, error))
        return false;
    if (kept == length)
        return true;
    if (!self->file && !open_file(self, error))
        return false;
    return fwrite((const char *)bytes + kept, length - kept, 1, self->file) == 1 ||
           refuse_spooling(error);
}

static bool map(body *self, fl_text *contents, fl_error *error)
{
    *contents = (fl_text){self->length > 0 ? self->small.bytes : "", self->length};
    if (!self->file)
        return true;
    if (fflush(self->file) != 0)
        return refuse_spooling(error);
    void *mapping = mmap(NULL, self->length, PROT_READ, MAP_PRIVATE, fileno(self->file), 0);
    if (mapping == MAP_FAILED)
        return refuse_spooling(error);
    contents->bytes = self->mapping = mapping;
    return true;
}

static void z_stream_release(z_stream *inflater)
{
    inflateEnd(inflater);
}

/* Takes several members in a row, as `cat a.gz b.gz` and bgzip write them. */
static bool gunzip(fl_text packed, body *plain, fl_error *error)
{
    FL_AUTO(z_stream) inflater = {.next_in = (const Bytef *)packed.bytes};
    if (inflateInit2(&inflater, MAX_WBITS + 16) != Z_OK) {
        fl_set_out_of_memory(error);
        return false;
    }
    const Bytef *end = inflater.next_in + packed.length;
    for (int status = Z_OK; status != Z_STREAM_END || inflater.next_in < end;) {
        if (status == Z_STREAM_END)
            inflateReset(&inflater);
        Bytef piece[SMALL_BYTES];
        inflater.avail_in = (uInt)FL_MIN(end - inflater.next_in, INT_MAX);
        inflater.next_out = piece;
        inflater.avail_out = sizeof piece;
        status = inflate(&inflater, Z_NO_FLUSH);
        if (status != Z_OK && status != Z_STREAM_END)
            return fl_fail(
                error, FL_MALFORMED, "malformed_gzip",
                "The gzip data is damaged: %s. With curl, send files with --data-binary.",
                inflater.msg ? inflater.msg : "it ends too early");
        if (!body_append(plain, piece, sizeof piece - inflater.avail_out, error))
            return false;
    }
    return true;
}

bool body_is_gzipped(const body *self)
{
    return self->small.length >= 2 && memcmp(self->small.bytes, "\x1f\x8b", 2) == 0;
}

bool body_contents(body *self, fl_text *contents, fl_error *error)
{
    if (!map(self, contents, error))
        return false;
    if (!body_is_gzipped(self))
        return true;
    FL_AUTO(body) packed = *self;
    *self = (body){.directory = packed.directory, .limit = packed.limit};
    return gunzip(*contents, self, error) && map(self, contents, error);
}

void body_release(body *self)
{
    if (self->mapping)
        munmap(self->mapping, self->length);
    if (self->file)
        fclose(self->file);
    fl_buffer_release(&self->small);
    *self = (body){0};
}
