// Loading files that a test has written, and posing their joints.
#ifndef KR_TESTS_SUPPORT_LOADING_H
#define KR_TESTS_SUPPORT_LOADING_H

#include "support/support.h"

// NULL if it is refused.
static inline kr_project *try_to_load(const char *path, const char *flags) {
    kr_options *options = parse_options(path, flags);
    kr_project *project = NULL;
    kr_project_load(options, collect_messages(), &project);
    kr_options_destroy(options);
    return project;
}

// The first joint of that name.
static inline kr_affine pose_of(const kr_project *project, const char *name, double seconds) {
    if (!project) {
        fail_msg("not loaded:\n%s", said());
    }
    size_t count = kr_project_joint_count(project);
    kr_joint_pose *joints = KR_NEW(kr_joint_pose, count + 1);
    kr_project_pose(project, seconds, joints);
    size_t i = 0;
    while (i < count && strcmp(joints[i].name, name) != 0) {
        i++;
    }
    assert_true(i < count);
    kr_affine world;
    for (int row = 0; row < 3; row++) {
        memcpy(world.linear.at[row], joints[i].world[row], sizeof world.linear.at[row]);
        world.translation.at[row] = joints[i].world[row][3];
    }
    free(joints);
    return world;
}

#define assert_joint_at(project, name, seconds, x, y, z)                                           \
    assert_vec3_near(pose_of(project, name, seconds).translation, kr_vec3_make(x, y, z), 1e-6)

// Each row is a file's text and its only error.
static inline void expect_refusals(const char *path, const char *const (*rows)[2], size_t count) {
    for (size_t i = 0; i < count; i++) {
        write_file(path, "%s", rows[i][0]);
        assert_null(try_to_load(path, ""));
        assert_said(rows[i][1]);
        if (strstr(strstr(said(), "error: ") + 1, "error: ")) {
            fail_msg("one fault gave:\n%s", said());
        }
    }
}

#endif
