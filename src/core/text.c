#include <faultline/text.h>

int fl_text_compare(fl_text a, fl_text b)
{
    size_t common = FL_MIN(a.length, b.length);
    int order = common > 0 ? memcmp(a.bytes, b.bytes, common) : 0;
    return order != 0 ? order : (a.length > b.length) - (a.length < b.length);
}

bool fl_text_is_integer(fl_text text)
{
    size_t first = text.length > 0 && text.bytes[0] == '-';
    if (first == text.length || (text.bytes[first] == '0' && text.length > 1))
        return false;
    for (size_t i = first; i < text.length; i++)
        if (text.bytes[i] < '0' || text.bytes[i] > '9')
            return false;
    return true;
}

int fl_integer_compare(fl_text a, fl_text b)
{
    bool a_negative = a.bytes[0] == '-', b_negative = b.bytes[0] == '-';
    if (a_negative != b_negative)
        return a_negative ? -1 : 1;
    int magnitude = a.length == b.length ? fl_text_compare(a, b) : (a.length > b.length ? 1 : -1);
    return a_negative ? -magnitude : magnitude;
}

/* The length of the character that starts `bytes`, or 0 if it is not well formed. */
static size_t character_length(const unsigned char *bytes, size_t available)
{
    static const uint32_t smallest[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    if (bytes[0] < 0x80)
        return 1;
    size_t length = (size_t)__builtin_clz(~((uint32_t)bytes[0] << 24));
    if (length < 2 || length > 4 || length > available)
        return 0;
    uint32_t point = bytes[0] & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        point = point << 6 | (bytes[i] & 0x3fU);
    }
    bool surrogate = point >= 0xd800 && point <= 0xdfff;
    return point < smallest[length] || point > 0x10ffff || surrogate ? 0 : length;
}

enum { ASCII_BLOCK = 32 };

static bool block_is_ascii(const char *bytes)
{
    uint64_t words[ASCII_BLOCK / sizeof(uint64_t)];
    memcpy(words, bytes, sizeof words);
    return ((words[0] | words[1] | words[2] | words[3]) & 0x8080808080808080U) == 0;
}

size_t fl_utf8_prefix(fl_text text)
{
    size_t at = 0;
    while (at < text.length) {
        while (text.length - at >= ASCII_BLOCK && block_is_ascii(text.bytes + at))
            at += ASCII_BLOCK;
        for (size_t stop = FL_MIN(at + ASCII_BLOCK, text.length), length; at < stop; at += length) {
            length = character_length((const unsigned char *)text.bytes + at, text.length - at);
            if (length == 0)
                return at;
        }
    }
    return at;
}

void fl_repair_utf8(char *string)
{
    size_t length = strlen(string);
    for (size_t at = 0; at < length;) {
        at += fl_utf8_prefix((fl_text){string + at, length - at});
        if (at < length)
            string[at] = '?';
    }
}
