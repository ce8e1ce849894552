#include "http/body.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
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
    self->file = mkstemp(path);
    if (self->file < 0)
        return refuse_spooling(error);
    unlink(path);
    self->has_file = true;
    return true;
}

/* Whole, aligned pieces cost the file system far less than those that the socket gives. */
static bool spool(body *self, fl_error *error)
{
    if (!self->has_file && !open_file(self, error))
        return false;
    for (size_t done = 0; done < self->small.length;) {
        ssize_t written = write(self->file, self->small.bytes + done, self->small.length - done);
        if (written < 0)
            return refuse_spooling(error);
        done += (size_t)written;
    }
    self->small.length = 0;
    return true;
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
    for (size_t done = 0, piece; done < length; done += piece) {
        if (self->small.length == SMALL_BYTES && !spool(self, error))
            return false;
        piece = FL_MIN(length - done, SMALL_BYTES - self->small.length);
        fl_buffer_append(&self->small, (const char *)bytes + done, piece);
        if (!fl_buffer_ok(&self->small, error))
            return false;
        if (!self->has_file && self->small.length >= 2)
            self->starts_like_gzip = memcmp(self->small.bytes, "\x1f\x8b", 2) == 0;
    }
    return true;
}

static bool map(body *self, fl_text *contents, fl_error *error)
{
    *contents = (fl_text){self->length > 0 ? self->small.bytes : "", self->length};
    if (!self->has_file)
        return true;
    if (!spool(self, error))
        return false;
    void *mapping = mmap(NULL, self->length, PROT_READ, MAP_PRIVATE | MAP_POPULATE, self->file, 0);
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

bool body_contents(body *self, fl_text *contents, fl_error *error)
{
    if (!map(self, contents, error))
        return false;
    if (!self->starts_like_gzip)
        return true;
    FL_AUTO(body) packed = *self;
    *self = (body){.directory = packed.directory, .limit = packed.limit};
    return gunzip(*contents, self, error) && map(self, contents, error);
}

void body_release(body *self)
{
    if (self->mapping)
        munmap(self->mapping, self->length);
    if (self->has_file)
        close(self->file);
    fl_buffer_release(&self->small);
    *self = (body){0};
}
