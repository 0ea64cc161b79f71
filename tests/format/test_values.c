#include "format/number.h"
#include "format/values.h"
#include "support/support.h"

TEST(numbers_equal_the_c_library_s_to_the_last_bit) {
    for (int trial = 0; trial < 20000; trial++) {
        double magnitude = pow(10, random_between(-25, 25));
        double number = random_between(-1, 1) * magnitude;
        char *text = kr_text_format(trial % 2 ? "%.*f" : "%.*e", trial % 19, number);
        double value = 0;
        assert_int_equal(kr_number_scan(text, &value), strlen(text));
        assert_near(value, strtod(text, NULL), 0);
        free(text);
    }
}

TEST(numbers_may_be_typed_or_pasted) {
    const struct {
        const char *text;
        double value;
    } cases[] = {{".523", 0.523}, {"-2.", -2},     {"+1.5f", 1.5},
                 {"1E2", 100},    {"\u22123", -3}, {"1e\u201330", 1e-30}};
    double value = 0;
    for (size_t i = 0; i < KR_COUNT(cases); i++) {
        assert_true(kr_parse_number(cases[i].text, &value));
        assert_near(value, cases[i].value, 0);
    }
    const char *bad[] = {"", "-", ".", "1e", "0x10", "1,5", "nan", "1e999", "1 "};
    for (size_t i = 0; i < KR_COUNT(bad); i++) {
        assert_false(kr_parse_number(bad[i], &value));
    }
}

TEST(rates_are_exact_ratios) {
    const struct {
        const char *text;
        int frames, seconds;
    } cases[] = {{"24", 24, 1},
                 {"29.97", 2997, 100},
                 {"30000/1001", 30000, 1001},
                 {"0.5", 1, 2},
                 {"50/2", 25, 1}};
    kr_rate rate;
    for (size_t i = 0; i < KR_COUNT(cases); i++) {
        assert_true(kr_parse_rate(cases[i].text, &rate));
        assert_int_equal(rate.frames, cases[i].frames);
        assert_int_equal(rate.seconds, cases[i].seconds);
    }
    const char *bad[] = {"0", "-1", "1/0", "30/", "1001", "1e20/1e19"};
    for (size_t i = 0; i < KR_COUNT(bad); i++) {
        assert_false(kr_parse_rate(bad[i], &rate));
    }
}

TEST(frame_lists_have_ranges_and_steps) {
    kr_frame_ranges ranges = {0};
    assert_true(kr_parse_frames("0-99x2,150", &ranges));
    const kr_frame_range wanted[] = {{0, 99, 2}, {150, 150, 1}};
    assert_int_equal(ranges.count, 2);
    assert_memory_equal(ranges.items, wanted, sizeof wanted);
    const char *bad[] = {"", "5-2", "1-", "-1", "1,", "0-9x0", "3x2", "99999999999999999999"};
    for (size_t i = 0; i < KR_COUNT(bad); i++) {
        assert_false(kr_parse_frames(bad[i], &ranges));
    }
    free(ranges.items);
}

RUN_TESTS(T(numbers_equal_the_c_library_s_to_the_last_bit), T(numbers_may_be_typed_or_pasted),
          T(rates_are_exact_ratios), T(frame_lists_have_ranges_and_steps))
