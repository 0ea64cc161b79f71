#include "load/soundtrack.h"

#include "actors/events.h"

#include <search.h>
#include <string.h>

bool kr_shot_list_events(const kr_shot *shot, double seconds, kr_log *log, kr_events *events,
                         kr_timed_sounds *sounds) {
    return kr_rig_list_events(&shot->rig, seconds, log, events) &&
           kr_sound_cues_expand(&shot->script.sounds, events, log, sounds);
}

typedef struct {
    const char *path;
    double seconds; // NaN if it cannot be played
} sound_file;

static int compare_paths(const void *a, const void *b) {
    return strcmp(((const sound_file *)a)->path, ((const sound_file *)b)->path);
}

// `known` is a search.h tree.
static double measure(void **known, const kr_timed_sound *sound, kr_log *log) {
    sound_file file = {sound->path, NAN};
    sound_file *const *found = tfind(&file, known, compare_paths);
    if (found) {
        return (*found)->seconds;
    }
    if (!kr_sound_check(sound->path, sound->place, log, &file.seconds)) {
        file.seconds = NAN;
    }
    kr_require_memory(tsearch(kr_duplicate(&file, 1, sizeof file), known, compare_paths));
    return file.seconds;
}

static kr_sound make_sound(const kr_timed_sound *timed, double file_seconds) {
    kr_sound sound = {.path = timed->path,
                      .named_at = timed->place,
                      .start = timed->start,
                      .offset = timed->loops ? fmod(timed->offset, file_seconds) : timed->offset,
                      .length = isinf(timed->duration) ? 0 : timed->duration,
                      .volume = timed->volume,
                      .fade_in = timed->fade_in,
                      .fade_out = timed->fade_out,
                      .loops = timed->loops};
    if (timed->loops || timed->offset + timed->duration < file_seconds) {
        sound.fade_out = kr_max(sound.fade_out, timed->cut_fade);
    } else {
        sound.length = file_seconds - timed->offset;
    }
    return sound;
}

bool kr_soundtrack_make(const kr_timed_sounds *sounds, double film_seconds, kr_log *log,
                        kr_sound_list *soundtrack) {
    size_t errors = log->errors;
    KR_ARRAY(kr_sound) heard = {0};
    void *known = NULL;
    for (size_t i = 0; i < sounds->count; i++) {
        const kr_timed_sound *timed = &sounds->items[i];
        double file_seconds = measure(&known, timed, log);
        if (file_seconds > (timed->loops ? 0 : timed->offset) && timed->duration > 0) {
            KR_PUSH(heard, make_sound(timed, file_seconds));
        }
    }
    tdestroy(known, free);
    *soundtrack = (kr_sound_list){heard.items, heard.count, film_seconds};
    return log->errors == errors;
}

void kr_soundtrack_release(kr_sound_list *soundtrack) {
    free((void *)soundtrack->items);
    *soundtrack = (kr_sound_list){0};
}
