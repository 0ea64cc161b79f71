#include "advice/probe.h"

#include "advice/thinning.h"

enum { PROBE_PIXELS = 1536, SHORTEST_SIDE = 8, MOST_DEPTH = 8 };

#define MOST_ASPECT 32.0

kr_probe kr_probe_create(const kr_tracer *tracer, const kr_snapshot *snapshot,
                         const kr_draw_settings *draw) {
    double aspect = kr_clamp((double)draw->width / draw->height, 1 / MOST_ASPECT, MOST_ASPECT);
    kr_draw_settings settings = {.width = (int)kr_max(SHORTEST_SIDE, sqrt(PROBE_PIXELS * aspect)),
                                 .height = (int)kr_max(SHORTEST_SIDE, sqrt(PROBE_PIXELS / aspect)),
                                 .samples = 1,
                                 .depth = draw->depth < MOST_DEPTH ? draw->depth : MOST_DEPTH,
                                 .cutoff = draw->cutoff,
                                 .light_samples = 1,
                                 .moments = 1,
                                 .shadows = draw->shadows,
                                 .alpha = true,
                                 .cull_back_faces = draw->cull_back_faces,
                                 .two_sided = draw->two_sided,
                                 .simd = draw->simd};
    kr_probe probe = {tracer, kr_thin_snapshot(snapshot), settings};
    probe.snapshot.camera.aperture = 0;
    return probe;
}

void kr_probe_release(kr_probe *probe) {
    kr_thinned_snapshot_release(&probe->snapshot);
}

kr_picture kr_probe_trace(const kr_probe *probe) {
    kr_picture picture = kr_picture_create(probe->settings.width, probe->settings.height);
    kr_picture_add_alpha(&picture);
    kr_trace_moment *moment =
        kr_trace_moment_create(probe->tracer, &probe->snapshot, &probe->settings);
    kr_trace_tile(moment, (kr_rectangle){0, 0, picture.width, picture.height}, &picture);
    kr_trace_moment_destroy(moment);
    return picture;
}

kr_picture kr_probe_trace_unlit(const kr_probe *probe) {
    kr_probe trial = *probe;
    size_t count = trial.snapshot.light_count;
    kr_light *lights = kr_duplicate(trial.snapshot.lights, count, sizeof *lights);
    for (size_t i = 0; i < count; i++) {
        lights[i].diffuse = lights[i].specular = kr_vec3_splat(0);
    }
    trial.snapshot.lights = lights;
    kr_picture picture = kr_probe_trace(&trial);
    free(lights);
    return picture;
}

static double share_within(const kr_probe *probe, kr_rectangle box, const bool *part,
                           const bool *whole, double least_cover) {
    double in_part = 0;
    double in_whole = 0;
    for (int y = box.y; y < box.y + box.height; y++) {
        for (int x = box.x; x < box.x + box.width; x++) {
            size_t index = (size_t)y * (size_t)probe->settings.width + (size_t)x;
            in_part += part[index] && whole[index];
            in_whole += whole[index];
        }
    }
    return in_part / kr_max(1, kr_max(in_whole, least_cover * box.width * box.height));
}

double kr_probe_share(const kr_probe *probe, const bool *part, const bool *whole,
                      double least_cover) {
    int width = probe->settings.width;
    int height = probe->settings.height;
    int side = width < height ? width : height;
    kr_rectangle square = {(width - side) / 2, (height - side) / 2, side, side};
    return kr_max(
        share_within(probe, square, part, whole, least_cover),
        share_within(probe, (kr_rectangle){0, 0, width, height}, part, whole, least_cover));
}

bool *kr_probe_find_covered(const kr_picture *picture) {
    bool *covered = KR_NEW(bool, kr_picture_pixel_count(picture));
    for (size_t i = 0; i < kr_picture_pixel_count(picture); i++) {
        covered[i] = picture->alpha[i] > 0;
    }
    return covered;
}
