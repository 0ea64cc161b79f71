// Samples the animation of libassimp's nodes into a clip.
#include "base/limits.h"
#include "curve/curve.h"
#include "format/import/assimp.h"
#include "math/quaternion.h"

#include <assimp/scene.h>
#include <string.h>

// Keys then fall on the frames of the usual rates.
#define KEYS_PER_SECOND 120.0

// One node's channel, and how far its three lists of keys have been played.
typedef struct {
    uint32_t node;
    const struct aiNodeAnim *channel;
    double ticks_per_second;
    unsigned position, rotation, scaling;
} player;

typedef KR_ARRAY(player) player_list;

static double fraction(double from, double to, double at) {
    return kr_clamp(kr_fraction_between(from, to, at), 0, 1);
}

static kr_vec3 play_vectors(const struct aiVectorKey *keys, unsigned count, unsigned *at,
                            double tick) {
    while (*at + 1 < count && keys[*at + 1].mTime <= tick) {
        ++*at;
    }
    const struct aiVectorKey *a = &keys[*at];
    const struct aiVectorKey *b = a + (*at + 1 < count);
    double f = fraction(a->mTime, b->mTime, tick);
    return kr_vec3_add_scaled(
        kr_vec3_scale(kr_vec3_make(a->mValue.x, a->mValue.y, a->mValue.z), 1 - f),
        kr_vec3_make(b->mValue.x, b->mValue.y, b->mValue.z), f);
}

static kr_quat quat_of(struct aiQuaternion q) {
    return kr_quat_unit((kr_quat){q.w, kr_vec3_make(q.x, q.y, q.z)});
}

static kr_mat3 play_rotations(const struct aiQuatKey *keys, unsigned count, unsigned *at,
                              double tick) {
    while (*at + 1 < count && keys[*at + 1].mTime <= tick) {
        ++*at;
    }
    const struct aiQuatKey *a = &keys[*at];
    const struct aiQuatKey *b = a + (*at + 1 < count);
    kr_quat from = quat_of(a->mValue);
    kr_quat to = quat_of(b->mValue);
    to = kr_quat_scale(to, kr_quat_dot(from, to) < 0 ? -1 : 1);
    return kr_quat_to_matrix(kr_quat_slerp(from, to, fraction(a->mTime, b->mTime, tick)));
}

// Times must rise from call to call. A list with no keys stands for no change.
static kr_affine play(player *p, double seconds) {
    const struct aiNodeAnim *c = p->channel;
    double tick = seconds * p->ticks_per_second;
    kr_affine map = kr_affine_identity();
    if (c->mNumRotationKeys > 0) {
        map.linear = play_rotations(c->mRotationKeys, c->mNumRotationKeys, &p->rotation, tick);
    }
    if (c->mNumScalingKeys > 0) {
        kr_vec3 s = play_vectors(c->mScalingKeys, c->mNumScalingKeys, &p->scaling, tick);
        map.linear = kr_mat3_multiply(map.linear, kr_mat3_diagonal(s.x, s.y, s.z));
    }
    if (c->mNumPositionKeys > 0) {
        map.translation = play_vectors(c->mPositionKeys, c->mNumPositionKeys, &p->position, tick);
    }
    return map;
}

// 0 if there is none.
static uint32_t find_node(kr_import *import, const char *name) {
    uint32_t found = 0;
    for (uint32_t i = 1; i < import->joints.count; i++) {
        if (strcmp(import->joints.items[i]->mName.data, name) != 0) {
            continue;
        }
        if (found) {
            kr_import_warn(import, "several nodes are called '%s', and only the first moves", name);
            break;
        }
        found = i;
    }
    return found;
}

// A node plays the first animation that moves it. Returns the longest of those, in seconds.
static double choose_channels(kr_import *import, player_list *players) {
    bool *is_taken = KR_NEW(bool, import->joints.count);
    double duration = 0;
    for (unsigned a = 0; a < import->scene->mNumAnimations; a++) {
        const struct aiAnimation *animation = import->scene->mAnimations[a];
        double rate = animation->mTicksPerSecond > 0 ? animation->mTicksPerSecond : 1;
        for (unsigned c = 0; c < animation->mNumChannels; c++) {
            uint32_t node = find_node(import, animation->mChannels[c]->mNodeName.data);
            if (node && is_taken[node]) {
                kr_import_warn(import, "several animations move one node; it plays the first");
            } else if (node) {
                is_taken[node] = true;
                duration = kr_max(duration, animation->mDuration / rate);
                KR_PUSH(*players, (player){node, animation->mChannels[c], rate, 0, 0, 0});
            }
        }
    }
    free(is_taken);
    return duration;
}

// The joint stays at the node's own transform, so its keys are what is left of the animation's.
static void sample_track(kr_import *import, player *p, kr_clip *clip, size_t track) {
    kr_module_node *joint = &import->parcel->file.module.nodes.items[p->node];
    if (kr_mat3_is_singular(joint->anchor.offset.linear)) {
        joint->anchor.offset = kr_affine_identity();
    }
    kr_affine undo = kr_affine_inverse(joint->anchor.offset);
    clip->tracks[track].name = joint->name;
    for (size_t k = 0; k < clip->key_count; k++) {
        kr_affine *key = &clip->keys[k * clip->track_count + track];
        *key =
            kr_affine_compose(undo, play(p, clip->duration * (double)k / (double)clip->key_count));
        if (!kr_affine_is_within(key, KR_MAX_MAGNITUDE)) {
            kr_import_fail(import, "a key is not finite, or is past the limit of 1e30");
        }
    }
}

void kr_import_motion(kr_import *import) {
    kr_clip *clip = &import->parcel->file.clip;
    player_list players = {0};
    double duration = import->parcel->error ? 0 : choose_channels(import, &players);
    double key_count = kr_max(1, round(duration * KEYS_PER_SECOND));
    if (key_count * (double)players.count > KR_MAX_KEYS) {
        kr_import_fail(import, "at %.0f keys a second, its animation passes the limit of %d keys",
                       KEYS_PER_SECOND, KR_MAX_KEYS);
    } else if (players.count > 0) {
        *clip = (kr_clip){.tracks = KR_NEW(kr_track, players.count),
                          .track_count = players.count,
                          .key_count = (size_t)key_count,
                          .duration = key_count / KEYS_PER_SECOND,
                          .keys = KR_NEW(kr_affine, (size_t)key_count * players.count)};
        for (size_t i = 0; i < players.count; i++) {
            sample_track(import, &players.items[i], clip, i);
        }
    }
    free(players.items);
}
