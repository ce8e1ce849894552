/* An fl_scalars that grows. */
#ifndef CORE_SCALAR_LIST_H
#define CORE_SCALAR_LIST_H

#include <faultline/text.h>

/* Starts as {0}. */
typedef struct {
    fl_scalars view; /* valid until the next addition */
    fl_buffer offsets, kinds, bytes;
} fl_scalar_list;

bool fl_scalar_list_add(fl_scalar_list *list, fl_scalar scalar, fl_error *error);
void fl_scalar_list_release(fl_scalar_list *list);

/* Copies the `count` scalars at the positions in `order` (NULL for the first `count`). */
bool fl_scalars_gather(const fl_scalars *from, const uint32_t *order, uint32_t count,
                       fl_scalars *to, fl_arena *arena, fl_error *error);

#endif
