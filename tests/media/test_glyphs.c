#include "media/glyphs.h"
#include "media/logging.h"

static kr_glyphs outline(const char *text, double flatness) {
    kr_glyphs glyphs;
    kr_glyphs_request request = {text, "DejaVu Sans", flatness, KR_NOWHERE};
    assert_true(kr_glyphs_create(&request, fresh_log(), &glyphs));
    return glyphs;
}

// DejaVu Sans has 2048 units to the em. Its I is a rectangle from (201, 0) to (403, 1493), in a
// cell 604 wide.
TEST(an_i_has_the_font_s_own_measures) {
    kr_glyphs glyphs = outline("I I\nI", 0.002);
    assert_int_equal(glyphs.glyphs.count, 3);
    for (size_t i = 0; i < 3; i++) {
        const kr_outline *contour = &glyphs.glyphs.items[i].items[0];
        assert_int_equal(contour->count, 4);
        assert_near(kr_outline_area(contour), 202.0 * 1493 / 2048 / 2048, 2e-4);
        kr_vec3 middle = kr_vec3_scale(kr_vec3_add(contour->items[0], contour->items[2]), 0.5);
        const double xs[] = {302.0 / 2048, glyphs.width - 302.0 / 2048, glyphs.width / 2};
        assert_vec3_near(middle, kr_vec3_make(xs[i], 1493.0 / 4096 - (i == 2 ? 1.2 : 0), 0), 1e-3);
    }
    kr_glyphs_release(&glyphs);
}

TEST(holes_run_clockwise_in_text_of_any_length) {
    char text[301] = "";
    memset(text, 'B', sizeof text - 1);
    kr_glyphs glyphs = outline(text, 0.002);
    assert_int_equal(glyphs.glyphs.count, 300);
    for (size_t i = 0; i < glyphs.glyphs.count; i++) {
        const kr_glyph *glyph = &glyphs.glyphs.items[i];
        int holes = 0;
        for (size_t k = 0; k < glyph->count; k++) {
            holes += kr_outline_area(&glyph->items[k]) < 0;
        }
        assert_int_equal(glyph->count, 3);
        assert_int_equal(holes, 2);
    }
    kr_glyphs_release(&glyphs);
}

// A chord's sag goes with the square of its length.
TEST(a_sixteenth_of_the_flatness_takes_about_four_times_the_points) {
    kr_glyphs coarse = outline("O", 0.008);
    kr_glyphs fine = outline("O", 0.0005);
    assert_near((double)fine.glyphs.items[0].items[0].count /
                    (double)coarse.glyphs.items[0].items[0].count,
                4, 2);
    kr_glyphs_release(&coarse);
    kr_glyphs_release(&fine);
}

TEST(a_missing_glyph_is_left_out_with_a_warning) {
    kr_glyphs glyphs = outline("I\U0010FFFC", 0.002);
    assert_int_equal(glyphs.glyphs.count, 1);
    assert_said("U+10FFFC");
    kr_glyphs_release(&glyphs);
}

RUN_TESTS(T(an_i_has_the_font_s_own_measures), T(holes_run_clockwise_in_text_of_any_length),
          T(a_sixteenth_of_the_flatness_takes_about_four_times_the_points),
          T(a_missing_glyph_is_left_out_with_a_warning))
