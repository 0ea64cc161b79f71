#include "format/encoding.h"
#include "media/logging.h"

static void assert_decodes(const char *bytes, const char *wanted) {
    kr_source *source = kr_source_decode(
        "a.ray", (kr_bytes){kr_text_format("%s", bytes), strlen(bytes)}, KR_NOWHERE, fresh_log());
    assert_non_null(source);
    assert_string_equal(source->text, wanted);
    assert_int_equal(source->length, strlen(wanted));
    kr_source_destroy(source);
}

TEST(a_byte_order_mark_settles_the_encoding) {
    assert_decodes("\xEF\xBB\xBF#joint \xC3\xA9paule // 90\xB0 \xB1 1\xB0",
                   "#joint épaule // 90° ± 1°");
}

TEST(a_stray_byte_does_not_spoil_utf8) {
    assert_decodes("\xC3\xA9paule \xC3\xA0 90\xB0", "épaule à 90°");
}

TEST(other_text_is_windows_1252) {
    assert_decodes("\xE9paule \x93x\x94 \x81", "épaule “x” ?");
    assert_decodes("CAF\xC9\x94 \xE9", "CAFÉ” é"); // whose first two bytes would pass for UTF-8
}

RUN_TESTS(T(a_byte_order_mark_settles_the_encoding), T(a_stray_byte_does_not_spoil_utf8),
          T(other_text_is_windows_1252))
