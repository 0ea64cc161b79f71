// From glTF's animations to clips, which keep the file's own keys.
#include "base/limits.h"
#include "import/gltf/reader.h"

#include <string.h>

// What a track costs, counted against the limit on numbers.
enum { NUMBERS_A_TRACK = 60, CUBIC_PARTS = 3 };

static const char *const path_names[KR_CLIP_PATHS] = {"translation", "rotation", "scale",
                                                      "weights"};

typedef struct {
    kr_gltf_reader *reader;
    KR_ARRAY(kr_track) tracks; // of the clip that is being read
    KR_ARRAY(uint32_t) joints; // by track
    uint32_t *track_of_joint;  // 1 more than the track; all zero between clips
    size_t key_count;          // of all clips so far
    kr_name_set clip_names;
} builder;

typedef struct {
    const kr_gltf_accessor *times, *values;
    kr_clip_interpolation interpolation;
    size_t parts; // values for each key and target
} sampler;

// Valid until the next call. NULL past a limit.
static kr_track *find_track(builder *b, uint32_t joint, kr_trs rest) {
    const char *name = b->reader->prototype->nodes.items[joint].name;
    if (b->track_of_joint[joint] == 0) {
        if (!kr_gltf_spend(&b->reader->gltf, NUMBERS_A_TRACK + strlen(name))) {
            return NULL;
        }
        KR_PUSH(b->tracks, (kr_track){.name = kr_text_format("%s", name),
                                      .place = kr_import_place(b->reader->gltf.import),
                                      .rest = rest});
        KR_PUSH(b->joints, joint);
        b->track_of_joint[joint] = (uint32_t)b->tracks.count;
    }
    return &b->tracks.items[b->track_of_joint[joint] - 1];
}

// `targets` is 1, or for weights the number of morph targets.
static bool read_sampler(const builder *b, const cJSON *json, kr_clip_path path, size_t targets,
                         sampler *s) {
    static const char *const names[] = {"LINEAR", "STEP", "CUBICSPLINE", NULL};
    static const kr_clip_interpolation kinds[] = {KR_CLIP_LINEAR, KR_CLIP_STEP, KR_CLIP_CUBIC};
    const kr_gltf *gltf = &b->reader->gltf;
    const kr_gltf_accessors *accessors = &b->reader->accessors;
    size_t width = kr_clip_path_width(path);
    s->times = kr_gltf_accessor_at(accessors, kr_gltf_require(gltf, json, "input"), 1, 1);
    s->values = kr_gltf_accessor_at(accessors, kr_gltf_require(gltf, json, "output"), width, width);
    s->interpolation = kinds[kr_gltf_choice(gltf, json, "interpolation", names)];
    s->parts = s->interpolation == KR_CLIP_CUBIC ? CUBIC_PARTS : 1;
    if (!s->times || !s->values) {
        return false;
    }
    size_t needed = s->times->count * s->parts * targets;
    if (needed == 0 || s->values->count != needed) {
        return kr_gltf_fail(gltf, json, "has %zu times and %zu values, but its %s need %zu",
                            s->times->count, s->values->count, path_names[path], needed);
    }
    return true;
}

static float *read_times(const kr_gltf *gltf, const sampler *s, kr_clip_path path) {
    float *times = KR_NEW(float, s->times->count);
    double before = -KR_MAX_SECONDS;
    for (size_t i = 0; i < s->times->count; i++) {
        double time = 0;
        kr_gltf_read_element(s->times, i, &time);
        if (!(time >= before && time <= KR_MAX_SECONDS)) {
            kr_gltf_fail(
                gltf, s->times->json,
                "is faulty at time %zu: the %s keys of a node are damaged, or out of order", i,
                path_names[path]);
            break;
        }
        times[i] = (float)time;
        before = time;
    }
    return times;
}

// The values of the targets are interleaved.
static void fill_channel(builder *b, const sampler *s, kr_clip_path path, size_t target,
                         size_t targets, kr_clip_channel *channel) {
    kr_gltf *gltf = &b->reader->gltf;
    size_t width = kr_clip_path_width(path);
    size_t count = s->times->count * s->parts;
    if (channel->key_count > 0) {
        kr_import_leave_out(gltf->import, "a clip's second channel for the same node and property");
        return;
    }
    b->key_count += s->times->count;
    if (b->key_count > KR_MAX_KEYS) {
        kr_import_fail_at(gltf->import, "limit", kr_import_place(gltf->import),
                          "its clips pass the limit of %d keys", KR_MAX_KEYS);
    }
    if (!kr_gltf_spend(gltf, count * width + s->times->count)) {
        return;
    }
    *channel = (kr_clip_channel){s->times->count, s->interpolation, read_times(gltf, s, path),
                                 KR_NEW(float, count *width)};
    for (size_t i = 0; i < count; i++) {
        double value[4] = {0};
        kr_gltf_read_finite(gltf, s->values, i * targets + target, value);
        for (size_t k = 0; k < width; k++) {
            channel->values[i * width + k] = (float)value[k];
        }
    }
}

static void add_channels(builder *b, const cJSON *json, const kr_gltf_node *node,
                         kr_clip_path path) {
    bool is_weight = path == KR_CLIP_WEIGHT;
    size_t targets = is_weight ? node->morph_count : 1;
    sampler s;
    if (targets == 0 || !read_sampler(b, json, path, targets, &s)) {
        return;
    }
    for (uint32_t i = 0; i < targets && kr_gltf_spend(&b->reader->gltf, 1); i++) {
        kr_track *track = is_weight ? find_track(b, node->joint + 1 + i, KR_TRS_IDENTITY)
                                    : find_track(b, node->joint, node->rest);
        if (track) {
            fill_channel(b, &s, path, i, targets, &track->channels[path]);
        }
    }
}

static void read_channel(builder *b, const cJSON *json, kr_gltf_list samplers) {
    const kr_gltf *gltf = &b->reader->gltf;
    const cJSON *target = kr_gltf_object(gltf, json, "target");
    const char *name = kr_gltf_text(gltf, target, "path", "");
    size_t node = kr_gltf_index(gltf, KR_GLTF_NODES, kr_json_member(target, "node"));
    size_t index = kr_gltf_size(gltf, json, "sampler", KR_GLTF_NONE);
    kr_clip_path path = 0;
    while (path < KR_CLIP_PATHS && strcmp(name, path_names[path]) != 0) {
        path++;
    }
    if (index >= samplers.count) {
        kr_gltf_fail(gltf, json, "must name one of its animation's %zu samplers", samplers.count);
    } else if (node == KR_GLTF_NONE || path == KR_CLIP_PATHS) {
        kr_import_leave_out(gltf->import, "animation of anything but nodes and morph weights");
    } else if (b->reader->nodes[node].joint != 0) {
        add_channels(b, samplers.items[index], &b->reader->nodes[node], path);
    }
}

// The caller frees it.
static char *name_clip(builder *b, const cJSON *animation, size_t index) {
    const char *given = cJSON_GetStringValue(kr_json_member(animation, "name"));
    char *name = given && *given ? kr_gltf_name(animation, "", 0) : kr_text_format("%zu", index);
    char *unique = kr_name_set_claim(&b->clip_names, name);
    free(name);
    return unique;
}

static void read_animation(builder *b, const cJSON *json, size_t index) {
    const kr_gltf *gltf = &b->reader->gltf;
    kr_gltf_list samplers = kr_gltf_list_of(gltf, kr_gltf_array(gltf, json, "samplers"));
    kr_gltf_list channels = kr_gltf_list_of(gltf, kr_gltf_array(gltf, json, "channels"));
    for (size_t i = 0; i < channels.count && kr_gltf_is_sound(gltf); i++) {
        read_channel(b, channels.items[i], samplers);
    }
    free(samplers.items);
    free(channels.items);
    for (; b->joints.count > 0; b->joints.count--) {
        b->track_of_joint[KR_LAST(b->joints)] = 0;
    }
    if (b->tracks.count == 0) {
        return;
    }
    kr_clip clip = {.name = name_clip(b, json, index),
                    .place = kr_import_place(gltf->import),
                    .tracks = kr_duplicate(b->tracks.items, b->tracks.count, sizeof(kr_track)),
                    .track_count = b->tracks.count};
    b->tracks.count = 0;
    kr_clip_finish_channels(&clip);
    KR_PUSH(b->reader->prototype->clips, clip);
}

void kr_gltf_read_animations(kr_gltf_reader *reader) {
    const kr_gltf *gltf = &reader->gltf;
    builder b = {.reader = reader,
                 .track_of_joint = KR_NEW(uint32_t, reader->prototype->nodes.count)};
    kr_gltf_list animations = kr_gltf_list_of(gltf, kr_gltf_array(gltf, gltf->root, "animations"));
    for (size_t i = 0; i < animations.count && kr_gltf_is_sound(gltf); i++) {
        read_animation(&b, animations.items[i], i);
    }
    free(animations.items);
    free(b.tracks.items);
    free(b.joints.items);
    free(b.track_of_joint);
    kr_name_set_release(&b.clip_names);
}
