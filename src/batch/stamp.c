#include "batch/stamp.h"

#include "base/limits.h"

#include <string.h>

#define STAMP_VERSION "1"

static void add_text(kr_digest *digest, const char *text) {
    kr_digest_add(digest, text, text ? strlen(text) : 0);
}

#define ADD_NUMBERS(digest, ...)                                                                   \
    kr_digest_add(digest, (double[]){__VA_ARGS__}, sizeof((double[]){__VA_ARGS__}))

static void add_points(kr_digest *digest, const kr_point_list *points) {
    kr_digest_add(digest, points->items, points->count * sizeof(kr_vec3));
}

// Contents, and never paths, so that machines which mount a folder differently agree.
static void add_inputs(kr_digest *digest, const kr_scene *scene, const kr_script *script) {
    for (size_t i = 0; i < scene->sources.count; i++) {
        kr_digest_add(digest, scene->sources.items[i]->text, scene->sources.items[i]->length);
    }
    for (size_t i = 0; i < scene->assets.textures.count; i++) {
        const kr_picture *texture = &scene->assets.textures.items[i];
        ADD_NUMBERS(digest, texture->width);
        kr_digest_add(digest, texture->pixels, kr_picture_bytes(texture));
    }
    for (size_t i = 0; i < scene->nodes.count; i++) { // the order of --key decides these
        kr_digest_add(digest, &scene->nodes.items[i].binding, sizeof(kr_binding));
    }
    const kr_cast *cast = &script->cast;
    for (size_t i = 0; i < cast->constraints.count; i++) {
        add_points(digest, &cast->constraints.items[i].path);
    }
    for (size_t i = 0; i < script->cues.count; i++) { // where a pixel falls depends on the camera
        add_points(digest, &script->cues.items[i].points);
    }
}

void kr_stamp_add_motion(kr_digest *digest, const kr_project *project) {
    kr_motion_settings motion = project->rig.settings;
    const kr_options *options = project->options;
    add_text(digest, kr_version());
    add_inputs(digest, &project->scene, &project->script);
    ADD_NUMBERS(digest, motion.factor, motion.euler_order, motion.spline, motion.wrap);
    for (size_t i = 0; i < options->overrides.count; i++) {
        const kr_override *override = &options->overrides.items[i];
        add_text(digest, override->name);
        ADD_NUMBERS(digest, override->property, override->value.x, override->value.y,
                    override->value.z);
    }
}

static void add_options(kr_digest *digest, const kr_project *project,
                        const kr_draw_settings *draw) {
    const kr_options *options = project->options;
    bool gl = options->renderer == KR_RENDERER_GL;
    ADD_NUMBERS(digest, options->draw.width, options->draw.height, draw->samples, draw->depth,
                draw->shadows, draw->cull_back_faces, draw->alpha, gl,
                gl ? draw->complexity : draw->light_samples,
                gl ? (double)draw->gl_context : draw->cutoff);
    ADD_NUMBERS(digest, options->rate.frames, options->rate.seconds, isnan(options->time),
                isnan(options->time) ? 0 : options->time, options->half_angle, options->particles);
    kr_digest_add(digest, &project->shot.background, sizeof(kr_vec3));
    ADD_NUMBERS(digest, draw->shutter, draw->moments, draw->softness, draw->occlusion, draw->glow,
                draw->light_samples, options->aperture, options->focus, options->zenith.x,
                options->zenith.y, options->zenith.z, options->sky_path != NULL);
    add_text(digest, options->camera);
    add_text(digest, options->look_at);
    const kr_subjects *cameras = &project->script.subjects[KR_SUBJECT_CAMERA];
    for (size_t i = 0; i < cameras->count; i++) {
        add_points(digest, &cameras->items[i].path);
    }
    // A longer film keeps its frames, unless the camera was fitted to its length.
    ADD_NUMBERS(digest,
                project->camera_depends_on_length ? project->shot.defaults.film_seconds : 0);
}

kr_stamp kr_stamp_make(const kr_project *project, const kr_layout *layout) {
    kr_stamp stamp = {.film_frames = project->timeline.film_frames, .rate = project->timeline.rate};
    for (int c = 0; c < 3; c++) {
        stamp.backdrop =
            stamp.backdrop << 8 | kr_level_from_float((float)project->shot.background.at[c]);
    }
    kr_digest *digest = kr_digest_start();
    kr_stamp_add_motion(digest, project);
    add_options(digest, project, &layout->draw);
    kr_digest_add(digest, layout->backdrop.pixels, kr_picture_bytes(&layout->backdrop));
    for (size_t i = 0; i < layout->panels.count; i++) {
        const kr_panel *panel = &layout->panels.items[i];
        kr_motion_settings motion = panel->shot->rig->settings;
        ADD_NUMBERS(digest, motion.factor, motion.euler_order, motion.spline, motion.wrap, panel->x,
                    panel->y, isnan(panel->seconds) ? -1 : panel->seconds);
    }
    kr_digest_finish(digest, stamp.fingerprint);
    return stamp;
}

char *kr_stamp_format(const kr_stamp *stamp) {
    return kr_text_format(STAMP_VERSION " %s %zu %zu %d/%d %06x", stamp->fingerprint, stamp->frame,
                          stamp->film_frames, stamp->rate.frames, stamp->rate.seconds,
                          stamp->backdrop);
}

bool kr_stamp_parse(const char *text, kr_stamp *stamp) {
    size_t start = strlen(STAMP_VERSION " ");
    if (!text || strncmp(text, STAMP_VERSION " ", start) != 0 ||
        strlen(text) < start + KR_DIGEST_DIGITS) {
        return false;
    }
    *stamp = (kr_stamp){0};
    memcpy(stamp->fingerprint, text + start, KR_DIGEST_DIGITS);
    char *rest = NULL;
    stamp->frame = strtoul(text + start + KR_DIGEST_DIGITS, &rest, 10);
    stamp->film_frames = strtoul(rest, &rest, 10);
    stamp->rate.frames = (int)strtol(rest, &rest, 10);
    stamp->rate.seconds = (int)strtol(rest + (*rest == '/'), &rest, 10);
    stamp->backdrop = (unsigned)strtoul(rest, &rest, 16);
    char *again = kr_stamp_format(stamp); // any oddity fails to come back
    bool valid = strcmp(again, text) == 0 && stamp->rate.frames > 0 && stamp->rate.seconds > 0 &&
                 stamp->frame < stamp->film_frames && stamp->film_frames <= KR_MAX_FRAMES;
    free(again);
    return valid;
}
