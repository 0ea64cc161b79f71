#include "anim/analysis/readable.h"

#include "math/polar.h"

enum { TRANSLATION, ANGLES, SCALES };

// A middle angle up to this is no reason to leave the usual order.
#define HARMLESS_DEGREES 60.0

static kr_vec3 to_turns(kr_vec3 degrees, kr_euler_order order) {
    return kr_euler_by_turn(kr_vec3_scale(degrees, kr_radians(1)), order);
}

static kr_euler_order choose_order(const kr_clip *clip, size_t track) {
    double steepest[KR_EULER_ZYX + 1] = {0};
    kr_polar_run run = kr_polar_start_run();
    for (size_t k = 0; k < clip->key_count; k++) {
        kr_polar_split(&run, kr_clip_key(clip, track, k)->linear);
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

kr_readable_track kr_readable_track_create(const kr_rig *rig, kr_binding binding) {
    const kr_clip *clip = &rig->scene->clips.items[binding.clip];
    size_t count = clip->key_count + (rig->settings.wrap == KR_WRAP_LOOP);
    kr_readable_track track = {
        {KR_NEW(kr_vec3, count), KR_NEW(kr_vec3, count), KR_NEW(kr_vec3, count)},
        KR_NEW(double, count),
        count,
        choose_order(clip, (size_t)binding.track),
        false};
    kr_polar_run run = kr_polar_start_run();
    kr_vec3 values[3] = {0};
    for (size_t k = 0; k < count; k++) {
        bool comes_round = k == clip->key_count;
        track.times[k] = comes_round ? clip->duration
                                     : rig->clips[binding.clip].curves[rig->settings.wrap].times[k];
        track.shears |= take_apart(*kr_clip_key(clip, (size_t)binding.track, comes_round ? 0 : k),
                                   &run, track.order, values[ANGLES], values);
        for (int i = 0; i < 3; i++) {
            track.values[i][k] = values[i];
        }
    }
    return track;
}

void kr_readable_track_release(kr_readable_track *track) {
    for (int i = 0; i < 3; i++) {
        free(track->values[i]);
    }
    free(track->times);
}

void kr_readable_track_sample(const kr_readable_track *track, const kr_rig *rig, kr_binding binding,
                              double seconds, kr_vec3 values[3]) {
    double period = rig->settings.wrap == KR_WRAP_LOOP ? track->times[track->count - 1] : 0;
    size_t key = kr_find_interval(track->times, track->count, kr_time_in_lap(seconds, 0, period));
    kr_vec3 near = track->values[ANGLES][key];
    kr_polar_run run = kr_polar_start_run();
    run.last_rotation = kr_euler_to_matrix(to_turns(near, track->order), track->order);
    take_apart(kr_rig_sample_clip(rig, binding, seconds), &run, track->order, near, values);
}
