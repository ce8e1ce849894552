/* Keeps a SQLite file to one server, and keeps room to cancel and delete on a full disk.
 *
 * Both are the work of the file DATABASE-lock. Its lock goes with the process, however that ends.
 * Its blocks are a reserve, which is let go when something else fills the disk. New work is refused
 * well before that, and also before the database reaches the process's limit on file size.
 */
#ifndef STORE_HEADROOM_H
#define STORE_HEADROOM_H

#include <faultline/text.h>

typedef struct {
    int file; /* -1 until it is opened */
    bool reserved;

    /* As of the last headroom_measure(). */
    uint64_t margin;     /* what is kept back for cancels and deletes */
    uint64_t disk_room;  /* the free bytes that new work may take */
    uint64_t file_limit; /* the size that new work may bring a file to, or UINT64_MAX */
} headroom;

bool headroom_open(headroom *self, const char *database_path, fl_error *error);
void headroom_close(headroom *self);

/* Takes or lets go of the reserve as the free space calls for. Two system calls, as a rule. */
void headroom_measure(headroom *self);

#endif
