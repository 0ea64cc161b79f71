#include "render/playback.h"

#include "base/limits.h"
#include "base/path.h"
#include "base/threads.h"
#include "sim/cost.h"

#include <stdatomic.h>
#include <strings.h>

kr_playback *kr_playback_create(const kr_shot *shot, const kr_rig *rig) {
    kr_playback *playback = KR_NEW(kr_playback, 1);
    playback->shot = shot;
    if (shot->options->particles) {
        playback->bake = kr_bake_create(rig);
    }
    playback->evaluator = shot->evaluator;
    playback->evaluator.rig = rig;
    playback->evaluator.bake = &playback->bake;
    return playback;
}

void kr_playback_destroy(kr_playback *playback) {
    if (playback) {
        kr_bake_release(&playback->bake);
        free(playback);
    }
}

kr_status kr_playback_check(const kr_playback *playback, double seconds, kr_log *log) {
    const kr_options *options = playback->shot->options;
    if (options->bake_path && strcasecmp(kr_path_ending(options->bake_path), "bake") != 0) {
        kr_log_error(
            log, "usage", KR_NOWHERE,
            "--bake '%s' must end in .bake, since it is overwritten when it is out of date",
            options->bake_path);
        return KR_ERROR_USAGE;
    }
    if (!kr_bake_check(&playback->bake, seconds + options->draw.shutter, log)) {
        return KR_ERROR_INPUT;
    }
    kr_bake_note_cost(&playback->bake, seconds, log);
    return KR_OK;
}

// Systems are independent, so threads share them out.
typedef struct {
    kr_bake *bake;
    double seconds;
    kr_monitor *monitor;
    atomic_size_t next;
    atomic_bool is_stopped;
} baking;

static void bake_systems(void *context, KR_UNUSED size_t thread) {
    baking *b = context;
    for (size_t system = b->next++; system < b->bake->count; system = b->next++) {
        while (!b->is_stopped && kr_bake_extend(b->bake, system, b->seconds) &&
               !KR_LAST(b->bake->systems[system].records).overflows) {
            if (kr_monitor_stops(b->monitor)) {
                b->is_stopped = true;
            }
        }
    }
}

static bool overflows(const kr_recording *recording, double seconds) {
    if (KR_LAST(recording->records).overflows) {
        return true;
    }
    kr_state last = kr_recording_recall(recording, seconds);
    free(last.particles.items);
    return last.overflows;
}

kr_status kr_playback_extend(kr_playback *playback, double seconds, const kr_run *run) {
    kr_bake *bake = &playback->bake;
    baking b = {bake, seconds, .monitor = run->monitor};
    size_t threads = kr_options_threads(run->options);
    kr_threads_run((size_t)kr_clamp((double)bake->count, 1, (double)threads), bake_systems, &b);
    if (b.is_stopped) {
        return KR_INTERRUPTED;
    }
    for (size_t i = 0; i < bake->count; i++) {
        if (overflows(&bake->systems[i], seconds)) {
            kr_log_error(run->log, "limit", bake->systems[i].prepared.system->place,
                         "this emitter passes the limit of %d particles alive at once",
                         KR_MAX_PARTICLES);
            return KR_ERROR_INPUT;
        }
    }
    return KR_OK;
}

static size_t count_recorded_steps(const kr_bake *bake) {
    size_t steps = 0;
    for (size_t i = 0; i < bake->count; i++) {
        steps += (bake->systems[i].records.count - 1) * bake->systems[i].spacing;
    }
    return steps;
}

kr_status kr_playback_simulate(kr_playback *playback, double seconds, const kr_run *run) {
    const char *path = playback->shot->options->bake_path;
    if (!path || run->keeps_no_bake || playback->bake.count == 0) {
        return kr_playback_extend(playback, seconds, run);
    }
    bool is_loaded = kr_playback_load_bake(playback, path, run->log);
    size_t before = count_recorded_steps(&playback->bake);
    kr_status status = kr_playback_extend(playback, seconds, run);
    if (status != KR_OK || (is_loaded && count_recorded_steps(&playback->bake) == before)) {
        return status;
    }
    return kr_playback_save_bake(playback, path, run) ? KR_OK : KR_ERROR_OUTPUT;
}
