// Lamps, glowing shapes and skies, against cases that have exact answers.
#include "trace/path/scene.h"

// One point of a floor, at the origin.
static scene *floor_point(kr_material material, int samples) {
    scene *s = create_scene(8, samples);
    look_down_at(s, grey(0), 1e-3);
    add_floor(s, material);
    return s;
}

// The share of a point's sky, by cosine, that a square fills which faces it from above. `ratio` is
// half its side over its height.
static double square_form_factor(double ratio) {
    double slope = ratio / sqrt(1 + ratio * ratio);
    return 4 / KR_PI * slope * atan(slope);
}

TEST(a_glowing_room_of_albedo_one_half_has_light_two) {
    for (kr_solid_kind kind = 0; kind < KR_TORUS; kind++) {
        scene *s = create_scene(8, 256);
        add_solid(s, kind, kr_vec3_make(0, 3, 3), kr_vec3_make(9, 7, 8), glowing(0.5, 1));
        assert_measures(s, 2, 0.01);
    }
}

TEST(depth_counts_bounces) {
    for (int depth = 0; depth < 3; depth++) {
        scene *s = create_scene(8, 128);
        s->settings.depth = depth;
        add_solid(s, KR_SPHERE, grey(0), grey(9), glowing(0.5, 1));
        assert_measures(s, 2 - pow(0.5, depth + 1), 0.01);
    }
}

TEST(a_glowing_ball_lights_by_its_solid_angle) {
    scene *s = floor_point(matte(1), 16);
    add_solid(s, KR_SPHERE, kr_vec3_make(0, 4, 0), grey(0.1), glowing(0, 1600));
    assert_measures(s, 1, 0.005);
}

TEST(a_flat_box_lights_as_its_face_does) {
    scene *s = floor_point(matte(1), 16);
    add_solid(s, KR_BOX, kr_vec3_make(0, 4.01, 0), kr_vec3_make(0.4, 0.01, 0.4), glowing(0, 50));
    assert_measures(s, 50 * square_form_factor(0.1), 0.003);
}

TEST(a_glowing_mesh_lights_alike_however_finely_it_is_cut) {
    static const uint32_t cells[] = {1, 3, 224}; // the last makes 100,352 triangles
    for (size_t i = 0; i < KR_COUNT(cells); i++) {
        scene *s = floor_point(matte(1), 64);
        add_sheet(s, kr_vec3_make(0, 2, 0), kr_vec3_make(1, 0, 0), kr_vec3_make(0, 0, 1), cells[i],
                  glowing(0, 3));
        assert_measures(s, 3 * square_form_factor(0.5), 0.01);
    }
}

// Only bounces find a CSG tree's light, so that is the mean by sampling the material alone.
TEST(sampling_lights_does_not_change_the_mean) {
    kr_material *floors = (kr_material[KR_SOLID_KINDS]){glass(0.5, 0), metal(0.6), plastic(0.3),
                                                        metal(0.15), matte(0.8)};
    floors[0].ior = 4; // so that enough bounces are reflected
    for (kr_solid_kind kind = 0; kind < KR_SOLID_KINDS; kind++) {
        double means[2];
        for (int is_sampled = 0; is_sampled < 2; is_sampled++) {
            scene *s = floor_point(floors[kind], 2048);
            s->settings.depth = 0;
            kr_solid lamp = make_solid(s, kind, kr_vec3_make(0.6, 1.5, 0),
                                       kr_vec3_make(1, 0.7, 0.5), glowing(0, 2));
            if (is_sampled) {
                KR_PUSH(s->snapshot.solids, lamp);
            } else {
                add_as_csg(s, lamp);
            }
            means[is_sampled] = measure(s).y;
        }
        assert_near(means[1], means[0], 0.015 * means[0]);
    }
}

TEST(light_through_frosted_glass_has_the_same_mean_too) {
    for (int thickness = 0; thickness < 2; thickness++) {
        double means[2];
        for (int is_sampled = 0; is_sampled < 2; is_sampled++) {
            scene *s = create_scene(8, 512);
            add_solid(s, KR_BOX, grey(0), kr_vec3_make(3, 3, 0.1), glass(0.5, thickness));
            kr_solid lamp =
                make_solid(s, KR_SPHERE, kr_vec3_make(1, 0, -2), grey(1), glowing(0, 2));
            if (is_sampled) {
                KR_PUSH(s->snapshot.solids, lamp);
            } else {
                add_as_csg(s, lamp);
            }
            means[is_sampled] = measure(s).y;
        }
        assert_near(means[1], means[0], 0.02 * means[0]);
    }
}

static kr_light bulb(kr_vec3 position, double candela) {
    return (kr_light){.kind = KR_LIGHT_POINT,
                      .position = position,
                      .direction = kr_vec3_make(0, -1, 0),
                      .is_physical = true,
                      .intensity = grey(candela)};
}

TEST(a_point_light_falls_off_with_the_square_of_the_distance) {
    scene *s = floor_point(matte(0.5), 4);
    add_light(s, bulb(kr_vec3_make(3, 4, 0), 100));
    assert_measures(s, 0.5 / KR_PI * 100 / 25 * 0.8, 0.005);
}

TEST(a_spot_lights_only_its_cone) {
    for (int is_inside = 0; is_inside < 2; is_inside++) {
        scene *s = floor_point(matte(1), 4);
        kr_light *spot = add_light(s, bulb(kr_vec3_make(3, 4, 0), 25 * KR_PI));
        spot->kind = KR_LIGHT_SPOT;
        spot->cutoff = kr_radians(is_inside ? 40 : 35); // the point is at 36.9 degrees
        spot->inner_cutoff = spot->cutoff - kr_radians(2);
        assert_near(measure(s).y, is_inside ? 0.8 : 0, 0.005);
    }
}

TEST(a_thousand_lamps_add_up) {
    scene *s = floor_point(matte(1), 64);
    double irradiance = 0;
    for (int i = 0; i < 1000; i++) {
        kr_vec3 position = random_vector(10);
        position.y = random_between(1, 3);
        double candela = random_between(0, 1);
        add_light(s, bulb(position, candela));
        irradiance += candela * position.y / pow(kr_vec3_length(position), 3);
    }
    assert_measures(s, irradiance / KR_PI, 0.02);
}

// Its radiance is 3.
static void add_rectangle(scene *s) {
    kr_light *lamp = add_light(s, bulb(kr_vec3_make(0, 2, 0), 3 * 4));
    lamp->kind = KR_LIGHT_RECTANGLE;
    lamp->width = lamp->height = 2;
}

TEST(a_rectangle_lights_by_its_form_factor_and_shows_in_mirrors) {
    scene *s = floor_point(matte(1), 64);
    add_rectangle(s);
    assert_measures(s, 3 * square_form_factor(0.5), 0.01);
    s = floor_point(metal(0), 4);
    add_rectangle(s);
    assert_measures(s, 3, 0.01);
}

TEST(a_rectangle_makes_the_caustic_that_a_glowing_sheet_does) {
    double means[2];
    for (int is_sheet = 0; is_sheet < 2; is_sheet++) {
        scene *s = floor_point(matte(0.5), 256);
        add_solid(s, KR_SPHERE, kr_vec3_make(0, 0.6, 0), grey(0.4), glass(0, 1));
        if (is_sheet) {
            add_sheet(s, kr_vec3_make(0, 2, 0), kr_vec3_make(1, 0, 0), kr_vec3_make(0, 0, 1), 1,
                      glowing(0, 3));
        } else {
            add_rectangle(s);
        }
        means[is_sheet] = measure(s).y;
    }
    assert_near(means[0], means[1], 0.01 * means[1]);
}

TEST(a_rectangle_among_many_lamps_is_sampled_alone_to_the_same_mean) {
    scene *s = floor_point(matte(1), 64);
    add_rectangle(s);
    for (int i = 0; i < 8; i++) {
        add_light(s, bulb(random_vector(5), 0));
    }
    assert_measures(s, 3 * square_form_factor(0.5), 0.01);
}

TEST(lamps_shine_through_glass) {
    scene *s = floor_point(matte(0.1), 16);
    add_solid(s, KR_BOX, kr_vec3_make(0, 2, 0), kr_vec3_make(0.5, 0.1, 0.5), glass(0, 1));
    add_sun(s, kr_vec3_make(0, 1, 0));
    assert_measures(s, 0.1 * 0.96 * 0.96, 0.01);
}

// One texel, 45 degrees up and towards +x, gives a level floor the radiance 1.
static void add_small_sun(scene *s) {
    enum { WIDTH = 514, ROW = 64, COLUMN = 385 };
    double top = KR_PI * ROW / (WIDTH / 2.0);
    double bottom = KR_PI * (ROW + 1) / (WIDTH / 2.0);
    add_panorama(s, WIDTH, 0);
    set_texel(s, COLUMN, ROW, (float)(WIDTH / (pow(sin(bottom), 2) - pow(sin(top), 2))));
}

// A slab at y = 1 covers x > 1, so its shadow covers x > 0.
static kr_frame render_shadow(double sky_turn) {
    scene *s = create_scene(16, 16);
    s->settings.sky_turn = sky_turn;
    look_down_at(s, grey(0), 1);
    add_floor(s, matte(1));
    add_solid(s, KR_BOX, kr_vec3_make(3, 1, 0), kr_vec3_make(2, 1e-3, 2), matte(0));
    add_small_sun(s);
    kr_frame frame = render(s);
    destroy_scene(s);
    return frame;
}

TEST(a_small_sun_in_a_panorama_casts_a_clean_sharp_shadow) {
    kr_frame frame = render_shadow(0);
    for (int y = 0; y < 16; y++) {
        for (int x = 0; x < 7; x++) {
            assert_near(light_at(&frame, x, y).y, 1, 0.05);
            assert_near(light_at(&frame, 15 - x, y).y, 0, 1e-6);
        }
    }
    assert_near(mean_within(&frame, (kr_rectangle){0, 0, 7, 16}).y, 1, 0.02);
    kr_frame_release(&frame);
}

TEST(the_sky_turns) {
    kr_frame frame = render_shadow(180);
    assert_near(mean_within(&frame, (kr_rectangle){0, 0, 16, 16}).y, 1, 0.02);
    kr_frame_release(&frame);
    // A quarter turn counter-clockwise takes +x to -z, where the camera looks.
    scene *s = create_scene(4, 1);
    s->settings.sky_turn = 90;
    add_panorama(s, 8, 0);
    for (int i = 0; i < 16; i++) {
        set_texel(s, 4 + i % 4, i / 4, 2);
    }
    assert_measures(s, 2, 1e-5);
}

// Half the sky is sampled, and the other half is left to bounces.
TEST(a_panorama_lights_at_its_own_values) {
    kr_material floors[] = {matte(1), metal(0.5)};
    for (size_t i = 0; i < KR_COUNT(floors); i++) {
        scene *s = floor_point(floors[i], 256);
        add_panorama(s, 64, 1);
        for (int k = 0; k < 32 * 32; k++) {
            set_texel(s, k % 32, k / 32, 5);
        }
        assert_measures(s, 3, 0.01);
    }
}

TEST(bad_texels_never_reach_the_frame) {
    scene *s = create_scene(16, 16);
    s->snapshot.camera.field_of_view = 2;
    add_solid(s, KR_SPHERE, grey(0), grey(3), plastic(0.2));
    add_panorama(s, 16, 1);
    static const float bad[] = {NAN, INFINITY, -INFINITY, -5, 3e38F};
    for (int i = 0; i < 16 * 8; i += 3) {
        set_texel(s, i % 16, i / 16, bad[i % 5]);
    }
    kr_frame frame = render(s);
    for (int i = 0; i < 16 * 16 * 4; i++) {
        assert_true(frame.light.values[i] >= 0 && isfinite(frame.light.values[i]));
    }
    kr_frame_release(&frame);
    destroy_scene(s);
}

TEST(a_bare_model_gets_the_studio_sky_or_its_panorama_alone) {
    scene *s = floor_point(matte(1), 16);
    s->snapshot.has_studio_lights = true;
    assert_measures(s, 1, 0.35);
    s = floor_point(matte(1), 16);
    s->snapshot.has_studio_lights = true;
    s->snapshot.ambient = grey(1);
    add_sun(s, kr_vec3_make(0, 1, 0));
    add_panorama(s, 8, 0.25F);
    assert_measures(s, 0.25, 0.001);
}

TEST(a_closed_room_does_not_spend_shadow_rays_on_the_sky) {
    kr_vec3 means[2];
    for (int has_sky = 0; has_sky < 2; has_sky++) {
        scene *s = create_scene(4, 4);
        add_solid(s, KR_BOX, grey(0), grey(9), glowing(0.5, 1));
        if (has_sky) {
            add_small_sun(s);
        }
        means[has_sky] = measure(s);
    }
    assert_vec3_near(means[1], means[0], 0); // even the noise is the same
}

RUN_TESTS(T(a_closed_room_does_not_spend_shadow_rays_on_the_sky),
          T(a_glowing_room_of_albedo_one_half_has_light_two), T(depth_counts_bounces),
          T(a_flat_box_lights_as_its_face_does), T(a_glowing_ball_lights_by_its_solid_angle),
          T(a_glowing_mesh_lights_alike_however_finely_it_is_cut),
          T(sampling_lights_does_not_change_the_mean),
          T(light_through_frosted_glass_has_the_same_mean_too),
          T(a_point_light_falls_off_with_the_square_of_the_distance),
          T(a_spot_lights_only_its_cone), T(a_thousand_lamps_add_up),
          T(a_rectangle_lights_by_its_form_factor_and_shows_in_mirrors),
          T(a_rectangle_among_many_lamps_is_sampled_alone_to_the_same_mean),
          T(lamps_shine_through_glass), T(a_rectangle_makes_the_caustic_that_a_glowing_sheet_does),
          T(a_small_sun_in_a_panorama_casts_a_clean_sharp_shadow), T(the_sky_turns),
          T(a_panorama_lights_at_its_own_values), T(bad_texels_never_reach_the_frame),
          T(a_bare_model_gets_the_studio_sky_or_its_panorama_alone))
