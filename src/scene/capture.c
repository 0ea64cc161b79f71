#include "scene/capture.h"

#include "math/quaternion.h"

// The scene's joint that takes one track. Its space is that of the highest such joint above it.
typedef struct {
    uint32_t node;  // 0 for none
    int32_t parent; // the track of the next such joint above, or KR_NONE
    int32_t child;  // likewise below, if there is just one
    size_t child_count;
    kr_affine rest;
    kr_mat3 correction; // turns its part from its own pose at rest to the bone's
    double scale;       // the scene's length for 1 of the capture's
} target;

void kr_capture_release(kr_capture *capture) {
    free(capture->bones);
    kr_clip_release(&capture->clip);
    *capture = (kr_capture){0};
}

// Legs are often spread at rest, so a bone within 30 degrees of straight down counts in full.
static double drop_of(kr_vec3 bone) {
    double length = kr_vec3_length(bone);
    return -bone.y > 0.866 * length ? length : -bone.y;
}

// Some programs write no offsets, and give the bones' lengths as position channels instead.
static void mend_offsets(kr_capture *capture) {
    for (size_t i = 0; i < capture->clip.track_count; i++) {
        kr_bone *bone = &capture->bones[i];
        if (bone->parent != KR_NONE && kr_vec3_largest(bone->offset) == 0) {
            bone->offset = kr_clip_key(&capture->clip, i, 0)->translation;
        }
    }
}

void kr_capture_settle(kr_capture *capture) {
    kr_clip *clip = &capture->clip;
    mend_offsets(capture);
    double *reach = KR_NEW(double, clip->track_count); // downwards, from each joint
    for (size_t i = clip->track_count; i-- > 0;) {
        kr_bone *bone = &capture->bones[i];
        reach[i] = kr_max(reach[i], drop_of(bone->tip));
        if (bone->parent == KR_NONE) {
            bone->offset = kr_vec3_make(0, reach[i], 0);
        } else {
            reach[bone->parent] = kr_max(reach[bone->parent], reach[i] + drop_of(bone->offset));
        }
    }
    for (size_t i = 0; i < clip->key_count * clip->track_count; i++) {
        clip->keys[i].translation = kr_vec3_subtract(clip->keys[i].translation,
                                                     capture->bones[i % clip->track_count].offset);
    }
    free(reach);
}

void kr_capture_turn(kr_capture *capture, kr_mat3 turn) {
    kr_clip *clip = &capture->clip;
    kr_mat3 back = kr_mat3_transpose(turn);
    for (size_t i = 0; i < clip->key_count * clip->track_count; i++) {
        kr_affine *key = &clip->keys[i];
        kr_vec3 whole = kr_vec3_add(key->translation, capture->bones[i % clip->track_count].offset);
        key->linear = kr_mat3_multiply(turn, kr_mat3_multiply(key->linear, back));
        key->translation = kr_mat3_apply(&turn, whole);
    }
    for (size_t i = 0; i < clip->track_count; i++) {
        kr_bone *bone = &capture->bones[i];
        bone->offset = kr_mat3_apply(&turn, bone->offset);
        bone->tip = kr_mat3_apply(&turn, bone->tip);
    }
    kr_capture_settle(capture);
}

void kr_capture_pose(const kr_capture *capture, size_t key, kr_affine *world) {
    for (size_t i = 0; i < capture->clip.track_count; i++) {
        const kr_bone *bone = &capture->bones[i];
        kr_affine own = *kr_clip_key(&capture->clip, i, key);
        own.translation = kr_vec3_add(own.translation, bone->offset);
        world[i] = bone->parent == KR_NONE ? own : kr_affine_compose(world[bone->parent], own);
    }
}

// A clip that no joint is bound to is one that a shot file plays, by name.
static int32_t *find_tracks(const kr_scene *scene, uint32_t clip) {
    int32_t *tracks = KR_NEW(int32_t, scene->nodes.count);
    bool is_bound = false;
    for (size_t i = 0; i < scene->nodes.count; i++) {
        kr_binding binding = scene->nodes.items[i].binding;
        tracks[i] = binding.clip == clip ? binding.track : KR_NO_TRACK;
        is_bound |= tracks[i] != KR_NO_TRACK;
    }
    for (size_t i = 0; i < scene->nodes.count && !is_bound; i++) {
        const kr_node *node = &scene->nodes.items[i];
        if (node->kind == KR_NODE_JOINT) {
            tracks[i] = kr_clip_find_track(&scene->clips.items[clip], node->name, true);
        }
    }
    return tracks;
}

// A model stands upright in its file's space, but its bones have axes and units of their own.
static kr_affine axes_in_model(const kr_node *node, const kr_affine *parent_axes) {
    if (!node->rest) {
        return kr_affine_identity();
    }
    return (kr_affine){.linear = kr_mat3_multiply(parent_axes->linear, node->offset.linear)};
}

// Lists the targets' tracks in `order`, parents first, and returns how many there are. The scale
// of a highest one is left as how far its shapes reach below it.
static size_t find_targets(const kr_scene *scene, uint32_t clip, target *targets, size_t *order) {
    int32_t *tracks = find_tracks(scene, clip);
    int32_t *nearest = KR_NEW(int32_t, scene->nodes.count);
    int32_t *highest = KR_NEW(int32_t, scene->nodes.count);
    kr_affine *rest = KR_NEW(kr_affine, scene->nodes.count);
    size_t count = 0;
    nearest[0] = highest[0] = KR_NONE;
    rest[0] = kr_affine_identity();
    for (uint32_t i = 1; i < scene->nodes.count; i++) {
        const kr_node *node = &scene->nodes.items[i];
        int32_t above = nearest[i] = nearest[node->parent];
        highest[i] = highest[node->parent];
        rest[i] = above == KR_NONE ? axes_in_model(node, &rest[node->parent])
                                   : kr_affine_compose(rest[node->parent], node->offset);
        if (tracks[i] == KR_NO_TRACK || targets[tracks[i]].node ||
            kr_mat3_is_singular(rest[i].linear)) {
            continue;
        }
        targets[tracks[i]] = (target){.node = i, .parent = above, .rest = rest[i]};
        nearest[i] = tracks[i];
        order[count++] = (size_t)tracks[i];
        if (above == KR_NONE) {
            highest[i] = tracks[i];
        } else {
            targets[above].child = tracks[i];
            targets[above].child_count++;
        }
    }
    kr_bounds *bounds = kr_scene_node_bounds(scene, rest);
    for (size_t i = 1; i < scene->nodes.count; i++) {
        if (highest[i] != KR_NONE) {
            targets[highest[i]].scale = kr_max(targets[highest[i]].scale, -bounds[i].low.y);
        }
    }
    free(bounds);
    free(rest);
    free(highest);
    free(nearest);
    free(tracks);
    return count;
}

// From one bone's joint to another's at rest; zero unless the second hangs on the first.
static kr_vec3 span_of(const kr_capture *capture, uint32_t upper, uint32_t lower) {
    kr_vec3 span = kr_vec3_splat(0);
    int32_t at = (int32_t)lower;
    for (; at > (int32_t)upper; at = capture->bones[at].parent) {
        span = kr_vec3_add(span, capture->bones[at].offset);
    }
    return at == (int32_t)upper ? span : kr_vec3_splat(0);
}

// The least rotation; none if either vector is zero.
static kr_mat3 turn_between(kr_vec3 from, kr_vec3 to) {
    from = kr_vec3_unit(from);
    to = kr_vec3_unit(to);
    kr_quat turn = {1 + kr_vec3_dot(from, to), kr_vec3_cross(from, to)};
    return kr_quat_to_matrix(turn.w < 1e-12 ? (kr_quat){0, kr_vec3_upright(from)}
                                            : kr_quat_unit(turn));
}

static void fit_target(const kr_capture *capture, const uint32_t *bones, target *targets,
                       size_t track) {
    target *own = &targets[track];
    const kr_bone *bone = &capture->bones[bones[track]];
    if (own->parent == KR_NONE) {
        bool both_stand = bone->parent == KR_NONE && bone->offset.y > 0 && own->scale > 0;
        own->scale = both_stand ? own->scale / bone->offset.y : 1;
        own->correction = kr_mat3_identity();
    } else {
        own->scale = targets[own->parent].scale;
        own->correction = targets[own->parent].correction;
    }
    if (own->child_count == 1 && bone->parent != KR_NONE) {
        kr_vec3 limb =
            kr_vec3_subtract(targets[own->child].rest.translation, own->rest.translation);
        kr_mat3 turn = turn_between(kr_mat3_apply(&own->correction, limb),
                                    span_of(capture, bones[track], bones[own->child]));
        own->correction = kr_mat3_multiply(turn, own->correction);
    }
}

// Turns are taken in the world, so those of bones that have no joint are not lost.
static kr_affine make_key(const kr_capture *capture, const uint32_t *bones, const target *targets,
                          size_t track, size_t key, const kr_affine *world) {
    const target *own = &targets[track];
    int32_t parent_bone = capture->bones[bones[track]].parent;
    kr_mat3 above = parent_bone == KR_NONE ? kr_mat3_identity() : world[parent_bone].linear;
    if (own->parent != KR_NONE) {
        above = kr_mat3_multiply(world[bones[own->parent]].linear, targets[own->parent].correction);
    }
    kr_affine move = {
        kr_mat3_multiply(kr_mat3_transpose(above),
                         kr_mat3_multiply(world[bones[track]].linear, own->correction)),
        kr_vec3_scale(kr_clip_key(&capture->clip, bones[track], key)->translation, own->scale)};
    kr_affine axes = {.linear = own->rest.linear};
    return kr_affine_compose(kr_affine_inverse(axes), kr_affine_compose(move, axes));
}

void kr_capture_retarget(const kr_capture *capture, const uint32_t *bones, kr_scene *scene,
                         uint32_t clip) {
    const kr_clip *fitted = &scene->clips.items[clip];
    target *targets = KR_NEW(target, fitted->track_count);
    size_t *order = KR_NEW(size_t, fitted->track_count);
    kr_affine *world = KR_NEW(kr_affine, capture->clip.track_count);
    uint32_t *own_bones = KR_NEW(uint32_t, fitted->track_count);
    for (uint32_t i = 0; i < fitted->track_count; i++) {
        own_bones[i] = i;
    }
    bones = bones ? bones : own_bones;
    size_t count = find_targets(scene, clip, targets, order);
    for (size_t i = 0; i < count; i++) {
        fit_target(capture, bones, targets, order[i]);
    }
    for (size_t key = 0; key < fitted->key_count; key++) {
        kr_capture_pose(capture, key, world);
        for (size_t i = 0; i < count; i++) {
            fitted->keys[key * fitted->track_count + order[i]] =
                make_key(capture, bones, targets, order[i], key, world);
        }
    }
    free(own_bones);
    free(world);
    free(order);
    free(targets);
}
