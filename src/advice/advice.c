#include "advice/advice.h"

#include "advice/faces.h"
#include "advice/lighting.h"
#include "eval/framing.h"

enum {
    VIEW_SAMPLES = 32,             // times at which `check` looks for something in view
    MOST_SHAPES_TO_PREPARE = 50000 // in meshes and clusters, for the probe's sake alone
};

static double aspect_of(const kr_advice_request *request) {
    return (double)request->draw->width / request->draw->height;
}

void kr_advice_judge_lights(const kr_advice_request *request) {
    const kr_rig *rig = request->evaluator->rig;
    const kr_scene *scene = rig->scene;
    bool glows = rig->script->keyed_materials.count > 0;
    for (size_t i = 0; i < scene->materials.count; i++) {
        glows |= kr_vec3_largest(scene->materials.items[i].emissive) > 0 ||
                 scene->materials.items[i].is_unlit;
    }
    const kr_sky *sky = &request->evaluator->sky;
    bool sky_lights = request->renderer == KR_ADVICE_PATH && (sky->picture || sky->has_zenith);
    if (scene->setting.lights.count == 0 && !glows && !sky_lights) {
        kr_log_warning(request->log, "no-light", request->place,
                       "the scene has no light, so its shapes are %s; add a #light_dir",
                       kr_vec3_largest(scene->setting.ambient) > 0 ? "flat" : "black");
    }
}

static void judge_probe(const kr_advice_request *request, const kr_tracer *tracer) {
    kr_snapshot snapshot = kr_evaluate(request->evaluator, request->start);
    kr_probe probe = kr_probe_create(tracer, &snapshot, request->draw);
    if (request->renderer != KR_ADVICE_RAY) {
        probe.settings.depth = 0;
    }
    bool is_phong = request->renderer != KR_ADVICE_PATH;
    // One cause is named at a time: each of these would hide or mimic the next.
    bool has_warned = kr_advice_judge_faces(&probe, is_phong, request->place, request->log);
    if (!has_warned && is_phong) {
        kr_advice_judge_lighting(&probe, request->place, request->log);
    }
    kr_probe_release(&probe);
    kr_snapshot_release(&snapshot);
}

static void judge_with_own_tracer(const kr_advice_request *request) {
    kr_tracer *tracer = kr_tracer_create(&request->evaluator->rig->scene->assets);
    judge_probe(request, tracer);
    kr_tracer_destroy(tracer);
}

static size_t count_prepared_shapes(const kr_assets *assets) {
    size_t count = 0;
    for (size_t i = 0; i < assets->meshes.count; i++) {
        count += assets->meshes.items[i].triangle_count;
    }
    for (size_t i = 0; i < assets->clusters.count; i++) {
        count += assets->clusters.items[i].solid_count;
    }
    return count;
}

void kr_advice_judge_picture(const kr_advice_request *request, const kr_tracer *tracer) {
    const kr_assets *assets = &request->evaluator->rig->scene->assets;
    if (tracer) {
        judge_probe(request, tracer);
    } else if (count_prepared_shapes(assets) <= MOST_SHAPES_TO_PREPARE) {
        judge_with_own_tracer(request);
    }
}

void kr_advice_warn_of_empty_view(kr_place place, kr_log *log) {
    kr_log_warning(log, "nothing-in-view", place,
                   "nothing is in view, or nothing stands out from the background; --camera fit "
                   "frames the whole scene");
}

static bool sees_anything(const kr_advice_request *request, double seconds) {
    const kr_rig *rig = request->evaluator->rig;
    kr_affine *world = kr_rig_pose(rig, seconds);
    kr_bounds *bounds = kr_scene_node_bounds(rig->scene, world);
    kr_camera camera = kr_evaluate_camera(request->evaluator, seconds);
    bool seen = false;
    for (size_t i = 0; i < rig->scene->nodes.count && !seen; i++) {
        seen = kr_camera_may_see(&camera, aspect_of(request), bounds[i]);
    }
    free(bounds);
    free(world);
    return seen;
}

static void review_view(const kr_advice_request *request) {
    double length = request->end - request->start;
    for (int i = 0; i <= VIEW_SAMPLES; i++) {
        if (sees_anything(request, request->start + length * i / VIEW_SAMPLES)) {
            kr_framing_review(request->evaluator, aspect_of(request), request->start, request->end,
                              request->log);
            return;
        }
    }
    kr_advice_warn_of_empty_view(request->place, request->log);
}

void kr_advice_review(const kr_advice_request *request) {
    review_view(request);
    kr_advice_judge_lights(request);
    judge_with_own_tracer(request);
}
