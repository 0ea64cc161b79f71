#include "export/joints.h"

#include "base/limits.h"
#include "base/name_set.h"
#include "export/folder.h"

#include <inttypes.h>

// A hidden joint shrinks to this. The courses' factors would make NaN of a zero matrix.
#define HIDDEN_SCALE 1e-7
#define SAME_POSE 1e-9

// The keys of every joint, before any share a track.
typedef struct {
    const kr_rig *rig;
    KR_ARRAY(uint32_t) nodes;
    size_t key_count;
    double duration;
    kr_affine *keys; // [joint * key_count + key]
} sampling;

static kr_affine find_key(const kr_rig *rig, const kr_affine *world, uint32_t index,
                          double seconds) {
    const kr_node *node = &rig->scene->nodes.items[index];
    if (!kr_binding_moves(node->binding)) {
        return kr_affine_identity();
    }
    // Constraints act in world space, so their joints' keys are worked back from the whole pose.
    kr_affine socket = kr_affine_compose(world[node->parent], node->offset);
    if (node->binding.constraint_count > 0 && !kr_mat3_is_singular(socket.linear)) {
        return kr_affine_compose(kr_affine_inverse(socket), world[index]);
    }
    return kr_rig_sample(rig, index, seconds);
}

static void sample_pose(const sampling *s, double seconds, kr_affine *keys, size_t stride) {
    kr_affine *world = kr_rig_pose(s->rig, seconds);
    bool *hidden = kr_rig_find_hidden(s->rig, seconds);
    for (size_t j = 0; j < s->nodes.count; j++) {
        uint32_t node = s->nodes.items[j];
        kr_affine key = find_key(s->rig, world, node, seconds);
        if (hidden[node] && !hidden[s->rig->scene->nodes.items[node].parent]) {
            key = kr_affine_compose(key, kr_affine_scaling(HIDDEN_SCALE, kr_vec3_splat(0)));
        }
        keys[j * stride] = key;
    }
    free(hidden);
    free(world);
}

static bool are_alike(const kr_affine *a, const kr_affine *b) {
    double size = kr_mat3_norm(a->linear) + kr_vec3_length(a->translation);
    return kr_mat3_norm(kr_mat3_add_scaled(a->linear, b->linear, -1)) +
               kr_vec3_distance(a->translation, b->translation) <=
           SAME_POSE * size;
}

static bool ends_as_it_starts(const sampling *s, double seconds) {
    kr_affine *ends = KR_NEW(kr_affine, 2 * s->nodes.count);
    sample_pose(s, 0, ends, 2);
    sample_pose(s, seconds, ends + 1, 2);
    bool closes = true;
    for (size_t j = 0; j < s->nodes.count; j++) {
        closes &= are_alike(&ends[2 * j], &ends[2 * j + 1]);
    }
    free(ends);
    return closes;
}

// The one .key file that is all the motion, played as the courses play it; or NULL.
static const kr_clip *find_plain_clip(const sampling *s) {
    const kr_scene *scene = s->rig->scene;
    const kr_motion_settings *settings = &s->rig->settings;
    const kr_clip *clip = NULL;
    if (settings->factor != KR_FACTOR_MATRIX || settings->spline != KR_SPLINE_LINEAR ||
        settings->wrap != KR_WRAP_LOOP) {
        return NULL;
    }
    for (size_t j = 0; j < s->nodes.count; j++) {
        const kr_node *node = &scene->nodes.items[s->nodes.items[j]];
        kr_binding without_clip = node->binding;
        without_clip.track = KR_NO_TRACK;
        if (kr_binding_moves(without_clip) || node->rest) {
            return NULL;
        }
        const kr_clip *own =
            node->binding.track == KR_NO_TRACK ? clip : &scene->clips.items[node->binding.clip];
        if (own && (own->has_channels || (clip && own != clip))) {
            return NULL;
        }
        clip = own;
    }
    return clip;
}

// The courses' programs always loop: key k of N falls at k / N of the duration. So a film that does
// not end as it starts gets one more key, for its last frame, and lasts one frame longer.
static double plan_keys(sampling *s, const kr_export_request *request) {
    const kr_clip *plain = find_plain_clip(s);
    if (plain) {
        s->duration = plain->duration;
        return (double)plain->key_count;
    }
    double frames = kr_rate_frames_in(request->rate, request->seconds);
    if (request->seconds <= 0) {
        s->duration = 1;
        return 1;
    }
    if (ends_as_it_starts(s, request->seconds)) {
        s->duration = request->seconds;
        return kr_max(1, round(frames));
    }
    double count = ceil(frames - 1e-6) + 1;
    s->duration = count / kr_rate_frames_in(request->rate, 1);
    return count;
}

static uint64_t hash_keys(const kr_affine *keys, size_t count) {
    const unsigned char *bytes = (const unsigned char *)keys;
    uint64_t hash = 0xCBF29CE484222325U; // FNV-1a
    for (size_t i = 0; i < count * sizeof *keys; i++) {
        hash = (hash ^ bytes[i]) * 0x100000001B3U;
    }
    return hash;
}

// Returns the first joint of each track. The caller frees them.
static size_t *share_tracks(const sampling *s, kr_export_joints *joints) {
    size_t *firsts = KR_NEW(size_t, s->nodes.count);
    kr_clip *clip = &joints->clip;
    kr_text_list labels = {0}; // a name and a hash of the keys
    kr_name_index by_label = {0};
    kr_name_set names = {0};
    clip->tracks = KR_NEW(kr_track, s->nodes.count);
    for (size_t j = 0; j < s->nodes.count; j++) {
        const kr_node *node = &s->rig->scene->nodes.items[s->nodes.items[j]];
        char *word = kr_export_word(node->name);
        KR_PUSH(labels, kr_text_format("%s %" PRIx64, word,
                                       hash_keys(&s->keys[j * s->key_count], s->key_count)));
        int32_t track = kr_name_index_find(&by_label, KR_LAST(labels));
        if (track < 0) {
            track = (int32_t)clip->track_count++;
            kr_name_index_add(&by_label, KR_LAST(labels), track);
            clip->tracks[track] =
                (kr_track){.name = kr_name_set_claim(&names, word), .place = node->place};
            firsts[track] = j;
        }
        joints->tracks[s->nodes.items[j]] = track;
        free(word);
    }
    kr_name_set_release(&names);
    kr_name_index_release(&by_label);
    kr_text_list_release(&labels);
    return firsts;
}

static void fill_clip(const sampling *s, kr_export_joints *joints) {
    size_t *firsts = share_tracks(s, joints);
    kr_clip *clip = &joints->clip;
    clip->duration = s->duration;
    clip->key_count = s->key_count;
    clip->keys = KR_NEW(kr_affine, s->key_count * clip->track_count);
    joints->moves = KR_NEW(bool, clip->track_count);
    for (size_t track = 0; track < clip->track_count; track++) {
        const kr_affine *keys = &s->keys[firsts[track] * s->key_count];
        for (size_t k = 0; k < s->key_count; k++) {
            clip->keys[k * clip->track_count + track] = keys[k];
            joints->moves[track] |= !are_alike(&keys[0], &keys[k]);
        }
    }
    free(firsts);
}

static bool sample_film(sampling *s, const kr_export_request *request) {
    double count = plan_keys(s, request);
    if (count * (double)s->nodes.count > KR_MAX_KEYS) {
        kr_log_error(request->log, "limit", KR_NOWHERE,
                     "the key file would pass the limit of %d keys; lower --fps", KR_MAX_KEYS);
        return false;
    }
    s->key_count = (size_t)count;
    s->keys = KR_NEW(kr_affine, s->key_count * s->nodes.count);
    for (size_t k = 0; k < s->key_count; k++) {
        sample_pose(s, s->duration * (double)k / count, s->keys + k, s->key_count);
    }
    return true;
}

bool kr_export_joints_create(const kr_export_request *request, kr_export_joints *joints) {
    sampling s = {.rig = request->evaluator->rig};
    const kr_scene *scene = s.rig->scene;
    *joints = (kr_export_joints){.tracks = KR_NEW(int32_t, scene->nodes.count)};
    for (uint32_t i = 0; i < scene->nodes.count; i++) {
        const kr_node *node = &scene->nodes.items[i];
        joints->tracks[i] = KR_NO_TRACK;
        if (node->kind == KR_NODE_JOINT && i < scene->own_node_count && !kr_node_morph(node)) {
            KR_PUSH(s.nodes, i);
        }
    }
    bool fits = s.nodes.count == 0 || sample_film(&s, request);
    if (s.keys) {
        fill_clip(&s, joints);
    }
    if (joints->clip.track_count > KR_MAX_KEY_JOINTS) {
        kr_log_error(request->log, "limit", KR_NOWHERE,
                     "the key file would pass the limit of %d joints", KR_MAX_KEY_JOINTS);
        fits = false;
    }
    free(s.keys);
    free(s.nodes.items);
    return fits;
}

void kr_export_joints_release(kr_export_joints *joints) {
    kr_clip_release(&joints->clip);
    free(joints->tracks);
    free(joints->moves);
}

kr_affine kr_export_first_pose(const kr_export_joints *joints, const kr_scene *scene,
                               uint32_t node) {
    kr_affine offset = scene->nodes.items[node].offset;
    int32_t track = joints->tracks[node];
    return track == KR_NO_TRACK
               ? offset
               : kr_affine_compose(offset, *kr_clip_key(&joints->clip, (size_t)track, 0));
}
