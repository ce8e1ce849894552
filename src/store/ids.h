/* Ids of 32 hexadecimal digits. */
#ifndef STORE_IDS_H
#define STORE_IDS_H

#include "store/store.h"

typedef struct {
    char text[STORE_ID_SIZE];
} store_id;

/* Unguessable. */
store_id id_random(void);

/* Never repeated, and later ones sort later, which keeps an index on them compact. */
store_id id_ascending(void);

/* BLAKE2b, of the encoding or of the text. */
store_id id_of_columns(const fl_columns *columns);
store_id id_of_text(const char *text);

/* Cut to fit; empty for NULL. */
void id_copy(char id[STORE_ID_SIZE], const char *text);

#endif
