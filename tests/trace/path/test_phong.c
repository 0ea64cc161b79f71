// Scenes made for Phong's formula under the path tracer, against the formula.
#include "trace/path/scene.h"

#include "model/light_encoding.h"

// A Phong floor under one lamp at the cosine 0.75, as a screen shows it.
static kr_vec3 show_phong(kr_material material, double ambient, kr_light lamp, kr_vec3 background) {
    scene *s = create_scene(4, 64);
    look_down_at(s, grey(0), 1e-3);
    add_floor(s, material);
    s->snapshot.ambient = grey(ambient);
    s->snapshot.background = background;
    lamp.position = kr_vec3_make(0, 3, sqrt(7));
    lamp.direction = kr_vec3_scale(lamp.position, -0.25);
    add_light(s, lamp);
    return kr_srgb_encode_colour(measure(s));
}

TEST(phong_scenes_are_about_as_bright_and_as_coloured_as_the_formula) {
    for (int i = 0; i < 24; i++) {
        kr_vec3 colour = kr_vec3_add(grey(0.6), random_vector(0.3));
        double ambient = random_between(0, 0.4);
        bool fades = i % 3 == 2;
        kr_light lamp = {.kind = i % 3 ? KR_LIGHT_POINT : KR_LIGHT_DIRECTIONAL,
                         .diffuse = kr_vec3_add(grey(0.7), random_vector(0.2)),
                         .attenuation = kr_vec3_make(1, 0, fades ? 1.0 / 32 : 0)};
        kr_vec3 background = i % 2 ? kr_vec3_add(grey(0.5), random_vector(0.5)) : grey(0);
        kr_vec3 shown = show_phong(phong(colour, 0), ambient, lamp, background);
        for (int c = 0; c < 3; c++) {
            double level = ambient + 0.75 * lamp.diffuse.at[c] / (fades ? 1.5 : 1);
            assert_near(shown.at[c], colour.at[c] * level, 0.08);
        }
    }
}

// The key lamp is hidden, so the floor has the level of the fill lamp and the ambient light alone.
TEST(a_shadow_is_about_as_deep_as_the_formula_makes_it) {
    scene *s = create_scene(4, 64);
    look_down_at(s, grey(0), 1e-3);
    add_floor(s, phong(grey(1), 0));
    add_solid(s, KR_SPHERE, kr_vec3_make(3, 3, 0), grey(0.5), matte(0));
    s->snapshot.ambient = grey(0.1);
    add_light(s,
              (kr_light){.diffuse = grey(1), .direction = kr_vec3_unit(kr_vec3_make(-1, -1, 0))});
    add_light(s, (kr_light){.diffuse = grey(0.3), .direction = kr_vec3_make(0, -1, 0)});
    assert_near(kr_srgb_encode(measure(s).y), 0.4, 0.04);
}

// Adding light in place of levels would come out about a fifth darker.
TEST(a_mirror_adds_its_level_to_the_colour_beneath) {
    for (int i = 0; i < 16; i++) {
        kr_vec3 colour = kr_vec3_add(grey(0.4), random_vector(0.1));
        double specular = random_between(0.3, 1);
        double mirrored = random_between(0.2, 0.3) / specular;
        kr_vec3 shown = show_phong(phong(colour, specular), 0.15, (kr_light){.diffuse = grey(1)},
                                   grey(mirrored));
        for (int c = 0; c < 3; c++) {
            assert_near(shown.at[c], colour.at[c] * 0.9 + specular * mirrored, 0.05);
        }
    }
}

TEST(a_pane_adds_its_level_to_what_is_behind) {
    scene *s = create_scene(4, 64);
    kr_material pane = phong(grey(0), 0);
    pane.emissive = grey(0.3);
    pane.transparent = grey(0.5);
    add_wall(s, 0, 3, pane);
    s->snapshot.background = grey(0.6);
    assert_near(kr_srgb_encode(measure(s).y), 0.3 + 0.5 * 0.6, 0.05);
}

// A pane that is a full mirror as well must not let through more than arrives.
TEST(a_pane_leaves_a_lamp_the_level_that_the_formula_does) {
    for (int i = 0; i < 8; i++) {
        scene *s = create_scene(4, 16);
        kr_material pane = phong(grey(0), i % 2);
        pane.transparent = grey(random_between(0.3, 1));
        look_down_at(s, grey(0), 1e-3);
        add_floor(s, phong(grey(0.8), 0));
        add_sheet(s, kr_vec3_make(0, 5, 0), kr_vec3_make(0.5, 0, 0), kr_vec3_make(0, 0, 0.5), 1,
                  pane);
        add_light(s, (kr_light){.diffuse = grey(1), .direction = kr_vec3_make(0, -1, 0)});
        assert_near(kr_srgb_encode(measure(s).y), 0.8 * pane.transparent.y, 0.05);
    }
}

// The view is straight down, so the highlight has the cosine 0.75 too.
TEST(a_highlight_adds_its_level_to_the_colour_beneath) {
    kr_material material = phong(kr_vec3_make(0.2, 0.4, 0.6), 0.5);
    material.shininess = 2;
    kr_light lamp = {.diffuse = grey(0.4), .specular = kr_vec3_make(1, 0.5, 0)};
    kr_vec3 wanted =
        kr_vec3_add_scaled(kr_vec3_scale(lamp.specular, 0.5 * 0.75 * 0.75), material.diffuse, 0.4);
    assert_vec3_near(show_phong(material, 0.1, lamp, grey(0)), wanted, 0.08);
}

// The formula clips both to white.
TEST(a_white_sky_does_not_wash_out_a_shiny_colour) {
    kr_vec3 shown = show_phong(phong(kr_vec3_make(0.6, 0.1, 0.1), 1), 0.2,
                               (kr_light){.diffuse = grey(1)}, grey(1));
    assert_true(shown.x > shown.y + 0.3 && shown.x < 1);
}

// Beside a black wall that is `gap` away, under a sun that is overhead.
static double level_beside_wall(double gap, double occlusion) {
    scene *s = create_scene(4, 256);
    look_down_at(s, grey(0), 1e-3);
    add_floor(s, phong(grey(1), 0));
    add_solid(s, KR_BOX, kr_vec3_make(gap + 1, 0, 0), kr_vec3_make(1, 3, 20), phong(grey(0), 0));
    s->snapshot.ambient = grey(0.3);
    s->settings.occlusion = occlusion;
    s->settings.softness = 1e-4;
    add_light(s, (kr_light){.diffuse = grey(0.5), .direction = kr_vec3_make(0, -1, 0)});
    return kr_srgb_encode(measure(s).y);
}

// Half of the directions keep the ambient level, and half have only the sun's.
TEST(a_wall_hides_ambient_light_from_a_sunlit_floor_only_nearby) {
    double half_hidden = (kr_srgb_decode(0.8) + kr_srgb_decode(0.5)) / 2;
    assert_near(level_beside_wall(0.01, 10), kr_srgb_encode(half_hidden), 0.05);
    assert_near(level_beside_wall(1, 0.5), 0.8, 0.05);
}

RUN_TESTS(T(phong_scenes_are_about_as_bright_and_as_coloured_as_the_formula),
          T(a_shadow_is_about_as_deep_as_the_formula_makes_it),
          T(a_mirror_adds_its_level_to_the_colour_beneath),
          T(a_pane_adds_its_level_to_what_is_behind),
          T(a_highlight_adds_its_level_to_the_colour_beneath),
          T(a_pane_leaves_a_lamp_the_level_that_the_formula_does),
          T(a_white_sky_does_not_wash_out_a_shiny_colour),
          T(a_wall_hides_ambient_light_from_a_sunlit_floor_only_nearby))
