// The modelling words, against closed forms and the course's own directives.
#include "support/loading.h"
#include "support/scenes.h"

static kr_project *load_text(const char *text) {
    write_file("a.ray", "%s", text);
    return try_to_load("a.ray", "");
}

TEST(transforms_pile_up_and_identity_clears_only_its_own) {
    kr_project *project = load_text("#module m #translate 1 0 0 #rotate z 90 #translate 2 0 0"
                                    "  #joint piled #end #identity #joint cleared at 0 0 1 #end "
                                    "#module_end "
                                    "#translate 0 10 0 #scale 2 #use m #joint after #end");
    assert_joint_at(project, "piled", 0, 2, 14, 0);
    assert_joint_at(project, "cleared", 0, 0, 10, 2);
    assert_joint_at(project, "after", 0, 0, 10, 0);
    assert_string_equal(said(), "");
    kr_project_destroy(project);
}

TEST(a_parts_scale_stays_with_it_and_a_groups_is_handed_down) {
    kr_project *project = load_text("#joint arm #box 1 scale 5 #joint hand at 1 0 0 #end #end "
                                    "#begin scale 5 #joint inner at 1 0 0 #end #end");
    assert_joint_at(project, "hand", 0, 1, 0, 0);
    assert_joint_at(project, "inner", 0, 5, 0, 0);
    kr_project_destroy(project);
}

TEST(clauses_scale_then_turn_then_move) {
    for (int round = 0; round < 20; round++) {
        kr_vec3 axis = random_vector(1);
        kr_vec3 turns = random_vector(400);
        write_file(
            "a.ray",
            "#joint j at 1 2 3 rotate %.17g %.17g %.17g %.17g scale 2 3 4 rotate 0 %.17g %.17g "
            "#end",
            axis.x, axis.y, axis.z, turns.x, turns.y, turns.z);
        kr_project *project = try_to_load("a.ray", "");
        kr_mat3 wanted = kr_mat3_diagonal(2, 3, 4);
        wanted = kr_mat3_multiply(rotation_about(kr_vec3_unit(axis), turns.x), wanted);
        wanted = kr_mat3_multiply(rotation_about(kr_vec3_make(0, 1, 0), turns.y), wanted);
        wanted = kr_mat3_multiply(rotation_about(kr_vec3_make(0, 0, 1), turns.z), wanted);
        assert_mat3_near(pose_of(project, "j", 0).linear, wanted, 1e-9);
        assert_joint_at(project, "j", 0, 1, 2, 3);
        kr_project_destroy(project);
    }
}

TEST(includes_repeats_and_prefixes_name_each_joint) {
    write_file("kit/legs.ray",
               "#define_material m #module leg #joint knee at 0 -1 0 #end #module_end");
    kr_project *project =
        load_text("#include kit/legs.ray #include kit/legs.ray #module beast "
                  "#repeat 4 #use leg as leg% at 2 0 0 #rotate y 90 #end #module_end "
                  "#use beast as a paint m #use beast as b at 0 0 10");
    assert_joint_at(project, "a.leg1.knee", 0, 2, -1, 0);
    assert_joint_at(project, "b.leg2.knee", 0, 0, -1, 8);
    assert_int_equal(kr_project_joint_count(project), 8);
    kr_project_destroy(project);
}

TEST(a_model_is_fitted_to_its_height) {
    write_file("tall.ray", "#box 2 8 2 at 5 5 5 #joint top at 5 9 5 #end");
    kr_project *project = load_text("#model tall.ray height 2 at 1 0 0");
    assert_joint_at(project, "top", 0, 1, 2, 0);
    kr_project_destroy(project);
}

#define LIT FRONT_CAMERA "#ambient .2 .2 .2 "
#define COURSE_LIT                                                                                 \
    LIT "#light_dir 1 1 1 -1 -2 -3 #material 0 0 0 1 .5 0 1 .5 0 0 0 0 1 0 0 0 1 -1 !! "
#define ORANGE LIT "#sun 1 2 3 #colour 1 .5 0 "

TEST(shapes_look_like_the_courses) {
    static const char *const pairs[][2] = {
        {ORANGE "#sphere 1 at -2 1 #box 1 2 3 at 2 1 0 #cone 1 2 #torus 1 0.3 at 0 -2 0",
         COURSE_LIT "#shape_sphere 0 -2 1 0 1 #shape_box 0 2 1 0 1 2 3 #shape_cone 0 0 0 0 1 2 "
                    "#shape_torus 0 0 -2 0 0.3 1"},
        {ORANGE "#rod -2 2 0 -2 -1 0 1 #capsule 2 -1 0 2 1 0 1",
         COURSE_LIT "#shape_cylinder 0 -2 .5 0 1 3 #shape_cylinder 0 2 0 0 1 2 "
                    "#shape_sphere 0 2 1 0 1 #shape_sphere 0 2 -1 0 1"},
        {ORANGE "#subtract #box 4 #sphere 1 at 2 2 2 #sphere 1 at 0 0 2 #end",
         COURSE_LIT "#shape_difference #shape_box 0 0 0 0 4 4 4 #shape_list_begin "
                    "#shape_sphere 0 2 2 2 1 #shape_sphere 0 0 0 2 1 #shape_list_end"},
        {ORANGE "#extrude 1 1 1 2 3 2 3 1 depth 2", COURSE_LIT "#shape_box 0 2 1.5 0 2 1 2"},
        // Meshes against the exact solids.
        {ORANGE "#box 4 3 2 round 0.7 rotate 20 30 0",
         ORANGE "#union #box 4 3 2 round 0.7 rotate 20 30 0 #end"},
        {ORANGE "#capsule -2 -1 0 2 1 1 1 1.00001", ORANGE "#capsule -2 -1 0 2 1 1 1"},
        {ORANGE "#lathe 0 2 2 -1 0 -1", ORANGE "#cone 2 3 at 0 .5 0"},
        // Named materials do not disturb the numbered ones.
        {LIT "#sphere 1 at -2 0 paint glow colour 0 1 0 #shape_sphere 0 2 0 0 1 " GLOWING("1 0 0"),
         LIT GLOWING("1 0 0") GLOWING("0 1 0") "#shape_sphere 0 2 0 0 1 #shape_sphere 1 -2 0 0 1"},
        {"#view 0 0 10 angle 33.398488 #lamp 1 2 4 reach 5 #sphere 2 colour 1", FRONT_CAMERA
         "#light_point 1 1 1 1 2 4 1 0 0.04 " MATTE("1 1 1") "#shape_sphere 0 0 0 0 2"},
    };
    for (size_t i = 0; i < KR_COUNT(pairs); i++) {
        kr_picture modelled = render_text(pairs[i][0], "");
        assert_false(kr_picture_is_one_colour(&modelled));
        assert_near(share_differing(modelled, render_text(pairs[i][1], ""), 12), 0, 0.004);
    }
}

// The picture has 12 pixels to a unit, and the origin at (48, 36).
TEST(a_colour_is_handed_down_to_materials_without_one) {
    kr_picture picture =
        render_text(FRONT_CAMERA "#define_material green like glow colour 0 1 0 #module m "
                                 "#sphere .5 at -2 0 paint glow #paint green #sphere .5 "
                                 "#sphere .5 at 2 0 colour 1 1 0 #module_end "
                                 "#use m colour 1 0 0 at 0 1 #colour 0 0 1 #use m at 0 -1",
                    "");
    assert_pixel(&picture, 24, 24, 1, 0, 0);
    assert_pixel(&picture, 24, 48, 0, 0, 1);
    assert_pixel(&picture, 48, 24, 0, 1, 0);
    assert_pixel(&picture, 72, 48, 1, 1, 0);
    kr_picture_release(&picture);
}

TEST(a_checkered_floor_has_squares_of_the_size_asked_for) {
    kr_picture picture =
        render_text(FRONT_CAMERA "#define_material c like glow checker 1 0 0 0 0 1 "
                                 "#floor 20 paint c tile 2 rotate x 90",
                    "");
    assert_pixel(&picture, 51, 39, 1, 0, 0);
    assert_pixel(&picture, 69, 57, 1, 0, 0);
    assert_pixel(&picture, 75, 39, 0, 0, 1);
    assert_pixel(&picture, 45, 39, 0, 0, 1);
    kr_picture_release(&picture);
}

#define LAYERS                                                                                     \
    "#floor 20 rotate x 90 #polygon -3 -2 3 -2 3 2 0 0 -3 2 colour 1 0 0 "                         \
    "#joint j scale 0.01 #ellipse 150 30 rotate 90 colour 0 1 0 #end "                             \
    "#line -2 -1 2 -1 width 0.5 colour 0 0 1 #point 0 -1 width 0.4 colour 1"

TEST(later_flat_shapes_cover_earlier_ones_in_both_renderers) {
    for (int i = 0; i < 4; i++) {
        const char *scenes[] = {FRONT_CAMERA LAYERS, FRONT_CAMERA "#rotate y 180 " LAYERS};
        kr_picture picture = render_text(scenes[i % 2], i < 2 ? "" : "renderer=gl");
        assert_pixel(&picture, 20, 36, 1, 0, 0);
        assert_pixel(&picture, 56, 22, 0, 0, 0); // in the polygon's notch
        assert_pixel(&picture, 48, 22, 0, 1, 0);
        assert_pixel(&picture, 48, 40, 0, 1, 0);
        assert_pixel(&picture, 44, 48, 0, 0, 1);
        assert_pixel(&picture, 48, 48, 1, 1, 1);
        kr_picture_release(&picture);
    }
}

TEST(notes_in_course_files_stay_notes) {
    kr_project *project = load_text(
        MATTE("1 1 1") "\n#floor\n#use this one\n#lines\n#rotate it\n#model of a dog\n#module two\n"
                       "#shape_sphere 0 0 0 0 1\n");
    assert_non_null(project);
    assert_int_equal(kr_project_joint_count(project), 0);
    assert_said("'#floor' is no directive");
    assert_said("'#model' is no directive");
    kr_project_destroy(project);
}

TEST(a_colour_in_levels_warns) {
    kr_project *project = load_text("#studio #box 1 colour 3 #box 1 colour 255 128 0");
    assert_non_null(project);
    assert_said("1:25: warning: a colour runs from 0 to 1");
    kr_project_destroy(project);
}

TEST(each_fault_gets_one_message) {
    static const char *const faults[][2] = {
        {"#box 1 2", "1:1: error: #box takes a side, or 3, but has 2 numbers"},
        {"#sphere 0", "#sphere needs sizes above 0"},
        {"#sphere 1 att 1 2 3", "1:11: error: #sphere takes at, rotate"},
        {"#sphere 1 at 1", "1:11: error: 'at' takes x, y and z"},
        {"#sphere 1 at 1 2 at 1 2", "'at' is given twice"},
        {"#sphere 1 rotate y", "a rotation is like 'y 30'"},
        {"#sphere 1 scale 1 0 1", "does not flatten it"},
        {"#sphere 1 paint metl", "1:17: error: no material 'metl' is defined so far; did you mean"},
        {"#sphere 1 #transalte 1 2 3", "did you mean '#translate'?"},
        {"#box 1 round 0.6", "at most half its shortest side"},
        {"#polygon 0 0 1 1 1 0 0 2", "edges that do not cross"},
        {"#polygon 0 0 1 1 2 2 2 0 1 1 0.5 1.5", "do not cross, even at a corner"},
        {"#include a.obj", "1:10: error: #include reads modelling words"},
        {"#polygon 0 0 1 1 2 2", "enclose an area"},
        {"#rod 1 1 1 1 1 1 1", "two different points"},
        {"#studio #module m #box 1", "not closed with #module_end"},
        {"#module m #box 1 1 #module_end #use m #use m", "#box takes"},
        {"#module m #use m #module_end #use m", "a cycle"},
        {"#module m #end #module_end #begin #use m #end", "1:11: error: this #end has nothing"},
        {"#module m #begin #module_end #use m", "this #begin is never closed"},
        {"#module m #module_end #module M #module_end", "there is a module 'M' already"},
        {"#module wheel #module_end #use whel", "did you mean 'wheel'?"},
        {"#repeat 2 " MATTE("1 1 1") "#end", "must stand outside every #module"},
        {"#repeat 9 #cone 1 #end", "#cone takes"},
        {"#repeat 99 #scale 1e9 #end", "limit of 1e30"},
        {"#joint j #lamp 0 0 0 #end", "outside every joint"},
        {"#view 0 0 0", "some other point"},
        {"#include none.ray #use m", "cannot find 'none.ray'"},
        {"#include course.ray", "draw this file with #model"},
        {"#include a.ray", "a cycle"},
        {"#height_field course.ray 1 1 1", "is not a BMP, JPEG or PNG"},
    };
    write_file("course.ray", MATTE("1 1 1"));
    expect_refusals("a.ray", faults, KR_COUNT(faults));
}

TEST(repeats_cannot_multiply_without_end) {
    write_file("a.ray", "#repeat 2e6 #repeat 2e6 /*%9999s*/ #identity /*%9999s*/ #end #end", "",
               "");
    assert_null(try_to_load("a.ray", ""));
    assert_said("pass the limit of 64 MiB");
}

RUN_TESTS(T(transforms_pile_up_and_identity_clears_only_its_own),
          T(a_parts_scale_stays_with_it_and_a_groups_is_handed_down),
          T(clauses_scale_then_turn_then_move), T(includes_repeats_and_prefixes_name_each_joint),
          T(a_model_is_fitted_to_its_height), T(shapes_look_like_the_courses),
          T(a_colour_is_handed_down_to_materials_without_one),
          T(a_checkered_floor_has_squares_of_the_size_asked_for),
          T(later_flat_shapes_cover_earlier_ones_in_both_renderers),
          T(notes_in_course_files_stay_notes), T(a_colour_in_levels_warns),
          T(each_fault_gets_one_message), T(repeats_cannot_multiply_without_end))
