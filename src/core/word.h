/* Text taken eight bytes at a time, since a loop over the bytes of short texts of mixed lengths
 * keeps mispredicting its end. In a word the first byte is the lowest, and those past the text are
 * 0. */
#ifndef CORE_WORD_H
#define CORE_WORD_H

#include <endian.h>
#include <faultline/text.h>

#define EACH_BYTE(byte) (UINT64_MAX / 0xFF * (unsigned char)(byte))

/* Of a text of up to eight bytes. */
static inline uint64_t word_of(fl_text text)
{
    if (text.length >= 4) {
        uint32_t first, last;
        memcpy(&first, text.bytes, sizeof first);
        memcpy(&last, text.bytes + text.length - sizeof last, sizeof last);
        return le32toh(first) | (uint64_t)le32toh(last) << 8 * (text.length - sizeof last);
    }
    if (text.length == 0)
        return 0;
    const unsigned char *bytes = (const unsigned char *)text.bytes;
    size_t middle = text.length / 2, last = text.length - 1;
    return bytes[0] | (uint64_t)bytes[middle] << 8 * middle | (uint64_t)bytes[last] << 8 * last;
}

static inline uint64_t word_at(const char *at, const char *end)
{
    uint64_t word;
    if (__builtin_expect(end - at < 8, false))
        return word_of((fl_text){at, (size_t)(end - at)});
    memcpy(&word, at, sizeof word);
    return le64toh(word);
}

/* These three tests set the top bit of the first byte that passes, and of none before it. */
static inline uint64_t word_below(uint64_t word, char limit)
{
    return (word - EACH_BYTE(limit)) & ~word & EACH_BYTE(0x80);
}

static inline uint64_t word_equal(uint64_t word, char byte)
{
    return word_below(word ^ EACH_BYTE(byte), 1);
}

static inline uint64_t word_not_digit(uint64_t word)
{
    uint64_t values = word ^ EACH_BYTE('0');
    return (values | (values + EACH_BYTE(0x80 - 10))) & EACH_BYTE(0x80);
}

/* The place of the first byte that passed a test, where one did. */
static inline size_t word_first(uint64_t passed)
{
    return (unsigned)__builtin_ctzll(passed) / 8;
}

/* The number that the first 1 to 8 bytes spell, or UINT64_MAX unless all are digits. */
static inline uint64_t word_number(uint64_t word, size_t length)
{
    uint64_t digits = (word ^ EACH_BYTE('0')) << 8 * (8 - length);
    if (word_not_digit(digits ^ EACH_BYTE('0')))
        return UINT64_MAX;
    uint64_t pairs = (digits * (1 + (10 << 8))) >> 8 & 0x00FF00FF00FF00FF;
    uint64_t fours = (pairs * (1 + (100 << 16))) >> 16 & 0x0000FFFF0000FFFF;
    return (fours * (1 + (UINT64_C(10000) << 32))) >> 32;
}

#endif
