#include "store/headroom.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <unistd.h>

/* The margin is a sixteenth of a small disk. */
enum { MAX_MARGIN = 8 << 20, MARGIN_SHARE = 16 };

static void let_go(headroom *self)
{
    self->reserved = ftruncate(self->file, 0) != 0;
}

bool headroom_open(headroom *self, const char *database_path, fl_error *error)
{
    FL_AUTO(fl_buffer) path = {0};
    fl_buffer_format(&path, "%s-lock", database_path);
    if (!fl_buffer_ok(&path, error))
        return false;

    self->file = open(path.bytes, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600);
    if (self->file >= 0 && flock(self->file, LOCK_EX | LOCK_NB) == 0) {
        let_go(self);
        return true;
    }
    if (errno == EWOULDBLOCK)
        return fl_fail(error, FL_CONFLICT, "database_in_use",
                       "\"%s\" is in use by another server; stop that one, choose another file, "
                       "or let both share a PostgreSQL database.",
                       database_path);
    return fl_fail(error, FL_INTERNAL, "store_failed", "Cannot lock \"%s\": %m.", path.bytes);
}

void headroom_close(headroom *self)
{
    if (self->file < 0)
        return;
    if (self->reserved)
        let_go(self);
    close(self->file);
}

void headroom_measure(headroom *self)
{
    struct statvfs disk;
    uint64_t disk_size = UINT64_MAX, free_bytes = UINT64_MAX;
    if (fstatvfs(self->file, &disk) == 0 && disk.f_blocks > 0) {
        disk_size = (uint64_t)disk.f_blocks * disk.f_frsize;
        free_bytes = (uint64_t)disk.f_bavail * disk.f_frsize;
    }
    struct rlimit limit;
    bool limited = getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
    uint64_t file_size = limited ? limit.rlim_cur : UINT64_MAX;

    uint64_t margin = FL_MIN(MAX_MARGIN, FL_MIN(disk_size, file_size) / MARGIN_SHARE);
    uint64_t kept = self->reserved ? margin : 2 * margin;
    self->margin = margin;
    self->disk_room = free_bytes > kept ? free_bytes - kept : 0;
    self->file_limit = limited ? file_size - margin : UINT64_MAX;

    if (self->reserved && self->disk_room == 0)
        let_go(self);
    else if (!self->reserved && self->disk_room > 0)
        self->reserved = fallocate(self->file, FALLOC_FL_KEEP_SIZE, 0, (off_t)margin) == 0;
}
