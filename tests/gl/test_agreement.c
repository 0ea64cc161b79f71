// OpenGL against the ray tracer, which shares no drawing code with it.
#include "support/scenes.h"
#include "support/support.h"

#define SIZE "width=240 height=180 "

static double disagreement(const char *scene, const char *flags, int levels) {
    char *traced = kr_text_format(SIZE "%s", flags);
    char *drawn = kr_text_format(SIZE "%s renderer=gl", flags);
    double share = share_differing(render_text(scene, traced), render_text(scene, drawn), levels);
    free(traced);
    free(drawn);
    return share;
}

static const char *const lights[] = {
    "#light_dir .2 .2 .2  1 .9 .8  1 1 1  -1 -2 -2",
    "#light_point .2 .2 .2  1 .9 .8  1 1 1  3 4 6  .5 .02 .005",
    "#light_spot .2 .2 .2  1 .9 .8  1 1 1  3 4 6  -3 -4 -6  1 0 0  .45 3",
};

static const char *const shapes[] = {
    "#shape_sphere 0 0 0 0 2",
    "#shape_box 0 0 0 0 3 2 3",
    "#shape_cylinder 0 0 0 0 1.5 3",
    "#shape_cone 0 0 0 0 2 4",
    "#shape_torus 0 0 0 0 .7 1.6",
    "#shape_torus 0 0 0 0 1.4 .9",
    "#vertex -3 -2 0 -1 0 1 0 1 #vertex 3 -2 0 1 0 1 1 1 #vertex 0 3 0 0 1 1 .5 0 #shape_triangle "
    "0 0 1 2",
    "#shape_difference #shape_torus 0 0 0 0 1 1.5 #shape_union #shape_list_begin #shape_cone 0 1 0 "
    "1.5 2 4"
    " #shape_cylinder 0 -1.5 0 1 .7 5 #shape_list_end",
};

// The shape is turned and sheared, so that it shows its top.
static char *make_scene(const char *light, const char *shape, int texture) {
    return kr_text_format(
        FRONT_CAMERA "%s #texture " DATA "/ray/checker.png"
                     " #material .05 0 0  .5 .5 .5  .7 .7 .7  .4 .4 .4 12  0 0 0 1 %d !!"
                     " #group_begin .9 .2 .4 0  .2 .8 -.5 0  -.4 .5 .7 0  0 0 0 1 %s #group_end",
        light, texture, shape);
}

TEST(every_shape_under_every_light) {
    for (size_t i = 0; i < KR_COUNT(shapes) * KR_COUNT(lights); i++) {
        char *scene = make_scene(lights[i % KR_COUNT(lights)], shapes[i / KR_COUNT(lights)], -1);
        assert_near(disagreement(scene, "depth=0 no-shadows", 3), 0, 0.006);
        free(scene);
    }
}

// Mipmaps blur the checker's edges, so only its squares are compared.
TEST(textures_lie_alike_on_every_shape) {
    for (size_t i = 0; i < KR_COUNT(shapes); i++) {
        char *scene = make_scene(lights[0], shapes[i], 0);
        assert_near(disagreement(scene, "depth=0 no-shadows", 60), 0, 0.01);
        free(scene);
    }
}

static void expect_like_shadows(const char *light, const char *surroundings) {
    char *scene = kr_text_format(
        FRONT_CAMERA MATTE(".8 .8 .8") "%s %s #shape_sphere 0 -2 0 -1 1"
                                       " #shape_cone 0 2 -2 -1 1 2 #shape_torus 0 1.5 1.5 -1 .2 .8 "
                                       "#shape_box 0 0 -1.5 0 .5 .5 .5",
        light, surroundings);
    assert_near(disagreement(scene, "", 8), 0, 0.005);
    assert_true(share_differing(render_text(scene, ""), render_text(scene, "no-shadows"), 8) >
                0.02);
    free(scene);
}

TEST(shadows_fall_alike) {
    for (size_t i = 0; i < KR_COUNT(lights); i++) {
        expect_like_shadows(lights[i], "#shape_box 0 0 0 -3 9 9 1");
    }
    // A light among the shapes, in a room, needs all the faces of its cube.
    expect_like_shadows("#light_point 1 1 1 0 0 -.5 1 0 0",
                        "#shape_difference #shape_box 0 0 0 4 10 8 15 #shape_box 0 0 0 4 9 7 14");
}

TEST(a_lit_corner_has_no_dark_seam) {
    const char *scene =
        "#camera 3 3 9 -3 -2 -9 0 1 0 0.7 #light_point .6 .6 .6 4 6 7 1 0 0 #light_dir .5 .5 .5 -1 "
        "-1.3 -1" MATTE(".8 .8 .8") "#shape_box 0 0 -.5 0 20 1 20 #shape_box 0 0 4 -4.5 20 8 1 "
                                    "#shape_box 0 -5.5 4 0 1 8 20";
    assert_near(disagreement(scene, "samples=4", 10), 0, 0.0005);
}

TEST(tangent_solids_of_a_csg_tree_leave_no_crack) {
    char *scene =
        make_scene(lights[0],
                   "#shape_difference #shape_union #shape_list_begin #shape_cylinder 0 0 0 0 1.5 2"
                   " #shape_sphere 0 0 1 0 1.5 #shape_sphere 0 0 -1 0 1.5 #shape_list_end "
                   "#shape_box 0 0 3 0 1 2 1",
                   -1);
    assert_near(disagreement(scene, "depth=0 no-shadows", 20), 0, 0.0015);
    free(scene);
}

TEST(orthographic_views_agree) {
    char *scene = make_scene(lights[1], shapes[4], -1);
    assert_near(disagreement(scene, "depth=0 set=camera.size=5", 8), 0, 0.006);
    free(scene);
}

TEST(cplx_sets_the_facets) {
    char *scene = make_scene(lights[0], shapes[0], -1);
    assert_true(disagreement(scene, "depth=0 no-shadows cplx=6", 3) > 0.05);
    free(scene);
}

TEST(what_gl_cannot_show_gets_one_note) {
    const char *scene = FRONT_CAMERA
        "#light_sphere 1 1 1 0 9 9 1 1 0 0 #material 0 0 0 0 0 0 1 1 1 1 1 1 9 .5 .5 .5 1.5 -1 !!"
        "#shape_sphere 0 0 0 0 1 #shape_sphere 0 2 0 0 1";
    kr_picture picture = render_text(scene, "renderer=gl");
    assert_string_equal(said(), "keyrender: note: --renderer gl draws no mirror reflections, "
                                "refraction or soft shadows; the ray tracer does\n");
    kr_picture_release(&picture);
    picture = render_text(scene, "renderer=gl depth=0 no-shadows");
    assert_string_equal(said(), "");
    kr_picture_release(&picture);
}

RUN_TESTS(T(every_shape_under_every_light), T(textures_lie_alike_on_every_shape),
          T(shadows_fall_alike), T(a_lit_corner_has_no_dark_seam),
          T(tangent_solids_of_a_csg_tree_leave_no_crack), T(orthographic_views_agree),
          T(cplx_sets_the_facets), T(what_gl_cannot_show_gets_one_note))
