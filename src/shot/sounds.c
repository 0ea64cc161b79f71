#include "shot/sounds.h"

#include "math/vector.h"

void kr_sound_cue_release(kr_sound_cue *cue) {
    free(cue->sound.path);
    kr_trigger_release(&cue->trigger);
}

void kr_sound_cues_release(kr_sound_cues *cues) {
    for (size_t i = 0; i < cues->count; i++) {
        kr_sound_cue_release(&cues->items[i]);
    }
    free(cues->items);
    *cues = (kr_sound_cues){0};
}

static void add_triggered(const kr_sound_cue *cue, const kr_event_index *index, kr_log *log,
                          kr_timed_sounds *sounds) {
    kr_time_spans spans = kr_trigger_fire(&cue->trigger, index, log);
    for (size_t i = 0; i < spans.count; i++) {
        kr_timed_sound sound = cue->sound;
        sound.start = spans.items[i].start;
        if (sound.loops && spans.items[i].end > sound.start) {
            sound.duration = kr_min(sound.duration, spans.items[i].end - sound.start);
        }
        KR_PUSH(*sounds, sound);
    }
    free(spans.items);
}

bool kr_sound_cues_expand(const kr_sound_cues *cues, const kr_events *events, kr_log *log,
                          kr_timed_sounds *sounds) {
    kr_event_index index = kr_event_index_create(events);
    size_t before = sounds->count;
    bool fits = true;
    for (size_t i = 0; fits && i < cues->count; i++) {
        const kr_sound_cue *cue = &cues->items[i];
        if (cue->trigger.on) {
            add_triggered(cue, &index, log, sounds);
        } else {
            KR_PUSH(*sounds, cue->sound);
        }
        fits = sounds->count - before <= KR_MAX_TIMED_SOUNDS;
        if (!fits) {
            kr_log_error(log, "limit", cue->sound.place,
                         "the shot passes the limit of %d sounds, counting each time one plays",
                         KR_MAX_TIMED_SOUNDS);
        }
    }
    kr_event_index_release(&index);
    return fits;
}
