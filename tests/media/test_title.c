#include "base/threads.h"
#include "media/logging.h"
#include "media/title.h"

enum { WIDTH = 320, HEIGHT = 180 };

// Around the pixels that a title touches, as shares of the frame.
typedef struct {
    double left, top, right, bottom;
    double area; // of the ink
    int lines;   // runs of rows with ink
} ink;

static kr_picture draw_alone(const kr_title *title, double progress, int width, int height) {
    kr_picture picture = kr_picture_create(width, height);
    kr_picture_add_alpha(&picture);
    kr_title_draw(title, progress, 1, &picture);
    return picture;
}

static ink measure_at(kr_title_request request, double progress, int width, int height) {
    kr_title *title = kr_title_create(&request, width, height, fresh_log());
    assert_non_null(title);
    kr_picture picture = draw_alone(title, progress, width, height);
    ink found = {.left = 1, .top = 1};
    int last_row = -2;
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            uint8_t alpha = picture.alpha[y * width + x];
            if (alpha > 0) {
                found = (ink){kr_min(found.left, (double)x / width),
                              kr_min(found.top, (double)y / height),
                              kr_max(found.right, (x + 1.0) / width),
                              (y + 1.0) / height,
                              found.area + alpha / 255.0 / width / height,
                              found.lines + (y > last_row + 1)};
                last_row = y;
            }
        }
    }
    kr_picture_release(&picture);
    kr_title_destroy(title);
    return found;
}

static ink measure(kr_title_request request) {
    return measure_at(request, 0.5, WIDTH, HEIGHT);
}

static kr_title_request card(const char *text) {
    return kr_title_defaults(KR_TITLE_CARD, text);
}

// DejaVu Sans's I is 202 by 1493 units, of 2048 to the em.
TEST(the_size_is_a_share_of_the_height_at_any_resolution) {
    kr_title_request request = card("I");
    request.size = 0.5;
    for (int height = 90; height <= 720; height *= 2) {
        ink found = measure_at(request, 0, 2 * height, height);
        assert_near(found.area, 0.5 * 0.5 * 202 * 1493 / 2048 / 2048 / 2, 2e-4);
        assert_near((found.left + found.right) / 2, 0.5, 0.01);
        assert_string_equal(said(), "");
    }
}

TEST(markup_is_only_text) {
    const char *const pieces[] = {"<", "b", ">", "&", "%", "s"};
    double area = 0;
    for (size_t i = 0; i < KR_COUNT(pieces); i++) {
        area += measure(card(pieces[i])).area;
    }
    assert_near(measure(card("<b>&%s")).area, area, 0.02 * area);
}

// Joined forms are narrower than those that stand alone, which U+200C asks for.
TEST(arabic_letters_join) {
    kr_title_request joined = card("ببب");
    kr_title_request apart = card("ب\u200Cب\u200Cب");
    ink a = measure(joined);
    ink b = measure(apart);
    assert_true(a.right - a.left < 0.7 * (b.right - b.left));
    assert_string_equal(said(), "");
}

TEST(any_text_stays_inside_the_frame_wherever_it_is_anchored) {
    for (int round = 0; round < 36; round++) {
        kr_text text = {0};
        for (int word = (int)random_between(1, 2 + round * round / 8.0); word > 0; word--) {
            int length = (int)random_between(1, round % 4 == 0 ? 90 : 10);
            for (int i = 0; i < length; i++) {
                kr_text_append(&text, "%s", round % 5 == 0 ? "ش" : "W");
            }
            kr_text_append(&text, "%s", random_between(0, 1) < 0.1 ? "\n" : " ");
        }
        kr_title_request request = kr_title_defaults((kr_title_kind)(round / 9 % 2), text.bytes);
        request.anchor = (kr_title_anchor)(round % 9);
        request.size = random_between(0.03, 1);
        request.has_halo = false;
        ink found = measure_at(request, 0, round % 2 ? WIDTH : 100, HEIGHT);
        assert_true(found.area > 0);
        assert_true(found.left > 0.03 && found.right < 0.97);
        assert_true(found.top > 0.03 && found.bottom < 0.97);
        free(text.bytes);
    }
}

TEST(a_long_title_wraps_before_it_shrinks) {
    ink found = measure(card("HIT IT WITH THE MALLET IN THE MILL"));
    assert_int_equal(found.lines, 2);
    assert_near(found.bottom - found.top, 0.1 * (1.164 + 0.729), 0.015); // a line, and capitals
}

TEST(anchors_name_their_places) {
    kr_title_request request = card("H");
    for (int i = 0; kr_anchor_names[i]; i++) {
        request.anchor = (kr_title_anchor)i;
        ink found = measure(request);
        assert_int_equal(found.right < 0.2, strstr(kr_anchor_names[i], "left") != NULL);
        assert_int_equal(found.left > 0.8, strstr(kr_anchor_names[i], "right") != NULL);
        assert_int_equal(found.bottom < 0.2, strstr(kr_anchor_names[i], "top") != NULL);
        assert_int_equal(found.top > 0.8, strstr(kr_anchor_names[i], "bottom") != NULL);
    }
}

TEST(a_caption_stands_out_from_a_picture_of_its_own_colour_and_fades) {
    kr_title_request request = kr_title_defaults(KR_TITLE_CAPTION, "Later");
    kr_title *title = kr_title_create(&request, 4 * WIDTH, 4 * HEIGHT, fresh_log());
    for (int opacity = 0; opacity <= 1; opacity++) {
        kr_picture picture = kr_picture_create(4 * WIDTH, 4 * HEIGHT);
        memset(picture.pixels, 255, kr_picture_bytes(&picture));
        kr_title_draw(title, 0, opacity, &picture);
        size_t dark = 0;
        for (size_t i = 0; i < kr_picture_bytes(&picture); i++) {
            dark += picture.pixels[i] < 64;
            assert_true(picture.pixels[i] == 255 || i > kr_picture_bytes(&picture) / 4 * 3);
        }
        assert_int_equal(dark > 1000, opacity);
        kr_picture_release(&picture);
    }
    kr_title_destroy(title);
}

TEST(credits_roll_evenly_from_below_the_frame_to_above_it) {
    kr_title_request request = kr_title_defaults(KR_TITLE_CREDITS, "HEAD\tHILL\nHAT\tHALL");
    assert_near(measure_at(request, 0, WIDTH, HEIGHT).area, 0, 0);
    assert_near(measure_at(request, 1, WIDTH, HEIGHT).area, 0, 0);
    ink low = measure_at(request, 0.3, WIDTH, HEIGHT);
    ink middle = measure_at(request, 0.5, WIDTH, HEIGHT);
    ink high = measure_at(request, 0.7, WIDTH, HEIGHT);
    assert_int_equal(middle.lines, 2);
    assert_true(low.top > middle.top + 0.2);
    assert_near(low.top - middle.top, middle.top - high.top, 2.0 / HEIGHT);
    assert_true(measure(kr_title_defaults(KR_TITLE_CREDITS, "Role\t")).right < 0.5);
    assert_true(measure(kr_title_defaults(KR_TITLE_CREDITS, "\tName")).left > 0.5);
}

static char *fonts_for(const char *text, const char *font) {
    kr_title_request request = card(text);
    request.font = font;
    kr_title *title = kr_title_create(&request, WIDTH, HEIGHT, fresh_log());
    char *fonts = kr_text_format("%s", kr_title_fonts(title));
    kr_title_destroy(title);
    return fonts;
}

TEST(the_fonts_that_were_really_used_are_named) {
    const char *const cases[][3] = {{NULL, "DejaVu Sans 2.", ""},
                                    {"dejavu serif", "DejaVu Serif 2.", ""},
                                    {"DejaVu Serif Bold", "DejaVu Serif Bold 2.", ""},
                                    {"Bold", "DejaVu Sans Bold 2.", ""},
                                    {"Absent, DejaVu Sans Mono", "DejaVu Sans Mono 2.", ""},
                                    {"Absent", "DejaVu Sans 2.", "font 'Absent' is not installed"}};
    for (size_t i = 0; i < KR_COUNT(cases); i++) {
        char *fonts = fonts_for("Zoë", cases[i][0]);
        assert_ptr_equal(strstr(fonts, cases[i][1]), fonts);
        assert_said(cases[i][2]);
        assert_int_equal(!*said(), !*cases[i][2]);
        free(fonts);
    }
    free(fonts_for("a\U0010FFFC", NULL));
    assert_said("no installed font has 1 character of this text, starting with U+10FFFC");
}

TEST(bad_text_is_refused_and_no_text_draws_nothing) {
    kr_title_request request = card("\xFF");
    assert_null(kr_title_create(&request, WIDTH, HEIGHT, fresh_log()));
    assert_said("not valid UTF-8");
    static char line[9000];
    request.text = memset(line, 'x', sizeof line - 1);
    assert_null(kr_title_create(&request, WIDTH, HEIGHT, fresh_log()));
    assert_said("passes the limit");
    assert_near(measure(card("")).area + measure(card(" \n\n\t")).area, 0, 0);
    measure_at(card("A frame of one pixel"), 0, 1, 1);
}

static void create_and_draw(void *pictures, size_t index) {
    kr_log quiet;
    kr_log_open(&quiet, (kr_reporter){0});
    kr_title_request request = kr_title_defaults(KR_TITLE_CAPTION, "Threads, خيوط");
    kr_title *title = kr_title_create(&request, WIDTH, HEIGHT, &quiet);
    ((kr_picture *)pictures)[index] = draw_alone(title, 0, WIDTH, HEIGHT);
    kr_title_destroy(title);
    kr_log_close(&quiet);
}

TEST(threads_draw_alike) {
    kr_picture pictures[6] = {0};
    kr_threads_run(KR_COUNT(pictures), create_and_draw, pictures);
    for (size_t i = 0; i < KR_COUNT(pictures); i += 2) {
        assert_false(kr_picture_is_one_colour(&pictures[i]));
        assert_near(share_differing(pictures[i], pictures[i + 1], 0), 0, 0);
    }
}

RUN_TESTS(T(the_size_is_a_share_of_the_height_at_any_resolution), T(markup_is_only_text),
          T(arabic_letters_join), T(any_text_stays_inside_the_frame_wherever_it_is_anchored),
          T(a_long_title_wraps_before_it_shrinks), T(anchors_name_their_places),
          T(a_caption_stands_out_from_a_picture_of_its_own_colour_and_fades),
          T(credits_roll_evenly_from_below_the_frame_to_above_it),
          T(the_fonts_that_were_really_used_are_named),
          T(bad_text_is_refused_and_no_text_draws_nothing), T(threads_draw_alike))
