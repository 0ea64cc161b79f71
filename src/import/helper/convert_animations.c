// From libassimp's animations, whose keys are linear and timed in ticks, to glTF's.
#include "import/gltf/accessor.h"
#include "import/helper/convert.h"

// The library's own choice, for a file that does not say.
#define DEFAULT_TICKS_A_SECOND 25.0

typedef KR_ARRAY(float) float_list;

typedef struct {
    kr_converter *converter;
    cJSON *json;
    size_t sampler_count;
    double ticks_a_second;
    float_list times, values; // of the channel that is being made
} builder;

// A key whose time falls is moved up to the one before.
static void add_time(builder *b, double ticks) {
    float seconds = (float)(ticks / b->ticks_a_second);
    if (b->times.count > 0 && seconds < KR_LAST(b->times)) {
        seconds = KR_LAST(b->times);
    }
    KR_PUSH(b->times, seconds);
}

static void end_channel(builder *b, int32_t node, const char *path, size_t width) {
    kr_glb *glb = &b->converter->glb;
    if (b->times.count > 0) {
        cJSON *sampler = kr_glb_append(b->json, "samplers");
        kr_glb_set_index(
            sampler, "input",
            kr_glb_add_accessor(glb, b->times.items, KR_GLTF_FLOAT, b->times.count, 1));
        kr_glb_set_index(sampler, "output",
                         kr_glb_add_accessor(glb, b->values.items, KR_GLTF_FLOAT,
                                             b->values.count / width, width));
        cJSON *channel = kr_glb_append(b->json, "channels");
        kr_glb_set_index(channel, "sampler", b->sampler_count++);
        kr_glb_set_index(kr_glb_object(channel, "target"), "node", (size_t)node);
        kr_glb_set_text(kr_glb_object(channel, "target"), "path", path);
    }
    b->times.count = b->values.count = 0;
}

static void add_vector_keys(builder *b, const struct aiVectorKey *keys, unsigned count) {
    for (unsigned i = 0; i < count; i++) {
        add_time(b, keys[i].mTime);
        KR_PUSH(b->values, keys[i].mValue.x);
        KR_PUSH(b->values, keys[i].mValue.y);
        KR_PUSH(b->values, keys[i].mValue.z);
    }
}

static void convert_node_keys(builder *b, const struct aiNodeAnim *keys) {
    int32_t node = kr_name_index_find(&b->converter->nodes_by_name, keys->mNodeName.data);
    if (node < 0) {
        kr_convert_leave_out(b->converter, "keys of nodes that it lacks");
        return;
    }
    add_vector_keys(b, keys->mPositionKeys, keys->mNumPositionKeys);
    end_channel(b, node, "translation", 3);
    add_vector_keys(b, keys->mScalingKeys, keys->mNumScalingKeys);
    end_channel(b, node, "scale", 3);
    for (unsigned i = 0; i < keys->mNumRotationKeys; i++) {
        struct aiQuaternion q = keys->mRotationKeys[i].mValue;
        add_time(b, keys->mRotationKeys[i].mTime);
        KR_PUSH(b->values, q.x);
        KR_PUSH(b->values, q.y);
        KR_PUSH(b->values, q.z);
        KR_PUSH(b->values, q.w);
    }
    end_channel(b, node, "rotation", 4);
}

// The library names the keys after the node, and for FBX adds "*" and a number.
static int32_t find_morphed_node(const kr_converter *c, const char *given) {
    char *name = kr_text_copy(given, strcspn(given, "*"));
    kr_named_list matches = kr_name_index_matches(&c->nodes_by_name, name);
    free(name);
    for (size_t i = 0; i < matches.count; i++) {
        if (kr_convert_count_targets(c, c->nodes.items[matches.items[i].value].node) > 0) {
            return matches.items[i].value;
        }
    }
    return -1;
}

// A key names only some targets. Each of the others is set to the line between its own keys.
static void fill_gaps(builder *b, size_t target, size_t targets) {
    const float *times = b->times.items;
    float *values = b->values.items + target;
    size_t count = b->times.count;
    for (size_t first = 0, end = 0; first < count; first = end + 1) {
        for (end = first; end < count && isnan(values[end * targets]);) {
            end++;
        }
        size_t before = first > 0 ? first - 1 : end;
        size_t after = end < count ? end : before;
        for (size_t i = first; i < end; i++) {
            if (before == count) {
                values[i * targets] = 0;
                continue;
            }
            float span = times[after] - times[before];
            float share = span > 0 ? (times[i] - times[before]) / span : 0;
            values[i * targets] =
                (1 - share) * values[before * targets] + share * values[after * targets];
        }
    }
}

static void convert_morph_keys(builder *b, const struct aiMeshMorphAnim *keys) {
    int32_t node = find_morphed_node(b->converter, keys->mName.data);
    if (node < 0) {
        kr_convert_leave_out(b->converter, "keys of morph targets that it lacks");
        return;
    }
    size_t targets = kr_convert_count_targets(b->converter, b->converter->nodes.items[node].node);
    for (unsigned i = 0; i < keys->mNumKeys; i++) {
        const struct aiMeshMorphKey *key = &keys->mKeys[i];
        add_time(b, key->mTime);
        for (size_t k = 0; k < targets; k++) {
            KR_PUSH(b->values, NAN);
        }
        for (unsigned k = 0; k < key->mNumValuesAndWeights; k++) {
            if (key->mValues[k] < targets) {
                b->values.items[i * targets + key->mValues[k]] = (float)key->mWeights[k];
            }
        }
    }
    for (size_t k = 0; k < targets && keys->mNumKeys > 0; k++) {
        fill_gaps(b, k, targets);
    }
    end_channel(b, node, "weights", 1);
}

// COLLADA and glTF 1 give each node an animation of its own. If no two move the same node, they
// are parts of one clip.
static bool are_parts_of_one(const kr_converter *c) {
    bool *is_moved = KR_NEW(bool, c->nodes.count);
    bool are_parts = c->format != KR_CONVERT_FBX && c->scene->mNumAnimations > 1;
    for (unsigned i = 0; i < c->scene->mNumAnimations && are_parts; i++) {
        const struct aiAnimation *animation = c->scene->mAnimations[i];
        for (unsigned k = 0; k < animation->mNumChannels; k++) {
            int32_t node =
                kr_name_index_find(&c->nodes_by_name, animation->mChannels[k]->mNodeName.data);
            if (node >= 0) {
                are_parts &= !is_moved[node];
                is_moved[node] = true;
            }
        }
    }
    free(is_moved);
    return are_parts;
}

void kr_convert_animations(kr_converter *converter) {
    builder b = {.converter = converter};
    bool merges = are_parts_of_one(converter);
    for (unsigned i = 0; i < converter->scene->mNumAnimations; i++) {
        const struct aiAnimation *animation = converter->scene->mAnimations[i];
        if (i == 0 || !merges) {
            b.json = kr_glb_append(converter->glb.root, "animations");
            b.sampler_count = 0;
            kr_glb_set_text(b.json, "name", merges ? "" : animation->mName.data);
        }
        b.ticks_a_second =
            animation->mTicksPerSecond > 0 ? animation->mTicksPerSecond : DEFAULT_TICKS_A_SECOND;
        if (converter->format == KR_CONVERT_GLTF) { // the library gives its times in seconds
            b.ticks_a_second = 1;
        }
        for (unsigned k = 0; k < animation->mNumChannels; k++) {
            convert_node_keys(&b, animation->mChannels[k]);
        }
        for (unsigned k = 0; k < animation->mNumMorphMeshChannels; k++) {
            convert_morph_keys(&b, animation->mMorphMeshChannels[k]);
        }
    }
    free(b.times.items);
    free(b.values.items);
}
