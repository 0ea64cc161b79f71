// The ray tracer against optics, and against geom's plain crossings in doubles.
#include "geom/solid.h"
#include "support/scenes.h"
#include "support/support.h"

// With an odd size, the middle pixel's ray runs straight down the z axis.
#define ODD "width=97 height=73 "
enum { MIDDLE_X = 48, MIDDLE_Y = 36 };

static void expect_middle(const char *scene, const char *flags, double red, double green,
                          double blue) {
    kr_picture picture = render_text(scene, flags);
    assert_pixel(&picture, MIDDLE_X, MIDDLE_Y, red, green, blue);
    kr_picture_release(&picture);
}

#define MIRRORS                                                                                    \
    FRONT_CAMERA "#material 0.2 0.1 0  0 0 0  0 0 0  0.5 0.5 0.5 1  0 0 0 1 -1 !!"                 \
                 "#shape_box 0 0 0 -1 9 9 1 #shape_box 0 0 0 12 9 9 1"

TEST(facing_mirrors_sum_a_geometric_series) {
    expect_middle(MIRRORS, ODD "depth=0", 0.2, 0.1, 0);
    expect_middle(MIRRORS, ODD "rLimit=2", 0.2 * 1.75, 0.1 * 1.75, 0);
    expect_middle(MIRRORS, ODD "depth=50", 0.4, 0.2, 0);
    expect_middle(MIRRORS, ODD "depth=50 cutOff=0.3", 0.3, 0.15, 0);
}

TEST(colours_are_clamped_at_every_bounce) {
    expect_middle(FRONT_CAMERA "#background 9 0.5 0" GLASS("0.5 0.5 0.5", "1") WALL("0", "2"), ODD,
                  0.5, 0.25, 0);
}

// A slab of thickness 2 and index 1.5, at 45 degrees, shifts a ray by 2 sin(a - b) / cos(b).
TEST(a_tilted_slab_shifts_the_view_by_snell_s_law) {
    double bent = asin(sin(KR_PI / 4) / 1.5);
    char *scene = kr_text_format(
        FRONT_CAMERA GLASS("0.9 0.8 0.7", "1.5")
            GLOWING("1 1 1") "#group_begin .70710678 0 .70710678 0  0 1 0 0  -.70710678 0 "
                             ".70710678 0  0 0 0 1"
                             " #shape_box 0 0 0 0 8 8 2 #group_end #shape_sphere 1 %f 0 -9 0.01",
        -2 * sin(KR_PI / 4 - bent) / cos(bent));
    expect_middle(scene, ODD, 0.81, 0.64, 0.49);
    free(scene);
}

TEST(total_internal_reflection_adds_nothing) {
#define BACK_OF_A_PANE(index)                                                                      \
    FRONT_CAMERA "#background 1 1 1" GLASS(                                                        \
        "0.5 0.5 0.5",                                                                             \
        index) "#group_begin -.5 0 .866 0  0 1 0 0  -.866 0 -.5 0  0 0 0 1" WALL("0",              \
                                                                                 "2") "#group_end"
    expect_middle(BACK_OF_A_PANE("1.1"), ODD, 0.5, 0.5, 0.5);
    expect_middle(BACK_OF_A_PANE("1.2"), ODD, 0, 0, 0);
}

// The light's disc is cut by a straight edge through its middle, or a half radius off.
TEST(a_sphere_light_casts_a_penumbra) {
#define EDGE_AT(x)                                                                                 \
    FRONT_CAMERA MATTE("1 1 1") "#light_sphere 0 0 0 1 1 1 0 0 0  0 0 40  2  1 0 0" WALL(          \
        "0", "3") "#shape_box 0 " x " 0 20  10 10 0.001"
    expect_middle(EDGE_AT("5"), ODD "lSamples=4096", 0.5, 0.5, 0.5);
    double lit = 1 - (acos(0.5) - 0.5 * sqrt(0.75)) / KR_PI;
    expect_middle(EDGE_AT("5.5"), ODD "lSamples=4096", lit, lit, lit);
    expect_middle(EDGE_AT("6.1"), ODD, 1, 1, 1);
}

TEST(csg_glass_tints_light_once_for_each_surface_of_the_whole) {
#define LIT_THROUGH(shape)                                                                         \
    FRONT_CAMERA MATTE("1 1 1")                                                                    \
        GLASS("0.9 0.7 0.5", "1.5") "#light_dir 1 1 1 0 0 -1" WALL("0", "3") shape
    expect_middle(LIT_THROUGH("#shape_union #shape_list_begin #shape_sphere 1 0 0 20 1 "
                              "#shape_sphere 1 0 0 21 1 #shape_list_end"),
                  ODD, 0.81, 0.49, 0.25);
    expect_middle(
        LIT_THROUGH("#shape_difference #shape_sphere 1 0 0 20 2 #shape_sphere 1 0 0 20 1"), ODD,
        pow(0.9, 4), pow(0.7, 4), pow(0.5, 4));
}

enum { SOLIDS = 600, WIDTH = 96, HEIGHT = 72 };

static void append_solid(kr_text *scene, const kr_solid *solid) {
    static const char *const shapes[] = {"sphere 0 0 0 0 1", "box 0 0 0 0 2 2 2",
                                         "cylinder 0 0 0 0 1 2", "cone 0 0 0 0 1 2"};
    kr_text_append(scene, "\n#static_affine");
    for (int entry = 0; entry < 16; entry++) {
        kr_text_append(scene, " %.17g", kr_affine_entry(&solid->frame, entry % 4, entry / 4));
    }
    if (solid->kind == KR_TORUS) {
        kr_text_append(scene, " #shape_torus 0 0 0 0 %.17g %.17g", solid->tube, 1 - solid->tube);
    } else {
        kr_text_append(scene, " #shape_%s", shapes[solid->kind]);
    }
}

// Returns the distance to the nearest surface, and its normal.
static double trace_plainly(const kr_solid *solids, const kr_affine *inverses, int count,
                            kr_ray ray, kr_vec3 *normal) {
    double nearest = INFINITY;
    for (int i = 0; i < count; i++) {
        kr_ray local = kr_ray_transform(&inverses[i], ray);
        kr_crossing crossings[KR_MOST_CROSSINGS];
        for (int k = kr_solid_cross(&solids[i], local, crossings); k-- > 0;) {
            if (crossings[k].distance > 1e-7 && crossings[k].distance < nearest) {
                nearest = crossings[k].distance;
                kr_mat3 unmap = kr_mat3_transpose(inverses[i].linear);
                kr_vec3 own =
                    kr_solid_normal(&solids[i], kr_ray_at(local, nearest), crossings[k].face);
                *normal = kr_vec3_unit(kr_mat3_apply(&unmap, own));
            }
        }
    }
    return nearest;
}

static kr_picture draw_plainly(const kr_solid *solids, int count) {
    static kr_affine inverses[SOLIDS];
    for (int i = 0; i < count; i++) {
        inverses[i] = kr_affine_inverse(solids[i].frame);
    }
    kr_picture picture = kr_picture_create(WIDTH, HEIGHT);
    kr_vec3 to_light = kr_vec3_unit(kr_vec3_make(1, 2, 3));
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            kr_ray ray = {kr_vec3_make(0, 0, 10),
                          kr_vec3_make((x - 47.5) / 120, (35.5 - y) / 120, -1)};
            kr_vec3 normal = to_light;
            double distance = trace_plainly(solids, inverses, count, ray, &normal);
            double level = isinf(distance) ? 0 : kr_vec3_dot(normal, to_light);
            if (level > 0 &&
                isinf(trace_plainly(solids, inverses, count,
                                    (kr_ray){kr_ray_at(ray, distance), to_light}, &normal))) {
                memset(kr_picture_at(&picture, x, y), kr_level_from_float((float)level), 3);
            }
        }
    }
    return picture;
}

// The few are traced in the frame's own BVH, and the many in a second level.
TEST(packets_match_the_plain_crossings_under_any_affine_map) {
    static kr_solid solids[SOLIDS];
    for (int count = 25; count <= SOLIDS; count += SOLIDS - 25) {
        kr_text scene = {0};
        kr_text_append(&scene, FRONT_CAMERA MATTE("1 1 1") "#light_dir 1 1 1 -1 -2 -3");
        for (int i = 0; i < count; i++) {
            kr_affine shrinking =
                kr_affine_scaling(count < SOLIDS ? 1 : 0.2, kr_vec3_make(0, 0, 0));
            solids[i] =
                (kr_solid){kr_affine_compose(random_map(3), shrinking), i % KR_SOLID_KINDS, 0, 0.3};
            append_solid(&scene, &solids[i]);
        }
        assert_near(share_differing(render_text(scene.bytes, ""), draw_plainly(solids, count), 1),
                    0, 0.001);
        free(scene.bytes);
    }
}

// From hoops to tubes that overlap themselves.
TEST(tori_of_any_thickness_match_the_plain_crossings) {
    const double tubes[] = {0.004, 0.03, 0.2, 0.5, 0.7, 0.95};
    for (size_t i = 0; i < KR_COUNT(tubes); i++) {
        kr_solid tori[12];
        kr_text scene = {0};
        kr_text_append(&scene, FRONT_CAMERA MATTE("1 1 1") "#light_dir 1 1 1 -1 -2 -3");
        for (size_t k = 0; k < KR_COUNT(tori); k++) {
            tori[k] = (kr_solid){random_map(2), KR_TORUS, 0, tubes[i]};
            append_solid(&scene, &tori[k]);
        }
        assert_near(
            share_differing(render_text(scene.bytes, ""), draw_plainly(tori, KR_COUNT(tori)), 1), 0,
            0.001);
        free(scene.bytes);
    }
}

static void append_tree(kr_text *scene, int leaves) {
    static const char *const operations[] = {"union #shape_list_begin",
                                             "intersection #shape_list_begin", "difference"};
    if (leaves == 1) {
        static const char *const shapes[] = {"sphere 0 %d %d %d 2", "box 0 %d %d %d 3 4 3",
                                             "cylinder 0 %d %d %d 1 4", "cone 1 %d %d %d 2 4"};
        kr_vec3 centre = random_vector(1.9); // on a grid, so that faces often coincide
        kr_text_append(scene, " #shape_");
        kr_text_append(scene, shapes[(int)random_between(0, 4)], (int)centre.x, (int)centre.y,
                       (int)centre.z);
        return;
    }
    int operation = (int)random_between(0, 4) % 3;
    kr_text_append(scene, " #shape_%s", operations[operation]);
    append_tree(scene, leaves / 2);
    append_tree(scene, leaves - leaves / 2);
    kr_text_append(scene, operation < 2 ? " #shape_list_end" : " ");
}

// Taking a distant torus from a tree leaves it to geom, in doubles.
TEST(small_csg_trees_match_the_plain_crossings) {
    for (int trial = 0; trial < 28; trial++) {
        kr_text tree = {0};
        append_tree(&tree, 2 + trial % 7);
        kr_picture pictures[2];
        for (int plain = 0; plain < 2; plain++) {
            char *scene = kr_text_format(
                "#camera 5 4 9 -5 -4 -9 0 1 0 0.7 #light_point 1 1 1 -3 9 7 1 0 0" MATTE(
                    "1 1 1") "#material 0 0 .1 0 0 0 .3 0 0 .2 .2 .2 9 .5 .8 .5 1.2 -1 !! "
                             "#shape_box 0 0 -4 0 20 1 20 %s %s %s",
                plain ? "#shape_difference" : "", tree.bytes,
                plain ? "#shape_torus 0 9 0 0 .1 .2" : "");
            pictures[plain] = render_text(scene, trial % 2 ? "cull" : "");
            free(scene);
        }
        assert_near(share_differing(pictures[0], pictures[1], 2), 0, 0.001);
        free(tree.bytes);
    }
}

// Rays run exactly through its vertices and edges, singly where it is fine and in packets where
// not.
TEST(no_ray_slips_through_a_mesh_or_meets_it_twice) {
    for (int cells = 6; cells <= 96; cells *= 4) {
        kr_text scene = {0};
        kr_text_append(&scene, FRONT_CAMERA MATTE("1 1 1")
                                   GLASS("0.5 0.5 0.5", "1") "#light_dir 1 1 1 0 0 -1" WALL(
                                       "0", "9") "#shape_triangles_begin 1");
        for (int i = 0; i < (cells + 1) * (cells + 1); i++) {
            int row = i / (cells + 1);
            kr_text_append(&scene, " #vertex %.9g %.9g 1 0 0 1 0 0",
                           12.0 * (i % (cells + 1)) / cells - 6, 12.0 * row / cells - 6);
        }
        for (int i = 0; i < cells * cells; i++) {
            int a = i + i / cells;
            kr_text_append(&scene, " #shape_triangle %d %d %d #shape_triangle %d %d %d", a, a + 1,
                           a + cells + 2, a, a + cells + 2, a + cells + 1);
        }
        kr_text_append(&scene, " #shape_triangles_end");
        kr_picture picture = render_text(scene.bytes, "width=65 height=65 set=camera.size=4.0625");
        for (int i = 0; i < 65 * 65; i++) {
            assert_pixel(&picture, i % 65, i / 65, 0.25, 0.25, 0.25);
        }
        kr_picture_release(&picture);
        free(scene.bytes);
    }
}

// It is 0.4 pixels wide, and leans by a pixel in 20, so most rows have no centre on it.
TEST(a_limb_thinner_than_a_pixel_does_not_break_up) {
    for (int step = 0; step < 5; step++) {
        char *scene = kr_text_format(
            FRONT_CAMERA GLOWING("1 1 1") "#group_begin 1 0.05 0 %f 0 1 0 0 0 0 1 0 0 0 0 1 "
                                          "#shape_box 0 0 0 0 0.04 9 0.001 #group_end",
            step * 0.02);
        kr_picture picture = render_text(scene, "adaptive height=60");
        for (int y = 0; y < picture.height; y++) {
            double width = 0;
            for (int x = 0; x < picture.width; x++) {
                width += kr_picture_at(&picture, x, y)[0] / 255.0;
            }
            assert_near(width, 0.4, 0.25); // four samples can miss a quarter of a pixel
        }
        kr_picture_release(&picture);
        free(scene);
    }
}

static char *make_busy_scene(void) {
    kr_text scene = {0};
    kr_text_append(&scene, "#camera 0 3 12 0 -3 -12 0 1 0 0.6 #light_point 1 1 1 4 8 9 1 0 0"
                           "#material 0 0 0 0 0 0 .3 .3 .2 .3 .3 .3 20 .6 .7 .8 1.3 -1 !!"
                           "#ray_file " DATA
                           "/ray/shapes.ray #ray_file_instance 0 #shape_triangles_begin 0");
    for (int i = 0; i < 400; i++) {
        kr_vec3 centre = random_vector(4);
        for (int k = 0; k < 3; k++) {
            kr_vec3 p = kr_vec3_add(centre, random_vector(0.6));
            kr_text_append(&scene, " #vertex %f %f %f %f 1 1 0 0", p.x, p.y, p.z, p.x);
        }
        kr_text_append(&scene, " #shape_triangle %d %d %d", 3 * i, 3 * i + 1, 3 * i + 2);
    }
    kr_text_append(&scene, " #shape_triangles_end #light_sphere .3 .3 .3 -5 5 5 1 1 0 0");
    for (int i = 0; i < SOLIDS; i++) {
        kr_affine shrinking = kr_affine_scaling(0.15, kr_vec3_make(0, 0, 0));
        append_solid(&scene, &(kr_solid){kr_affine_compose(random_map(4), shrinking),
                                         i % KR_SOLID_KINDS, 0, 0.3});
    }
    return scene.bytes;
}

TEST(pixels_are_the_same_for_any_threads_and_instruction_set) {
    char *scene = make_busy_scene();
    assert_near(
        share_differing(
            render_text(scene, "width=270 height=70 adaptive lSamples=2 threads=1 simd=baseline"),
            render_text(scene, "width=270 height=70 adaptive lSamples=2 threads=5"), 0),
        0, 0);
    free(scene);
}

TEST(adaptive_sampling_comes_close_to_many_samples) {
    const char *scene = FRONT_CAMERA MATTE(
        "1 1 1") "#light_dir 1 1 1 0 -1 -3 #shape_torus 0 0 1 0 .4 2 #shape_cone 0 0 -1 0 2 2";
    assert_near(
        share_differing(render_text(scene, "adaptive"), render_text(scene, "samples=256"), 24), 0,
        0.001);
    assert_true(share_differing(render_text(scene, ""), render_text(scene, "samples=256"), 24) >
                0.008);
}

TEST(endless_bounces_stop_with_a_warning) {
    kr_text scene = {0};
    kr_text_append(&scene, FRONT_CAMERA
                   "#light_dir 0 0 0 0 0 1 #material 0 0 0 0 0 0 0 0 0 1 1 1 1 1 1 1 1 -1 !!");
    for (int z = 0; z > -30; z--) {
        kr_text_append(&scene, " #shape_box 0 0 0 %d 99 99 0.5", z);
    }
    kr_picture picture = render_text(scene.bytes, "width=2 height=2 depth=100 cutoff=0");
    assert_said("reach the limit of 4096 rays");
    kr_picture_release(&picture);
    free(scene.bytes);
}

RUN_TESTS(T(facing_mirrors_sum_a_geometric_series), T(colours_are_clamped_at_every_bounce),
          T(a_tilted_slab_shifts_the_view_by_snell_s_law),
          T(total_internal_reflection_adds_nothing), T(a_sphere_light_casts_a_penumbra),
          T(csg_glass_tints_light_once_for_each_surface_of_the_whole),
          T(packets_match_the_plain_crossings_under_any_affine_map),
          T(tori_of_any_thickness_match_the_plain_crossings),
          T(small_csg_trees_match_the_plain_crossings),
          T(no_ray_slips_through_a_mesh_or_meets_it_twice),
          T(a_limb_thinner_than_a_pixel_does_not_break_up),
          T(pixels_are_the_same_for_any_threads_and_instruction_set),
          T(adaptive_sampling_comes_close_to_many_samples), T(endless_bounces_stop_with_a_warning))
