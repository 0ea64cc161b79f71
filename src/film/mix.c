// Brings the events and sounds of a sequence's entries into the sequence's own time.
#include "film/film.h"
#include "media/sound.h"

// A sound that is cut off is faded this quickly, in seconds, so that it does not click.
#define DECLICK 0.005

// A segment, as a map from the time of what it shows to its sequence's.
typedef struct {
    double from, speed;
    double start, end;
    double fade_in, fade_out; // of its picture, by a fade or a dissolve
} window;

static double to_edit(const window *w, double seconds) {
    return w->start + (seconds - w->from) / w->speed;
}

static void add_events(const window *w, const kr_events *own, kr_events *events) {
    for (size_t i = 0; i < own->count; i++) {
        kr_event event = own->items[i];
        event.start = to_edit(w, event.start);
        event.end = to_edit(w, event.end);
        bool is_under_way = event.kind == KR_EVENT_ACTION && event.end > w->start;
        if ((event.start >= w->start || is_under_way) && event.start < w->end) {
            event.start = kr_max(event.start, w->start);
            event.end = kr_min(event.end, w->end);
            KR_PUSH(*events, event);
        }
    }
}

// A shot's sounds start when its picture says, but keep their own pace and pitch.
static void add_own_sounds(const window *w, const kr_timed_sounds *own, kr_timed_sounds *sounds) {
    for (size_t i = 0; i < own->count; i++) {
        kr_timed_sound sound = own->items[i];
        sound.start = to_edit(w, sound.start);
        if (sound.loops) {
            sound.duration /= w->speed;
        }
        double missed = w->start - sound.start;
        if (sound.start >= w->end || missed >= sound.duration) {
            continue;
        }
        if (missed >= 0) {
            sound.start = w->start;
            sound.offset += missed;
            sound.duration -= missed;
            sound.fade_in =
                kr_max(sound.fade_in - missed, kr_max(w->fade_in, missed > 0 ? DECLICK : 0));
        }
        if (sound.start + sound.duration > w->end) {
            sound.duration = w->end - sound.start;
            sound.cut_fade = kr_max(w->fade_out, DECLICK);
        }
        KR_PUSH(*sounds, sound);
    }
}

// An entry's sounds are timed from its start. They ring on past its end, unless they loop.
static bool add_entry_sounds(const window *w, const kr_entry *entry, kr_events events, kr_log *log,
                             kr_timed_sounds *sounds) {
    size_t first = sounds->count;
    for (size_t i = 0; i < events.count; i++) {
        events.items[i].start -= w->start;
        events.items[i].end -= w->start;
    }
    bool expanded = kr_sound_cues_expand(&entry->sounds, &events, log, sounds);
    for (size_t i = first; i < sounds->count; i++) {
        kr_timed_sound *sound = &sounds->items[i];
        sound->start += w->start;
        if (sound->loops) {
            sound->duration = kr_min(sound->duration, w->end - sound->start);
        }
    }
    return expanded;
}

static bool gather_segment(kr_edit *edit, size_t index, kr_rate rate, kr_log *log) {
    const kr_segment *segment = &edit->segments[index];
    const kr_entry *entry = segment->entry;
    double next_dissolve = index + 1 < edit->sequence.entries.count ? entry[1].dissolve : 0;
    window w = {segment->from,
                entry->speed,
                kr_segment_start(segment, rate),
                kr_rate_time_of(rate, (size_t)segment->end),
                kr_max(entry->fade_in, entry->dissolve),
                kr_max(entry->fade_out, next_dissolve)};
    kr_events events = {0};
    if (segment->edit) {
        add_events(&w, &segment->edit->events, &events);
        add_own_sounds(&w, &segment->edit->sounds, &edit->sounds);
    } else if (segment->footage) {
        add_events(&w, &segment->footage->events, &events);
        add_own_sounds(&w, &segment->footage->sounds, &edit->sounds);
    }
    for (size_t i = 0; i < events.count; i++) {
        bool is_overruled = events.items[i].kind == KR_EVENT_CUT && entry->camera;
        if (!is_overruled) {
            KR_PUSH(edit->events, events.items[i]);
        }
    }
    bool added = add_entry_sounds(&w, entry, events, log, &edit->sounds);
    free(events.items);
    return added;
}

static int compare_events(const void *left, const void *right) {
    const kr_event *a = left;
    const kr_event *b = right;
    if (a->start != b->start) {
        return a->start < b->start ? -1 : 1;
    }
    return (int)a->kind - (int)b->kind;
}

bool kr_edit_gather_sounds(kr_edit *edit, kr_rate rate, kr_log *log) {
    for (size_t i = 0; i < edit->sequence.entries.count; i++) {
        if (!gather_segment(edit, i, rate, log)) {
            return false;
        }
        if (edit->events.count > KR_MAX_SOUNDS || edit->sounds.count > KR_MAX_SOUNDS) {
            kr_log_error(log, "limit", edit->segments[i].entry->place,
                         "with this entry the film passes the limit of %d events or sounds",
                         KR_MAX_SOUNDS);
            return false;
        }
    }
    if (edit->events.count > 1) { // a dissolve interleaves two entries' events
        qsort(edit->events.items, edit->events.count, sizeof(kr_event), compare_events);
    }
    if (edit->audio_path) {
        KR_PUSH(edit->sounds, kr_timed_sound_default(edit->audio_path));
    }
    return kr_sound_cues_expand(&edit->sequence.sounds, &edit->events, log, &edit->sounds);
}
