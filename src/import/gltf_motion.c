// Samples the animation of a glTF file's nodes into a clip. libassimp would drop the kind of curve
// and its tangents, and knows a node only by a name, which need not be its own.
#include "base/limits.h"
#include "import/gltf_data.h"
#include "math/quaternion.h"

#include <string.h>

// Keys then fall on the frames of the usual rates.
#define KEYS_PER_SECOND 120.0
// A step's time is a float, and may be rounded to just after its frame.
#define TIME_SLACK (1 + 2e-7)

typedef enum { TRANSLATION, ROTATION, SCALE, PROPERTY_COUNT } property;
typedef enum { LINEAR, STEP, CUBIC, CURVE_COUNT } curve_kind;

static const char *const property_names[] = {"translation", "rotation", "scale"};
static const char *const curve_names[] = {"LINEAR", "STEP", "CUBICSPLINE"};

typedef struct {
    kr_gltf_numbers times, values; // none if the property is not moved
    curve_kind curve;
} channel;

// One of the file's nodes.
typedef struct {
    channel channels[PROPERTY_COUNT];
    const cJSON *animation; // that it plays, or NULL
    uint32_t joint;         // 0 if it is not in the scene
} player;

static size_t width_of(property p) {
    return p == ROTATION ? 4 : 3;
}

// A vector is kept as a quaternion's, with a w of 0.
static kr_quat value_at(const channel *c, property p, size_t index) {
    const double *numbers = c->values.values + index * width_of(p);
    return (kr_quat){p == ROTATION ? numbers[3] : 0, kr_vec3_from_doubles(numbers)};
}

static kr_quat add_scaled(kr_quat sum, kr_quat q, double factor) {
    return (kr_quat){sum.w + q.w * factor, kr_vec3_add_scaled(sum.v, q.v, factor)};
}

static kr_quat play_channel(const channel *c, property p, double seconds) {
    const double *times = c->times.values;
    size_t a =
        kr_find_interval(times, c->times.count, seconds * (c->curve == STEP ? TIME_SLACK : 1));
    size_t b = a + (a + 1 < c->times.count && c->curve != STEP);
    double span = times[b] - times[a];
    double f = span > 0 ? kr_clamp((seconds - times[a]) / span, 0, 1) : 0;
    if (c->curve == CUBIC) { // a key is its tangent in, its value and its tangent out
        kr_quat sum = kr_quat_scale(value_at(c, p, 3 * a + 1), (1 + 2 * f) * (1 - f) * (1 - f));
        sum = add_scaled(sum, value_at(c, p, 3 * a + 2), span * f * (1 - f) * (1 - f));
        sum = add_scaled(sum, value_at(c, p, 3 * b), span * f * f * (f - 1));
        return add_scaled(sum, value_at(c, p, 3 * b + 1), f * f * (3 - 2 * f));
    }
    kr_quat from = value_at(c, p, a);
    kr_quat to = value_at(c, p, b);
    if (p != ROTATION) {
        return add_scaled(kr_quat_scale(from, 1 - f), to, f);
    }
    to = kr_quat_scale(to, kr_quat_dot(from, to) < 0 ? -1 : 1);
    return kr_quat_slerp(kr_quat_unit(from), kr_quat_unit(to), f);
}

static kr_quat value_at_rest(const cJSON *node, property p) {
    const cJSON *given = kr_json_member(node, property_names[p]);
    double numbers[4] = {p == SCALE, p == SCALE, p == SCALE, 1};
    for (int i = 0; i < 4 && cJSON_IsNumber(cJSON_GetArrayItem(given, i)); i++) {
        numbers[i] = cJSON_GetNumberValue(cJSON_GetArrayItem(given, i));
    }
    return (kr_quat){numbers[3], kr_vec3_from_doubles(numbers)};
}

static kr_affine play(const player *own, const kr_quat *rest, double seconds) {
    kr_quat now[PROPERTY_COUNT];
    for (property p = 0; p < PROPERTY_COUNT; p++) {
        const channel *c = &own->channels[p];
        now[p] = c->times.count > 0 ? play_channel(c, p, seconds) : rest[p];
    }
    kr_vec3 scale = now[SCALE].v;
    return (kr_affine){kr_mat3_multiply(kr_quat_to_matrix(kr_quat_unit(now[ROTATION])),
                                        kr_mat3_diagonal(scale.x, scale.y, scale.z)),
                       now[TRANSLATION].v};
}

// libassimp keeps the file's order, and puts a node of its own over several roots.
static bool number_joints(const kr_gltf *gltf, const cJSON *indices, player *players,
                          uint32_t *next) {
    KR_JSON_FOR_EACH(index, indices) {
        size_t node = kr_gltf_index(index, gltf->nodes.count);
        if (node == gltf->nodes.count || players[node].joint) {
            return false;
        }
        players[node].joint = (*next)++;
        if (!number_joints(gltf, kr_json_member(gltf->nodes.items[node], "children"), players,
                           next)) {
            return false;
        }
    }
    return true;
}

static bool find_joints(const kr_gltf *gltf, player *players) {
    const cJSON *chosen = kr_json_member(gltf->root, "scene");
    const cJSON *scene =
        cJSON_GetArrayItem(kr_json_member(gltf->root, "scenes"), chosen ? chosen->valueint : 0);
    const cJSON *roots = kr_json_member(scene, "nodes");
    uint32_t next = cJSON_GetArraySize(roots) == 1 ? 1 : 2;
    return number_joints(gltf, roots, players, &next) &&
           next == gltf->import->message->file.module.nodes.count;
}

// `count` if it is none of them.
static int find_name(const cJSON *value, const char *const *names, int count) {
    int found = cJSON_IsString(value) ? 0 : count;
    while (found < count && strcmp(value->valuestring, names[found]) != 0) {
        found++;
    }
    return found;
}

// Returns its last time.
static double read_channel(kr_gltf *gltf, const cJSON *sampler, property p, channel *c) {
    const cJSON *curve = kr_json_member(sampler, "interpolation");
    *c = (channel){kr_gltf_read(gltf, kr_json_member(sampler, "input"), 1),
                   kr_gltf_read(gltf, kr_json_member(sampler, "output"), width_of(p)),
                   curve ? (curve_kind)find_name(curve, curve_names, CURVE_COUNT) : LINEAR};
    bool is_sound = c->times.count > 0 && c->curve < CURVE_COUNT &&
                    c->values.count == c->times.count * (c->curve == CUBIC ? 3 : 1);
    for (size_t i = 0; is_sound && i < c->times.count; i++) {
        is_sound = c->times.values[i] >= c->times.values[i - (i > 0)];
    }
    if (!is_sound) {
        kr_import_fail(gltf->import, "the %s keys of a node are damaged, or out of order",
                       property_names[p]);
    }
    return is_sound ? c->times.values[c->times.count - 1] : 0;
}

// A node plays the first animation that moves it. Returns the last time of what is played.
static double read_animation(kr_gltf *gltf, const cJSON *animation, player *players) {
    kr_gltf_list samplers = kr_gltf_list_of(kr_json_member(animation, "samplers"));
    double end = 0;
    KR_JSON_FOR_EACH(given, kr_json_member(animation, "channels")) {
        const cJSON *target = kr_json_member(given, "target");
        size_t node = kr_gltf_index(kr_json_member(target, "node"), gltf->nodes.count);
        property p =
            (property)find_name(kr_json_member(target, "path"), property_names, PROPERTY_COUNT);
        if (node == gltf->nodes.count || !players[node].joint || p == PROPERTY_COUNT) {
            continue;
        }
        player *own = &players[node];
        if (own->animation && own->animation != animation) {
            kr_import_warn(gltf->import, "several animations move one node; it plays the first");
            continue;
        }
        own->animation = animation;
        const cJSON *sampler = kr_gltf_item(samplers, kr_json_member(given, "sampler"));
        end = kr_max(end, read_channel(gltf, sampler, p, &own->channels[p]));
    }
    free(samplers.items);
    return end;
}

// The joint stays at the node's own transform, so its keys are what is left of the animation's.
static void sample_track(kr_import *import, const cJSON *node, const player *own, size_t track) {
    kr_clip *clip = &import->message->file.clip;
    kr_module_node *joint = &import->message->file.module.nodes.items[own->joint];
    if (kr_mat3_is_singular(joint->anchor.offset.linear)) {
        joint->anchor.offset = kr_affine_identity();
    }
    kr_affine undo = kr_affine_inverse(joint->anchor.offset);
    kr_quat rest[] = {value_at_rest(node, TRANSLATION), value_at_rest(node, ROTATION),
                      value_at_rest(node, SCALE)};
    clip->tracks[track].name = joint->name;
    for (size_t k = 0; k < clip->key_count; k++) {
        kr_affine *key = &clip->keys[k * clip->track_count + track];
        *key = kr_affine_compose(undo, play(own, rest, (double)k / KEYS_PER_SECOND));
        if (!kr_affine_is_within(key, KR_MAX_MAGNITUDE)) {
            kr_import_fail(import, "a key is not finite, or is past the limit of 1e30");
        }
    }
}

static void make_clip(const kr_gltf *gltf, const player *players, double end) {
    kr_import *import = gltf->import;
    size_t track_count = 0;
    for (size_t i = 0; i < gltf->nodes.count; i++) {
        track_count += players[i].animation != NULL;
    }
    // Played once, it must reach its last key, and it has a sample there too.
    bool plays_once = import->wrap == KR_WRAP_CLAMP;
    double steps = end * KEYS_PER_SECOND;
    steps = kr_max(1, plays_once ? ceil(steps / TIME_SLACK) : round(steps));
    if ((steps + plays_once) * (double)track_count > KR_MAX_KEYS) {
        kr_import_fail(import, "at %.0f keys a second, its animation passes the limit of %d keys",
                       KEYS_PER_SECOND, KR_MAX_KEYS);
    }
    if (track_count == 0 || import->message->error) {
        return;
    }
    size_t key_count = (size_t)steps + plays_once;
    import->message->file.clip = (kr_clip){.tracks = KR_NEW(kr_track, track_count),
                                           .track_count = track_count,
                                           .key_count = key_count,
                                           .duration = steps / KEYS_PER_SECOND,
                                           .keys = KR_NEW(kr_affine, key_count * track_count)};
    for (size_t i = 0, track = 0; i < gltf->nodes.count; i++) {
        if (players[i].animation) {
            sample_track(import, gltf->nodes.items[i], &players[i], track++);
        }
    }
}

void kr_import_motion(kr_import *import) {
    kr_gltf gltf = kr_gltf_open(import);
    const cJSON *animations = kr_json_member(gltf.root, "animations");
    if (!animations || !animations->child) {
        return;
    }
    player *players = KR_NEW(player, gltf.nodes.count);
    if (cJSON_IsArray(animations) && find_joints(&gltf, players)) {
        double end = 0;
        KR_JSON_FOR_EACH(animation, animations) {
            end = kr_max(end, read_animation(&gltf, animation, players));
        }
        make_clip(&gltf, players, end);
    } else {
        kr_import_warn(import, "its animation is dropped: only a tree of glTF 2 nodes can play");
    }
    free(players);
}
