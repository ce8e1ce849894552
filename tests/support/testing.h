/* cmocka, and what every kind of test needs besides. Tests run from the repository's root. */
#ifndef TESTS_TESTING_H
#define TESTS_TESTING_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <faultline/memory.h>
#include <jansson.h>
#include <math.h>
#include <stdlib.h>

#define TEST(name) static void name(void **state __attribute__((unused)))

/* Like fail_msg(), but static analysis sees that it does not return. */
#define fail_with(...)                                                                             \
    do {                                                                                           \
        fail_msg(__VA_ARGS__);                                                                     \
        abort();                                                                                   \
    } while (0)

#define assert_near(actual, expected, tolerance)                                                   \
    do {                                                                                           \
        double actual_ = (actual), expected_ = (expected);                                         \
        if (!(fabs(actual_ - expected_) <= (tolerance)))                                           \
            fail_with("%s is %.12g, not %.12g", #actual, actual_, expected_);                      \
    } while (0)

#define assert_succeeds(call, error)                                                               \
    do {                                                                                           \
        if (!(call))                                                                               \
            fail_with("%s: %s", #call, (error).message);                                           \
    } while (0)

#define assert_contains(text, part)                                                                \
    do {                                                                                           \
        const char *text_ = (text);                                                                \
        if (!text_ || !strstr(text_, part))                                                        \
            fail_with("\"%s\" is not in: %.2000s", part, text_ ? text_ : "(null)");                \
    } while (0)

/* The bytes of a file, gunzipped if need be, with a NUL after them. */
fl_buffer read_file(const char *path);
json_t *read_json_file(const char *path);

/* The path of a file of the public collection, such as "graphs/karate.json", valid until the next
 * call. The collection is other people's data and no part of the repository: FAULTLINE_TEST_DATA
 * names its folder, and the test is skipped where it is absent. */
const char *public_data_path(const char *name);

#endif
