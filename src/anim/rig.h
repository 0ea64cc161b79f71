// A scene's motion, prepared for one factor and spline. Any thread may pose it.
#ifndef KR_ANIM_RIG_H
#define KR_ANIM_RIG_H

#include "anim/factor.h"
#include "anim/plan.h"
#include "anim/player.h"
#include "anim/surfaces.h"

typedef struct {
    kr_curve curves[2];    // by kr_wrap
    double *times;         // of both
    kr_factored_key *keys; // [track * key count + key]
} kr_rig_clip;

typedef struct {
    kr_surfaces ground;
    kr_path path;
} kr_rig_constraint;

typedef struct {
    const kr_scene *scene;   // borrowed
    const kr_script *script; // likewise
    kr_motion_settings settings;
    kr_rig_clip *clips; // as the scene's
    kr_player player;
    kr_rig_constraint *constraints; // as the cast's
    kr_surfaces *walls;             // by actor
    kr_plan *plans;                 // by performer

    // A copy may put one performer in a place of its choice.
    const kr_plan *tried;
    kr_placement trial;
} kr_rig;

// Call kr_rig_place_actors before posing it.
kr_rig kr_rig_create(const kr_scene *scene, const kr_script *script, kr_motion_settings settings);
// Before the scene's release.
void kr_rig_release(kr_rig *rig);

// After the scene's script has changed.
void kr_rig_reread_script(kr_rig *rig);

// The rest is in pose.c.

// A joint's local matrix, before any constraint.
kr_affine kr_rig_sample(const kr_rig *rig, uint32_t node, double seconds);
// Likewise, of its looping clip alone.
kr_affine kr_rig_sample_clip(const kr_rig *rig, kr_binding binding, double seconds);

// The world matrix of each of the scene's nodes. The caller frees them.
kr_affine *kr_rig_pose(const kr_rig *rig, double seconds);
kr_affine kr_rig_pose_node(const kr_rig *rig, uint32_t node, double seconds);
// Of just these nodes.
void kr_rig_pose_nodes(const kr_rig *rig, const uint32_t *nodes, size_t count, double seconds,
                       kr_affine *world);
// The frame in which a node's key acts, before any constraint.
kr_affine kr_rig_pose_socket(const kr_rig *rig, uint32_t node, double seconds);

bool kr_rig_shows(const kr_rig *rig, uint32_t node, double seconds);
// By node: whether it or a joint above it is hidden. The caller frees it.
bool *kr_rig_find_hidden(const kr_rig *rig, double seconds);

// `otherwise` if the channel is KR_NONE.
static inline kr_vec3 kr_rig_read(const kr_rig *rig, int32_t channel, double seconds,
                                  double otherwise) {
    return channel == KR_NONE ? kr_vec3_splat(otherwise)
                              : kr_player_value(&rig->player, (uint32_t)channel, seconds);
}

#endif
