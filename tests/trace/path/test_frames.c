// What the path tracer puts in a frame: pixels, alpha, effects and passes.
#include "trace/path/scene.h"

#include "model/light_encoding.h"

// Some of everything, in a picture that no size of tile divides.
static scene *busy_scene(int samples) {
    scene *s = create_scene(38, samples);
    kr_material coated = plastic(0.6);
    coated.clearcoat = 1;
    coated.maps[KR_MAP_BASE_COLOUR] = add_map(s, 2, 1, (uint8_t[]){255, 40, 0, 0, 90, 200});
    s->snapshot.camera.position.y = 0.6;
    s->snapshot.camera.aperture = 0.05;
    s->snapshot.camera.focus = 5;
    s->settings.fog = 30;
    s->settings.alpha = true;
    add_floor(s, coated);
    add_solid(s, KR_SPHERE, kr_vec3_make(-0.5, 0.4, 0), grey(0.4), glass(0.2, 1));
    add_solid(s, KR_TORUS, kr_vec3_make(0.5, 0.3, 0), grey(0.4), metal(0.3));
    add_solid(s, KR_CONE, kr_vec3_make(0, 1.2, 0), grey(0.2), glowing(0.5, 9));
    add_as_csg(s, make_solid(s, KR_CYLINDER, kr_vec3_make(0, 0.3, -1), grey(0.3), matte(0.7)));
    add_sheet(s, kr_vec3_make(0, 3, 0), kr_vec3_make(1, 0, 0), kr_vec3_make(0, 0, 1), 3,
              glowing(0, 2));
    add_solid(s, KR_BOX, kr_vec3_make(0, 0.1, 0.6), grey(0.1), phong(grey(0.5), 0.6));
    s->snapshot.ambient = grey(0.2);
    add_sun(s, kr_vec3_make(1, 2, 3));
    add_panorama(s, 16, 0.2F);
    set_texel(s, 3, 2, 40);
    kr_sprite puff = {grey(0.8), grey(0.7), 0.3F, {0.5F, 0.5F, 0.5F}, .opacity = 0.6F};
    KR_PUSH(s->snapshot.sprites, puff);
    return s;
}

static void assert_same_plane(const kr_plane *a, const kr_plane *b) {
    assert_memory_equal(a->values, b->values,
                        sizeof(float) * (size_t)(a->width * a->height * a->channels));
}

TEST(pixels_do_not_depend_on_tiles_or_the_instruction_set) {
    static const int samples[] = {KR_ADAPTIVE_SAMPLES, 5};
    for (size_t i = 0; i < KR_COUNT(samples); i++) {
        scene *s = busy_scene(samples[i]);
        kr_frame first = render(s);
        s->tile = 3 * KR_PATH_BLOCK;
        s->settings.simd = KR_SIMD_BASELINE;
        kr_frame second = render(s);
        assert_same_plane(&first.light, &second.light);
        assert_same_plane(&first.guides, &second.guides);
        for (int pass = 0; pass < KR_PASS_COUNT; pass++) {
            assert_same_plane(&first.passes[pass], &second.passes[pass]);
        }
        kr_frame_release(&first);
        kr_frame_release(&second);
        destroy_scene(s);
    }
}

TEST(what_stands_still_keeps_its_noise) {
    kr_frame frames[2];
    for (int i = 0; i < 2; i++) {
        scene *s = create_scene(16, 8);
        look_down_at(s, grey(0), 1);
        add_floor(s, matte(0.5));
        add_solid(s, KR_BOX, kr_vec3_make(1, 1, 0), grey(0.5), glowing(0, 5));
        add_solid(s, KR_SPHERE, kr_vec3_make(0.4, 0.02, 0.3 + 0.1 * i), grey(0.02), matte(0.5));
        frames[i] = render(s);
        destroy_scene(s);
    }
    for (int i = 0; i < 8 * 8; i++) {
        assert_vec3_near(light_at(&frames[0], i % 8, i / 8), light_at(&frames[1], i % 8, i / 8),
                         1e-6);
    }
    kr_frame_release(&frames[0]);
    kr_frame_release(&frames[1]);
}

// A white sheet over black that covers x < `edge`, seen without perspective.
static scene *half_covered(int side, double edge) {
    scene *s = create_scene(side, 64);
    s->snapshot.camera.size = 2;
    add_sheet(s, kr_vec3_make(edge - 2, 0, 0), kr_vec3_make(2, 0, 0), kr_vec3_make(0, 2, 0), 1,
              glowing(0, 1));
    return s;
}

TEST(a_half_covered_pixel_has_half_the_light) {
    assert_int_equal(kr_level_from_float((float)kr_srgb_encode(measure(half_covered(1, 0)).y)),
                     188);
}

TEST(moments_are_averaged) {
    scene *s = half_covered(4, 0);
    kr_body moved = *s->snapshot.bodies.items;
    moved.frame.translation.x = 0.5;
    kr_snapshot moments[] = {s->snapshot, s->snapshot};
    moments[1].bodies.items = &moved;
    kr_frame frame = render_moments(s, moments, 2);
    static const double wanted[] = {1, 1, 0.5, 0};
    for (int x = 0; x < 4; x++) {
        assert_near(light_at(&frame, x, 1).y, wanted[x], 1e-6);
    }
    kr_frame_release(&frame);
    destroy_scene(s);
}

// The edge sweeps across the picture, so the light falls evenly from left to right.
TEST(few_samples_share_out_many_moments) {
    enum { MOMENTS = 48 };
    static const int samples[] = {1, 3, 4};
    for (size_t k = 0; k < KR_COUNT(samples); k++) {
        scene *s = half_covered(32, -1);
        s->settings.samples = samples[k];
        kr_body moved[MOMENTS];
        kr_snapshot *moments = KR_NEW(kr_snapshot, MOMENTS);
        for (int i = 0; i < MOMENTS; i++) {
            moved[i] = *s->snapshot.bodies.items;
            moved[i].frame.translation.x = 2 * (i + 0.5) / MOMENTS;
            moments[i] = s->snapshot;
            moments[i].bodies.items = &moved[i];
        }
        kr_frame frame = render_moments(s, moments, MOMENTS);
        free(moments);
        for (int x = 0; x < 32; x += 8) {
            assert_near(mean_within(&frame, (kr_rectangle){x, 0, 8, 32}).y, 1 - (x + 4) / 32.0,
                        0.04);
        }
        kr_frame_release(&frame);
        destroy_scene(s);
    }
}

// The edge is spread over a disc of radius 1. A chord at half the radius cuts off this share of it.
TEST(a_lens_blurs_what_is_out_of_focus) {
    scene *s = half_covered(4, -0.5);
    s->snapshot.camera.size = 1e-3;
    s->snapshot.camera.aperture = 2;
    s->snapshot.camera.focus = 2.5;
    assert_measures(s, 1.0 / 3 - sqrt(3) / (4 * KR_PI), 0.02);
}

TEST(fog_takes_half_of_a_colour_at_its_distance) {
    scene *s = half_covered(4, 2);
    s->settings.fog = 2.5;
    s->settings.fog_colour = kr_vec3_make(1, 0, 0);
    assert_vec3_near(measure(s), kr_vec3_make(1, 0.25, 0.25), 1e-4);
}

TEST(smoke_hides_and_sparks_add) {
    for (int glows = 0; glows < 2; glows++) {
        scene *s = half_covered(2, 2);
        s->snapshot.camera.size = 1e-3;
        kr_vec3 centre = kr_vec3_make(0, 0, 1);
        kr_sprite sprite = {centre,        centre, 0.5F, {1, 0, 0}, .opacity = glows ? 1 : 0.75F,
                            .glows = glows};
        KR_PUSH(s->snapshot.sprites, sprite);
        assert_vec3_near(measure(s), glows ? kr_vec3_make(2, 1, 1) : kr_vec3_make(1, 0.25, 0.25),
                         0.01);
    }
}

// A slab lets through (1 - R) / (1 + R), with all its inner reflections.
TEST(glass_is_see_through_and_takes_no_colour_from_a_removed_background) {
    scene *s = create_scene(4, 1024);
    s->settings.alpha = true;
    s->snapshot.camera.size = 4;
    s->snapshot.background = kr_vec3_make(0, 1, 0);
    add_solid(s, KR_BOX, grey(0), grey(1), glass(0, 1));
    kr_frame frame = render(s);
    const float *middle = kr_plane_at(&frame.light, 1, 1);
    assert_near(middle[3], 1 - 0.96 * 0.96, 0.005);
    assert_near(middle[1] - (1 - middle[3]), middle[0], 1e-4);
    assert_near(kr_plane_at(&frame.light, 0, 0)[3], 0, 1e-6);
    assert_vec3_near(light_at(&frame, 0, 0), kr_vec3_make(0, 1, 0), 1e-6);
    kr_frame_release(&frame);
    destroy_scene(s);
}

static kr_vec3 pass_at(const kr_frame *frame, kr_pass pass, int x, int y) {
    return kr_vec3_from_floats(kr_plane_at(&frame->passes[pass], x, y));
}

TEST(passes_show_the_first_surface_and_guides_what_a_mirror_shows) {
    scene *s = create_scene(4, 4);
    s->snapshot.camera.size = 4;
    add_wall(s, 7, 3, matte(0.25));
    add_wall(s, 2, 1, metal(0));
    kr_frame frame = render(s);
    assert_near(*kr_plane_at(&frame.passes[KR_PASS_DEPTH], 1, 1), 3, 1e-5);
    assert_near(*kr_plane_at(&frame.passes[KR_PASS_ID], 1, 1), 2, 0);
    assert_vec3_near(pass_at(&frame, KR_PASS_NORMAL, 1, 1), kr_vec3_make(0, 0, 1), 1e-5);
    assert_vec3_near(pass_at(&frame, KR_PASS_ALBEDO, 1, 1), grey(1), 1e-5);
    assert_vec3_near(pass_at(&frame, KR_PASS_NORMAL, 0, 0), grey(0), 0);
    assert_near(*kr_plane_at(&frame.passes[KR_PASS_ID], 0, 0), 0, 0);
    kr_guide guide;
    memcpy(&guide, kr_plane_at(&frame.guides, 1, 1), sizeof guide);
    assert_vec3_near(kr_vec3_from_floats(guide.albedo), grey(0.25), 1e-3);
    assert_vec3_near(kr_vec3_from_floats(guide.normal), kr_vec3_make(0, 0, -1), 1e-5);
    kr_frame_release(&frame);
    destroy_scene(s);
}

TEST(units_do_not_matter) {
    static const double units[] = {1e-6, 1, 1e6};
    for (size_t i = 0; i < KR_COUNT(units); i++) {
        scene *s = create_scene(4, 16);
        s->snapshot.bounds = kr_bounds_empty();
        s->snapshot.camera.position.z = units[i];
        s->snapshot.camera.field_of_view = 1e-3;
        add_wall(s, 0, 5 * units[i], matte(1));
        add_solid(s, KR_SPHERE, kr_vec3_make(0, 0, 4 * units[i]), grey(units[i]), glowing(0, 16));
        assert_measures(s, 1, 0.01);
    }
}

// Paths that its colour scatters are left out, or every pixel would have another guide.
TEST(a_coloured_mirror_gives_an_even_guide) {
    scene *s = create_scene(4, 16);
    look_down_at(s, grey(0), 1);
    add_floor(s, phong(grey(0.4), 1));
    s->snapshot.background = grey(0.2);
    kr_frame frame = render(s);
    const kr_guide *guides = (const kr_guide *)frame.guides.values;
    for (int i = 0; i < 4 * 4; i++) {
        assert_near(guides[i].albedo[1], guides[0].albedo[1], 1e-4);
        assert_true(guides[i].depth > 0); // so it is not taken for the sky, which is never denoised
    }
    kr_frame_release(&frame);
    destroy_scene(s);
}

// Half the paths see red and half green. Two channels then have the variance 1/4.
TEST(noise_in_the_hue_alone_counts_as_variance) {
    scene *s = half_covered(1, 0);
    s->snapshot.materials->emission = kr_vec3_make(1, 0, 0);
    s->snapshot.background = kr_vec3_make(0, 1, 0);
    kr_frame frame = render(s);
    assert_near(((const kr_guide *)frame.guides.values)->variance, 0.25 * 2 / 3 / 63, 1e-5);
    kr_frame_release(&frame);
    destroy_scene(s);
}

RUN_TESTS(T(a_coloured_mirror_gives_an_even_guide),
          T(pixels_do_not_depend_on_tiles_or_the_instruction_set),
          T(what_stands_still_keeps_its_noise), T(a_half_covered_pixel_has_half_the_light),
          T(moments_are_averaged), T(few_samples_share_out_many_moments),
          T(a_lens_blurs_what_is_out_of_focus), T(fog_takes_half_of_a_colour_at_its_distance),
          T(smoke_hides_and_sparks_add),
          T(glass_is_see_through_and_takes_no_colour_from_a_removed_background),
          T(passes_show_the_first_surface_and_guides_what_a_mirror_shows), T(units_do_not_matter),
          T(noise_in_the_hue_alone_counts_as_variance))
