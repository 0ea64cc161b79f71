#include "trace/path/prepared.h"

#include "model/light_encoding.h"

#include <pthread.h>

// A tile holds at most about this many paths.
enum { PATHS_A_TILE = 1 << 15, LARGEST_TILE = 32 };

typedef struct cached_panorama {
    const void *source; // a sky's texels, or NULL for the studio
    kr_panorama panorama;
    struct cached_panorama *next;
} cached_panorama;

struct kr_path_tracer {
    kr_tracer *geometry;
    kr_ggx_table ggx;
    pthread_mutex_t lock; // of the panoramas
    cached_panorama *panoramas;
};

kr_path_tracer *kr_path_tracer_create(const kr_assets *assets) {
    kr_path_tracer *tracer = KR_NEW(kr_path_tracer, 1);
    tracer->geometry = kr_tracer_create(assets);
    kr_kernel_tabulate_ggx_baseline(&tracer->ggx);
    pthread_mutex_init(&tracer->lock, NULL);
    return tracer;
}

void kr_path_tracer_destroy(kr_path_tracer *tracer) {
    if (!tracer) {
        return;
    }
    while (tracer->panoramas) {
        cached_panorama *first = tracer->panoramas;
        tracer->panoramas = first->next;
        kr_panorama_release(&first->panorama);
        free(first);
    }
    pthread_mutex_destroy(&tracer->lock);
    kr_tracer_destroy(tracer->geometry);
    free(tracer);
}

const kr_tracer *kr_path_tracer_geometry(const kr_path_tracer *tracer) {
    return tracer->geometry;
}

// The sky's panorama, or the studio's if it has none. Each is prepared at its first use.
static const kr_panorama *find_panorama(kr_path_tracer *tracer, const kr_sky *sky) {
    const void *source = sky->light ? (const void *)sky->light : sky->picture;
    pthread_mutex_lock(&tracer->lock);
    cached_panorama *found = tracer->panoramas;
    while (found && found->source != source) {
        found = found->next;
    }
    if (!found) {
        found = KR_NEW(cached_panorama, 1);
        *found =
            (cached_panorama){source, source ? kr_panorama_from_sky(sky) : kr_panorama_of_studio(),
                              tracer->panoramas};
        tracer->panoramas = found;
    }
    pthread_mutex_unlock(&tracer->lock);
    return &found->panorama;
}

static kr_path_sky prepare_sky(kr_path_tracer *tracer, const kr_snapshot *snapshot,
                               const kr_draw_settings *settings) {
    bool has_panorama = snapshot->sky.light || snapshot->sky.picture;
    double turn = kr_radians(fmod(settings->sky_turn, 360));
    kr_path_sky sky = {.has_zenith = snapshot->sky.has_zenith,
                       .hides_panorama = !has_panorama,
                       .turn = {(float)cos(turn), (float)sin(turn)}};
    if (has_panorama || snapshot->has_studio_lights) {
        sky.panorama = find_panorama(tracer, &snapshot->sky);
        sky.samples_panorama = sky.panorama->samples;
    }
    kr_vec3 background = kr_srgb_decode_colour(snapshot->background);
    kr_vec3_to_floats(snapshot->background, sky.horizon);
    kr_vec3_to_floats(snapshot->sky.zenith, sky.zenith);
    kr_vec3_to_floats(background, sky.background);
    // A background that is to be taken out must not leave its colour on what stays.
    kr_vec3 grey = kr_vec3_splat((background.x + background.y + background.z) / 3);
    kr_vec3_to_floats(settings->alpha ? grey : background, sky.plain);
    return sky;
}

// Roughly what the sky gives a surface that faces up or sideways.
static kr_vec3 mean_radiance(const kr_path_sky *sky) {
    if (sky->panorama) {
        return sky->panorama->mean;
    }
    if (!sky->has_zenith) {
        return kr_vec3_from_floats(sky->plain);
    }
    return kr_srgb_decode_colour(
        kr_vec3_add_scaled(kr_vec3_scale(kr_vec3_from_floats(sky->horizon), 0.25),
                           kr_vec3_from_floats(sky->zenith), 0.75));
}

// The sky takes the place of the studio's lights, and a shot's own lamps add to about the same
// level.
static const kr_light_balance studio_balance = {
    .sky_gain = 1, .bounce_gain = 1, .curve = {{0.3F, 0.3F, 0.3F}, {1, 1, 1}}};

static void prepare_moment(kr_path_moment *moment, kr_path_tracer *tracer,
                           const kr_snapshot *snapshot, const kr_draw_settings *settings,
                           size_t most_emitters) {
    moment->geometry = kr_trace_moment_create(tracer->geometry, snapshot, settings);
    moment->white = (float)exp2(-settings->exposure - snapshot->camera.exposure);
    moment->sky = prepare_sky(tracer, snapshot, settings);
    kr_light_balance balance =
        snapshot->has_studio_lights
            ? studio_balance
            : kr_phong_balance(snapshot, mean_radiance(&moment->sky), moment->sky.panorama);
    kr_path_prepare_lamps(moment, snapshot, &balance);
    moment->bounce_gain = (float)balance.bounce_gain;
    moment->sky.diffuse_gain = (float)balance.sky_gain;
    kr_vec3_to_floats(balance.indoor, moment->sky.indoor);
    kr_vec3_to_floats(balance.ambient, moment->sky.ambient);
    kr_vec3_to_floats(balance.shaded, moment->ambient);
    moment->adds_levels = kr_vec3_largest(balance.shaded) > 0;
    kr_path_prepare_materials(moment, snapshot, &balance);
    kr_path_prepare_emitters(moment, snapshot, most_emitters);
    kr_vec3_to_floats(kr_srgb_decode_colour(kr_vec3_from_floats(moment->geometry->fog_colour)),
                      moment->fog_colour);
}

kr_path_exposure *kr_path_exposure_create(kr_path_tracer *tracer, const kr_snapshot *snapshots,
                                          size_t count, const kr_draw_settings *settings) {
    kr_path_exposure *exposure = KR_NEW(kr_path_exposure, 1);
    *exposure = (kr_path_exposure){*settings, &tracer->ggx, KR_NEW(kr_path_moment, count), count};
    for (size_t i = 0; i < count; i++) {
        prepare_moment(&exposure->moments[i], tracer, &snapshots[i], settings,
                       KR_PATH_MOST_EMITTERS / count);
    }
    // In a closed room, shadow rays to the sky would only take the place of those to its lights. If
    // the trial errs, bounces still find the sky.
    const kr_path_moment *first = exposure->moments;
    if (first->sky.samples_panorama && first->lamp_count + first->emitter_tree.count > 0 &&
        !KR_BEST_KERNEL(settings, finds_sky)(exposure)) {
        for (size_t i = 0; i < count; i++) {
            exposure->moments[i].sky.samples_panorama = false;
        }
    }
    return exposure;
}

void kr_path_exposure_destroy(kr_path_exposure *exposure) {
    if (!exposure) {
        return;
    }
    for (size_t i = 0; i < exposure->count; i++) {
        kr_path_moment *moment = &exposure->moments[i];
        kr_light_tree_release(&moment->lamp_tree);
        kr_light_tree_release(&moment->emitter_tree);
        kr_trace_moment_destroy(moment->geometry);
        free(moment->sealed.covers);
        free(moment->materials);
        free(moment->lamps);
        free(moment->emitters);
        free(moment->emitter_keys);
    }
    free(exposure->moments);
    free(exposure);
}

int kr_path_tile_size(const kr_draw_settings *settings) {
    int samples =
        settings->samples == KR_ADAPTIVE_SAMPLES ? KR_PATH_MOST_SAMPLES : settings->samples;
    int size = LARGEST_TILE;
    while (size > KR_PATH_BLOCK && size * size * samples > PATHS_A_TILE) {
        size -= KR_PATH_BLOCK;
    }
    return size;
}

void kr_path_draw_tile(const kr_path_exposure *exposure, kr_rectangle tile, kr_frame *frame) {
    KR_BEST_KERNEL(&exposure->settings, path_tile)(exposure, tile, frame);
}
