#include "tests/support/testing.h"

#include <limits.h>
#include <stdio.h>
#include <unistd.h>
#include <zlib.h>

fl_buffer read_file(const char *path)
{
    gzFile file = gzopen(path, "rb");
    if (!file)
        fail_with("cannot open %s", path);
    fl_buffer contents = {0};
    char piece[65536];
    for (int length; (length = gzread(file, piece, sizeof piece)) > 0;)
        fl_buffer_append(&contents, piece, (size_t)length);
    gzclose(file);
    fl_buffer_append(&contents, "", 1);
    contents.length--;
    return contents;
}

json_t *read_json_file(const char *path)
{
    FL_AUTO(fl_buffer) text = read_file(path);
    json_error_t error;
    json_t *document = json_loadb(text.bytes, text.length, 0, &error);
    if (!document)
        fail_with("%s: %s", path, error.text);
    return document;
}

const char *public_data_path(const char *name)
{
    static char path[PATH_MAX];
    const char *folder = getenv("FAULTLINE_TEST_DATA");
    snprintf(path, sizeof path, "%s/%s", folder ? folder : "", name);
    if (!folder || access(path, R_OK) != 0) {
        print_message("FAULTLINE_TEST_DATA has no %s\n", name);
        skip();
    }
    return path;
}
