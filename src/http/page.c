/* The explorer's files. src/web/rules.mk lists them in web/files.h, a line for each:
 * WEB_FILE(name, extension, path, hash of the content). */
#include "http/handlers.h"

#include "support/embed.h"

#define TYPE_css "text/css; charset=utf-8"
#define TYPE_html "text/html; charset=utf-8"
#define TYPE_js "text/javascript; charset=utf-8"
#define TYPE_json "application/json"
#define TYPE_svg "image/svg+xml"

#define WEB_FILE(name, extension, path, hash) EMBED(web_##hash, path);
#include "web/files.h"
#undef WEB_FILE

typedef struct {
    const char *name, *content_type, *text, *tag;
} web_file;

static const web_file files[] = {
#define WEB_FILE(name, extension, path, hash) {name, TYPE_##extension, web_##hash, "\"" #hash "\""},
#include "web/files.h"
#undef WEB_FILE
};

/* Trusted types with no policy make it an error to turn any string into markup. */
static const char policy[] =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'; trusted-types 'none'";

static bool reply_file(exchange *call, const web_file *file)
{
    call->query.given_count = 0; /* mail and chat programs add keys to links */
    reply_header(call, "Content-Security-Policy", "%s", policy);
    reply_header(call, "ETag", "W/%s", file->tag);
    const char *known = request_header(call, "If-None-Match");
    if (!known || !strstr(known, file->tag))
        return reply_text(call, MHD_HTTP_OK, file->content_type, file->text);
    call->reply.status = MHD_HTTP_NOT_MODIFIED;
    return true;
}

bool get_page(exchange *call)
{
    const char *name = call->arguments[0] ? call->arguments[0] : "index.html";
    for (size_t i = 0; i < FL_COUNT(files); i++)
        if (strcmp(files[i].name, name) == 0)
            return reply_file(call, &files[i]);
    return fl_fail(&call->error, FL_NOT_FOUND, "no_such_file",
                   "The explorer has no file \"%.200s\"; it starts at /.", name);
}
