/* The C library's strtod and printf are the judges. */
#include "core/random.h"
#include "formats/writers/number.h"
#include "tests/support/testing.h"

#include <float.h>
#include <inttypes.h>
#include <stdio.h>

static const char *spell(char *text, double value, bool single)
{
    *(single ? number_put_float(text, (float)value) : number_put_double(text, value)) = '\0';
    return text;
}

static bool reads_back(const char *text, double value, bool single)
{
    return (single ? strtof(text, NULL) : strtod(text, NULL)) == value;
}

static int significant_digits(const char *text)
{
    int digits = 0, last_not_zero = 0;
    for (text += strspn(text, "-0."); *text && *text != 'e'; text++) {
        digits += *text != '.';
        if (*text > '0')
            last_not_zero = digits;
    }
    return last_not_zero;
}

static void assert_exact_and_short(double value, bool single)
{
    char text[NUMBER_BYTES + 1], shorter[512];
    if (!reads_back(spell(text, value, single), value, single))
        fail_with("%a came out as %s", value, text);
    json_auto_t *parsed = json_loads(text, JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL, NULL);
    assert_non_null(parsed);

    int digits = significant_digits(text);
    snprintf(shorter, sizeof shorter, "%.*g", digits - 1, value);
    if (digits > 1 && fabs(value) >= (single ? FLT_MIN : DBL_MIN) &&
        reads_back(shorter, value, single))
        fail_with("%s is longer than %s", text, shorter);
}

TEST(familiar_numbers_look_familiar)
{
    char text[NUMBER_BYTES + 1];
    assert_string_equal(spell(text, 0.95F, true), "0.95");
    assert_string_equal(spell(text, 1.0F / 3, true), "0.33333334");
    assert_string_equal(spell(text, -1.5e-9F, true), "-1.5e-9");
    assert_string_equal(spell(text, 0, false), "0");
    assert_string_equal(spell(text, -12, false), "-12");
    assert_string_equal(spell(text, 1234.5, false), "1234.5");
    assert_string_equal(spell(text, 0.1 + 0.2, false), "0.30000000000000004");
    assert_string_equal(spell(text, 0.000001, false), "0.000001");
    assert_string_equal(spell(text, 1e-7, false), "1e-7");
    assert_string_equal(spell(text, 1e300, false), "1e+300");
    assert_string_equal(spell(text, -DBL_MAX, false), "-1.7976931348623157e+308");
}

TEST(counts_match_printf)
{
    uint64_t random = 1;
    for (int i = 0; i < 20000; i++) {
        uint64_t value = fl_next_random(&random) >> i % 64;
        if (i < 40)
            value = (uint64_t)pow(10, i >> 1) - i % 2;
        char text[NUMBER_BYTES + 1], expected[NUMBER_BYTES];
        *number_put_count(text, value) = '\0';
        snprintf(expected, sizeof expected, "%" PRIu64, value);
        assert_string_equal(text, expected);
    }
}

TEST(powers_of_two_and_their_neighbours_read_back)
{
    for (int exponent = -1074; exponent < 1024; exponent++) {
        double power = ldexp(1, exponent);
        assert_exact_and_short(power, false);
        assert_exact_and_short(nextafter(power, 0), false);
        assert_exact_and_short(nextafter(power, INFINITY), false);
    }
    for (int exponent = -149; exponent < 128; exponent++) {
        float power = ldexpf(1, exponent);
        assert_exact_and_short(power, true);
        assert_exact_and_short(nextafterf(power, 0), true);
        assert_exact_and_short(nextafterf(power, INFINITY), true);
    }
}

TEST(random_numbers_read_back)
{
    uint64_t random = 2;
    for (int i = 0; i < 20000; i++) {
        double any = ldexp(fl_unit(fl_next_random(&random)) - 0.5, i % 140 - 75);
        double decimal = fl_below(fl_next_random(&random), 1U << i % 31) / pow(10, i % 17);
        assert_exact_and_short(any, false);
        assert_exact_and_short((float)any, true);
        assert_exact_and_short(decimal, false);
        assert_exact_and_short((float)decimal, true);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(familiar_numbers_look_familiar),
        cmocka_unit_test(counts_match_printf),
        cmocka_unit_test(powers_of_two_and_their_neighbours_read_back),
        cmocka_unit_test(random_numbers_read_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
