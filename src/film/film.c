#include "film/film.h"

#include "film/pool.h"
#include "load/soundtrack.h"
#include "render/shot_source.h"

#include <search.h>

char *kr_film_keep_text(kr_film *film, const char *text) {
    if (!text) {
        return NULL;
    }
    KR_PUSH(film->texts, kr_text_format("%s", text));
    return KR_LAST(film->texts);
}

// What a shot lasts on its own. One that plays once has a closing frame, which shows its last key.
static double measure_shot(const kr_shot *shot, kr_log *log) {
    double seconds = kr_film_seconds(shot->options, shot->length);
    if (!isnan(shot->options->duration) || shot->length.closed == 0) {
        return seconds;
    }
    kr_timeline timeline;
    if (kr_timeline_plan(&timeline, shot->options, shot->length, log) == KR_OK) {
        seconds = kr_rate_time_of(timeline.rate, timeline.film_frames);
    }
    kr_timeline_release(&timeline);
    return seconds;
}

static bool list_events(kr_film *film, kr_footage *footage, const kr_shot *shot, kr_log *log) {
    free(footage->events.items);
    footage->events = (kr_events){0};
    footage->sounds.count = 0;
    footage->listed_until = kr_max(footage->seconds, footage->shown_until);
    bool listed =
        kr_shot_list_events(shot, footage->listed_until, log, &footage->events, &footage->sounds);
    if (shot->options->audio_path) {
        KR_PUSH(footage->sounds, kr_timed_sound_default(shot->options->audio_path));
    }
    for (size_t i = 0; i < footage->events.count; i++) {
        kr_event *event = &footage->events.items[i];
        event->name = kr_film_keep_text(film, event->name);
        event->actor = kr_film_keep_text(film, event->actor);
    }
    for (size_t i = 0; i < footage->sounds.count; i++) {
        footage->sounds.items[i].path = kr_film_keep_text(film, footage->sounds.items[i].path);
        footage->sounds.items[i].place = footage->entry->place;
    }
    return listed;
}

// Keeps what the film must know of a shot while that is not in memory.
static bool note_shot(kr_film *film, kr_footage *footage, const kr_shot *shot, kr_log *log) {
    size_t errors = log->errors;
    footage->seconds = measure_shot(shot, log);
    footage->backdrop = kr_shot_backdrop(shot);
    kr_advice_request advice = kr_shot_advice_request(shot, 0, 0, log);
    kr_advice_judge_lights(&advice);
    return list_events(film, footage, shot, log) && log->errors == errors;
}

// An entry that is trimmed by an event may reach past what its shot was planned for.
bool kr_film_extend_footage(kr_film *film, kr_footage *footage, kr_log *log) {
    if (footage->shown_until <= footage->listed_until + 1e-9) {
        return true;
    }
    if (film->pool->loaded[footage->index].shot) {
        kr_pool_put_away(film->pool, footage);
    }
    bool extended = kr_pool_load(film->pool, footage, log) == KR_OK &&
                    list_events(film, footage, film->pool->loaded[footage->index].shot, log);
    kr_pool_keep_small(film->pool);
    return extended;
}

// Shots come before stills, since the first gives the backdrop that stills are drawn over.
static bool examine_footage(kr_film *film, bool shots, kr_log *log) {
    bool is_good = true;
    for (size_t i = 0; i < film->footage.count; i++) {
        kr_footage *footage = film->footage.items[i];
        if ((footage->options != NULL) != shots) {
            continue;
        }
        if (kr_pool_load(film->pool, footage, log) != KR_OK) {
            is_good = false; // the others' faults are worth knowing too
            continue;
        }
        if (shots) {
            is_good &= note_shot(film, footage, film->pool->loaded[i].shot, log);
        }
        kr_pool_keep_small(film->pool);
    }
    return is_good;
}

// It matters only under --alpha. Without, a change to the first shot must not make others stale.
static unsigned choose_backdrop(const kr_film *film) {
    for (size_t i = 0; film->options->draw.alpha && i < film->footage.count; i++) {
        if (film->footage.items[i]->options) {
            return film->footage.items[i]->backdrop;
        }
    }
    return 0;
}

static void add_titles(kr_digest *digest, const kr_edit *edit) {
    for (size_t i = 0; i < edit->sequence.entries.count; i++) {
        const kr_segment *segment = &edit->segments[i];
        for (size_t o = 0; o < segment->overlays.count; o++) {
            kr_digest_add_text(digest, segment->overlays.items[o].fingerprint.digits);
        }
        if (segment->edit) {
            add_titles(digest, segment->edit);
        }
    }
}

static void take_fingerprints(kr_film *film) {
    kr_digest *digest = kr_digest_start();
    kr_digest_add_text(digest, KR_VERSION);
    kr_digest_add_options(digest, film->options, KR_OPTION_FRAME_FORMAT, &(kr_inputs){0});
    KR_DIGEST_NUMBERS(digest, film->backdrop);
    film->format = kr_digest_take(digest);

    digest = kr_digest_start();
    kr_digest_add_text(digest, film->format.digits);
    kr_digest_add_options(digest, film->options, KR_OPTION_MOTION | KR_OPTION_PIXELS,
                          &film->inputs);
    for (size_t i = 0; i < film->footage.count; i++) {
        kr_digest_add_text(digest, film->footage.items[i]->fingerprint.digits);
    }
    add_titles(digest, film->edit);
    film->fingerprint = kr_digest_take(digest);
}

static kr_status load(kr_film *film, const kr_options *given, kr_log *log) {
    log->muted = &given->muted_codes;
    kr_status status = kr_film_read_edits(film, given, log);
    log->muted = &film->options->muted_codes;
    if (status != KR_OK) {
        return status;
    }
    film->pool = kr_pool_create(film);
    bool is_good = examine_footage(film, true, log);
    film->backdrop = choose_backdrop(film);
    is_good &= examine_footage(film, false, log);
    if (!is_good || !kr_film_lay_out(film, log)) {
        return KR_ERROR_INPUT;
    }
    take_fingerprints(film);
    return KR_OK;
}

kr_status kr_film_load(const kr_options *given, kr_log *log, kr_film **film) {
    *film = KR_NEW(kr_film, 1);
    (*film)->options = kr_options_create();
    const kr_text_list *muted = log->muted;
    kr_status status = load(*film, given, log);
    log->muted = muted;
    return status;
}

void kr_film_destroy(kr_film *film) {
    if (!film) {
        return;
    }
    kr_pool_destroy(film->pool);
    tdestroy(film->footage_by_key, kr_keep);
    for (size_t i = 0; i < film->footage.count; i++) {
        kr_footage *footage = film->footage.items[i];
        kr_options_destroy(footage->options);
        kr_text_list_release(&footage->cameras);
        free(footage->camera_places.items);
        free(footage->events.items);
        free(footage->sounds.items);
        free(footage->key);
        free(footage);
    }
    free(film->footage.items);
    kr_edit_destroy(film->edit);
    kr_text_list_release(&film->texts);
    kr_inputs_release(&film->inputs);
    kr_options_destroy(film->options);
    free(film);
}

kr_picture kr_film_make_picture(const kr_film *film) {
    kr_picture picture = kr_picture_create(film->options->draw.width, film->options->draw.height);
    if (film->options->draw.alpha) {
        kr_picture_add_alpha(&picture);
    }
    return picture;
}
