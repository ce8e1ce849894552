#include "store/ids.h"

#include "store/codec.h"

#include <endian.h>
#include <sodium.h>
#include <stdio.h>

enum { ID_BYTES = STORE_ID_SIZE / 2 };

static store_id to_hex(const void *bytes)
{
    store_id id;
    sodium_bin2hex(id.text, sizeof id.text, bytes, ID_BYTES);
    return id;
}

store_id id_random(void)
{
    unsigned char bytes[ID_BYTES];
    randombytes_buf(bytes, sizeof bytes);
    return to_hex(bytes);
}

store_id id_ascending(void)
{
    uint64_t halves[2] = {htobe64((uint64_t)clock_timestamp())};
    randombytes_buf(&halves[1], sizeof halves[1]);
    return to_hex(halves);
}

typedef struct {
    byte_sink sink;
    crypto_generichash_state state;
} hasher;

static bool hash_bytes(byte_sink *sink, const void *bytes, size_t size)
{
    return crypto_generichash_update(&((hasher *)sink)->state, bytes, size) == 0;
}

store_id id_of_columns(const fl_columns *columns)
{
    hasher hash = {.sink.write = hash_bytes};
    unsigned char digest[ID_BYTES];
    crypto_generichash_init(&hash.state, NULL, 0, sizeof digest);
    codec_encode(columns, &hash.sink);
    crypto_generichash_final(&hash.state, digest, sizeof digest);
    return to_hex(digest);
}

store_id id_of_text(const char *text)
{
    unsigned char digest[ID_BYTES];
    crypto_generichash(digest, sizeof digest, (const unsigned char *)text, strlen(text), NULL, 0);
    return to_hex(digest);
}

void id_copy(char id[STORE_ID_SIZE], const char *text)
{
    snprintf(id, STORE_ID_SIZE, "%s", text ? text : "");
}
