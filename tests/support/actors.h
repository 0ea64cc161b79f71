// A small figure, and reading its pose.
#ifndef KR_TESTS_SUPPORT_ACTORS_H
#define KR_TESTS_SUPPORT_ACTORS_H

#include "scene/select.h"
#include "support/shots.h"

// clang-format off
#define PAINTS \
    "#material 0 0 0  0 0 0  1 1 1  0 0 0 1  0 0 0 1 -1 !skin!\n" \
    "#material 0 0 0  0 0 0  1 1 1  0 0 0 1  0 0 0 1 -1 !brick!\n"
#define AT(x, y, z) "#group_begin 1 0 0 " #x " 0 1 0 " #y " 0 0 1 " #z " 0 0 0 1\n"
#define CLOSE "#joint_end\n#group_end\n"

// Its box is 1 wide, 2 high and 0.5 deep. The leg's two bones are 0.5 long.
#define FIGURE \
    AT(0, 1, 0) "#joint_begin body\n" \
        "#shape_box 0  0 0 0  1 2 0.5\n" \
        AT(0, 0.5, 0) "#joint_begin arm\n" \
            AT(0.4, 0, 0) "#joint_begin hand\n" CLOSE \
        CLOSE \
        AT(0, 0, 0) "#joint_begin hip\n" \
            AT(0, -0.5, 0) "#joint_begin knee\n" \
                AT(0, -0.5, 0) "#joint_begin foot\n" CLOSE \
            CLOSE \
        CLOSE \
    CLOSE
// clang-format on

static inline kr_affine world_of(const kr_project *project, const char *selector, double seconds) {
    kr_node_list found = kr_scene_select(&project->shot->scene, selector, 0,
                                         (uint32_t)project->shot->scene.nodes.count);
    uint32_t node = found.count > 0 ? found.items[0] : 0;
    free(found.items);
    assert_int_not_equal(node, 0);
    return kr_rig_pose_node(&project->shot->rig, node, seconds);
}

static inline kr_vec3 position_of(const kr_project *project, const char *selector, double seconds) {
    return world_of(project, selector, seconds).translation;
}

// Degrees that a joint is turned from +z towards +x.
static inline double heading_of(const kr_project *project, const char *selector, double seconds) {
    kr_mat3 m = world_of(project, selector, seconds).linear;
    return kr_degrees(atan2(m.at[0][2], m.at[2][2]));
}

#define assert_at(project, joint, seconds, x, y, z)                                                \
    assert_vec3_near(position_of(project, joint, seconds), kr_vec3_make(x, y, z), 1e-6)

#endif
