#include "core/dictionary.h"

#include "core/random.h"

#include <sodium.h>

/* Open addressing with linear probing, at most half full. */
struct fl_dictionary_slot {
    uint32_t hash;
    uint32_t entry; /* its number plus one, or 0 where the slot is free */
};

/* Most ids are short, and are told from others of their length by four overlapping pieces. */
enum { SHORTEST_IN_PIECES = 4, LONGEST_IN_PIECES = 16, PIECES = 4 };

static bool is_in_pieces(fl_text text)
{
    return text.length >= SHORTEST_IN_PIECES && text.length <= LONGEST_IN_PIECES;
}

static inline uint32_t piece_of(fl_text text, size_t index)
{
    uint32_t piece;
    size_t last = text.length - sizeof piece;
    memcpy(&piece, text.bytes + FL_MIN(index * sizeof piece, last), sizeof piece);
    return piece;
}

/* A sum of pieces times secret factors is a universal hash (Dietzfelbinger 1996), at a fraction of
 * SipHash's cost. Mixing it keeps ids in a sequence from landing in a pattern. */
static inline uint32_t hash_of(const fl_dictionary *dictionary, fl_text text)
{
    const uint64_t *factors = dictionary->secret.factors;
    if (is_in_pieces(text)) {
        uint64_t sum = factors[PIECES] * text.length + factors[PIECES + 1];
        for (size_t i = 0; i < PIECES; i++)
            sum += factors[i] * piece_of(text, i);
        return (uint32_t)fl_mix(sum);
    }
    uint64_t hash;
    crypto_shorthash((unsigned char *)&hash, (const unsigned char *)text.bytes, text.length,
                     dictionary->secret.key);
    return (uint32_t)hash;
}

static inline bool is_entry(const fl_dictionary *dictionary, uint32_t number, fl_text text)
{
    fl_text entry = fl_scalar_at(&dictionary->entries.view, number).text;
    if (entry.length != text.length || !is_in_pieces(text))
        return fl_text_equal(entry, text);
    uint32_t difference = 0;
    for (size_t i = 0; i < PIECES; i++)
        difference |= piece_of(entry, i) ^ piece_of(text, i);
    return difference == 0;
}

/* The slot that holds `text`, or the free one where it belongs. */
static struct fl_dictionary_slot *probe(const fl_dictionary *dictionary, fl_text text,
                                        uint32_t hash)
{
    for (size_t at = hash;; at++) {
        struct fl_dictionary_slot *slot = &dictionary->slots[at & (dictionary->slot_count - 1)];
        if (slot->entry == 0)
            return slot;
        if (slot->hash == hash && is_entry(dictionary, slot->entry - 1, text))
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
        randombytes_buf(&dictionary->secret, sizeof dictionary->secret);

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

static bool make_room(fl_dictionary *dictionary, size_t extra, fl_error *error)
{
    while (dictionary->used_slots + extra > dictionary->slot_count / 2)
        if (!grow(dictionary, error))
            return false;
    return true;
}

static uint32_t add_hashed(fl_dictionary *dictionary, fl_scalar entry, uint32_t hash,
                           fl_error *error)
{
    struct fl_dictionary_slot *slot = probe(dictionary, entry.text, hash);
    if (slot->entry == 0) {
        if (!fl_scalar_list_add(&dictionary->entries, entry, error))
            return FL_NONE;
        *slot = (struct fl_dictionary_slot){hash, dictionary->entries.view.count};
        dictionary->used_slots++;
    }
    return slot->entry - 1;
}

uint32_t fl_dictionary_add(fl_dictionary *dictionary, fl_scalar entry, fl_error *error)
{
    if (!make_room(dictionary, 1, error))
        return FL_NONE;
    return add_hashed(dictionary, entry, hash_of(dictionary, entry.text), error);
}

/* A look-up misses the cache three times in a row: slot, offset, bytes. Taking each step for the
 * whole batch before the next lets the misses overlap. */
bool fl_dictionary_add_all(fl_dictionary *dictionary, const fl_text *texts, size_t count,
                           uint32_t *numbers, fl_error *error)
{
    if (!make_room(dictionary, count, error))
        return false;
    const fl_scalars *entries = &dictionary->entries.view;
    uint32_t hashes[FL_DICTIONARY_BATCH];
    size_t mask = dictionary->slot_count - 1;
    for (size_t i = 0; i < count; i++) {
        hashes[i] = hash_of(dictionary, texts[i]);
        __builtin_prefetch(&dictionary->slots[hashes[i] & mask]);
    }
    for (size_t i = 0; i < count; i++) {
        size_t at = hashes[i] & mask;
        for (int step = 0; step < 2; step++) /* finds nearly all, with no branch to mispredict */
            at = (at + (dictionary->slots[at].hash != hashes[i])) & mask;
        struct fl_dictionary_slot slot = dictionary->slots[at];
        numbers[i] = slot.hash == hashes[i] ? slot.entry - 1 : FL_NONE;
        if (numbers[i] != FL_NONE)
            __builtin_prefetch(&entries->offsets[numbers[i]]);
    }
    for (size_t i = 0; i < count; i++)
        if (numbers[i] != FL_NONE)
            __builtin_prefetch(entries->bytes + entries->offsets[numbers[i]]);
    for (size_t i = 0; i < count; i++) {
        if (numbers[i] == FL_NONE || !is_entry(dictionary, numbers[i], texts[i]))
            numbers[i] = add_hashed(dictionary, (fl_scalar){FL_STRING, texts[i]}, hashes[i], error);
        if (numbers[i] == FL_NONE)
            return false;
    }
    return true;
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
