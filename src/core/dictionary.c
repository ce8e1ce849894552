#include "core/dictionary.h"

#include <sodium.h>

/* Open addressing with linear probing, at most half full. */
struct fl_dictionary_slot {
    uint32_t hash;
    uint32_t entry; /* its number plus one, or 0 where the slot is free */
};

static uint32_t hash_of(const fl_dictionary *dictionary, fl_text text)
{
    uint64_t hash;
    crypto_shorthash((unsigned char *)&hash, (const unsigned char *)text.bytes, text.length,
                     dictionary->secret);
    return (uint32_t)hash;
}

/* The slot that holds `text`, or the free one where it belongs. */
static struct fl_dictionary_slot *probe(const fl_dictionary *dictionary, fl_text text,
                                        uint32_t hash)
{
    for (size_t at = hash;; at++) {
        struct fl_dictionary_slot *slot = &dictionary->slots[at & (dictionary->slot_count - 1)];
        if (slot->entry == 0)
            return slot;
        if (slot->hash == hash &&
            fl_text_equal(text, fl_scalar_at(&dictionary->entries.view, slot->entry - 1).text))
            return slot;
    }
}

static bool grow(fl_dictionary *dictionary, fl_error *error)
{
    size_t count = FL_MAX(128, 2 * dictionary->slot_count);
    fl_arena arena = {0};
    struct fl_dictionary_slot *slots = fl_new(&arena, struct fl_dictionary_slot, count);
    if (!fl_arena_ok(&arena, error))
        return false;
    if (dictionary->slot_count == 0)
        randombytes_buf(dictionary->secret, sizeof dictionary->secret);

    for (size_t i = 0; i < dictionary->slot_count; i++) {
        if (dictionary->slots[i].entry == 0)
            continue;
        size_t at = dictionary->slots[i].hash;
        while (slots[at & (count - 1)].entry != 0)
            at++;
        slots[at & (count - 1)] = dictionary->slots[i];
    }
    fl_arena_release(&dictionary->arena);
    dictionary->arena = arena;
    dictionary->slots = slots;
    dictionary->slot_count = count;
    return true;
}

uint32_t fl_dictionary_add(fl_dictionary *dictionary, fl_scalar entry, fl_error *error)
{
    if (dictionary->entries.view.count >= dictionary->slot_count / 2 && !grow(dictionary, error))
        return FL_NONE;
    uint32_t hash = hash_of(dictionary, entry.text);
    struct fl_dictionary_slot *slot = probe(dictionary, entry.text, hash);
    if (slot->entry == 0) {
        if (!fl_scalar_list_add(&dictionary->entries, entry, error))
            return FL_NONE;
        *slot = (struct fl_dictionary_slot){hash, dictionary->entries.view.count};
    }
    return slot->entry - 1;
}

uint32_t fl_dictionary_find(const fl_dictionary *dictionary, fl_text text)
{
    if (dictionary->slot_count == 0)
        return FL_NONE;
    uint32_t entry = probe(dictionary, text, hash_of(dictionary, text))->entry;
    return entry == 0 ? FL_NONE : entry - 1;
}

void fl_dictionary_release(fl_dictionary *dictionary)
{
    fl_scalar_list_release(&dictionary->entries);
    fl_arena_release(&dictionary->arena);
    *dictionary = (fl_dictionary){0};
}
