#include "film/happenings.h"

#include "actors/events.h"
#include "options/timeline.h"

#include <string.h>

// Frames by which a time may miss a whole frame through rounding.
#define ROUNDING 1e-6

static void add(kr_happenings *all, kr_happening happening) {
    happening.order = all->count;
    KR_PUSH(*all, happening);
}

static int compare_starts(const void *left, const void *right) {
    const kr_happening *a = left;
    const kr_happening *b = right;
    if (a->start != b->start) {
        return a->start < b->start ? -1 : 1;
    }
    return a->order < b->order ? -1 : 1;
}

// `all` holds the shot or the entries.
static kr_happenings finish(kr_happenings all, const kr_events *events,
                            const kr_sound_list *sounds) {
    for (size_t i = 0; i < events->count; i++) {
        const kr_event *event = &events->items[i];
        add(&all, (kr_happening){kr_event_kind_names[event->kind], event->name, event->actor,
                                 event->start, .end = event->end});
    }
    for (size_t i = 0; i < sounds->count; i++) {
        const kr_sound *sound = &sounds->items[i];
        double end = sound->length > 0 ? sound->start + sound->length : (double)INFINITY;
        if (sound->start < sounds->film_length) {
            add(&all, (kr_happening){"sound", sound->path, NULL, sound->start,
                                     .end = kr_min(end, sounds->film_length)});
        }
    }
    if (all.count > 1) {
        qsort(all.items, all.count, sizeof *all.items, compare_starts);
    }
    return all;
}

kr_happenings kr_shot_happenings(const kr_shot *shot, const kr_sound_list *sounds) {
    const kr_options *options = shot->options;
    double seconds = kr_film_seconds(options, shot->length);
    const char *name = options->shot_path ? options->shot_path : options->scene_path;
    kr_happenings all = {0};
    add(&all, (kr_happening){"shot", name ? name : "", options->camera, 0, .end = seconds});
    kr_log unheard; // past the limit, the events so far are listed
    kr_log_open(&unheard, (kr_reporter){0});
    kr_events events = {0};
    kr_rig_list_events(&shot->rig, seconds, &unheard, &events);
    kr_log_close(&unheard);
    all = finish(all, &events, sounds);
    free(events.items);
    return all;
}

// The part of an edit that the film shows: its time `from` is the film's `start`.
typedef struct {
    double from, speed;
    double start, end;
} window;

static void add_entries(kr_happenings *all, const kr_edit *edit, window w, kr_rate rate) {
    for (size_t i = 0; i < edit->sequence.entries.count; i++) {
        const kr_segment *segment = &edit->segments[i];
        const kr_entry *entry = segment->entry;
        double start = w.start + (kr_segment_start(segment, rate) - w.from) / w.speed;
        double end = w.start + (kr_rate_time_of(rate, (size_t)segment->end) - w.from) / w.speed;
        window own = {segment->from + kr_max(0, w.start - start) * w.speed * entry->speed,
                      w.speed * entry->speed, kr_max(start, w.start), kr_min(end, w.end)};
        if (own.start >= own.end) {
            continue;
        }
        add(all, (kr_happening){segment->edit ? "sequence" : kr_entry_kind_names[entry->kind],
                                entry->path ? entry->path : entry->captions.items[0].text,
                                entry->camera, own.start, .end = own.end});
        if (segment->edit) {
            add_entries(all, segment->edit, own, rate);
        }
    }
}

kr_happenings kr_film_happenings(const kr_film *film, const kr_sound_list *sounds) {
    kr_happenings all = {0};
    add_entries(&all, film->edit, (window){0, 1, 0, INFINITY}, film->options->rate);
    return finish(all, &film->edit->events, sounds);
}

// A title goes by that. The caller frees it.
static char *first_line(const char *name) {
    return kr_text_printable(name, strcspn(name, "\n"));
}

// The first that shows it.
static double first_frame(const kr_happening *happening, kr_rate rate) {
    return kr_max(0, ceil(kr_rate_frames_in(rate, happening->start) - ROUNDING)) + 0.0;
}

char *kr_happenings_to_text(const kr_happenings *all, kr_rate rate) {
    kr_text text = {0};
    kr_text_append(&text, "%9s %9s %7s  %-9s %s\n", "start", "end", "frame", "kind", "name");
    for (size_t i = 0; i < all->count; i++) {
        const kr_happening *h = &all->items[i];
        char *name = first_line(h->name);
        char *detail = h->detail ? kr_text_printable(h->detail, strlen(h->detail)) : NULL;
        kr_text_append(&text, "%9.3f %9.3f %7.0f  %-9s %s", h->start, h->end, first_frame(h, rate),
                       h->kind, name);
        if (detail) {
            kr_text_append(&text, " (%s)", detail);
        }
        kr_text_append(&text, "\n");
        free(name);
        free(detail);
    }
    return kr_text_take(&text);
}

static bool is_event(const kr_happening *happening) {
    for (int kind = 0; kind < KR_EVENT_KINDS; kind++) {
        if (strcmp(happening->kind, kr_event_kind_names[kind]) == 0) {
            return true;
        }
    }
    return false;
}

char *kr_happenings_to_json(const kr_happenings *all, kr_rate rate) {
    kr_text text = {0};
    kr_text_append(&text, "[");
    for (size_t i = 0; i < all->count; i++) {
        const kr_happening *h = &all->items[i];
        char *line = first_line(h->name);
        char *name = kr_text_to_json(line);
        free(line);
        kr_text_append(
            &text, "%s\n{\"kind\":\"%s\",\"name\":%s,\"start\":%.9g,\"end\":%.9g,\"frame\":%.0f",
            i ? "," : "", h->kind, name, h->start, h->end, first_frame(h, rate));
        free(name);
        if (h->detail) {
            char *detail = kr_text_to_json(h->detail);
            kr_text_append(&text, ",\"%s\":%s", is_event(h) ? "actor" : "camera", detail);
            free(detail);
        }
        kr_text_append(&text, "}");
    }
    kr_text_append(&text, "]");
    return kr_text_take(&text);
}
