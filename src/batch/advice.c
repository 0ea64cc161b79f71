#include "batch/advice.h"

#include "anim/analysis/review.h"
#include "eval/framing.h"

enum { PROBE_HEIGHT = 32, PROBE_MOST_WIDTH = 128, NEARLY_WHITE = 250, VIEW_MOMENTS = 32 };

// The share of the shapes' pixels that bounces alone must turn white.
#define BURNT_OUT 0.3
// Shapes count as at least this share of the picture, so that one small mirror is no burn-out.
#define LEAST_COVER 0.2

static kr_place scene_place(const kr_project *project) {
    return project->scene.nodes.items[0].place;
}

void kr_advise_on_lights(kr_project *project) {
    const kr_scene *scene = &project->scene;
    bool glows = project->script.keyed_materials.count > 0;
    for (size_t i = 0; i < scene->materials.count; i++) {
        glows |= kr_vec3_largest(scene->materials.items[i].emissive) > 0;
    }
    if (scene->setting.lights.count == 0 && !glows) {
        kr_log_warning(&project->log, "no-light", scene_place(project),
                       "the scene has no light, so its shapes are %s; add a #light_dir",
                       kr_vec3_largest(scene->setting.ambient) > 0 ? "flat" : "black");
    }
}

static double measure_white(const kr_tracer *tracer, const kr_snapshot *snapshot,
                            const kr_draw_settings *settings) {
    kr_picture picture = kr_picture_create(settings->width, settings->height);
    kr_picture_add_alpha(&picture);
    kr_trace_moment *frame = kr_trace_moment_create(tracer, snapshot, settings);
    kr_trace_tile(frame, (kr_rectangle){0, 0, picture.width, picture.height}, &picture);
    kr_trace_moment_destroy(frame);
    double white = 0;
    double covered = 0;
    for (size_t i = 0; i < kr_picture_pixel_count(&picture); i++) {
        const uint8_t *pixel = picture.pixels + 3 * i;
        covered += picture.alpha[i] > 0;
        white += picture.alpha[i] > 0 && pixel[0] >= NEARLY_WHITE && pixel[1] >= NEARLY_WHITE &&
                 pixel[2] >= NEARLY_WHITE;
    }
    kr_picture_release(&picture);
    return white / kr_max(covered, LEAST_COVER * settings->width * settings->height);
}

void kr_advise_on_mirrors(kr_project *project, const kr_tracer *tracer) {
    kr_draw_settings probe = project->options->draw;
    probe.width =
        (int)kr_clamp(PROBE_HEIGHT * kr_options_aspect(project->options), 1, PROBE_MOST_WIDTH);
    probe.height = PROBE_HEIGHT;
    probe.alpha = true;
    probe.samples = probe.light_samples = 1;
    kr_snapshot snapshot = kr_evaluate(&project->shot, kr_timeline_seconds(&project->timeline, 0));
    double white = probe.depth > 0 ? measure_white(tracer, &snapshot, &probe) : 0;
    probe.depth = 0;
    if (white >= BURNT_OUT && white - measure_white(tracer, &snapshot, &probe) >= BURNT_OUT) {
        kr_log_warning(&project->log, "washed-out", scene_place(project),
                       "%.0f%% of the scene burns out to white, because every shiny surface is "
                       "a mirror to the ray tracer; for the look of the courses' viewer, use "
                       "--depth 0 --no-shadows, or --renderer gl",
                       100 * white);
    }
    kr_snapshot_release(&snapshot);
}

void kr_advise_of_empty_view(kr_project *project) {
    kr_log_warning(&project->log, "nothing-in-view", scene_place(project),
                   "nothing is in view, or nothing stands out from the background; --camera fit "
                   "frames the whole scene");
}

static bool sees_anything(const kr_project *project, double seconds) {
    kr_affine *world = kr_rig_pose(&project->rig, seconds);
    kr_bounds *bounds = kr_scene_node_bounds(&project->scene, world);
    kr_camera camera = kr_evaluate_camera(&project->shot, seconds);
    bool seen = false;
    for (size_t i = 0; i < project->scene.nodes.count && !seen; i++) {
        seen = kr_camera_may_see(&camera, kr_options_aspect(project->options), bounds[i]);
    }
    free(bounds);
    free(world);
    return seen;
}

static void review_view(kr_project *project) {
    const kr_timeline *timeline = &project->timeline;
    size_t last = timeline->chosen_count > 0 ? timeline->chosen_count - 1 : 0;
    for (size_t moment = 0; moment <= VIEW_MOMENTS; moment++) {
        if (sees_anything(project, kr_timeline_seconds(timeline, last * moment / VIEW_MOMENTS))) {
            kr_framing_review(&project->shot, kr_options_aspect(project->options),
                              kr_timeline_seconds(timeline, 0), kr_timeline_seconds(timeline, last),
                              &project->log);
            return;
        }
    }
    kr_advise_of_empty_view(project);
}

kr_status kr_project_review(kr_project *project) {
    kr_rig_review(&project->rig, &project->log);
    if (!project->options->scene_path) {
        return kr_project_judge(project);
    }
    review_view(project);
    kr_advise_on_lights(project);
    if (project->options->renderer == KR_RENDERER_RAY) {
        kr_tracer *tracer = kr_tracer_create(&project->scene.assets);
        kr_advise_on_mirrors(project, tracer);
        kr_tracer_destroy(tracer);
    }
    return kr_project_judge(project);
}
