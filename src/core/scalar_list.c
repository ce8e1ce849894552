#include "core/scalar_list.h"

bool fl_scalar_list_add(fl_scalar_list *list, fl_scalar scalar, fl_error *error)
{
    uint64_t start = 0, end = list->bytes.length + scalar.text.length;
    uint8_t kind = (uint8_t)scalar.kind;
    if (list->view.count == 0)
        fl_buffer_append(&list->offsets, &start, sizeof start);
    fl_buffer_append(&list->offsets, &end, sizeof end);
    fl_buffer_append(&list->kinds, &kind, sizeof kind);
    fl_buffer_append(&list->bytes, scalar.text.bytes, scalar.text.length);
    if (!fl_buffer_ok(&list->offsets, error) || !fl_buffer_ok(&list->kinds, error) ||
        !fl_buffer_ok(&list->bytes, error))
        return false;
    list->view = (fl_scalars){list->view.count + 1, (const uint64_t *)list->offsets.bytes,
                              (const uint8_t *)list->kinds.bytes, list->bytes.bytes};
    return true;
}

void fl_scalar_list_release(fl_scalar_list *list)
{
    fl_buffer_release(&list->offsets);
    fl_buffer_release(&list->kinds);
    fl_buffer_release(&list->bytes);
    list->view = (fl_scalars){0};
}

bool fl_scalars_gather(const fl_scalars *from, const uint32_t *order, uint32_t count,
                       fl_scalars *to, fl_arena *arena, fl_error *error)
{
    size_t length = 0;
    for (uint32_t i = 0; i < count; i++)
        length += fl_scalar_at(from, order ? order[i] : i).text.length;

    uint64_t *offsets = fl_new(arena, uint64_t, (size_t)count + 1);
    uint8_t *kinds = fl_new(arena, uint8_t, count);
    char *bytes = fl_new(arena, char, length);
    if (!fl_arena_ok(arena, error))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        fl_scalar scalar = fl_scalar_at(from, order ? order[i] : i);
        memcpy(bytes + offsets[i], scalar.text.bytes, scalar.text.length);
        offsets[i + 1] = offsets[i] + scalar.text.length;
        kinds[i] = (uint8_t)scalar.kind;
    }
    *to = (fl_scalars){count, offsets, kinds, bytes};
    return true;
}
