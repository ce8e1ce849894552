#include "http/send.h"

#define ZLIB_CONST
#include <zlib.h>

enum { SMALLEST_WORTH_GZIP = 4096 };

typedef struct {
    exchange *call;
    bool gzip;
    z_stream deflater;
    fl_buffer packed;
    size_t taken; /* of the bytes that are ready */
} sender;

static void write_next_piece(exchange *call)
{
    /* Time that we take to write it is not the client's. */
    pace_pause_turn(call->client);
    stream *rest = call->reply.rest;
    if (!rest->write(rest, &call->reply.start)) {
        stream_close(rest);
        call->reply.rest = NULL;
    }
    pace_resume_turn(call->client);
}

static void pack(sender *self)
{
    fl_buffer *plain = &self->call->reply.start;
    self->packed.length = 0;
    self->deflater.next_in = (const Bytef *)plain->bytes;
    self->deflater.avail_in = (uInt)plain->length;
    do {
        self->deflater.next_out = (Bytef *)fl_buffer_room(&self->packed, STREAM_PIECE_BYTES);
        self->deflater.avail_out = STREAM_PIECE_BYTES;
        if (!self->deflater.next_out)
            return;
        deflate(&self->deflater, self->call->reply.rest ? Z_NO_FLUSH : Z_FINISH);
        self->packed.length += STREAM_PIECE_BYTES - self->deflater.avail_out;
    } while (self->deflater.avail_out == 0);
}

static ssize_t read_content(void *argument, uint64_t position, char *out, size_t room)
{
    (void)position;
    sender *self = argument;
    exchange *call = self->call;
    const fl_buffer *ready = self->gzip ? &self->packed : &call->reply.start;
    while (self->taken == ready->length && call->reply.rest && !call->reply.start.failed) {
        self->taken = call->reply.start.length = 0;
        write_next_piece(call);
        if (self->gzip)
            pack(self);
    }
    if (ready->failed || call->reply.start.failed)
        return MHD_CONTENT_READER_END_WITH_ERROR;
    size_t length = FL_MIN(room, ready->length - self->taken);
    if (length == 0)
        return MHD_CONTENT_READER_END_OF_STREAM;
    memcpy(out, ready->bytes + self->taken, length);
    self->taken += length;
    call->reply.bytes_sent += length;
    pace_credit(call->client, length);
    return (ssize_t)length;
}

static void free_sender(void *argument)
{
    sender *self = argument;
    deflateEnd(&self->deflater);
    fl_buffer_release(&self->packed);
    free(self);
}

static struct MHD_Response *respond_in_pieces(exchange *call, bool gzip)
{
    sender *self = calloc(1, sizeof *self);
    if (!self)
        return NULL;
    self->call = call;
    self->gzip = gzip && deflateInit2(&self->deflater, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS + 16, 8,
                                      Z_DEFAULT_STRATEGY) == Z_OK;
    if (self->gzip) {
        reply_header(call, "Content-Encoding", "gzip");
        pack(self);
    }
    struct MHD_Response *response = MHD_create_response_from_callback(
        MHD_SIZE_UNKNOWN, STREAM_PIECE_BYTES, read_content, self, free_sender);
    if (!response)
        free_sender(self);
    else if (strcmp(call->method, "HEAD") == 0) /* chunked, it would send the closing chunk */
        MHD_set_response_options(response, MHD_RF_HTTP_VERSION_1_0_ONLY, MHD_RO_END);
    return response;
}

static struct MHD_Response *respond(exchange *call)
{
    const char *type = call->reply.content_type;
    bool live = type && strcmp(type, "text/event-stream") == 0;
    if (call->reply.rest && !live)
        write_next_piece(call);
    const fl_buffer *start = &call->reply.start;
    if (start->failed)
        return NULL;

    bool gzip = !live && (call->reply.rest || start->length >= SMALLEST_WORTH_GZIP) &&
                request_accepts(call, "Accept-Encoding", "gzip");
    if (gzip || call->reply.rest)
        return respond_in_pieces(call, gzip);
    call->reply.bytes_sent = start->length;
    pace_credit(call->client, start->length);
    return MHD_create_response_from_buffer(start->length, start->bytes, MHD_RESPMEM_PERSISTENT);
}

enum MHD_Result send_reply(exchange *call)
{
    pace_start_turn(call->client);
    struct MHD_Response *response = respond(call);
    if (!response)
        return MHD_NO;
    if (call->reply.content_type)
        MHD_add_response_header(response, "Content-Type", call->reply.content_type);
    for (size_t i = 0; i < call->reply.header_count; i++)
        MHD_add_response_header(response, call->reply.headers[i].name,
                                call->reply.headers[i].value);
    MHD_add_response_header(response, "X-Request-Id", call->id);
    MHD_add_response_header(response, "X-Content-Type-Options", "nosniff");
    MHD_add_response_header(response, "Cache-Control", "no-cache");
    MHD_add_response_header(response, "Vary", "Accept, Accept-Encoding, Origin");
    if (call->shared->draining)
        MHD_add_response_header(response, "Connection", "close");

    enum MHD_Result queued = MHD_queue_response(call->connection, call->reply.status, response);
    MHD_destroy_response(response);
    return queued;
}
