/* The vocabulary of headers and edge objects. */
#include "formats/readers/column_names.h"

#include "formats/readers/tokens.h"

#include <ctype.h>

bool columns_end_names(const read_options *settings, size_t pair, const char *names[2])
{
    static const char *const pairs[][2] = {
        {"source", "target"},
        {"from", "to"},
        {"src", "dst"},
        {"src", "dest"},
        {"source", "destination"},
        {"source_id", "target_id"},
        {"from_id", "to_id"},
        {"source_node", "target_node"},
        {"from_node", "to_node"},
        {"from_node_id", "to_node_id"},
        {"start_id", "end_id"},
    };
    if (pair >= FL_COUNT(pairs))
        return false;
    names[0] = settings->source ? settings->source : pairs[pair][0];
    names[1] = settings->target ? settings->target : pairs[pair][1];
    return true;
}

bool columns_is_number(const char *option)
{
    uint64_t number;
    return option && token_count(fl_text_of(option), &number);
}

static bool is_punctuation(char byte)
{
    return (unsigned char)byte < 0x80 && !isalnum((unsigned char)byte);
}

static bool has_same_letters(fl_text column, const char *name)
{
    for (size_t i = 0;; i++, name++) {
        while (i < column.length && is_punctuation(column.bytes[i]))
            i++;
        while (*name && is_punctuation(*name))
            name++;
        if (i == column.length || !*name)
            return i == column.length && !*name;
        if (tolower((unsigned char)column.bytes[i]) != tolower((unsigned char)*name))
            return false;
    }
}

size_t columns_find(const fl_text *columns, size_t count, const char *name)
{
    size_t similar = NO_COLUMN;
    for (size_t column = 0; column < count; column++) {
        if (token_equals(columns[column], name))
            return column;
        if (similar == NO_COLUMN && has_same_letters(columns[column], name))
            similar = column;
    }
    return similar;
}

bool columns_find_ends(const read_options *settings, const fl_text *columns, size_t count,
                       size_t ends[2])
{
    const char *names[2];
    for (size_t pair = 0; columns_end_names(settings, pair, names); pair++) {
        ends[0] = columns_find(columns, count, names[0]);
        ends[1] = columns_find(columns, count, names[1]);
        if (ends[0] != NO_COLUMN && ends[1] != NO_COLUMN)
            return true;
    }
    return false;
}

bool columns_sounds_like_end(fl_text name)
{
    static const char *const words[] = {
        "account", "actor",    "author",   "character", "child",  "destination", "dst",
        "end",     "followed", "followee", "follower",  "friend", "from",        "gene",
        "head",    "id",       "item",     "name",      "node",   "origin",      "parent",
        "person",  "protein",  "receiver", "recipient", "sender", "source",      "src",
        "start",   "tail",     "target",   "to",        "user",   "vertex",      NULL};
    const unsigned char *bytes = (const unsigned char *)name.bytes;
    for (size_t start = 0, end; start < name.length; start = end) {
        end = start + 1;
        while (isalpha(bytes[start]) && end < name.length && isalpha(bytes[end]) &&
               !(isupper(bytes[end]) && islower(bytes[end - 1])))
            end++;
        if (token_is_any(token_between(name.bytes + start, name.bytes + end), words))
            return true;
    }
    return false;
}

void columns_list(fl_buffer *list, size_t index, fl_text name)
{
    enum { MAX_LISTED = 12, MAX_NAME = 28 };
    name.length = fl_utf8_prefix((fl_text){name.bytes, FL_MIN(name.length, MAX_NAME)});
    if (index < MAX_LISTED)
        fl_buffer_format(list, "%s\"%.*s\"", index > 0 ? ", " : "", FL_QUOTE(name));
    else if (index == MAX_LISTED)
        fl_buffer_print(list, ", ...");
}
