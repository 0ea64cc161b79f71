#include "anim/analysis/readable.h"

#include "math/polar.h"

enum { TRANSLATION, ANGLES, SCALES };
enum { MOST_ADDED_KEYS = 10000 };

typedef KR_ARRAY(double) time_list;

// A middle angle up to this is no reason to leave the usual order.
#define HARMLESS_DEGREES 60.0

static kr_vec3 to_turns(kr_vec3 degrees, kr_euler_order order) {
    return kr_euler_by_turn(kr_vec3_scale(degrees, kr_radians(1)), order);
}

static kr_euler_order choose_order(const kr_affine *keys, size_t count) {
    double steepest[KR_EULER_ZYX + 1] = {0};
    kr_polar_run run = kr_polar_start_run();
    for (size_t k = 0; k < count; k++) {
        kr_polar_split(&run, keys[k].linear);
        for (kr_euler_order order = 0; order <= KR_EULER_ZYX; order++) {
            double middle = kr_degrees(fabs(kr_euler_from_matrix(run.last_rotation, order).at[1]));
            steepest[order] = kr_max(steepest[order], kr_max(middle, HARMLESS_DEGREES));
        }
    }
    kr_euler_order best = KR_EULER_XYZ;
    for (kr_euler_order order = 0; order <= KR_EULER_ZYX; order++) {
        best = steepest[order] < steepest[best] ? order : best;
    }
    return best;
}

// Returns whether the stretch is more than a scale along the axes.
static bool take_apart(kr_affine key, kr_polar_run *run, kr_euler_order order, kr_vec3 near_degrees,
                       kr_vec3 values[3]) {
    kr_mat3 stretch = kr_polar_split(run, key.linear).stretch;
    kr_vec3 angles = kr_euler_align(kr_euler_from_matrix(run->last_rotation, order),
                                    to_turns(near_degrees, order), order);
    values[TRANSLATION] = key.translation;
    values[ANGLES] = kr_vec3_scale(kr_euler_by_axis(angles, order), kr_degrees(1));
    values[SCALES] = kr_vec3_make(stretch.at[0][0], stretch.at[1][1], stretch.at[2][2]);
    kr_mat3 scale = kr_mat3_diagonal(values[SCALES].x, values[SCALES].y, values[SCALES].z);
    return kr_mat3_norm(kr_mat3_add_scaled(stretch, scale, -1)) > 1e-3 * kr_mat3_norm(stretch);
}

static int compare_times(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

// From 0 to the clip's end: the times of all the track's channels, and `rate` more a second.
static time_list list_channel_times(const kr_track *track, double duration, double rate) {
    time_list times = {0};
    KR_PUSH(times, 0);
    KR_PUSH(times, duration);
    rate = kr_min(rate, MOST_ADDED_KEYS / duration);
    for (int k = 1; k < duration * rate; k++) {
        KR_PUSH(times, k / rate);
    }
    for (kr_clip_path path = 0; path < KR_CLIP_PATHS; path++) {
        for (size_t k = 0; k < track->channels[path].key_count; k++) {
            KR_PUSH(times, kr_max(0, track->channels[path].times[k]));
        }
    }
    qsort(times.items, times.count, sizeof(double), compare_times);
    size_t kept = 1;
    for (size_t k = 1; k < times.count; k++) {
        if ((float)times.items[k] > (float)times.items[kept - 1]) {
            times.items[kept++] = times.items[k];
        }
    }
    times.count = kept;
    return times;
}

// Under loop, the first key comes round again.
static time_list list_matrix_times(const kr_curve *curve) {
    time_list times = {0};
    for (size_t k = 0; k < curve->key_count; k++) {
        KR_PUSH(times, curve->times[k]);
    }
    if (curve->wrap == KR_WRAP_LOOP) {
        KR_PUSH(times, curve->period);
    }
    return times;
}

kr_readable_track kr_readable_track_of_joint(const kr_rig *rig, uint32_t node, double rate) {
    kr_binding binding = rig->scene->nodes.items[node].binding;
    const kr_clip *clip = &rig->scene->clips.items[binding.clip];
    time_list times = clip->has_channels
                          ? list_channel_times(&clip->tracks[binding.track], clip->duration, rate)
                          : list_matrix_times(&rig->clips[binding.clip].curves[rig->settings.wrap]);
    size_t count = times.count;
    kr_affine *keys = KR_NEW(kr_affine, count);
    for (size_t k = 0; k < count; k++) {
        keys[k] = clip->has_channels
                      ? kr_rig_sample_clip(rig, node, KR_WRAP_CLAMP, times.items[k])
                      : *kr_clip_key(clip, (size_t)binding.track, k % clip->key_count);
    }
    kr_readable_track track = {
        .values = {KR_NEW(kr_vec3, count), KR_NEW(kr_vec3, count), KR_NEW(kr_vec3, count)},
        .times = times.items,
        .count = count,
        .order = choose_order(keys, count)};
    kr_polar_run run = kr_polar_start_run();
    kr_vec3 values[3] = {0};
    for (size_t k = 0; k < count; k++) {
        track.shears |= take_apart(keys[k], &run, track.order, values[ANGLES], values);
        for (int i = 0; i < 3; i++) {
            track.values[i][k] = values[i];
        }
    }
    free(keys);
    return track;
}

void kr_readable_track_release(kr_readable_track *track) {
    for (int i = 0; i < 3; i++) {
        free(track->values[i]);
    }
    free(track->times);
}

void kr_readable_track_sample(const kr_readable_track *track, const kr_rig *rig, uint32_t node,
                              double seconds, kr_vec3 values[3]) {
    double period = rig->settings.wrap == KR_WRAP_LOOP ? track->times[track->count - 1] : 0;
    size_t key = kr_find_interval(track->times, track->count, kr_time_in_lap(seconds, 0, period));
    kr_vec3 near = track->values[ANGLES][key];
    kr_polar_run run = kr_polar_start_run();
    run.last_rotation = kr_euler_to_matrix(to_turns(near, track->order), track->order);
    take_apart(kr_rig_sample_clip(rig, node, rig->settings.wrap, seconds), &run, track->order, near,
               values);
}
