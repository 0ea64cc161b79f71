// A track's keys: from what was written, in any order and partly relative, to times and values.
#include "base/limits.h"
#include "format/shot/track.h"

#define MOST KR_MAX_SHOT_NUMBER

typedef struct {
    const cJSON *item;
    // A key with no time of its own stays behind the one written before it.
    double group_time;
    size_t order;
    double time, after, speed; // NAN where not given
    double hold;
    kr_vec3 value;
    bool is_relative, is_one_number;
    kr_ease ease;
    kr_vec3 pivot; // NAN where not given
} written_key;

static bool read_within(const kr_json *json, const cJSON *value, kr_value_shape shape, double least,
                        double most, kr_vec3 *result) {
    if (shape == KR_TRUE_OR_FALSE) {
        *result = kr_vec3_splat(cJSON_IsTrue(value));
        return kr_json_expect(json, value, cJSON_IsBool(value), "true or false");
    }
    if (shape == KR_THREE_NUMBERS || (shape == KR_ONE_OR_THREE && cJSON_IsArray(value))) {
        return kr_json_read_vector(json, value, least, most, result);
    }
    double number = 0;
    bool valid = kr_json_read_number(json, value, least, most, &number);
    *result = kr_vec3_splat(number);
    return valid;
}

bool kr_track_read_value(const kr_json *json, const cJSON *value, const kr_channel *channel,
                         kr_vec3 *result) {
    kr_property_info info = kr_property_describe(channel->property);
    kr_value_shape shape = kr_channel_shape(channel);
    if (channel->property == KR_ROTATE && shape == KR_THREE_NUMBERS && cJSON_IsNumber(value)) {
        return kr_json_expect(
            json, value, false,
            "three angles, as in [0, 90, 0]; one angle needs an \"axis\" in its track");
    }
    return read_within(json, value, shape, info.least, info.most, result);
}

static bool read_ease(const kr_json *json, const cJSON *item, kr_ease *ease) {
    static const char *const names[] = {
        "linear", "in", "out", "in-out", "anticipate", "overshoot", "anticipate-overshoot",
        "step",   NULL};
    // "in" and "out" are parabolas, as under gravity. The next three go a tenth past their ends.
    static const double ways[][2] = {{1.0 / 3, 2.0 / 3}, {0, 1.0 / 3}, {2.0 / 3, 1},        {0, 1},
                                     {0, -0.56719},      {1.56719, 1}, {-0.56719, 1.56719}, {0, 0}};
    if (cJSON_IsArray(item)) {
        bool valid = kr_json_expect(json, item, cJSON_GetArraySize(item) == 4,
                                    "four numbers, as in CSS's cubic-bezier");
        for (int i = 0; valid && i < 4; i++) {
            valid = kr_json_read_number(json, cJSON_GetArrayItem(item, i), i % 2 ? -100 : 0,
                                        i % 2 ? 100 : 1, &ease->handles[i / 2][i % 2]);
        }
        ease->kind = KR_EASE_CUBIC;
        return valid;
    }
    int choice = 0;
    if (!item || !kr_json_read_choice(json, item, names, &choice)) {
        return !item;
    }
    *ease = (kr_ease){names[choice + 1] ? KR_EASE_CUBIC : KR_EASE_STEP,
                      {{1.0 / 3, ways[choice][0]}, {2.0 / 3, ways[choice][1]}}};
    return true;
}

static bool read_key_object(const kr_json *json, const cJSON *item, const kr_channel *channel,
                            written_key *key) {
    static const char *const keys[] = {"pivot", "by",    "speed", "ease", "time",
                                       "after", "value", "hold",  NULL};
    bool has_pivot = channel->property == KR_ROTATE || channel->property == KR_SCALE;
    if (!kr_json_check_object(json, item,
                              keys + (channel->property == KR_VISIBLE ? 4 : !has_pivot))) {
        return false;
    }
    const cJSON *value = kr_json_member(item, "value");
    const cJSON *by = kr_json_member(item, "by");
    key->is_relative = by != NULL;
    return kr_json_expect(json, item, !value != !by, "either \"value\" or \"by\" in this key") &&
           (by ? read_within(json, by, kr_channel_shape(channel), -MOST, MOST, &key->value)
               : kr_track_read_value(json, value, channel, &key->value)) &&
           kr_json_read_number(json, kr_json_member(item, "time"), -KR_MAX_SECONDS, KR_MAX_SECONDS,
                               &key->time) &&
           kr_json_read_number(json, kr_json_member(item, "after"), 0, KR_MAX_SECONDS,
                               &key->after) &&
           kr_json_read_number(json, kr_json_member(item, "speed"), 1e-9, MOST, &key->speed) &&
           kr_json_read_number(json, kr_json_member(item, "hold"), 0, KR_MAX_SECONDS, &key->hold) &&
           kr_json_read_vector(json, kr_json_member(item, "pivot"), -MOST, MOST, &key->pivot) &&
           read_ease(json, kr_json_member(item, "ease"), &key->ease);
}

static bool read_key(const kr_json *json, const cJSON *item, const kr_channel *channel,
                     written_key *key) {
    if (cJSON_IsArray(item) && cJSON_GetArraySize(item) == 2) {
        return kr_json_read_number(json, item->child, -KR_MAX_SECONDS, KR_MAX_SECONDS,
                                   &key->time) &&
               kr_track_read_value(json, item->child->next, channel, &key->value);
    }
    if (!kr_json_expect(json, item, cJSON_IsObject(item), "a key: [time, value], or an object") ||
        !read_key_object(json, item, channel, key)) {
        return false;
    }
    int timings = !isnan(key->time) + !isnan(key->after) + !isnan(key->speed);
    return kr_json_expect(json, item, timings == 1,
                          "one of \"time\", \"after\" and \"speed\" in this key");
}

static int compare_keys(const void *left, const void *right) {
    const written_key *a = left;
    const written_key *b = right;
    if (a->group_time != b->group_time) {
        return a->group_time < b->group_time ? -1 : 1;
    }
    return (a->order > b->order) - (a->order < b->order);
}

static kr_point resolve_key(const written_key *key, kr_point previous, kr_property property) {
    kr_point at = {key->time, key->value};
    for (int i = 0; key->is_relative && i < 3; i++) {
        at.value.at[i] = property == KR_SCALE ? previous.value.at[i] * key->value.at[i]
                                              : previous.value.at[i] + key->value.at[i];
    }
    if (isnan(key->time)) {
        // One number is kept three times over, and must not count three times.
        kr_vec3 way = kr_vec3_subtract(at.value, previous.value);
        double distance = key->is_one_number ? kr_vec3_largest(way) : kr_vec3_length(way);
        at.time = previous.time + (isnan(key->after) ? distance / key->speed : key->after);
    }
    return at;
}

static bool add_key(const kr_json *json, const written_key *key, kr_channel *channel) {
    bool is_first = channel->keys.count == 0;
    kr_point rest = {
        0, kr_vec3_splat(channel->property == KR_SCALE || channel->property == KR_VISIBLE)};
    if (is_first && isnan(key->time)) { // the move starts from rest, at time 0
        KR_PUSH(channel->keys, (kr_key){.at = rest});
    }
    kr_point previous = is_first ? rest : KR_LAST(channel->keys).at;
    kr_point at = resolve_key(key, previous, channel->property);
    kr_place place = kr_json_place(json, key->item);
    if (!is_first && at.time < previous.time - 1e-9) {
        kr_log_error(json->log, "syntax", place,
                     "this key is at %g, but the moves and holds before it last until %g", at.time,
                     previous.time);
        return false;
    }
    if (at.time + key->hold > KR_MAX_SECONDS || kr_vec3_largest(at.value) > MOST) {
        kr_log_error(json->log, "limit", place, "this key's time or value passes the limit of %g",
                     at.time + key->hold > KR_MAX_SECONDS ? KR_MAX_SECONDS : MOST);
        return false;
    }
    at.time = is_first ? at.time : kr_max(at.time, previous.time);
    if (!isnan(key->pivot.x)) {
        KR_PUSH(channel->pivots,
                (kr_pivot){is_first ? -(double)INFINITY : previous.time, key->pivot});
    }
    KR_PUSH(channel->keys, (kr_key){at, key->ease});
    if (key->hold > 0) {
        KR_PUSH(channel->keys, (kr_key){{at.time + key->hold, at.value}, KR_EASE_LINEAR});
    }
    return true;
}

static bool check_span(const kr_json *json, const cJSON *keys, const kr_channel *channel) {
    double span = KR_LAST(channel->keys).at.time - channel->keys.items[0].at.time;
    if (channel->style.period > 0 && span > channel->style.period + 1e-9) {
        kr_log_error(json->log, "bad-value", kr_json_place(json, keys),
                     "these keys span %g, which is longer than their \"loop\" of %g", span,
                     channel->style.period);
        return false;
    }
    return true;
}

bool kr_track_read_keys(const kr_json *json, const cJSON *keys, kr_channel *channel) {
    if (!kr_json_expect(json, keys, cJSON_IsArray(keys) && keys->child, "a list of keys")) {
        return false;
    }
    KR_ARRAY(written_key) written = {0};
    bool valid = true;
    double group_time = -INFINITY;
    KR_JSON_FOR_EACH(item, keys) {
        written_key key = {item,         .order = written.count, .time = NAN,
                           .after = NAN, .speed = NAN,           .pivot = kr_vec3_splat(NAN)};
        valid &= read_key(json, item, channel, &key);
        key.group_time = group_time = isnan(key.time) ? group_time : key.time;
        key.is_one_number = kr_channel_shape(channel) != KR_THREE_NUMBERS;
        KR_PUSH(written, key);
    }
    if (written.count > 1) {
        qsort(written.items, written.count, sizeof(written_key), compare_keys);
    }
    for (size_t i = 0; valid && i < written.count; i++) {
        valid = add_key(json, &written.items[i], channel);
    }
    free(written.items);
    return valid && check_span(json, keys, channel);
}
