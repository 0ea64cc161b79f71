// What a rig holds. The steps of posing include this; everything else includes rig.h.
#ifndef KR_ANIM_RIG_DATA_H
#define KR_ANIM_RIG_DATA_H

#include "anim/plan.h"
#include "anim/player.h"
#include "anim/prepared_clip.h"
#include "anim/surfaces.h"

typedef struct {
    const kr_surfaces *ground;
    kr_path path;
} kr_rig_constraint;

// An island is a constrained joint with no constrained joint above it, and all that hangs on it.
// Its pose needs only its own constraints, and the nodes that those look at.
typedef struct {
    uint32_t *tops; // by node: the top of its island, or 0. NULL if nothing is constrained
    int32_t *first; // by an island's top: one of its bound constraints
    int32_t *next;  // by bound constraint: another in its island, or KR_NONE
} kr_islands;

typedef struct {
    const kr_scene *scene;   // borrowed
    const kr_script *script; // likewise
    kr_motion_settings settings;
    kr_prepared_clip *clips; // as the scene's
    bool plays_channels;     // some layer or action plays a clip of channels
    kr_player player;
    kr_rig_constraint *constraints; // as the cast's
    kr_islands islands;
    kr_surface_cache surfaces;     // owns the grounds, walls and obstacles
    const kr_surfaces **walls;     // by actor
    const kr_surfaces **obstacles; // by emitter or set of springs
    kr_plan *plans;                // by performer

    // The rest is set only in copies of a rig, which share all of the above.

    // The planner tests a place for walls by posing the performer with this plan at `trial`.
    const kr_plan *tried;
    kr_placement trial;
    double frame_seconds; // see kr_rig_for_frame; else NAN
} kr_rig;

// `otherwise` if the channel is KR_NONE.
static inline kr_vec3 kr_rig_read(const kr_rig *rig, int32_t channel, double seconds,
                                  double otherwise) {
    return channel == KR_NONE ? kr_vec3_splat(otherwise)
                              : kr_player_value(&rig->player, (uint32_t)channel, seconds);
}

#endif
