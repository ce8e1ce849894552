/* Ids are opaque, so a stray "n/a" or an invisible space makes a node of its own. This points
 * such nodes out, in time linear in the ids but for a search for each suspect. */
#include "formats/readers/reader.h"

/* The id without what spreadsheets and web pages add unseen: a final ".0", no-break spaces. */
static fl_text plain_form(fl_text id, char *room)
{
    if (id.length > 2 && token_equals(token_after(id, id.length - 2), ".0"))
        return (fl_text){id.bytes, id.length - 2};
    size_t length = 0;
    for (size_t i = 0; i < id.length; i++) {
        bool no_break = id.bytes[i] == '\xC2' && id.bytes[i + 1] == '\xA0';
        room[length++] = (char)(no_break ? ' ' : id.bytes[i]);
        i += no_break;
    }
    return token_trim((fl_text){room, length});
}

static void warn_of_similar_ids(const fl_graph *graph, fl_warnings *warnings)
{
    char room[128];
    size_t count = 0;
    fl_text example = {0};
    for (uint32_t node = 0; node < graph->ids.count; node++) {
        fl_text id = fl_scalar_at(&graph->ids, node).text;
        fl_text plain = id.length <= sizeof room ? plain_form(id, room) : id;
        if (plain.length < id.length && fl_graph_find_node(graph, plain) != FL_NONE && count++ == 0)
            example = id;
    }
    if (count > 0)
        fl_warn(warnings, "similar_ids",
                "%zu ids, such as \"%.*s\", differ from another only by a final \".0\", outer "
                "spaces or no-break spaces. They are separate nodes.",
                count, FL_QUOTE(example));
}

static void warn_of_text_among_numbers(const fl_graph *graph, fl_warnings *warnings)
{
    size_t count = 0;
    fl_text example = {0};
    for (uint32_t node = 0; node < graph->ids.count; node++) {
        fl_text id = fl_scalar_at(&graph->ids, node).text;
        if (!fl_text_is_integer(id) && count++ == 0)
            example = id;
    }
    if (2 * count < graph->ids.count || (count < graph->ids.count && token_is_number(example)))
        fl_warn(
            warnings, "mixed_ids",
            "Among ids that are plain integers, %zu, such as \"%.*s\", are not. Each is a node of "
            "its own; check that none is a heading, a missing value or a reformatted number.",
            count, FL_QUOTE(example));
}

void reader_warn_of_odd_ids(const fl_graph *graph, fl_warnings *warnings)
{
    if (graph->integer_ids)
        return;
    warn_of_similar_ids(graph, warnings);
    warn_of_text_among_numbers(graph, warnings);
}
