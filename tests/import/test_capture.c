// BVH files: their own figure, and driving a scene's.
#include "support/loading.h"

// It stands 10 high at the hips, and holds its arm out along +x.
#define SKELETON                                                                                   \
    "HIERARCHY\nROOT Hips\n{\nOFFSET 1 2 3\n"                                                      \
    "CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation\n"                     \
    "JOINT Leg { OFFSET 0 -4 0 End Site { OFFSET 0 -6 0 } }\n"                                     \
    "JOINT Spine { OFFSET 0 2 0 CHANNELS 1 Yrotation\n"                                            \
    "JOINT Left Arm\n{ OFFSET 1 3 0 CHANNELS 3 Yrotation Zrotation Xrotation\n"                    \
    "JOINT Hand { OFFSET 4 0 0 End Site { OFFSET 1 0 0 } } } }\n}\nMOTION\n"
#define TIMING "Frames: 2\nFrame Time: 0.5\n"
#define AT_REST "0 10 0 0 0 0 0 0 0 0\n"

static kr_mat3 turn(int axis, double degrees, kr_mat3 inner) {
    kr_mat3 axes = kr_mat3_identity();
    return kr_mat3_multiply(rotation_about(kr_mat3_row(&axes, axis), degrees), inner);
}

typedef struct {
    kr_vec3 hips, hand;
    kr_vec3 arm; // the way that it points
} pose;

// The pose is the second frame's.
static pose write_random_capture(void) {
    kr_vec3 at = random_vector(20);
    kr_vec3 hips = random_vector(180);
    kr_vec3 arm = random_vector(180);
    double spine = random_between(-90, 90);
    write_file("a.bvh",
               SKELETON TIMING AT_REST "%.9f %.9f %.9f %.9f %.9f %.9f %.9f %.9f %.9f %.9f\n", at.x,
               at.y, at.z, hips.z, hips.x, hips.y, spine, arm.y, arm.z, arm.x);
    kr_mat3 none = kr_mat3_identity();
    kr_affine root = {turn(2, hips.z, turn(0, hips.x, turn(1, hips.y, none))), at};
    kr_affine chest =
        kr_affine_compose(root, (kr_affine){turn(1, spine, none), kr_vec3_make(0, 2, 0)});
    kr_affine shoulder =
        kr_affine_compose(chest, (kr_affine){turn(1, arm.y, turn(2, arm.z, turn(0, arm.x, none))),
                                             kr_vec3_make(1, 3, 0)});
    return (pose){at, kr_affine_apply(&shoulder, kr_vec3_make(4, 0, 0)),
                  kr_mat3_apply(&shoulder.linear, kr_vec3_make(1, 0, 0))};
}

TEST(the_figure_follows_the_channels_in_their_order) {
    for (int round = 0; round < 10; round++) {
        pose wanted = write_random_capture();
        kr_project *project = try_to_load("a.bvh", "");
        assert_joint_at(project, "Hand", 0, 5, 15, 0);
        assert_vec3_near(pose_of(project, "Hand", 0.5).translation, wanted.hand, 1e-6);
        assert_string_equal(said(), "");
        kr_project_destroy(project);
    }
}

// A tenth of the size, with no spine, and with a hanging arm on a joint that is turned and
// mirrored.
TEST(a_figure_of_another_build_takes_the_same_pose) {
    write_file("a.ray", "#joint hips at 0 1 0 #box 0.2 1 0.2 at 0 -0.5 0 "
                        "#joint shoulder at 0.2 0.5 0 rotate y 40 scale -2 2 2 "
                        "#joint wrist at 0 -0.15 0 #end #end #end");
    write_file("map.txt", "// a note\n\"left arm\" shoulder\nHand wrist\n");
    for (int round = 0; round < 10; round++) {
        pose wanted = write_random_capture();
        kr_project *project = try_to_load("a.ray", "key=a.bvh key-map=map.txt");
        assert_vec3_near(pose_of(project, "hips", 0.5).translation, kr_vec3_scale(wanted.hips, 0.1),
                         1e-6);
        assert_vec3_near(kr_vec3_subtract(pose_of(project, "wrist", 0.5).translation,
                                          pose_of(project, "shoulder", 0.5).translation),
                         kr_vec3_scale(wanted.arm, 0.3), 1e-6);
        kr_project_destroy(project);
    }
}

TEST(a_map_swaps_copies_and_drops_keys) {
    write_file("a.ray", "#joint a #end #joint b #end #joint c #end #joint d #end");
    write_file("a.key", "#DOFS 3 a b c #DURATION 1 #FRAMES 1 1 0 0 0 0 1 0 0 0 0 1 0 1 0 0 1 "
                        "1 0 0 0 0 1 0 0 0 0 1 0 2 0 0 1  1 0 0 0 0 1 0 0 0 0 1 0 3 0 0 1");
    write_file("map.txt", "a b\nb a\na d\nc -\nz y\n");
    kr_project *project = try_to_load("a.ray", "key=a.key key-map=map.txt");
    assert_joint_at(project, "a", 0, 2, 0, 0);
    assert_joint_at(project, "b", 0, 1, 0, 0);
    assert_joint_at(project, "c", 0, 0, 0, 0);
    assert_joint_at(project, "d", 0, 1, 0, 0);
    assert_said("map.txt:5:1: warning: none of the keys given has a joint 'z'");
    kr_project_destroy(project);

    write_file("map.txt", "a\nb c d\na e\nb E\n");
    assert_null(try_to_load("a.ray", "key=a.key key-map=map.txt"));
    assert_said("map.txt:1:1: error: a line of a key map has two names");
    assert_said("map.txt:2:1: error: a line of a key map has two names");
    assert_said("map.txt:4:3: error: an earlier line gives keys to 'E'");
}

TEST(a_renamed_layer_keeps_its_start) {
    write_file("a.ray", "#joint b #end");
    write_file("a.key", "#DOFS 1 a #DURATION 2 #START 3 #FRAMES 1 1 0 0 0 0 1 0 0 0 0 1 0 7 0 0 1");
    write_file("map.txt", "a b");
    kr_project *project = try_to_load("a.ray", "key=a.key key-map=map.txt");
    assert_joint_at(project, "b", 1, 0, 0, 0);
    assert_joint_at(project, "b", 4, 7, 0, 0);
    kr_project_destroy(project);
}

TEST(each_fault_gets_one_message) {
    static const char *const faults[][2] = {
        {"", "expected HIERARCHY"},
        {"HIERARCHY MOTION", "1:11: error: expected ROOT"},
        {"HIERARCHY ROOT a { OFFSET 0 0 }", "1:31: error: expected a number, not '}'"},
        {"HIERARCHY ROOT a { OFFSET 0 0 0 CHANNELS 1 Wrotation }", "expected a channel like"},
        {"HIERARCHY ROOT a { OFFSET 0 0 0 CHANNELS 99", "0 to 9 channels"},
        {"HIERARCHY ROOT a { OFFSET 0 0 0 MOTION", "expected JOINT, End Site or }"},
        {SKELETON "Frames: 1e9\nFrame Time: 1\n", "pass the limit"},
        {SKELETON "Frames: 1\nFrame Time: 0\n", "the frame time must be above 0"},
        {SKELETON TIMING AT_REST, "the file ends in frame 2 of 2"},
        {SKELETON TIMING AT_REST "0 0 0\n" AT_REST, "does not have the 10 numbers"},
        {SKELETON TIMING AT_REST "nan", "is not a finite number"},
    };
    expect_refusals("a.bvh", faults, KR_COUNT(faults));
}

RUN_TESTS(T(the_figure_follows_the_channels_in_their_order),
          T(a_figure_of_another_build_takes_the_same_pose), T(a_map_swaps_copies_and_drops_keys),
          T(a_renamed_layer_keeps_its_start), T(each_fault_gets_one_message))
