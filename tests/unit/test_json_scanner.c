/* The scanner against jansson, and its numbers against strtod(). */
#include "core/random.h"
#include "formats/readers/json_scanner.h"
#include "tests/unit/uploads.h"

#include <stdio.h>

static void append_pieces(uint64_t *random, const char *const *pieces, uint32_t choices,
                          fl_buffer *text)
{
    for (uint32_t left = 1 + fl_below(fl_next_random(random), 7); left > 0; left--)
        fl_buffer_print(text, pieces[fl_below(fl_next_random(random), choices)]);
}

/* Returns whether it is JSON. */
static bool assert_agreement(fl_text text)
{
    fl_error error = {0};
    FL_AUTO(reader) input = {
        .text = text, .settings = &(read_options){.max_depth = 64}, .error = &error};
    scanner json = scan_start(&input), again = json;
    bool valid = scan_skip(&json) && scan_finish(&json);
    json_error_t problem;
    json_t *tree = json_loadb(text.bytes, text.length, JSON_DECODE_ANY, &problem);
    if (valid != (tree != NULL) && json_error_code(&problem) != json_error_numeric_overflow)
        fail_with("%.*s: %s", FL_QUOTE(text), valid ? problem.text : error.message);
    fl_scalar value;
    if (json_is_string(tree))
        assert_true(scan_scalar(&again, &value) &&
                    token_equals(value.text, json_string_value(tree)));
    json_decref(tree);
    return valid;
}

TEST(it_takes_what_jansson_takes)
{
    static const char *const pieces[] = {
        "[", "]", "[", "]",  "{", "}",  ",",  ":",    "\"a\"", "{\"a\":", "0", "1",
        "-", ".", "e", "E+", " ", "\n", "\f", "true", "null",  "fals",    "\""};
    uint64_t random = 1;
    size_t valid = 0;
    for (int i = 0; i < 100000; i++) {
        FL_AUTO(fl_buffer) text = {0};
        append_pieces(&random, pieces, FL_COUNT(pieces), &text);
        valid += assert_agreement((fl_text){text.bytes, text.length});
    }
    assert_in_range(valid, 2000, 50000);
}

TEST(it_unescapes_as_jansson_does)
{
    static const char *const pieces[] = {
        "a",       "é",       "\\n",     "\\/",     "\\\"",
        "\\\\",    "\\",      "\\u00E9", "\\u20ac", "\\ud83d\\ude00",
        "\\ud83d", "\\ude00", "\\u0000", "\\u12",   "\t",
        "f"};
    uint64_t random = 2;
    size_t valid = 0;
    for (int i = 0; i < 20000; i++) {
        FL_AUTO(fl_buffer) text = {0};
        fl_buffer_print(&text, "\"");
        append_pieces(&random, pieces, FL_COUNT(pieces), &text);
        fl_buffer_print(&text, "\"");
        valid += assert_agreement((fl_text){text.bytes, text.length});
    }
    assert_in_range(valid, 2000, 15000);
}

TEST(numbers_are_rounded_as_strtod_rounds_them)
{
    uint64_t random = 3;
    for (int i = 0; i < 300000; i++) {
        char text[64];
        uint64_t bits = fl_next_random(&random);
        /* Halfway between two doubles is where a second rounding would show. */
        long double halfway = ldexpl((long double)(bits >> 10 | 1), -(int)(bits % 8));
        long double value = i % 2 ? halfway : fl_unit(bits) * pow(10, i % 11 - 3);
        (void)snprintf(text, sizeof text, i % 7 ? "%.*Lf" : "%.*Le",
                       (int)fl_below(fl_next_random(&random), i % 2 ? 5 : 22), value);
        double number;
        if (!token_number(fl_text_of(text), &number) || number != strtod(text, NULL))
            fail_with("%s is misread", text);
    }
    static const char *const others[] = {"",   ".",  "-",    "1e",  "1.2.3", "..",
                                         "1/", "1:", "0x10", "nan", "inf",   "1 "};
    for (size_t i = 0; i < FL_COUNT(others); i++)
        assert_false(token_is_number(fl_text_of(others[i])));
}

/* Runs of plain pairs are read by a shorter way than those with a space before a comma. */
TEST(white_space_changes_nothing)
{
    static const char *const items[] = {"0",   "7",     "12",    "7.0",         "-3",
                                        "1e2", "\"7\"", "\"a\"", "\"\\u0061\"", "\"],[\""};
    FL_AUTO(fl_buffer) first = {0};
    static const char *const gaps[] = {"\n", "", " ", "\t"};
    for (size_t gap = 0; gap < FL_COUNT(gaps); gap++) {
        uint64_t state = 4;
        FL_AUTO(fl_buffer) body = {0};
        for (int e = 0; e < 500; e++) {
            fl_buffer_format(&body, "%c%s[%s", e > 0 ? ',' : '[', gaps[gap],
                             items[fl_below(fl_next_random(&state), FL_COUNT(items))]);
            fl_buffer_format(&body, gap == 0 ? " ,%s%s" : ",%s%s", gaps[gap],
                             items[fl_below(fl_next_random(&state), FL_COUNT(items))]);
            fl_buffer_format(&body, e % 3 ? "]" : ",%s%d.5]", gaps[gap], e);
        }
        fl_buffer_format(&body, "]");
        FL_AUTO(upload) parsed = upload_of(body.bytes, NULL);
        FL_AUTO(fl_buffer) graph = {0};
        describe_graph(parsed.graph, gap == 0 ? &first : &graph);
        if (gap > 0)
            assert_string_equal(graph.bytes, first.bytes);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_takes_what_jansson_takes),
        cmocka_unit_test(it_unescapes_as_jansson_does),
        cmocka_unit_test(numbers_are_rounded_as_strtod_rounds_them),
        cmocka_unit_test(white_space_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
