/* Numbers distinct texts from 0 in the order that they are first seen, in constant expected time.
 * The hash is keyed with a secret, so that no input can be crafted to collide. */
#ifndef CORE_DICTIONARY_H
#define CORE_DICTIONARY_H

#include "core/scalar_list.h"

/* Starts as {0}. */
typedef struct {
    fl_scalar_list entries; /* one that is added here directly has a number, but is never found */
    struct fl_dictionary_slot *slots;
    size_t slot_count, used_slots;
    struct {
        uint64_t factors[6];
        unsigned char key[16];
    } secret;
    fl_arena arena;
} fl_dictionary;

/* The number of `entry`'s text, which is added if new; FL_NONE when out of memory. */
uint32_t fl_dictionary_add(fl_dictionary *dictionary, fl_scalar entry, fl_error *error);

enum { FL_DICTIONARY_BATCH = 128 };

/* The same for up to a batch of strings, and several times as fast in a large dictionary. */
bool fl_dictionary_add_all(fl_dictionary *dictionary, const fl_text *texts, size_t count,
                           uint32_t *numbers, fl_error *error);

/* FL_NONE where it is absent. */
uint32_t fl_dictionary_find(const fl_dictionary *dictionary, fl_text text);

void fl_dictionary_release(fl_dictionary *dictionary);

#endif
