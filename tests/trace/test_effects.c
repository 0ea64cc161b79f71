// Blur, soft light, skies and glow, against geometry. Most run in both renderers.
#include "media/png.h"
#include "support/scenes.h"
#include "support/support.h"

#include <stdio.h>

// Ten pixels a unit at z = 0, and the middle pixel is on the z axis.
enum { MIDDLE = 30 };

static const char *const renderers[] = {"ray", "gl"};

static kr_picture draw(const char *scene, const char *flags, const char *renderer) {
    char *all = kr_text_format("width=61 height=61 %s renderer=%s", flags, renderer);
    kr_picture picture = render_text(scene, all);
    free(all);
    return picture;
}

#define CAMERA "#camera 0 0 10  0 0 -1  0 1 0  0.5920753 "

static double red_at(const kr_picture *picture, int x, int y) {
    return kr_picture_at(picture, x, y)[0] / 255.0;
}

// Over the rows about the middle, which evens out noise.
static double red_of_column(const kr_picture *picture, int x) {
    double sum = 0;
    for (int y = MIDDLE - 5; y <= MIDDLE + 5; y++) {
        sum += red_at(picture, x, y);
    }
    return sum / 11;
}

// The share of a unit disc that lies before a straight edge at `x`.
static double disc_before(double x) {
    x = kr_clamp(x, -1, 1);
    return 1 - (acos(x) - x * sqrt(1 - x * x)) / KR_PI;
}

// A box on an arm makes a quarter turn while the shutter is open. A chord would cut inside it.
TEST(motion_blur_follows_the_arc) {
    write_file("spin.json", "%s",
               "{\"version\": 1, \"joints\": {\"j\": {\"rotate\": [[0, [0, 0, -90]], [1, [0, 0, "
               "0]], [2, [0, 0, 90]]]}}}");
    for (size_t i = 0; i < KR_COUNT(renderers); i++) {
        kr_picture picture =
            draw(CAMERA GLOWING("1 1 1") "#joint_begin j #shape_box 0 2 0 0 1 1 0.001 #joint_end",
                 "shot=spin.json time=1 fps=1 shutter=360 moments=64 no-shadows", renderers[i]);
        // At a radius of 2 the box spans 2 asin(1/4) of the quarter turn.
        double share = 2 * asin(0.25) / (KR_PI / 2);
        assert_near(red_at(&picture, MIDDLE + 20, MIDDLE), share, 2.0 / 64);
        assert_near(red_at(&picture, MIDDLE + 18, MIDDLE - 9), share, 2.0 / 64);
        assert_near(red_at(&picture, MIDDLE + 13, MIDDLE), 0, 0);
        assert_near(red_at(&picture, MIDDLE, MIDDLE - 20), 0, 0);
        kr_picture_release(&picture);
    }
}

// A bar makes half a turn while the shutter is open, so it sweeps a disc evenly.
TEST(a_fast_wheel_blurs_into_a_disc_by_default) {
    write_file(
        "wheel.json", "%s",
        "{\"version\": 1, \"joints\": {\"j\": {\"rotate\": {\"axis\": \"z\", \"spin\": 180}}}}");
    kr_picture picture =
        draw(CAMERA GLOWING("1 1 1") "#joint_begin j #shape_box 0 0 0 0 5.6 0.4 0.001 #joint_end",
             "shot=wheel.json time=1 fps=1 shutter=360 adaptive no-shadows", "ray");
    for (int degrees = 0; degrees < 360; degrees += 3) {
        int x = (int)lround(22 * cos(kr_radians(degrees)));
        int y = (int)lround(22 * sin(kr_radians(degrees)));
        assert_near(red_at(&picture, MIDDLE + x, MIDDLE + y), 2 * asin(2 / hypot(x, y)) / KR_PI,
                    0.025);
    }
    kr_picture_release(&picture);
}

// An edge moves ten pixels while the shutter is open, either way, and leaves an even ramp.
TEST(a_moving_edge_leaves_a_ramp_as_long_as_its_path) {
    static const char *const samplings[] = {"adaptive", "samples=256 moments=256"};
    for (int i = 0; i < 4; i++) {
        int way = i % 2 ? 1 : -1;
        write_file("slide.json",
                   "{\"version\": 1, \"joints\": {\"j\": {\"translate\": "
                   "[[0, [%d, 0, 0]], [1, [0, 0, 0]], [2, [%d, 0, 0]]]}}}",
                   -way, way);
        char *flags =
            kr_text_format("shot=slide.json time=1 fps=1 shutter=360 %s", samplings[i / 2]);
        kr_picture picture =
            draw(CAMERA GLOWING("1 1 1") "#joint_begin j #shape_box 0 5 0 0 10 10 0.001 #joint_end",
                 flags, "ray");
        for (int x = -8; x <= 8; x += 4) {
            assert_near(red_of_column(&picture, MIDDLE + x), kr_clamp(0.5 + x / 10.0, 0, 1),
                        i < 2 ? 0.05 : 0.015);
        }
        kr_picture_release(&picture);
        free(flags);
    }
}

// With the focus halfway, a point of the wall is seen over a disc as wide as the lens.
TEST(a_lens_blurs_an_edge_by_its_circle_of_confusion) {
    const char *scene = CAMERA GLOWING("1 1 1") "#shape_box 0 5 0 0 10 10 0.001";
    for (size_t i = 0; i < KR_COUNT(renderers); i++) {
        kr_picture blurred = draw(scene, "aperture=2 focus=5 samples=64 no-shadows", renderers[i]);
        kr_picture sharp = draw(scene, "aperture=2 focus=10 adaptive no-shadows", renderers[i]);
        for (int x = -14; x <= 14; x += 4) {
            assert_near(red_of_column(&blurred, MIDDLE + x), disc_before(x / 10.0), 0.035);
            assert_near(red_of_column(&sharp, MIDDLE + x), x > 0, 0);
        }
        kr_picture_release(&blurred);
        kr_picture_release(&sharp);
    }
}

// The edge is behind the camera, 20 from the wall, so the penumbra reaches 20 tan(3 degrees).
TEST(soft_shadows_widen_with_the_light_s_apparent_radius) {
    const char *scene = CAMERA MATTE("1 1 1") "#light_dir 1 1 1 0 0 -1" WALL(
        "0", "4") "#shape_box 0 -5 0 20 10 10 0.001";
    for (size_t i = 0; i < KR_COUNT(renderers); i++) {
        kr_picture picture = draw(scene, "soft-shadows=3 adaptive", renderers[i]);
        for (int x = -14; x <= 14; x += 4) {
            assert_near(red_of_column(&picture, MIDDLE + x),
                        disc_before(x / (200 * tan(kr_radians(3)))), i == 0 ? 0.02 : 0.09);
        }
        kr_picture_release(&picture);
    }
}

#define AMBIENT_WALL                                                                               \
    CAMERA "#ambient 1 1 1 #light_dir 0 0 0 0 0 -1 #material 0 0 0 1 1 1 0 0 0 0 0 0 1 0 0 0 1 "   \
           "-1 !!" WALL("0", "4")

// A ceiling at h blocks a ray at the cosine c with the chance 1 - (h / (c D))^2. Over the
// hemisphere that leaves k (1 - ln k), with k = (h / D)^2.
TEST(occlusion_fades_with_distance) {
    const char *scene = AMBIENT_WALL "#shape_box 0 0 0 20 999 999 0.001";
    kr_picture picture = draw(scene, "occlusion=40 light-samples=256", "ray");
    assert_near(red_of_column(&picture, MIDDLE), 0.25 * (1 - log(0.25)), 0.01);
    kr_picture_release(&picture);
    picture = draw(scene, "occlusion=19", "ray");
    assert_near(red_of_column(&picture, MIDDLE), 1, 0);
    kr_picture_release(&picture);
    picture = draw(AMBIENT_WALL, "occlusion=1 no-shadows", "gl");
    assert_said("warning: --renderer gl draws no ambient occlusion");
    kr_picture_release(&picture);
}

TEST(noise_is_the_same_in_every_frame_and_on_every_cpu) {
    const char *scene =
        AMBIENT_WALL MATTE("1 1 1") "#light_point 1 1 1 3 3 5 1 0 0 #shape_sphere 1 0 0 1 1";
#define NOISY                                                                                      \
    "adaptive width=130 aperture=0.3 soft-shadows=5 occlusion=2 shutter=180 moments=3 "            \
    "light-samples=8 "
    assert_near(share_differing(draw(scene, NOISY "time=0 threads=1 simd=baseline", "ray"),
                                draw(scene, NOISY "time=7 threads=3", "ray"), 0),
                0, 0);
}

static void save_png(const char *path, kr_picture picture) {
    kr_png_encoder *encoder = kr_png_encoder_create();
    size_t size = 0;
    const void *bytes = kr_png_encode(encoder, &picture, 0, NULL, &size);
    FILE *file = fopen(path, "wbe");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
    kr_png_encoder_destroy(encoder);
    kr_picture_release(&picture);
}

// In the panorama, red rises with longitude and green with the angle from the zenith.
TEST(the_sky_goes_by_direction) {
    kr_picture ramps = kr_picture_create(256, 256);
    for (int i = 0; i < 256 * 256; i++) {
        memcpy(kr_picture_at(&ramps, i % 256, i / 256), (uint8_t[]){i % 256, i / 256, 0}, 3);
    }
    save_png("ramps.png", ramps);
    const char *scene = "#camera 0 0 0  1 1 -1.7320508  0 1 0  1 #background 1 0 0";
    double rise = 1 / sqrt(5);
    for (size_t i = 0; i < KR_COUNT(renderers); i++) {
        kr_picture picture = draw(scene, "sky=0,0,1", renderers[i]);
        assert_pixel(&picture, MIDDLE, MIDDLE, pow(1 - rise, 3), 0, 1 - pow(1 - rise, 3));
        kr_picture_release(&picture);
        picture =
            draw("#camera 0 5 0  0 -1 -2  0 1 0  1 #background 1 0 0 #light_dir 0 0 0 0 -1 0 "
                 "#material 0 0 0 0 0 0 0 0 0 .5 .5 .5 1 0 0 0 1 -1 !! #shape_box 0 0 0 0 99 1 99",
                 "sky=0,0,1 no-shadows", renderers[i]);
        assert_pixel(&picture, MIDDLE, MIDDLE, pow(1 - rise, 3) / 2, 0, (1 - pow(1 - rise, 3)) / 2);
        kr_picture_release(&picture);
        picture = draw(scene, "sky-picture=ramps.png", renderers[i]);
        assert_pixel(&picture, MIDDLE, MIDDLE, 0.5 + 30.0 / 360, acos(rise) / KR_PI, 0);
        kr_picture_release(&picture);
    }
}

// Each pixel covers several of the checker's squares.
TEST(distant_textures_are_averaged_except_at_one_sample) {
    kr_picture checker = kr_picture_create(300, 300);
    for (int i = 0; i < 300 * 300; i++) {
        memset(kr_picture_at(&checker, i % 300, i / 300), (i % 300 + i / 300) % 2 * 255, 3);
    }
    save_png("fine.png", checker);
#define FINE                                                                                       \
    CAMERA                                                                                         \
    "#texture fine.png #material 1 1 1 0 0 0 0 0 0 0 0 0 1 0 0 0 1 0 !! #background .5 .5 .5 "
    const char *scenes[] = {FINE WALL("0", "2.1"), FINE "#shape_sphere 0 0 0 0 1",
                            FINE "#shape_box 0 1 1 0 1.1 1.1 3"};
    for (size_t i = 0; i < KR_COUNT(scenes); i++) {
        kr_picture picture = draw(scenes[i], "adaptive", "ray");
        for (int k = 0; k < 61 * 61; k++) {
            assert_near(red_at(&picture, k % 61, k / 61), 0.5, 0.025);
        }
        assert_true(share_differing(draw(scenes[i], "", "ray"), picture, 6) > 0.02);
    }
}

TEST(only_bright_pixels_glow_and_their_halo_is_round) {
    const char *dim = CAMERA GLOWING("0.69 0.5 0") "#shape_sphere 0 0 0 0 1";
    assert_near(share_differing(draw(dim, "glow=5", "ray"), draw(dim, "", "ray"), 0), 0, 0);
    kr_picture picture = draw(CAMERA GLOWING("1 0 0") "#shape_sphere 0 0 0 0 1", "glow=1", "ray");
    for (int x = 11; x < 24; x += 3) {
        double level = red_at(&picture, MIDDLE + x, MIDDLE);
        assert_true(level > red_at(&picture, MIDDLE + x + 3, MIDDLE));
        assert_pixel(&picture, MIDDLE, MIDDLE - x, level, 0, 0);
    }
    kr_picture_release(&picture);
}

TEST(presets_yield_to_flags) {
    const char *scene = CAMERA GLOWING("1 1 1") "#shape_sphere 0 0 0 0 2";
    assert_near(share_differing(draw(scene, "adaptive preset=good", "ray"),
                                draw(scene, "samples=16", "ray"), 0),
                0, 0);
    assert_near(share_differing(draw(scene, "adaptive preset=final", "ray"),
                                draw(scene, "samples=64", "ray"), 0),
                0, 0);
    assert_near(share_differing(draw(scene, "samples=2 preset=final", "ray"),
                                draw(scene, "samples=2", "ray"), 0),
                0, 0);
}

RUN_TESTS(T(motion_blur_follows_the_arc), T(a_fast_wheel_blurs_into_a_disc_by_default),
          T(a_moving_edge_leaves_a_ramp_as_long_as_its_path),
          T(a_lens_blurs_an_edge_by_its_circle_of_confusion),
          T(soft_shadows_widen_with_the_light_s_apparent_radius), T(occlusion_fades_with_distance),
          T(noise_is_the_same_in_every_frame_and_on_every_cpu), T(the_sky_goes_by_direction),
          T(distant_textures_are_averaged_except_at_one_sample),
          T(only_bright_pixels_glow_and_their_halo_is_round), T(presets_yield_to_flags))
