/* Comma-separated lists, as flags, headers and queries have them. */
#ifndef SUPPORT_LIST_H
#define SUPPORT_LIST_H

#include <faultline/text.h>

/* Moves `cursor`, which may point at NULL, past the next item that is not blank. */
static inline bool list_next(const char **cursor, fl_text *item)
{
    static const char blanks[] = " \t\r\n,";
    if (!*cursor)
        return false;
    *cursor += strspn(*cursor, blanks);
    *item = (fl_text){*cursor, strcspn(*cursor, ",")};
    *cursor += item->length;
    while (item->length > 0 && strchr(blanks, item->bytes[item->length - 1]))
        item->length--;
    return item->length > 0;
}

#endif
