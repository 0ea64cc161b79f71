#include "model/clip.h"

#include "geom/bounds.h"

#include <assert.h>
#include <string.h>

enum { MOST_WIDTH = 4, CUBIC_PARTS = 3 };

// A clip whose keys all lie at time 0 is a pose. It gets this length, so that it can be played.
#define POSE_SECONDS 1.0

// How far a channel's last value may be from its first, and still close a loop.
#define CLOSING_ANGLE kr_radians(3)
#define CLOSING_SHARE 0.05 // of its range
#define FLOAT_NOISE 1e-4   // of its size

kr_affine kr_trs_to_affine(kr_trs trs) {
    kr_mat3 linear = kr_quat_to_matrix(trs.rotation);
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++) {
            linear.at[row][column] *= trs.scale.at[column];
        }
    }
    return (kr_affine){linear, trs.translation};
}

// The last key at or before that time, or else the first. Times are compared as floats, so that a
// frame at 0.1 s is at the key that a file rounds to 0.1.
static size_t find_key(const kr_clip_channel *channel, double seconds) {
    size_t low = 0;
    size_t high = channel->key_count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        if (channel->times[middle] <= (float)seconds) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return low;
}

static kr_quat to_quaternion(const double value[MOST_WIDTH]) {
    return kr_quat_unit((kr_quat){value[3], kr_vec3_from_doubles(value)});
}

static void slerp(const float *from, const float *to, double t, double value[MOST_WIDTH]) {
    kr_quat a = to_quaternion((double[]){from[0], from[1], from[2], from[3]});
    kr_quat b = to_quaternion((double[]){to[0], to[1], to[2], to[3]});
    kr_quat blend = kr_quat_slerp(a, kr_quat_align(b, a), t);
    memcpy(value, blend.v.at, sizeof blend.v.at);
    value[3] = blend.w;
}

// glTF 2.0 specification, appendix C.
static void sample_channel(const kr_clip_channel *channel, kr_clip_path path, double seconds,
                           double value[MOST_WIDTH]) {
    bool is_cubic = channel->interpolation == KR_CLIP_CUBIC;
    size_t width = kr_clip_path_width(path);
    size_t stride = is_cubic ? CUBIC_PARTS * width : width;
    size_t key = find_key(channel, seconds);
    const float *from = &channel->values[key * stride + (is_cubic ? width : 0)];
    if (channel->interpolation == KR_CLIP_STEP || key + 1 == channel->key_count ||
        seconds <= channel->times[key]) {
        for (size_t i = 0; i < width; i++) {
            value[i] = from[i];
        }
        return;
    }
    const float *to = from + stride;
    double span = (double)channel->times[key + 1] - channel->times[key];
    double t = (seconds - channel->times[key]) / span;
    if (path == KR_CLIP_ROTATION && !is_cubic) {
        slerp(from, to, t, value);
        return;
    }
    double share = is_cubic ? t * t * (3 - 2 * t) : t;
    for (size_t i = 0; i < width; i++) {
        value[i] = (1 - share) * from[i] + share * to[i];
        if (is_cubic) {
            double out_tangent = from[width + i];
            double in_tangent = (to - width)[i];
            value[i] += span * t * (1 - t) * ((1 - t) * out_tangent - t * in_tangent);
        }
    }
}

kr_affine kr_track_sample(const kr_track *track, double seconds) {
    kr_trs pose = track->rest;
    for (kr_clip_path path = 0; path < KR_CLIP_PATHS; path++) {
        if (track->channels[path].key_count == 0) {
            continue;
        }
        double value[MOST_WIDTH] = {0};
        sample_channel(&track->channels[path], path, seconds, value);
        if (path == KR_CLIP_ROTATION) {
            pose.rotation = to_quaternion(value);
        } else if (path == KR_CLIP_SCALE) {
            pose.scale = kr_vec3_from_doubles(value);
        } else {
            pose.translation = kr_vec3_from_doubles(value);
        }
    }
    return kr_trs_to_affine(pose);
}

kr_affine kr_clip_first_pose(const kr_clip *clip, size_t track) {
    assert(track < clip->track_count);
    return clip->has_channels ? kr_track_sample(&clip->tracks[track], 0)
                              : *kr_clip_key(clip, track, 0);
}

bool kr_clip_track_moves(const kr_clip *clip, size_t track) {
    for (size_t k = 1; !clip->has_channels && k < clip->key_count; k++) {
        if (!kr_affine_is_near(*kr_clip_key(clip, track, 0), *kr_clip_key(clip, track, k))) {
            return true;
        }
    }
    return clip->has_channels;
}

// The diagonal of the box round a channel's first three numbers.
static double measure_range(const kr_clip_channel *channel, kr_clip_path path) {
    kr_bounds range = kr_bounds_empty();
    for (size_t k = 0; k < channel->key_count; k++) {
        double value[MOST_WIDTH] = {0};
        sample_channel(channel, path, channel->times[k], value);
        range = kr_bounds_add(range, kr_vec3_from_doubles(value));
    }
    return kr_vec3_distance(range.low, range.high);
}

static bool channel_closes(const kr_clip_channel *channel, kr_clip_path path, double duration) {
    if (channel->key_count < 2) {
        return true;
    }
    double first[MOST_WIDTH] = {0};
    double last[MOST_WIDTH] = {0};
    sample_channel(channel, path, 0, first);
    sample_channel(channel, path, duration, last);
    if (path == KR_CLIP_ROTATION) {
        return kr_quat_angle_between(to_quaternion(first), to_quaternion(last)) <= CLOSING_ANGLE;
    }
    kr_vec3 start = kr_vec3_from_doubles(first);
    double gap = kr_vec3_distance(start, kr_vec3_from_doubles(last));
    return gap <= FLOAT_NOISE * kr_vec3_length(start) ||
           gap <= CLOSING_SHARE * measure_range(channel, path);
}

bool kr_track_closes(const kr_track *track, double duration) {
    for (kr_clip_path path = 0; path < KR_CLIP_PATHS; path++) {
        if (!channel_closes(&track->channels[path], path, duration)) {
            return false;
        }
    }
    return true;
}

bool kr_clip_is_cycle(const kr_clip *clip) {
    assert(clip->has_channels);
    size_t travelling = 0;
    size_t turning = 0;
    for (size_t i = 0; i < clip->track_count; i++) {
        const kr_clip_channel *channels = clip->tracks[i].channels;
        turning += channels[KR_CLIP_ROTATION].key_count > 1;
        for (kr_clip_path path = 0; path < KR_CLIP_PATHS; path++) {
            if (channel_closes(&channels[path], path, clip->duration)) {
                continue;
            }
            if (path != KR_CLIP_TRANSLATION) {
                return false;
            }
            travelling++;
        }
    }
    // One joint that only slides is a move from here to there, not a walk.
    return travelling == 0 || (travelling == 1 && turning > 1);
}

void kr_clip_index_names(kr_clip *clip) {
    kr_name_index_release(&clip->by_name);
    for (size_t i = 0; i < clip->track_count; i++) {
        kr_name_index_add(&clip->by_name, clip->tracks[i].name, (int32_t)i);
    }
}

void kr_clip_finish_channels(kr_clip *clip) {
    double end = 0;
    clip->has_channels = true;
    clip->key_count = 1;
    for (size_t i = 0; i < clip->track_count; i++) {
        for (kr_clip_path path = 0; path < KR_CLIP_PATHS; path++) {
            const kr_clip_channel *channel = &clip->tracks[i].channels[path];
            if (channel->key_count > 0) {
                end = kr_max(end, channel->times[channel->key_count - 1]);
            }
            if (channel->key_count > clip->key_count) {
                clip->key_count = channel->key_count;
            }
        }
    }
    clip->duration = end > 0 ? end : POSE_SECONDS;
    kr_clip_index_names(clip);
}

void kr_track_copy_channels(const kr_track *track, kr_track *copy) {
    copy->rest = track->rest;
    for (kr_clip_path path = 0; path < KR_CLIP_PATHS; path++) {
        kr_clip_channel channel = track->channels[path];
        if (channel.key_count > 0) {
            size_t parts = channel.interpolation == KR_CLIP_CUBIC ? CUBIC_PARTS : 1;
            size_t count = channel.key_count * parts * kr_clip_path_width(path);
            channel.times = kr_duplicate(channel.times, channel.key_count, sizeof(float));
            channel.values = kr_duplicate(channel.values, count, sizeof(float));
            copy->channels[path] = channel;
        }
    }
}

int32_t kr_clip_find_track(const kr_clip *clip, const char *name, bool ignore_case) {
    kr_named_list matches = kr_name_index_matches(&clip->by_name, name);
    for (size_t i = 0; i < matches.count; i++) {
        if (ignore_case || strcmp(matches.items[i].name, name) == 0) {
            return matches.items[i].value;
        }
    }
    return KR_NO_TRACK;
}

int32_t kr_clip_match_track(const kr_clip *clip, const char *name) {
    return kr_name_index_find(&clip->by_name, name);
}

void kr_clip_release(kr_clip *clip) {
    kr_name_index_release(&clip->by_name);
    for (size_t i = 0; i < clip->track_count; i++) {
        free(clip->tracks[i].name);
        for (kr_clip_path path = 0; path < KR_CLIP_PATHS; path++) {
            free(clip->tracks[i].channels[path].times);
            free(clip->tracks[i].channels[path].values);
        }
    }
    free(clip->name);
    free(clip->tracks);
    free(clip->keys);
    *clip = (kr_clip){0};
}
