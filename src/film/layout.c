// Places each entry in time. Lengths add up exactly, and only then are the joins rounded to whole
// frames, so that no error piles up over a long film.
#include "base/limits.h"
#include "display/composite.h"
#include "film/film.h"

// How long an entry lasts that has no length of its own.
#define STILL_SECONDS 3.0
// Seconds by which lengths may disagree through rounding.
#define SLACK 1e-6

typedef struct {
    kr_film *film;
    kr_rate rate;
    kr_log *log;
} layout;

static bool lay_out_edit(const layout *l, kr_edit *edit);

// Its title is NULL after an error.
static kr_overlay make_overlay(const layout *l, const kr_entry *entry, const kr_caption *caption) {
    const kr_draw_settings *draw = &l->film->options->draw;
    bool is_card = caption == entry->captions.items && !entry->path;
    kr_title_request request = kr_title_defaults(caption->kind, caption->text);
    request.font = caption->font;
    request.named_at = caption->place;
    if (!isnan(caption->size)) {
        request.size = caption->size;
    }
    if (caption->anchor >= 0) {
        request.anchor = (kr_title_anchor)caption->anchor;
    }
    if (!isnan(caption->colour.x)) {
        request.colour = kr_levels_from_colour(caption->colour);
    } else if (is_card && !isnan(entry->background.x)) {
        request.colour = kr_title_colour_on(kr_levels_from_colour(entry->background));
    }
    request.has_halo |= entry->path != NULL;
    kr_overlay overlay = {caption,
                          .title = kr_title_create(&request, draw->width, draw->height, l->log)};
    kr_digest *digest = kr_digest_start();
    kr_digest_add_text(digest, request.text);
    kr_digest_add_text(digest, request.font);
    kr_digest_add_text(digest, overlay.title ? kr_title_fonts(overlay.title) : NULL);
    KR_DIGEST_NUMBERS(digest, request.kind, request.size, request.colour, request.anchor,
                      request.has_halo);
    overlay.fingerprint = kr_digest_take(digest);
    return overlay;
}

static bool add_overlays(const layout *l, kr_segment *segment) {
    const kr_entry *entry = segment->entry;
    for (size_t i = 0; i < entry->captions.count; i++) {
        kr_overlay overlay = make_overlay(l, entry, &entry->captions.items[i]);
        if (!overlay.title) {
            return false;
        }
        KR_PUSH(segment->overlays, overlay);
    }
    return true;
}

// Leaves `*seconds` alone if the mark is not given. Of several events it takes the first.
static bool resolve_mark(const kr_mark *mark, const kr_events *events, kr_log *log,
                         double *seconds) {
    if (!mark->trigger.on) {
        *seconds = isnan(mark->seconds) ? *seconds : mark->seconds;
        return true;
    }
    kr_log unheard; // an error of our own says it
    kr_log_open(&unheard, (kr_reporter){0});
    kr_event_index index = kr_event_index_create(events);
    kr_time_spans spans = kr_trigger_fire(&mark->trigger, &index, &unheard);
    kr_event_index_release(&index);
    kr_log_close(&unheard);
    if (spans.count == 0) {
        kr_log_error(
            log, "unknown-name", mark->trigger.place,
            "no such '%s' happens in this shot; `keyrender check --timeline` lists what does",
            mark->trigger.on);
    } else {
        *seconds = kr_max(0, spans.items[0].start);
    }
    free(spans.items);
    return spans.count > 0;
}

// Of a shot or a sequence.
static bool trim(const layout *l, kr_segment *segment, double length, const kr_events *events) {
    const kr_entry *entry = segment->entry;
    if (!resolve_mark(&entry->from, events, l->log, &segment->from)) {
        return false;
    }
    double to = length > 0 ? length : segment->from + STILL_SECONDS * entry->speed;
    if (!resolve_mark(&entry->to, events, l->log, &to)) {
        return false;
    }
    segment->seconds =
        isnan(entry->duration) ? (to - segment->from) / entry->speed : entry->duration;
    if (segment->seconds < SLACK) {
        kr_log_error(l->log, "bad-value",
                     entry->from.place.source ? entry->from.place : entry->place,
                     "this entry starts at %g s, but ends at %g s", segment->from, to);
        return false;
    }
    double end = segment->from + segment->seconds * entry->speed;
    if (segment->edit && end > length + kr_rate_time_of(l->rate, 1)) {
        kr_log_error(l->log, "bad-value", entry->place,
                     "this entry runs to %g s, but its sequence ends at %g s", end, length);
        return false;
    }
    if (segment->footage) {
        segment->footage->shown_until = kr_max(segment->footage->shown_until, end);
        return kr_film_extend_footage(l->film, segment->footage, l->log);
    }
    return true;
}

static bool measure(const layout *l, kr_segment *segment) {
    const kr_entry *entry = segment->entry;
    if (!add_overlays(l, segment)) {
        return false;
    }
    if (segment->edit) {
        return lay_out_edit(l, segment->edit) &&
               trim(l, segment, segment->edit->seconds, &segment->edit->events);
    }
    if (entry->kind == KR_ENTRY_SHOT || entry->kind == KR_ENTRY_SCENE) {
        return trim(l, segment, segment->footage->seconds, &segment->footage->events);
    }
    segment->seconds = entry->duration;
    if (isnan(segment->seconds)) {
        bool is_still = entry->kind == KR_ENTRY_STILL;
        segment->seconds =
            is_still ? STILL_SECONDS : kr_title_seconds(segment->overlays.items[0].title);
    }
    return true;
}

// `before` is NULL for the first.
static bool check_joins(const kr_segment *segment, const kr_segment *before, kr_log *log) {
    const kr_entry *entry = segment->entry;
    if (entry->dissolve > 0 && !before) {
        kr_log_error(log, "bad-value", entry->dissolve_place,
                     "the first entry has nothing to dissolve from; give it a \"fade\"");
        return false;
    }
    double room = before ? before->seconds - before->entry->dissolve : 0;
    if (entry->dissolve > kr_min(segment->seconds, room) + SLACK) {
        bool is_own = entry->dissolve > segment->seconds;
        kr_log_error(log, "bad-value", entry->dissolve_place,
                     "a dissolve of %g s is longer than the %g s that %s", entry->dissolve,
                     is_own ? segment->seconds : room,
                     is_own ? "this entry lasts" : "the entry before has for it");
        return false;
    }
    if (kr_max(entry->fade_in, entry->fade_out) > segment->seconds + SLACK) {
        kr_log_error(log, "bad-value", entry->fade_place,
                     "this fade is longer than the %g s that the entry lasts", segment->seconds);
        return false;
    }
    return true;
}

static void warn_of_what_is_unseen(const kr_segment *segment, kr_log *log) {
    const kr_entry *entry = segment->entry;
    if (segment->end == segment->first) {
        kr_log_warning(log, "never-shown", entry->place,
                       "this entry is shorter than a frame, and falls between two");
    }
    for (size_t i = 0; i < entry->captions.count; i++) {
        if (entry->captions.items[i].from >= segment->seconds) {
            kr_log_warning(log, "never-shown", entry->captions.items[i].place,
                           "this caption starts after its entry's %g s are over", segment->seconds);
        }
    }
}

static bool lay_out_edit(const layout *l, kr_edit *edit) {
    for (size_t i = 0; i < edit->sequence.entries.count; i++) {
        kr_segment *segment = &edit->segments[i];
        if (!measure(l, segment) || !check_joins(segment, i > 0 ? segment - 1 : NULL, l->log)) {
            return false;
        }
        double start = kr_max(0, edit->seconds - segment->entry->dissolve);
        edit->seconds = start + segment->seconds;
        segment->first = round(kr_rate_frames_in(l->rate, start));
        segment->end = round(kr_rate_frames_in(l->rate, edit->seconds));
        if (segment->end > KR_MAX_FRAMES) {
            kr_log_error(l->log, "limit", segment->entry->place,
                         "with this entry the film passes the limit of %d frames", KR_MAX_FRAMES);
            return false;
        }
        warn_of_what_is_unseen(segment, l->log);
    }
    edit->seconds = kr_min(edit->seconds, edit->most_seconds);
    return kr_edit_gather_sounds(edit, l->rate, l->log);
}

static void mark_needed(const kr_segment *segment, double until) {
    if (segment->footage) {
        segment->footage->last_needed = kr_max(segment->footage->last_needed, until);
    }
    for (size_t i = 0; segment->edit && i < segment->edit->sequence.entries.count; i++) {
        mark_needed(&segment->edit->segments[i], until);
    }
}

bool kr_film_lay_out(kr_film *film, kr_log *log) {
    layout l = {film, film->options->rate, log};
    if (!lay_out_edit(&l, film->edit)) {
        return false;
    }
    for (size_t i = 0; i < film->edit->sequence.entries.count; i++) {
        const kr_segment *segment = &film->edit->segments[i];
        mark_needed(segment, kr_rate_time_of(l.rate, (size_t)segment->end));
    }
    return true;
}
