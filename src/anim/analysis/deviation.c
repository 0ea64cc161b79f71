#include "anim/analysis/deviation.h"

#include "math/polar.h"

// Even, so that the middle of a segment is among them.
enum { SAMPLES_A_SEGMENT = 8, SEGMENTS_WITHOUT_A_CLIP = 64 };

// The largest eigenvalue's size, of a symmetric matrix: its high powers keep only that direction.
static double largest_stretch(kr_mat3 m) {
    kr_mat3 power = m;
    for (int squarings = 0; squarings < 10 && kr_mat3_norm(power) > 1e-12; squarings++) {
        power = kr_mat3_add_scaled(kr_mat3_diagonal(0, 0, 0), kr_mat3_multiply(power, power),
                                   pow(kr_mat3_norm(power), -2));
    }
    return kr_mat3_norm(kr_mat3_multiply(m, power)) / kr_max(kr_mat3_norm(power), 1e-12);
}

static void compare_keys(kr_affine got, kr_affine wanted, double *scale_error, double *degrees) {
    if (!kr_mat3_is_singular(wanted.linear)) {
        kr_polar_run run = kr_polar_start_run();
        kr_polar apart =
            kr_polar_split(&run, kr_mat3_multiply(got.linear, kr_affine_inverse(wanted).linear));
        *scale_error = largest_stretch(kr_mat3_add_scaled(apart.stretch, kr_mat3_identity(), -1));
        *degrees = kr_degrees(kr_quat_angle_between((kr_quat){.w = 1}, apart.rotation));
    }
}

// Returns the number of samples.
static size_t measure_joint(const kr_rig *rig, const kr_rig *reference, uint32_t node,
                            double film_seconds, kr_deviation *d) {
    kr_binding binding = rig->scene->nodes.items[node].binding;
    double step = film_seconds / SEGMENTS_WITHOUT_A_CLIP;
    size_t segments = SEGMENTS_WITHOUT_A_CLIP;
    const kr_clip *clip =
        binding.track == KR_NO_TRACK ? NULL : &rig->scene->clips.items[binding.clip];
    if (clip && !clip->has_channels && clip->key_count > 1) {
        const kr_curve *curve = &rig->clips[binding.clip].curves[rig->settings.wrap];
        step = curve->times[1];
        segments = (size_t)kr_clamp(ceil(film_seconds / step - 1e-6), 1,
                                    (double)(curve->key_count - (curve->wrap == KR_WRAP_CLAMP)));
    }
    for (size_t i = 0; i < segments * SAMPLES_A_SEGMENT; i++) {
        double seconds = step * (double)i / SAMPLES_A_SEGMENT;
        double scale_error = 0;
        double degrees = 0;
        kr_affine got = kr_rig_sample(rig, node, seconds);
        kr_affine wanted = kr_rig_sample(reference, node, seconds);
        compare_keys(got, wanted, &scale_error, &degrees);
        d->largest_shift =
            kr_max(d->largest_shift, kr_vec3_distance(got.translation, wanted.translation));
        d->scale_error = kr_max(d->scale_error, scale_error);
        d->largest_degrees = kr_max(d->largest_degrees, degrees);
        d->mean_degrees += degrees;
        double size = scale_error + kr_radians(degrees);
        if (size > d->worst_size + 1e-3) {
            d->worst_size = size;
            d->worst_from = step * floor((double)i / SAMPLES_A_SEGMENT);
            d->worst_to = d->worst_from + step;
        }
    }
    return segments * SAMPLES_A_SEGMENT;
}

kr_deviation kr_rig_measure_deviation(const kr_rig *rig, const kr_rig *reference,
                                      double film_seconds) {
    kr_deviation deviation = {0};
    size_t samples = 0;
    size_t count = 0;
    uint32_t *joints = kr_scene_list_distinct_joints(rig->scene, &count);
    for (size_t i = 0; i < count; i++) {
        kr_binding binding = rig->scene->nodes.items[joints[i]].binding;
        samples += kr_binding_moves(binding)
                       ? measure_joint(rig, reference, joints[i], film_seconds, &deviation)
                       : 0;
    }
    free(joints);
    deviation.mean_degrees /= kr_max(1, (double)samples);
    return deviation;
}
