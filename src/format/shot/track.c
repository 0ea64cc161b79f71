#include "format/shot/track.h"

#include "base/limits.h"

#define MOST KR_MAX_SHOT_NUMBER

// Larger weights would only blow the curve up.
#define LARGEST_WEIGHT 16.0

static bool read_driver(const kr_json *json, const cJSON *name, const kr_subjects *variables,
                        kr_channel *channel) {
    if (!name || !kr_json_expect(json, name, cJSON_IsString(name), "a variable's name")) {
        return !name;
    }
    if (channel->property == KR_VALUE) {
        return kr_json_expect(json, name, false, "keys in time: a variable cannot drive another");
    }
    channel->driver = kr_subjects_find(variables, name->valuestring);
    if (channel->driver == KR_NONE) {
        bool may_show = json->log->errors <= KR_MOST_OF_A_KIND;
        char *hint = may_show ? kr_subjects_suggest(variables, name->valuestring) : NULL;
        kr_log_error(json->log, "unknown-name", kr_json_place(json, name),
                     "there is no variable '%s'%s", name->valuestring,
                     hint && *hint ? hint : "; values are numbers, as in 0.5 or [1, 0, 0]");
        free(hint);
    }
    return channel->driver != KR_NONE;
}

bool kr_track_read_axis(const kr_json *json, const cJSON *value, kr_vec3 *axis) {
    static const char *const names[] = {"x", "y", "z", "-x", "-y", "-z", NULL};
    int named = 0;
    if (cJSON_IsString(value) && kr_json_read_choice(json, value, names, &named)) {
        *axis = kr_vec3_splat(0);
        axis->at[named % 3] = named < 3 ? 1 : -1;
        return true;
    }
    if (!value || cJSON_IsString(value) || !kr_json_read_vector(json, value, -MOST, MOST, axis)) {
        return !value;
    }
    *axis = kr_vec3_unit(*axis);
    return kr_json_expect(json, value, kr_vec3_largest(*axis) > 0, "an axis that is not zero");
}

static bool read_mask(const kr_json *json, const cJSON *mask, kr_curve_style *style) {
    int length = cJSON_IsArray(mask) ? cJSON_GetArraySize(mask) : 0;
    if (!kr_json_expect(json, mask, length > 0 && length <= KR_LONGEST_MASK,
                        "a list of 1 to 15 weights")) {
        return false;
    }
    double sum = 0;
    double largest = 0;
    style->mask_length = (size_t)length;
    for (int i = 0; i < length; i++) {
        if (!kr_json_read_number(json, cJSON_GetArrayItem(mask, i), -MOST, MOST, &style->mask[i])) {
            return false;
        }
        sum += style->mask[i];
        largest = kr_max(largest, fabs(style->mask[i]));
    }
    for (int i = 0; i < length; i++) {
        style->mask[i] /= sum;
    }
    return kr_json_expect(json, mask, fabs(sum) * LARGEST_WEIGHT > largest,
                          "weights that do not cancel out");
}

// The member, if it is there. It is an error where it would have no effect.
static const cJSON *setting(const kr_json *json, const cJSON *track, const char *key, bool applies,
                            const char *to) {
    const cJSON *member = kr_json_member(track, key);
    if (member && !applies) {
        kr_log_error(json->log, "bad-value", kr_json_key_place(json, member),
                     "\"%s\" is only for %s", key, to);
    }
    return applies ? member : NULL;
}

static void read_style(const kr_json *json, const cJSON *track, kr_channel *channel) {
    kr_curve_style *style = &channel->style;
    const cJSON *curve = setting(json, track, "curve", channel->property != KR_VISIBLE, "numbers");
    int type = (int)style->type;
    channel->has_own_type |= curve && kr_json_read_choice(json, curve, kr_curve_type_names, &type);
    style->type = (kr_spline)type;
    kr_json_read_number(json, kr_json_member(track, "loop"), 1e-6, KR_MAX_SECONDS, &style->period);
    kr_json_read_number(json,
                        setting(json, track, "tension", type == KR_SPLINE_CATMULL_ROM,
                                "\"curve\": \"catmull-rom\""),
                        -1, 1, &style->tension);
    const char *subdivision = "\"curve\": \"subdivision\"";
    const cJSON *mask = setting(json, track, "mask", type == KR_SPLINE_SUBDIVISION, subdivision);
    if (mask) {
        read_mask(json, mask, style);
    }
    const cJSON *keeps =
        setting(json, track, "interpolate", type == KR_SPLINE_SUBDIVISION, subdivision);
    style->keeps_points = keeps &&
                          kr_json_expect(json, keeps, cJSON_IsBool(keeps), "true or false") &&
                          cJSON_IsTrue(keeps);
}

// A change of the value, and so of any size or sign.
static void read_change(const kr_json *json, const cJSON *value, const kr_channel *channel,
                        kr_vec3 *change) {
    kr_value_shape shape = kr_channel_shape(channel);
    double number = 0;
    if (shape == KR_THREE_NUMBERS || (shape == KR_ONE_OR_THREE && cJSON_IsArray(value))) {
        kr_json_read_vector(json, value, -MOST, MOST, change);
    } else if (kr_json_read_number(json, value, -MOST, MOST, &number)) {
        *change = kr_vec3_splat(number);
    }
}

static void read_endless_motion(const kr_json *json, const cJSON *track, kr_channel *channel) {
    bool has_numbers = channel->property != KR_VISIBLE;
    const cJSON *amplitude = setting(json, track, "oscillate", has_numbers, "numbers");
    read_change(json, setting(json, track, "spin", has_numbers, "numbers"), channel,
                &channel->spin);
    read_change(json, amplitude, channel, &channel->amplitude);
    channel->cycle_seconds = amplitude != NULL;
    kr_json_read_number(json, setting(json, track, "period", amplitude, "\"oscillate\""), 1e-6,
                        KR_MAX_SECONDS, &channel->cycle_seconds);
    kr_json_read_number(json, setting(json, track, "phase", amplitude, "\"oscillate\""), -MOST,
                        MOST, &channel->cycle_phase);
}

static bool read_settings(const kr_json *json, const cJSON *track, const kr_subjects *variables,
                          kr_channel *channel) {
    static const char *const keys[] = {"keys",        "value",  "curve", "loop",  "tension", "mask",
                                       "interpolate", "driver", "axis",  "order", "pivot",   "spin",
                                       "oscillate",   "period", "phase", NULL};
    const cJSON *ease = kr_json_member(track, "ease");
    if (ease) {
        kr_log_error(
            json->log, "bad-value", kr_json_key_place(json, ease),
            "\"ease\" belongs in a key, as in {\"time\": 1, \"value\": 2, \"ease\": \"in-out\"}");
        return false;
    }
    size_t errors = json->log->errors;
    kr_json_check_object(json, track, keys);
    read_style(json, track, channel);
    read_driver(json, kr_json_member(track, "driver"), variables, channel);
    bool turns = channel->property == KR_ROTATE;
    const cJSON *axis = setting(json, track, "axis", turns, "\"rotate\"");
    kr_track_read_axis(json, axis, &channel->axis);
    read_endless_motion(json, track, channel);
    int order = KR_EULER_XYZ;
    kr_json_read_choice(json,
                        setting(json, track, "order", turns && !axis, "\"rotate\" by three angles"),
                        kr_euler_order_names, &order);
    channel->order = (kr_euler_order)order;
    const cJSON *pivot = setting(json, track, "pivot", turns || channel->property == KR_SCALE,
                                 "\"rotate\" and \"scale\"");
    if (pivot) {
        KR_PUSH(channel->pivots, (kr_pivot){.from = -INFINITY});
        kr_json_read_vector(json, pivot, -MOST, MOST, &KR_LAST(channel->pivots).point);
    }
    return json->log->errors == errors;
}

static bool read_constant(const kr_json *json, const cJSON *value, const kr_subjects *variables,
                          kr_channel *channel) {
    if (cJSON_IsString(value)) {
        return kr_json_expect(json, value, kr_channel_shape(channel) != KR_THREE_NUMBERS,
                              "three numbers; a variable is one, so give keys with a \"driver\", "
                              "or an \"axis\"") &&
               read_driver(json, value, variables, channel);
    }
    KR_PUSH(channel->keys, (kr_key){0});
    return kr_track_read_value(json, value, channel, &KR_LAST(channel->keys).at.value);
}

bool kr_track_read(const kr_json *json, const cJSON *track, kr_property property,
                   const kr_subjects *variables, kr_channel *channel) {
    *channel =
        (kr_channel){.property = property,
                     .place = kr_json_key_place(json, track),
                     .style = {.type = KR_SPLINE_STEP, .mask = {0.25, 0.5, 0.25}, .mask_length = 3},
                     .has_own_type = property == KR_VISIBLE,
                     .driver = KR_NONE};
    if (!cJSON_IsObject(track)) {
        bool has_keys =
            cJSON_IsArray(track) && (cJSON_IsArray(track->child) || cJSON_IsObject(track->child));
        return has_keys ? kr_track_read_keys(json, track, channel)
                        : read_constant(json, track, variables, channel);
    }
    const cJSON *keys = kr_json_member(track, "keys");
    const cJSON *value = kr_json_member(track, "value");
    if (!read_settings(json, track, variables, channel)) {
        return false;
    }
    if (!keys && !value && (kr_json_member(track, "spin") || kr_json_member(track, "oscillate"))) {
        KR_PUSH(channel->keys, (kr_key){.at.value = kr_vec3_splat(property == KR_SCALE)});
        return true;
    }
    if (!kr_json_expect(json, track, !keys != !value,
                        "either \"keys\" or \"value\" in this track")) {
        return false;
    }
    return keys ? kr_track_read_keys(json, keys, channel)
                : read_constant(json, value, variables, channel);
}
