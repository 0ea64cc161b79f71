// How surfaces scatter light, against cases that have exact answers.
#include "trace/path/scene.h"

// A ball that fills the picture, under a uniform white sky.
static scene *furnace(kr_material material) {
    scene *s = create_scene(16, 128);
    s->snapshot.background = grey(1);
    s->snapshot.camera.size = 2;
    add_solid(s, KR_SPHERE, grey(0), grey(1.42), material);
    return s;
}

TEST(a_white_matte_ball_vanishes_under_a_white_sky) {
    scene *s = furnace(matte(1));
    kr_frame frame = render(s);
    for (int i = 0; i < 16 * 16; i++) {
        assert_vec3_near(light_at(&frame, i % 16, i / 16), grey(1), 1e-3);
    }
    kr_frame_release(&frame);
    destroy_scene(s);
    assert_measures(furnace(matte(0.5)), 0.5, 0.005);
}

TEST(no_white_material_gains_or_loses_light) {
    for (int i = 0; i <= 5; i++) {
        double roughness = i / 5.0;
        kr_material coated = metal(0.5);
        coated.clearcoat = 1;
        coated.clearcoat_roughness = roughness;
        assert_measures(furnace(metal(roughness)), 1, 0.005);
        assert_measures(furnace(plastic(roughness)), 1, 0.005);
        assert_measures(furnace(coated), 1, 0.005);
        assert_measures(furnace(glass(roughness, 0)), 1, 0.005);
        assert_measures(furnace(glass(roughness, 1)), 1, i == 0 ? 0.002 : 0.03);
    }
}

// Many of its inner reflections are total.
TEST(a_clear_box_vanishes_too) {
    scene *s = create_scene(16, 32);
    s->snapshot.background = grey(1);
    add_solid(s, KR_BOX, grey(0), grey(1.8), glass(0, 1));
    s->snapshot.solids.items->frame.linear = rotation_about(kr_vec3_make(1, 2, 0), 40);
    assert_measures(s, 1, 0.005);
}

// Looks at a floor from 0 to 90 degrees off its normal, under a white sky.
static scene *glance_at(kr_material material, double degrees) {
    scene *s = create_scene(8, 256);
    kr_vec3 back = kr_vec3_make(0, cos(kr_radians(degrees)), sin(kr_radians(degrees)));
    s->snapshot.camera = kr_camera_make(back, kr_vec3_scale(back, -1), kr_vec3_make(1, 0, 0), 1e-3);
    s->snapshot.background = grey(1);
    add_floor(s, material);
    return s;
}

TEST(glass_reflects_as_fresnel_says) {
    kr_material black = glass(0, 1);
    black.base_colour = grey(0);
    assert_measures(glance_at(black, 0), 0.04, 0.01);
    // At Brewster's angle, only the light that is polarised across the plane is reflected.
    double across = (1.5 * 1.5 - 1) / (1.5 * 1.5 + 1);
    assert_measures(glance_at(black, kr_degrees(atan(1.5))), across * across / 2, 0.01);
}

TEST(a_clear_coat_reflects_over_a_black_base) {
    kr_material coated = matte(0);
    coated.clearcoat = 0.5;
    assert_measures(glance_at(coated, 0), 0.02, 0.02);
}

// Head on, GGX gives F / (4 pi alpha^2). Masking takes less than 1% at this roughness.
TEST(a_metal_has_the_highlight_of_ggx) {
    scene *s = create_scene(4, 16);
    kr_material gold = metal(0.3);
    gold.base_colour = grey(0.6);
    s->settings.softness = 1e-6;
    look_down_at(s, grey(0), 1);
    add_floor(s, gold);
    add_sun(s, kr_vec3_make(0, 1, 0));
    assert_measures(s, 0.6 / (4 * 0.09 * 0.09), 0.02);
}

// A slab of thickness 1 at 45 degrees shifts a ray by sin(i - r) / cos(r).
TEST(glass_bends_light_as_snell_says) {
    scene *s = create_scene(32, 16);
    s->snapshot.camera.size = 2;
    add_solid(s, KR_BOX, kr_vec3_make(0, 0, 1), kr_vec3_make(3, 3, 0.5), glass(0, 1));
    kr_mat3 turn = rotation_about(kr_vec3_make(0, 1, 0), 45);
    kr_affine *frame = &s->snapshot.solids.items->frame;
    frame->linear = kr_mat3_multiply(turn, frame->linear);
    add_solid(s, KR_BOX, kr_vec3_make(-5, 0, -4), kr_vec3_make(5, 5, 0.1), glowing(0, 1));
    s->settings.depth = 2;
    double refracted = asin(sqrt(0.5) / 1.5);
    double shift = sin(KR_PI / 4 - refracted) / cos(refracted);
    double reflected = 0.0502; // by Fresnel's equations
    assert_measures(s, (1 + shift) / 2 * (1 - reflected) * (1 - reflected), 0.01);
}

TEST(glass_absorbs_as_beer_says) {
    scene *s = create_scene(8, 256);
    kr_material tinted = glass(0, 1);
    tinted.attenuation_colour = kr_vec3_make(1, 0.5, 0.25);
    tinted.attenuation_distance = 0.5;
    s->snapshot.camera.size = 1;
    add_solid(s, KR_BOX, grey(0), kr_vec3_make(2, 2, 0.5), tinted);
    add_wall(s, -1, 2, glowing(0, 1));
    assert_vec3_near(measure(s), kr_vec3_scale(kr_vec3_make(1, 0.25, 0.0625), 0.96 * 0.96), 0.005);
}

TEST(alpha_blends_and_dims_shadows) {
    kr_material veil = matte(0);
    veil.alpha_mode = KR_ALPHA_BLEND;
    veil.alpha = 0.25;
    scene *s = create_scene(8, 64);
    add_wall(s, 0, 3, matte(1));
    add_wall(s, 1, 3, veil);
    add_sun(s, kr_vec3_make(0, 0, 1));
    assert_measures(s, 0.75 * 0.75, 0.01);
}

TEST(textures_are_filtered_in_linear_light) {
    enum { SIDE = 64 };
    uint8_t checks[SIDE * SIDE * 3];
    for (int i = 0; i < SIDE * SIDE * 3; i++) {
        checks[i] = (i / 3 + i / 3 / SIDE) % 2 ? 255 : 0;
    }
    scene *s = create_scene(4, 1);
    kr_material checked = glowing(0, 1);
    checked.maps[KR_MAP_EMISSION] = add_map(s, SIDE, SIDE, checks);
    add_wall(s, 0, 1, checked);
    assert_measures(s, 0.5, 0.01);
}

// The map leans the normal 45 degrees towards the picture's right, where `sun` is or is not.
static scene *leaning_wall(bool is_mirrored, kr_vec3 sun) {
    scene *s = create_scene(4, 16);
    kr_material bumpy = matte(1);
    bumpy.maps[KR_MAP_NORMAL] = add_map(s, 1, 1, (uint8_t[]){218, 128, 218});
    kr_mesh *wall = add_wall(s, 0, 2, bumpy);
    for (size_t i = 0; is_mirrored && i < wall->vertex_count; i++) {
        wall->vertices[i].uv[0] *= -1;
    }
    add_sun(s, sun);
    return s;
}

TEST(a_normal_map_follows_mirrored_uvs) {
    assert_measures(leaning_wall(false, kr_vec3_make(1, 0, 1)), 1, 0.01);
    assert_measures(leaning_wall(true, kr_vec3_make(-1, 0, 1)), 1, 0.01);
    assert_near(measure(leaning_wall(true, kr_vec3_make(1, 0, 1))).y, 0, 0.06);
}

TEST(a_normal_map_has_no_black_rim) {
    kr_material materials[] = {matte(1), metal(0), metal(0.4)};
    for (size_t i = 0; i < KR_COUNT(materials); i++) {
        scene *s = furnace(materials[i]);
        s->snapshot.materials->maps[KR_MAP_NORMAL] = add_map(s, 1, 1, (uint8_t[]){240, 128, 180});
        s->snapshot.camera.size = 3;
        kr_frame frame = render(s);
        for (int k = 0; k < 16 * 16; k++) {
            assert_near(light_at(&frame, k % 16, k / 16).y, 1, 0.06);
        }
        kr_frame_release(&frame);
        destroy_scene(s);
    }
}

// The view meets the floor at a slope of 1 in 200, so its mirror image meets the strip.
TEST(a_flat_mirror_is_true_at_a_grazing_angle) {
    scene *s = create_scene(2, 4);
    s->snapshot.camera = kr_camera_make(kr_vec3_make(0, 0.05, 10), kr_vec3_make(0, -0.005, -1),
                                        kr_vec3_make(0, 1, 0), 1e-4);
    add_floor(s, metal(0));
    add_sheet(s, kr_vec3_make(0, 0.05, -10), kr_vec3_make(1, 0, 0), kr_vec3_make(0, 0.02, 0), 1,
              glowing(0, 1));
    assert_measures(s, 1, 0.05);
}

RUN_TESTS(T(a_flat_mirror_is_true_at_a_grazing_angle),
          T(a_white_matte_ball_vanishes_under_a_white_sky),
          T(no_white_material_gains_or_loses_light), T(a_clear_box_vanishes_too),
          T(glass_reflects_as_fresnel_says), T(a_clear_coat_reflects_over_a_black_base),
          T(a_metal_has_the_highlight_of_ggx), T(glass_bends_light_as_snell_says),
          T(glass_absorbs_as_beer_says), T(alpha_blends_and_dims_shadows),
          T(textures_are_filtered_in_linear_light), T(a_normal_map_follows_mirrored_uvs),
          T(a_normal_map_has_no_black_rim))
