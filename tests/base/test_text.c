#include "support/support.h"

TEST(suggests_the_nearest_name_or_none) {
    const char *names[] = {"width", "height", "factor", "quaternion", NULL};
    assert_string_equal(kr_nearest_name("widht", names), "width");
    assert_string_equal(kr_nearest_name("HEIGHT", names), "height");
    assert_string_equal(kr_nearest_name("quat", names), "quaternion");
    assert_null(kr_nearest_name("banana", names));
    assert_null(kr_nearest_name("", names));
}

TEST(printable_text_keeps_letters_and_drops_controls) {
    const char raw[] = "a\tb\x1B[0m \xC3\xA9 \xFF \xC0\xAF \xED\xA0\x80 \xE2\x82";
    char *clean = kr_text_printable(raw, sizeof raw - 1);
    assert_string_equal(clean, "a b?[0m \xC3\xA9 ? ?? ??? ??");
    free(clean);
}

TEST(columns_count_characters_not_bytes) {
    char text[] = "first\n\xC3\xA9\t x";
    kr_source source = {"f.ray", text, sizeof text - 1, KR_NOWHERE};
    kr_log log;
    kr_log_open(&log, collect_messages());
    kr_log_error(&log, "bad-value", (kr_place){&source, 10}, "here");
    kr_log_close(&log);
    assert_string_equal(said(), "f.ray:2:4: error: here\n    \xC3\xA9  x\n       ^\n");
}

TEST(repeats_are_counted_not_shown) {
    kr_log log;
    kr_log_open(&log, collect_messages());
    for (int i = 1; i <= KR_MOST_OF_A_KIND + 7; i++) {
        kr_log_warning(&log, "test", KR_NOWHERE, "number %d", i);
    }
    kr_log_close(&log);
    assert_said("number 25\nkeyrender: note: not shown: 0 more errors and 7 more warnings");
}

RUN_TESTS(T(suggests_the_nearest_name_or_none), T(printable_text_keeps_letters_and_drops_controls),
          T(columns_count_characters_not_bytes), T(repeats_are_counted_not_shown))
