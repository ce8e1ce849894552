/* What lasts for one test. A failed assertion jumps out of the test past any clean-up of its own,
 * so everything is noted here and finished in the teardown. */
#include "tests/api/harness.h"

#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>
#define ZLIB_CONST
#include <zlib.h>

typedef struct duty {
    bool (*finish)(void *);
    void *subject;
    struct duty *earlier;
} duty;

static fl_arena memory;
static duty *latest_duty;
static char *folder;

void *scratch_bytes(size_t size)
{
    void *bytes = fl_allocate(&memory, size, 1);
    if (!bytes)
        fail_with("no memory for %zu bytes", size);
    return bytes;
}

void at_test_end(bool (*finish)(void *), void *subject)
{
    duty *added = scratch_bytes(sizeof *added);
    *added = (duty){finish, subject, latest_duty};
    latest_duty = added;
}

int end_api_test(void **state)
{
    (void)state;
    bool clean = true;
    while (latest_duty) {
        duty *next = latest_duty;
        latest_duty = next->earlier;
        clean &= next->finish(next->subject);
    }
    fl_arena_release(&memory);
    memory = (fl_arena){0};
    return clean ? 0 : -1;
}

void pause_or_give_up(double since, const char *condition)
{
    double waited = clock_seconds() - since;
    if (waited > PATIENCE_S)
        fail_with("gave up waiting for: %s", condition);
    usleep((useconds_t)(1e6 * FL_MIN(0.001 + waited / 10, 0.1)));
}

char *text_from(const char *format, va_list arguments)
{
    va_list measured;
    va_copy(measured, arguments);
    size_t size = (size_t)vsnprintf(NULL, 0, format, measured) + 1;
    va_end(measured);
    char *result = scratch_bytes(size);
    vsnprintf(result, size, format, arguments);
    return result;
}

char *text(const char *format, ...)
{
    return FORMATTED(text_from, format);
}

char *repeated(const char *piece, size_t times)
{
    size_t length = strlen(piece);
    char *result = scratch_bytes(length * times + 1);
    for (char *end = result; times > 0; times--)
        end = mempcpy(end, piece, length);
    return result;
}

size_t occurrences(const char *whole, const char *part)
{
    size_t count = 0, length = strlen(part);
    const char *end = whole + strlen(whole);
    for (; (whole = memmem(whole, end - whole, part, length)); whole += length)
        count++;
    return count;
}

static bool remove_folder(void *path)
{
    folder = NULL;
    return shell("rm -r '%s'", (char *)path).status == 0;
}

const char *scratch_path(const char *name)
{
    if (!folder) {
        folder = mkdtemp(text("%s/faultline-test-XXXXXX", getenv("TMPDIR") ?: "/tmp"));
        assert_non_null(folder);
        at_test_end(remove_folder, folder);
    }
    return text("%s/%s", folder, name);
}

blob blob_of(const char *string)
{
    return (blob){string, strlen(string)};
}

blob keep_buffer(fl_buffer *buffer)
{
    assert_false(buffer->failed);
    blob kept = {"", buffer->length};
    if (kept.length > 0)
        kept.bytes = memcpy(scratch_bytes(kept.length + 1), buffer->bytes, kept.length);
    fl_buffer_release(buffer);
    return kept;
}

static blob rest_of(FILE *file)
{
    fl_buffer content = {0};
    char piece[16384];
    for (size_t length; (length = fread(piece, 1, sizeof piece, file)) > 0;)
        fl_buffer_append(&content, piece, length);
    return keep_buffer(&content);
}

blob file_bytes(const char *path)
{
    FILE *file = fopen(path, "rbe");
    if (!file)
        fail_with("cannot open %s", path);
    blob content = rest_of(file);
    fclose(file);
    return content;
}

void write_file(const char *path, blob content)
{
    FILE *file = fopen(path, "wbe");
    if (!file)
        fail_with("cannot create %s", path);
    assert_int_equal(fwrite(content.bytes, 1, content.length, file), content.length);
    assert_int_equal(fclose(file), 0);
}

blob gzipped(blob plain)
{
    enum { GZIP_WINDOW = MAX_WBITS + 16 };
    z_stream stream = {.next_in = (const Bytef *)plain.bytes, .avail_in = plain.length};
    assert_int_equal(deflateInit2(&stream, 1, Z_DEFLATED, GZIP_WINDOW, 8, 0), Z_OK);
    stream.avail_out = deflateBound(&stream, plain.length);
    char *packed = scratch_bytes(stream.avail_out + 1);
    stream.next_out = (Bytef *)packed;
    assert_int_equal(deflate(&stream, Z_FINISH), Z_STREAM_END);
    deflateEnd(&stream);
    return (blob){packed, stream.total_out};
}

command_result shell(const char *format, ...)
{
    const char *command = FORMATTED(text_from, format);
    FILE *pipe = popen(text("exec 2>&1 </dev/null; export no_proxy='*'; %s", command), "re");
    if (!pipe)
        fail_with("cannot run %s", command);
    const char *output = rest_of(pipe).bytes;
    int status = pclose(pipe);
    return (command_result){WIFEXITED(status) ? WEXITSTATUS(status) : -1, output};
}

const char *output_of(const char *format, ...)
{
    const char *command = FORMATTED(text_from, format);
    command_result result = shell("%s", command);
    if (result.status != 0)
        fail_with("exit status %d from %s\n%s", result.status, command, result.output);
    return result.output;
}

void skip_without_program(const char *name)
{
    if (shell("command -v %s", name).status != 0) {
        print_message("%s is not installed\n", name);
        skip();
    }
}
