#include "http/intake.h"

#include "support/json.h"

enum { MAX_CHARSET_BYTES = 40 };

static bool check_media_type(exchange *call)
{
    const char *encoding = request_header(call, "Content-Encoding");
    if (encoding && !strcasestr(encoding, "gzip") && strcasecmp(encoding, "identity") != 0)
        return fl_fail(&call->error, FL_UNSUPPORTED, "unsupported_encoding",
                       "Content-Encoding is \"%.40s\"; only gzip is understood.", encoding);
    const char *type = request_header(call, "Content-Type");
    if (type && strcasestr(type, "multipart/"))
        return fl_fail(&call->error, FL_UNSUPPORTED, "unsupported_media_type",
                       "Send the file itself as the body, not a form: curl --data-binary @FILE.");
    return true;
}

static const char *named_charset(const exchange *call, char charset[MAX_CHARSET_BYTES])
{
    const char *type = request_header(call, "Content-Type");
    const char *named = type ? strcasestr(type, "charset=") : NULL;
    if (!named)
        return NULL;
    named += strlen("charset=");
    named += *named == '"';
    snprintf(charset, MAX_CHARSET_BYTES, "%.*s", (int)strcspn(named, "\"; "), named);
    return charset;
}

bool intake_read(exchange *call, bool with_envelope, intake *taken)
{
    const settings *chosen = call->shared->chosen;
    store *stored = call->shared->stored;
    fl_error *error = &call->error;
    char charset[MAX_CHARSET_BYTES];
    read_options reading = {.builder.limits = graph_limits(chosen),
                            .max_depth = (unsigned)chosen->max_nesting,
                            .charset = named_charset(call, charset),
                            .with_envelope = with_envelope};
    size_t keys_known_before = call->query.known_count;
    if (!check_media_type(call) || !read_options_from_query(&call->query, &reading, error))
        return false;

    enum { BEST_GZIP_RATIO = 1000 };
    uint64_t work = call->content.length * (call->content.starts_like_gzip ? BEST_GZIP_RATIO : 1);
    FL_AUTO(heavy_turn) turn = heavy_turn_take(call, work);
    FL_AUTO(reservation) memory = {0};
    FL_AUTO(upload) parsed = {0};
    fl_text bytes;
    double started = clock_seconds();
    if (!body_contents(&call->content, &bytes, error) ||
        !store_reserve(stored, read_memory_estimate(bytes, &reading), &memory, error) ||
        !read_upload(bytes, &reading, &parsed, error))
        return false;
    if (parsed.graph)
        reply_header(call, "Server-Timing", "read;dur=%.3f", 1000 * (clock_seconds() - started));
    body_release(&call->content);

    taken->envelope = fl_take(parsed.envelope);
    taken->warnings = parsed.warnings;
    if (parsed.graph) {
        taken->graph = store_adopt_graph(stored, fl_take(parsed.graph), &memory, error);
        if (!taken->graph)
            return false;
    } else {
        options_forget(&call->query, keys_known_before); /* they would do nothing */
    }
    reservation_release(&memory);
    return store_reserve(stored, json_memory_bytes(taken->envelope), &taken->envelope_memory,
                         error);
}

void intake_release(intake *taken)
{
    pinned_graph_free_owned(&taken->graph);
    json_decref(taken->envelope);
    reservation_release(&taken->envelope_memory);
    *taken = (intake){0};
}
