#include "format/json.h"
#include "media/logging.h"

static kr_source source;

static bool open_text(kr_json *json, const char *text) {
    source = (kr_source){(char *)"a.json", (char *)text, strlen(text), KR_NOWHERE};
    return kr_json_open(json, &source, fresh_log());
}

TEST(an_escape_never_cuts_a_string) {
    const char *const cases[][2] = {
        {"[\"models\\unicorn.ray\"]", "a.json:1:9: error: this is not valid JSON: a backslash"},
        {"{\"a\\u12\": \"and more\"}", "a backslash must be doubled"},
        {"[\"s.ray\\u0000junk\"]", "a.json:1:8: error: text cannot hold"}};
    for (size_t i = 0; i < KR_COUNT(cases); i++) {
        kr_json json;
        assert_false(open_text(&json, cases[i][0]));
        assert_said(cases[i][1]);
        kr_json_close(&json);
    }
}

TEST(good_escapes_and_backslashes_in_comments_are_read) {
    kr_json json;
    assert_true(open_text(&json, "// C:\\users\n[\"a\\\\unicorn \\u00e9 \\uD83D\\uDE00\"]"));
    assert_string_equal(json.root->child->valuestring, "a\\unicorn é 😀");
    kr_json_close(&json);
}

TEST(an_object_of_any_size_gives_the_first_member_with_a_key) {
    for (int count = 0; count < 700; count += 1 + count / 4) {
        kr_text text = {0};
        kr_text_append(&text, "{\"inner\": {");
        for (int i = 0; i < 2 * count; i++) { // 7919 is prime, so each key comes twice
            kr_text_append(&text, "\"k%d\": %d,", i * 7919 % count, i);
        }
        kr_text_append(&text, "}}");
        kr_json json;
        assert_true(open_text(&json, text.bytes));
        const cJSON *object = kr_json_member(json.root, "inner");
        for (int i = 0; i < count; i++) {
            char *key = kr_text_format("k%d", i * 7919 % count);
            assert_near(kr_json_member(object, key)->valuedouble, i, 0);
            free(key);
        }
        assert_true(!kr_json_member(object, "K0") && !kr_json_member(object, "k") &&
                    !kr_json_member(object, "z"));
        kr_json_close(&json);
        free(text.bytes);
    }
}

RUN_TESTS(T(an_escape_never_cuts_a_string), T(good_escapes_and_backslashes_in_comments_are_read),
          T(an_object_of_any_size_gives_the_first_member_with_a_key))
