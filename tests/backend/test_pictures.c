// What both renderers must draw. RENDERER in the environment holds the flags that pick one.
#include "support/scenes.h"
#include "support/support.h"

// 101x61, so a unit at z = 0 is 61 / 6 pixels, and the middle pixel is on the z axis.
static kr_picture draw(const char *scene, const char *flags) {
    char *all = kr_text_format("width=101 height=61 %s %s", flags, getenv("RENDERER"));
    kr_picture picture = render_text(scene, all);
    free(all);
    return picture;
}

#define expect_middle(scene, flags, red, green, blue)                                              \
    do {                                                                                           \
        kr_picture drawn = draw(scene, flags);                                                     \
        assert_pixel(&drawn, 50, 30, red, green, blue);                                            \
        kr_picture_release(&drawn);                                                                \
    } while (0)

TEST(pictures_are_upright_and_unsheared) {
    kr_picture picture =
        draw(FRONT_CAMERA GLOWING("1 0 0")
                 GLOWING("0 1 0") "#background 0 0 1"
                                  "#shape_box 0 -5 5 0 9.9 9.9 0 #shape_box 1 5 5 0 9.9 9.9 0",
             "");
    for (int y = 0; y < 61; y++) {
        for (int x = 0; x < 101; x++) {
            assert_pixel(&picture, x, y, y < 30 && x < 50, y < 30 && x > 50, y >= 30 || x == 50);
        }
    }
    kr_picture_release(&picture);
}

// The light is 5 away, at a cosine of 0.8, and the middle of a spot's beam is 0.6 from that way.
TEST(lights_follow_the_formula) {
#define SHINY_WALL                                                                                 \
    FRONT_CAMERA                                                                                   \
    "#ambient 0.1 0 0 #material 0 0.05 0  1 1 1  0.5 0.5 0.5  0 0 0.5 3  0 0 0 1 -1 !!" WALL("0",  \
                                                                                             "3")
    double highlight = 0.5 * pow(0.8, 3);
    expect_middle(SHINY_WALL "#light_dir 1 1 1  -3 0 -4", "depth=0", 0.5, 0.45, 0.4 + highlight);
    double f = 1 / (0.5 + 0.1 * 5 + 0.04 * 25);
    expect_middle(SHINY_WALL "#light_point 0.2 0 0  1 1 1  0 0 2  3 0 4  0.5 0.1 0.04", "depth=0",
                  0.1 + f * 0.6, 0.05 + f * 0.4, f * (0.4 + 2 * highlight));
    f = pow(0.6, 1.5);
    expect_middle(SHINY_WALL "#light_spot 0.2 0 0  1 1 1  1 1 1  3 0 4  -1 0 0  1 0 0  1 1.5",
                  "depth=0", 0.1 + f * 0.6, 0.05 + f * 0.4, f * (0.4 + highlight));
}

TEST(a_spot_on_two_triangles_makes_a_round_pool) {
    kr_picture picture =
        draw(FRONT_CAMERA MATTE("9 9 9") "#light_spot 1 1 1 0 0 2 0 0 -1 1 0 0 0.785398 0" WALL(
                 "0", "9"),
             "");
    for (int y = 0; y < 61; y++) {
        for (int x = 0; x < 101; x++) {
            double beyond = hypot(x - 50, y - 30) - 2 * 61.0 / 6;
            if (fabs(beyond) > 0.1) {
                assert_pixel(&picture, x, y, beyond < 0, beyond < 0, beyond < 0);
            }
        }
    }
    kr_picture_release(&picture);
}

static kr_picture draw_at_scale(double scale, double shift) {
    char *scene = kr_text_format(
        "#camera %.12g %.12g %.12g 0 -1 -2 0 1 0 0.6 #light_point .7 .7 .7 %.12g %.12g %.12g 1 0 0 "
        "#light_dir .3 .3 .3 1 -1 0" MATTE(
            "1 1 1") "#group_begin %g 0 0 %g 0 %g 0 %g 0 0 %g %g 0 0 0 1"
                     " #shape_sphere 0 -1.2 1 0 1 #shape_cone 0 1.2 1 0 1 2"
                     " #group_begin 1 0 0 0 0 0 1 0 0 -1 0 0 0 0 0 1" WALL(
                         "0", "50") "#group_end #group_end",
        shift, shift + 5 * scale, shift + 9 * scale, shift + 3 * scale, shift + 6 * scale,
        shift + 4 * scale, scale, shift, scale, shift, scale, shift);
    kr_picture picture = draw(scene, "");
    free(scene);
    return picture;
}

TEST(scale_and_position_do_not_matter) {
    const double cases[][2] = {{1e-3, 0}, {1e4, 0}, {1, 1e4}, {1e-3, 1e4}};
    for (size_t i = 0; i < KR_COUNT(cases); i++) {
        assert_near(
            share_differing(draw_at_scale(1, 0), draw_at_scale(cases[i][0], cases[i][1]), 4), 0,
            0.002);
    }
}

TEST(a_core_shows_through_its_shell_in_any_order) {
#define SHELL_AND_CORE                                                                             \
    FRONT_CAMERA "#material 0 0 0.2  0 0 0  0 0 0  0 0 0 1  0.5 0.8 0.5 1 -1 !!" GLOWING("1 1 0")
    expect_middle(SHELL_AND_CORE "#shape_sphere 0 0 0 0 2 #shape_sphere 1 0 0 0 1", "", 0.5, 0.8,
                  0.2);
    expect_middle(SHELL_AND_CORE "#shape_sphere 1 0 0 0 1 #shape_sphere 0 0 0 0 2", "", 0.5, 0.8,
                  0.2);
    expect_middle(SHELL_AND_CORE "#shape_sphere 0 0 0 0 2 #shape_sphere 1 0 0 0 1", "depth=0", 0, 0,
                  0.2);
}

// Red over green is not green over red.
TEST(glass_layers_are_sorted_at_each_pixel) {
#define TWO_GLASSES                                                                                \
    FRONT_CAMERA "#material 0.4 0 0  0 0 0  0 0 0  0 0 0 1  0.5 0.5 0.5 1 -1 !!"                   \
                 "#material 0 0.4 0  0 0 0  0 0 0  0 0 0 1  0.5 0.5 0.5 1 -1 !!"
    expect_middle(TWO_GLASSES "#shape_sphere 1 0 0 0 1 #shape_sphere 0 0 0 0 2", "", 0.45, 0.3, 0);
    expect_middle(TWO_GLASSES "#shape_sphere 1 0 0 1 1 #shape_sphere 0 0 0 0 1", "", 0.25, 0.5, 0);
}

// The blockers hang between the light and the wall's middle, clear of the camera's ray.
TEST(all_lights_cast_shadows_and_glass_tints_them) {
    const char *lights[] = {"dir 1 1 1 -3 0 -4", "point 1 1 1 6 0 8 1 0 0",
                            "spot 1 1 1 6 0 8 -3 0 -4 1 0 0 0.5 1"};
    for (size_t i = 0; i < KR_COUNT(lights); i++) {
        for (int glass = 0; glass < 2; glass++) {
            char *scene =
                kr_text_format(FRONT_CAMERA MATTE("1 1 1") GLASS("0.9 0.5 0", "1")
                                   WALL("0", "9") "#light_%s #shape_sphere %d 1.5 0 2 0.7",
                               lights[i], glass);
            expect_middle(scene, "", glass * 0.8 * 0.81, glass * 0.8 * 0.25, 0);
            expect_middle(scene, "no-shadows", 0.8, 0.8, 0.8);
            free(scene);
        }
    }
}

// The pane's diagonal is on the line to the light.
TEST(a_pane_tints_light_once) {
    expect_middle(
        FRONT_CAMERA MATTE("1 1 1") GLASS("0.9 0.5 0", "1") "#light_dir 1 1 1 0 0 -1" WALL(
            "0", "3") "#group_begin 1 0 0 0 0 1 0 0 0 0 1 20 0 0 0 1" WALL("1", "1") "#group_end",
        "", 0.9, 0.5, 0);
}

TEST(twenty_lights_and_a_hundred_groups) {
    kr_text scene = {0};
    kr_text_append(&scene, FRONT_CAMERA MATTE("1 1 1"));
    for (int i = 0; i < 20; i++) {
        kr_text_append(&scene, " #light_point 0.05 0.025 0 %f %f 4 1 0 0", 3 * cos(i), 3 * sin(i));
    }
    kr_text_append(&scene, " #static_affine 1 0 0 0 0 1 0 0 0 0 1 0 -100 0 0 1");
    for (int i = 0; i < 200; i++) {
        kr_text_append(&scene,
                       i < 100 ? " #group_begin 1 0 0 1 0 1 0 0 0 0 1 0 0 0 0 1" : " #group_end");
        kr_text_append(&scene, i == 99 ? " #shape_box 0 0 0 -0.5 1 1 1" : " ");
    }
    expect_middle(scene.bytes, "", 0.8, 0.4, 0);
    free(scene.bytes);
}

TEST(an_empty_view_and_a_lack_of_light_are_told) {
    expect_middle(
        FRONT_CAMERA MATTE(
            "1 1 1") "#background .5 .5 .5 #light_dir 1 1 1 0 0 -1 #shape_sphere 0 0 0 20 1",
        "", 0.5, 0.5, 0.5);
    assert_said("scene.ray: warning: nothing is in view");
    expect_middle(FRONT_CAMERA "#light_dir 1 1 1 0 0 -1", "background=white", 1, 1, 1);
    assert_said("scene.ray: warning: nothing is in view");
    expect_middle(FRONT_CAMERA MATTE("1 1 1") "#background 1 1 1 #shape_sphere 0 0 0 0 1", "", 0, 0,
                  0);
    assert_said("scene.ray: warning: the scene has no light");
}

#define LIT_FROM_THE_FRONT                                                                         \
    FRONT_CAMERA MATTE("1 0.5 0") "#light_dir 1 1 1 0 0 -1 #background 0 0 1 "
#define MIRRORED(shape) "#group_begin -1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1 " shape " #group_end"

TEST(mirrored_shapes_are_lit_from_outside) {
    write_file("mirror.key", "#DOFS 1 j #DURATION 1 #FRAMES 1 -1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1");
    expect_middle(LIT_FROM_THE_FRONT MIRRORED("#shape_sphere 0 0 0 0 1"), "cull", 1, 0.5, 0);
    expect_middle(LIT_FROM_THE_FRONT MIRRORED(WALL("0", "1")), "cull", 1, 0.5, 0);
    expect_middle(LIT_FROM_THE_FRONT "#dynamic_affine j " WALL("0", "1"),
                  "cull key=mirror.key factor=slerp", 1, 0.5, 0);
}

TEST(back_faces_are_drawn_unless_culled) {
#define TURNED_AWAY                                                                                \
    LIT_FROM_THE_FRONT "#group_begin -1 0 0 0 0 1 0 0 0 0 -1 0 0 0 0 1" WALL("0", "1") "#group_"   \
                                                                                       "end"
    expect_middle(TURNED_AWAY, "", 0, 0, 0);
    expect_middle(TURNED_AWAY, "cull", 0, 0, 1);
    expect_middle(LIT_FROM_THE_FRONT "#shape_sphere 0 0 0 10 3", "", 0, 0, 0);
    expect_middle(LIT_FROM_THE_FRONT "#shape_sphere 0 0 0 10 3", "cull", 0, 0, 1);
}

TEST(singular_matrices_flatten_triangles_and_hide_solids) {
#define FLATTENED(shape)                                                                           \
    LIT_FROM_THE_FRONT "#group_begin 1 0 0 0 0 1 0 0 0 0 0 0 0 0 0 1 " shape " #group_end"
#define SLOPING "#group_begin 1 0 0 0 0 1 0 0 0 3 1 0 0 0 0 1" WALL("0", "1") "#group_end"
    write_file("sloping.ray", MATTE("1 0.5 0") SLOPING);
    expect_middle(FLATTENED(SLOPING), "", 1, 0.5, 0);
    expect_middle(FLATTENED("#ray_file sloping.ray #ray_file_instance 0"), "", 1, 0.5, 0);
    expect_middle(FLATTENED("#shape_sphere 0 0 0 0 1"), "", 0, 0, 1);
    write_file("half.key", "#DOFS 1 j #DURATION 2 #FRAMES 2 1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1 -1 0 0 "
                           "0 0 -1 0 0 0 0 1 0 0 0 0 1");
    expect_middle(LIT_FROM_THE_FRONT "#dynamic_affine j #shape_sphere 0 0 0 0 1",
                  "key=half.key time=0.5", 0, 0, 1);
}

TEST(csg_keeps_each_solid_s_material_and_moves_with_joints) {
#define DENTED                                                                                     \
    LIT_FROM_THE_FRONT MATTE(                                                                      \
        "0 1 0") "#ray_file ball.ray #shape_difference #shape_box 0 0 0 0 4 4 2"
    write_file("ball.ray", MATTE("0 1 0") "#shape_sphere 0 0 0 1 1");
    write_file("away.key", "#DOFS 1 j #DURATION 2 #FRAMES 2 1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1 1 0 0 "
                           "0 0 1 0 0 0 0 1 0 9 0 0 1");
    expect_middle(DENTED " #dynamic_affine j #ray_file_instance 0", "key=away.key", 0, 1, 0);
    expect_middle(DENTED " #dynamic_affine j #ray_file_instance 0", "key=away.key time=1", 1, 0.5,
                  0);
    expect_middle(DENTED " #shape_box 1 0 0 0 1 1 2", "", 0, 0, 1); // a hole as deep as the box
    expect_middle(DENTED " #shape_difference #shape_box 1 0 0 0 2 2 3 #shape_box 1 0 0 0 1 1 1", "",
                  0, 1, 0);
    expect_middle(LIT_FROM_THE_FRONT
                  "#shape_intersection #shape_list_begin #shape_sphere 0 0 0 2 1 "
                  "#shape_sphere 0 0 0 -2 1 #shape_list_end",
                  "", 0, 0, 1);
}

// The top left square of the checker is dark; it has eight a side.
TEST(textures_are_upright_on_triangles_and_solids) {
#define TEXTURED                                                                                   \
    FRONT_CAMERA "#texture " DATA                                                                  \
                 "/ray/checker.png #material 1 1 1 0 0 0 0 0 0 0 0 0 1 0 0 0 1 0 !! "
    const char *scenes[] = {TEXTURED WALL("0", "3"), TEXTURED "#shape_box 0 0 0 -1 6 6 2",
                            TEXTURED "#shape_sphere 0 0 0 0 2.5",
                            TEXTURED "#shape_cylinder 0 0 0 -2 2 6"};
    for (size_t i = 0; i < KR_COUNT(scenes); i++) {
        kr_picture picture = draw(scenes[i], "width=404 height=244");
        assert_pixel(&picture, 202 - 16, 122 - 16, 0x5a / 255.0, 0x6a / 255.0, 0x80 / 255.0);
        assert_pixel(&picture, 202 + 16, 122 - 16, 0xf2 / 255.0, 0xef / 255.0, 0xe8 / 255.0);
        kr_picture_release(&picture);
    }
}

TEST(samples_measure_coverage) {
    const char *counts[] = {"adaptive", "samples=2", "samples=4", "samples=16"};
    for (size_t i = 0; i < KR_COUNT(counts); i++) {
        expect_middle(FRONT_CAMERA GLOWING("1 1 1") "#shape_box 0 2 0 0 4 4 0", counts[i], 0.5, 0.5,
                      0.5);
    }
}

TEST(a_shot_keys_lights_materials_and_visibility) {
    const char *scene = FRONT_CAMERA
        "#background 0 0 1 #light_dir 1 1 1 0 0 -1 #joint_begin hand #joint_end"
        " #material 0 0 0  0 0 0  1 1 1  0 0 0 1  0 0 0 1 -1 !paint! #joint_begin wall " WALL(
            "0", "3") "#joint_end";
    write_file(
        "a.json", "%s",
        "{\"version\": 1, \"lights\": {\"0\": {\"colour\": [[0, 0], [2, [1, 0.5, 0]], [3, 0]]},"
        " \"torch\": {\"type\": \"spot\", \"on\": \"hand\", \"position\": [0, 1, 0], \"cutoff\": "
        "5}},"
        " \"materials\": {\"paint\": {\"diffuse\": [[2, 1], [3, [0.5, 1, 0]]], \"transparent\": "
        "[[4, 0], [5, 0.5]]}},"
        " \"joints\": {\"wall\": {\"visible\": [[0, true], [6, false]]},"
        " \"hand\": {\"translate\": [0, 0, 4], \"rotate\": [[2, [0, 0, 0]], [3, [90, 0, 0]]]}}}");
    expect_middle(scene, "shot=a.json time=1", 0.5, 0.25, 0);
    expect_middle(scene, "shot=a.json time=3", 0.5, 1, 0);
    expect_middle(scene, "shot=a.json time=3 set=hand.visible=false", 0, 0, 0);
    expect_middle(scene, "shot=a.json time=5.9", 0.5, 1, 0.5);
    expect_middle(scene, "shot=a.json time=6", 0, 0, 1);
}

// Two boxes of one size, at different distances.
TEST(an_orthographic_view_has_no_perspective) {
    kr_picture picture =
        draw(FRONT_CAMERA GLOWING(
                 "1 1 1") "#shape_box 0 -2 0 5 2.1 2.1 1 #shape_box 0 2 0 -50 2.1 2.1 1",
             "set=camera.size=6.1");
    for (int y = 0; y < 61; y++) {
        for (int x = 0; x < 101; x++) {
            bool inside = abs(abs(x - 50) - 20) <= 10 && abs(y - 30) <= 10;
            assert_pixel(&picture, x, y, inside, inside, inside);
        }
    }
    kr_picture_release(&picture);
}

TEST(a_scene_without_a_camera_is_framed_whole) {
    kr_picture picture = draw(GLOWING("1 1 1") "#shape_box 0 500 0 0 30 10 20", "");
    int lit_rows = 0;
    for (int y = 0; y < 61; y++) {
        assert_pixel(&picture, 0, y, 0, 0, 0);
        assert_pixel(&picture, 100, y, 0, 0, 0);
        lit_rows += kr_picture_at(&picture, 50, y)[0] > 0;
    }
    assert_in_range(lit_rows, 30, 59);
    kr_picture_release(&picture);
}

RUN_TESTS(T(pictures_are_upright_and_unsheared), T(lights_follow_the_formula),
          T(a_spot_on_two_triangles_makes_a_round_pool), T(scale_and_position_do_not_matter),
          T(a_core_shows_through_its_shell_in_any_order), T(glass_layers_are_sorted_at_each_pixel),
          T(all_lights_cast_shadows_and_glass_tints_them), T(a_pane_tints_light_once),
          T(twenty_lights_and_a_hundred_groups), T(an_empty_view_and_a_lack_of_light_are_told),
          T(mirrored_shapes_are_lit_from_outside), T(back_faces_are_drawn_unless_culled),
          T(singular_matrices_flatten_triangles_and_hide_solids),
          T(csg_keeps_each_solid_s_material_and_moves_with_joints),
          T(textures_are_upright_on_triangles_and_solids), T(samples_measure_coverage),
          T(a_shot_keys_lights_materials_and_visibility),
          T(an_orthographic_view_has_no_perspective), T(a_scene_without_a_camera_is_framed_whole))
