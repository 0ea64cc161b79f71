#include "film/pool.h"

#include "base/limits.h"
#include "media/decode.h"
#include "render/shot_source.h"

#include <string.h>

enum {
    SMALL_BYTES = 12 << 20, // of all the idle footage together
    // What a loaded scene takes for each of these, roughly.
    NODE_BYTES = 400,
    SOLID_BYTES = 200,
    TRIANGLE_BYTES = 100,
    SHOT_BYTES = 50000
};

kr_pool *kr_pool_create(kr_film *film) {
    kr_pool *pool = KR_NEW(kr_pool, 1);
    *pool = (kr_pool){film, .loaded = KR_NEW(kr_loaded, film->footage.count)};
    return pool;
}

static void unload(kr_loaded *loaded) {
    kr_renderer_destroy(loaded->renderer);
    kr_playback_destroy(loaded->playback);
    kr_shot_destroy(loaded->shot);
    kr_picture_release(&loaded->still);
    free(loaded->views);
    *loaded = (kr_loaded){.was_judged = loaded->was_judged};
}

void kr_pool_destroy(kr_pool *pool) {
    if (!pool) {
        return;
    }
    for (size_t i = 0; i < pool->held.count; i++) {
        unload(&pool->loaded[pool->held.items[i]]);
    }
    free(pool->held.items);
    free(pool->loaded);
    free(pool);
}

static size_t estimate_bytes(const kr_shot *shot) {
    const kr_scene *scene = &shot->scene;
    size_t bytes = SHOT_BYTES + NODE_BYTES * scene->nodes.count +
                   SOLID_BYTES * scene->solids.count + 5 * kr_picture_bytes(&shot->sky_picture);
    for (size_t i = 0; i < scene->sources.count; i++) {
        bytes += 2 * scene->sources.items[i]->length;
    }
    for (size_t i = 0; i < scene->assets.meshes.count; i++) {
        bytes += TRIANGLE_BYTES * scene->assets.meshes.items[i].triangle_count;
    }
    for (size_t i = 0; i < scene->assets.clusters.count; i++) {
        bytes += SOLID_BYTES * scene->assets.clusters.items[i].solid_count;
    }
    for (size_t i = 0; i < scene->assets.textures.count; i++) {
        bytes += kr_picture_bytes(&scene->assets.textures.items[i]);
    }
    return bytes;
}

static kr_status load_shot(kr_film *film, const kr_footage *footage, kr_log *log, kr_loaded *loaded,
                           kr_fingerprint *fingerprint) {
    kr_shot_request request = {footage->options, true, footage->cameras,
                               footage->camera_places.items, footage->shown_until};
    kr_status status = kr_shot_load(request, log, &loaded->shot);
    const kr_shot *shot = loaded->shot;
    kr_inputs_add_all(&film->inputs, &shot->inputs);
    if (status != KR_OK) {
        return KR_ERROR_INPUT; // a wrong option came from the sequence's file
    }
    if (!shot->options->scene_path) {
        kr_log_error(log, "bad-value", KR_NOWHERE, "this shot names no \"scene\" to draw");
        return KR_ERROR_INPUT;
    }
    loaded->playback = kr_playback_create(shot, &shot->rig);
    loaded->simulated = -1;
    loaded->bytes = estimate_bytes(shot);
    loaded->views = KR_NEW(kr_evaluator, footage->cameras.count);
    for (size_t i = 0; i < footage->cameras.count; i++) {
        loaded->views[i] = loaded->playback->evaluator;
        loaded->views[i].only_camera = shot->other_cameras.items[i];
    }
    status = kr_playback_check(loaded->playback, kr_max(footage->shown_until, shot->length.seconds),
                               log);
    return status == KR_OK ? kr_renderer_fingerprint(shot, log, fingerprint) : status;
}

static kr_status load_still(const kr_film *film, const kr_entry *entry, kr_log *log,
                            kr_loaded *loaded, kr_fingerprint *fingerprint) {
    kr_bytes file;
    if (!kr_file_read(entry->path, entry->place, log, &file)) {
        return KR_ERROR_INPUT;
    }
    kr_digest *digest = kr_digest_start();
    kr_digest_add(digest, file.data, file.size);
    kr_digest_add(digest, &entry->background, sizeof entry->background);
    *fingerprint = kr_digest_take(digest);
    kr_picture picture = {0};
    bool decoded = kr_picture_decode_with_alpha(file, entry->path, entry->place,
                                                KR_MAX_PICTURE_PIXELS, log, &picture);
    free(file.data);
    if (!decoded) {
        return KR_ERROR_INPUT;
    }
    loaded->still = kr_film_make_picture(film);
    loaded->bytes = kr_picture_bytes(&loaded->still);
    kr_picture_fill(&loaded->still, kr_film_wash(film, entry->background));
    kr_picture_draw_fitted(&loaded->still, &picture);
    kr_picture_release(&picture);
    return KR_OK;
}

static bool is_loaded(const kr_loaded *loaded) {
    return loaded->shot || loaded->still.pixels;
}

kr_status kr_pool_load(kr_pool *pool, kr_footage *footage, kr_log *log) {
    kr_loaded *loaded = &pool->loaded[footage->index];
    if (is_loaded(loaded)) {
        return KR_OK;
    }
    bool is_first = !*footage->fingerprint.digits;
    kr_log unheard;
    kr_log_open(&unheard, (kr_reporter){0});
    kr_log *own = is_first ? log : &unheard;
    own->fallback_place = footage->entry->place;
    kr_fingerprint found = {0};
    kr_status status = footage->options
                           ? load_shot(pool->film, footage, own, loaded, &found)
                           : load_still(pool->film, footage->entry, own, loaded, &found);
    own->fallback_place = KR_NOWHERE;
    kr_log_close(&unheard);
    if (is_first) {
        footage->fingerprint = found;
    } else if (status != KR_OK || strcmp(found.digits, footage->fingerprint.digits) != 0) {
        kr_log_error(log, "changed-input", footage->entry->place,
                     "the files of this entry have changed since the job began; run it again");
        status = KR_ERROR_INPUT;
    }
    if (status != KR_OK) {
        unload(loaded);
        return status;
    }
    KR_PUSH(pool->held, footage->index);
    return KR_OK;
}

static void remove_held(kr_pool *pool, size_t index) {
    size_t kept = 0;
    for (size_t i = 0; i < pool->held.count; i++) {
        if (pool->held.items[i] != index) {
            pool->held.items[kept++] = pool->held.items[i];
        }
    }
    pool->held.count = kept;
}

void kr_pool_put_away(kr_pool *pool, const kr_footage *footage) {
    unload(&pool->loaded[footage->index]);
    remove_held(pool, footage->index);
}

void kr_pool_keep_small(kr_pool *pool) {
    size_t bytes = 0;
    for (size_t i = 0; i < pool->held.count; i++) {
        bytes += pool->loaded[pool->held.items[i]].bytes;
    }
    if (bytes > SMALL_BYTES && pool->film->footage.count > 1) {
        unload(&pool->loaded[pool->held.items[--pool->held.count]]);
    }
}

bool kr_pool_is_ready(const kr_pool *pool, const kr_recipe *recipe) {
    for (size_t i = 0; i < recipe->count; i++) {
        const kr_recipe_step *step = &recipe->items[i];
        if (step->kind != KR_STEP_STILL && step->kind != KR_STEP_SHOT) {
            continue;
        }
        const kr_loaded *loaded = &pool->loaded[step->segment->footage->index];
        if (step->kind == KR_STEP_STILL && !is_loaded(loaded)) {
            return false;
        }
        if (step->kind == KR_STEP_SHOT &&
            (!loaded->renderer || loaded->simulated < step->seconds)) {
            return false;
        }
    }
    return true;
}

static bool uses(const kr_recipe *recipe, size_t index) {
    for (size_t i = 0; i < recipe->count; i++) {
        if (recipe->items[i].segment && recipe->items[i].segment->footage->index == index) {
            return true;
        }
    }
    return false;
}

static void make_room(kr_pool *pool, const kr_recipe *recipe, double seconds) {
    size_t idle_bytes = 0;
    bool keeps_large = false;
    for (size_t i = pool->held.count; i-- > 0;) {
        size_t index = pool->held.items[i];
        kr_loaded *loaded = &pool->loaded[index];
        if (uses(recipe, index)) {
            continue;
        }
        kr_renderer_destroy(loaded->renderer);
        loaded->renderer = NULL;
        bool is_wanted = pool->film->footage.items[index]->last_needed > seconds;
        if (is_wanted && idle_bytes + loaded->bytes <= SMALL_BYTES) {
            idle_bytes += loaded->bytes;
        } else if (is_wanted && !keeps_large && loaded->simulated >= 0) {
            keeps_large = true;
        } else {
            kr_pool_put_away(pool, pool->film->footage.items[index]);
        }
    }
}

static kr_status start_drawing(kr_loaded *loaded, const kr_recipe_step *step,
                               const kr_evaluator *view, const kr_run *run) {
    const kr_shot *shot = loaded->shot;
    kr_renderer_request request = {shot, shot->options->draw, kr_options_threads(run->options),
                                   run->log};
    kr_status status = kr_renderer_create(request, &loaded->renderer);
    if (status == KR_OK && !loaded->was_judged) {
        kr_advice_request advice =
            kr_shot_advice_request(shot, step->seconds, step->seconds, run->log);
        kr_evaluator without_particles = *view;
        without_particles.bake = NULL;
        advice.evaluator = &without_particles;
        kr_advice_judge_picture(&advice, kr_renderer_tracer(loaded->renderer));
        loaded->was_judged = true;
    }
    return status;
}

// A simulation is run as far as the job can need it, so that this is not done for every frame.
static kr_status get_shot_ready(kr_pool *pool, const kr_recipe_step *step, double seconds_left,
                                const kr_run *run) {
    const kr_footage *footage = step->segment->footage;
    kr_loaded *loaded = &pool->loaded[footage->index];
    if (!loaded->renderer) {
        kr_status status = start_drawing(loaded, step, kr_pool_view(pool, step->segment), run);
        if (status != KR_OK) {
            return status;
        }
    }
    if (loaded->simulated >= step->seconds) {
        return KR_OK;
    }
    bool is_first = loaded->simulated < 0;
    double needed = kr_min(footage->shown_until, step->seconds + seconds_left * step->speed);
    loaded->simulated = kr_max(step->seconds, needed);
    if (is_first) {
        return kr_playback_simulate(loaded->playback, loaded->simulated, run);
    }
    return kr_playback_extend(loaded->playback, loaded->simulated, run);
}

kr_status kr_pool_get_ready(kr_pool *pool, const kr_recipe *recipe, double seconds,
                            const kr_run *run) {
    make_room(pool, recipe, seconds);
    double seconds_left = kr_timeline_last_seconds(run->timeline) - seconds;
    for (size_t i = 0; i < recipe->count; i++) {
        const kr_recipe_step *step = &recipe->items[i];
        if (!step->segment) {
            continue;
        }
        kr_footage *footage = step->segment->footage;
        kr_status status = kr_pool_load(pool, footage, run->log);
        if (status == KR_OK && step->kind == KR_STEP_SHOT) {
            status = get_shot_ready(pool, step, seconds_left, run);
        }
        if (status != KR_OK) {
            return status;
        }
        remove_held(pool, footage->index);
        KR_PUSH(pool->held, footage->index);
    }
    return KR_OK;
}

void kr_pool_stop_drawing(kr_pool *pool) {
    for (size_t i = 0; i < pool->held.count; i++) {
        kr_loaded *loaded = &pool->loaded[pool->held.items[i]];
        kr_renderer_destroy(loaded->renderer);
        loaded->renderer = NULL;
    }
}

const kr_evaluator *kr_pool_view(const kr_pool *pool, const kr_segment *segment) {
    const kr_loaded *loaded = &pool->loaded[segment->footage->index];
    return segment->camera == KR_NONE ? &loaded->playback->evaluator
                                      : &loaded->views[segment->camera];
}
