// Reads a sequence and those that it names, and hands the options down to their shots.
#include "base/limits.h"
#include "film/film.h"
#include "format/encoding.h"
#include "load/cameras.h"
#include "load/file_options.h"

#include <search.h>
#include <string.h>

// A sequence keeps these to itself.
enum { NOT_FOR_SHOTS = KR_OPTION_SHOT_ONLY | KR_OPTION_FILM_ONLY | KR_OPTION_NOT_HANDED_DOWN };

typedef struct {
    kr_film *film;
    kr_log *log;
    kr_file_id open[KR_MAX_SEQUENCE_DEPTH]; // the files being read, outermost first
    size_t depth;
    size_t entry_count;
} edit_reader;

// One sequence file, while it is being read.
typedef struct {
    kr_edit *edit;
    kr_finder finder;
    kr_options *own;         // its file's options
    const kr_options *flags; // those that override them, and its entries'
} open_edit;

static kr_edit *read_inner(edit_reader *r, const kr_entry *entry, const kr_options *flags);

static int compare_keys(const void *a, const void *b) {
    return strcmp(((const kr_footage *)a)->key, ((const kr_footage *)b)->key);
}

// Takes over the key and the options.
static kr_footage *find_or_add_footage(kr_film *film, const kr_entry *entry, char *key,
                                       kr_options *options) {
    kr_footage *const *known =
        tfind(&(kr_footage){.key = key}, &film->footage_by_key, compare_keys);
    if (known) {
        free(key);
        kr_options_destroy(options);
        return *known;
    }
    kr_footage *footage = KR_NEW(kr_footage, 1);
    *footage = (kr_footage){film->footage.count, key, entry, .options = options};
    KR_PUSH(film->footage, footage);
    kr_require_memory(tsearch(footage, &film->footage_by_key, compare_keys));
    return footage;
}

// Each value follows its length, so that two lists of options cannot give one key.
static char *make_key(const kr_options *options) {
    kr_text key = {0};
    for (size_t i = 0; i < options->given.count; i++) {
        const kr_given_option *given = &options->given.items[i];
        const char *value = given->value ? given->value : "";
        kr_text_append(&key, "--%s %zu %s", given->option->info.name, strlen(value), value);
    }
    return kr_text_take(&key);
}

static int32_t find_or_add_camera(kr_footage *footage, const kr_entry *entry) {
    for (size_t i = 0; i < footage->cameras.count; i++) {
        if (strcmp(footage->cameras.items[i], entry->camera) == 0) {
            return (int32_t)i;
        }
    }
    KR_PUSH(footage->cameras, kr_text_format("%s", entry->camera));
    KR_PUSH(footage->camera_places, entry->camera_place);
    return (int32_t)footage->cameras.count - 1;
}

static void give_number(kr_options *options, const char *name, double number, kr_log *log) {
    char *text = kr_text_format("%.17g", number);
    kr_options_give(options, name, text, log);
    free(text);
}

static void refuse_options(const kr_shot_options *written, unsigned flags, const char *why,
                           kr_log *log) {
    for (size_t i = 0; i < written->count; i++) {
        const kr_option *option = kr_option_find(written->items[i].name);
        if (option && kr_option_original(option)->flags & flags) {
            kr_log_error(log, "bad-value", written->items[i].name_place, "\"%s\" is %s",
                         written->items[i].name, why);
        }
    }
}

// The sequence's options, under the entry's, under the flags.
static kr_options *merge_options(const open_edit *o, const kr_entry *entry) {
    unsigned of_film = KR_OPTION_FILM_ONLY | KR_OPTION_FRAME_FORMAT;
    refuse_options(&entry->options, of_film,
                   "for the whole film; give it in the sequence's options", o->finder.log);
    kr_options *options = kr_options_create();
    kr_options_replay(options, o->own, NOT_FOR_SHOTS | KR_OPTION_FRAME_FORMAT);
    kr_options_give_from_file(options, &entry->options, o->flags, of_film, &o->finder);
    kr_options_replay(options, o->flags, NOT_FOR_SHOTS);
    return options;
}

// Entries that differ only in their cameras share a shot. An orbit's pace depends on the shot's
// length, so it is the shot's own camera instead.
static void add_shot(edit_reader *r, kr_segment *segment, kr_options *options, bool has_camera) {
    const kr_entry *entry = segment->entry;
    bool is_scene = entry->kind == KR_ENTRY_SCENE;
    kr_options_give(options, is_scene ? "in" : "shot", entry->path, r->log);
    double from = isnan(entry->from.seconds) ? 0 : entry->from.seconds;
    double until =
        isnan(entry->duration) ? entry->to.seconds : from + entry->duration * entry->speed;
    if (has_camera && kr_camera_name_is_orbit(entry->camera)) {
        kr_options_give(options, "camera", entry->camera, r->log);
        has_camera = false;
    }
    if (is_scene && !isnan(until) && !kr_options_has(options, "duration") &&
        kr_camera_name_is_orbit(options->camera)) {
        give_number(options, "duration", kr_min(until, KR_MAX_SECONDS), r->log);
    }
    segment->footage = find_or_add_footage(r->film, entry, make_key(options), options);
    segment->footage->shown_until = kr_max(segment->footage->shown_until, until);
    if (has_camera) {
        segment->camera = find_or_add_camera(segment->footage, entry);
    }
}

static void read_segment(edit_reader *r, const open_edit *o, kr_segment *segment) {
    const kr_entry *entry = segment->entry;
    if (entry->kind == KR_ENTRY_STILL) {
        kr_vec3 behind = entry->background;
        char *key = kr_text_format("still %a %a %a %s", behind.x, behind.y, behind.z, entry->path);
        segment->footage = find_or_add_footage(r->film, entry, key, NULL);
    }
    if (entry->kind != KR_ENTRY_SHOT && entry->kind != KR_ENTRY_SCENE) {
        return;
    }
    kr_options *options = merge_options(o, entry);
    bool has_camera = entry->camera && !o->flags->camera && !o->flags->camera_path;
    if (entry->kind == KR_ENTRY_SCENE || !kr_is_sequence_file(entry->path)) {
        add_shot(r, segment, options, has_camera);
        return;
    }
    refuse_options(&entry->options, NOT_FOR_SHOTS & ~KR_OPTION_FILM_ONLY,
                   "for one shot, and this entry is a sequence", r->log);
    if (has_camera) {
        kr_options_give(options, "camera", entry->camera, r->log);
    }
    segment->edit = read_inner(r, entry, options);
    kr_options_destroy(options);
}

static bool read_segments(edit_reader *r, const open_edit *o) {
    size_t errors = r->log->errors;
    const kr_sequence *sequence = &o->edit->sequence;
    o->edit->segments = KR_NEW(kr_segment, sequence->entries.count);
    for (size_t i = 0; i < sequence->entries.count && r->log->errors == errors; i++) {
        const kr_entry *entry = &sequence->entries.items[i];
        o->edit->segments[i] = (kr_segment){.entry = entry, .camera = KR_NONE};
        r->entry_count += 1 + entry->captions.count;
        if (r->entry_count > KR_MAX_FILM_ENTRIES) {
            kr_log_error(r->log, "limit", entry->place,
                         "the film passes the limit of %d entries and captions",
                         KR_MAX_FILM_ENTRIES);
            break;
        }
        read_segment(r, o, &o->edit->segments[i]);
    }
    return r->log->errors == errors;
}

static bool enter(edit_reader *r, const char *path, kr_place named_at) {
    kr_file_id id = {0};
    kr_file_identify(path, &id);
    for (size_t i = 0; i < r->depth; i++) {
        if (kr_file_id_equal(id, r->open[i])) {
            kr_log_error(r->log, "include-cycle", named_at,
                         "a cycle: the sequence '%s' would contain itself", path);
            return false;
        }
    }
    if (r->depth == KR_MAX_SEQUENCE_DEPTH) {
        kr_log_error(r->log, "limit", named_at, "sequences are nested past the limit of %d",
                     KR_MAX_SEQUENCE_DEPTH);
        return false;
    }
    r->open[r->depth++] = id;
    return true;
}

// Reads the file and its own options. Close it even on failure.
static bool open_file(edit_reader *r, const char *path, kr_place named_at, open_edit *o) {
    size_t errors = r->log->errors;
    o->edit = KR_NEW(kr_edit, 1);
    o->edit->most_seconds = NAN;
    o->own = kr_options_create();
    if (!kr_finder_open(&o->finder, path, o->flags->root, r->log)) {
        return false;
    }
    o->finder.inputs = &r->film->inputs;
    o->edit->source = kr_source_load(path, named_at, r->log);
    if (!o->edit->source || !kr_sequence_read(o->edit->source, &o->finder, &o->edit->sequence)) {
        return false;
    }
    const kr_shot_options *written = &o->edit->sequence.options;
    refuse_options(written, KR_OPTION_SHOT_ONLY, "for one shot; give it in an entry's options",
                   r->log);
    kr_options_give_from_file(o->own, written, o->flags, KR_OPTION_SHOT_ONLY, &o->finder);
    return r->log->errors == errors;
}

static void close_file(open_edit *o) {
    kr_finder_release(&o->finder);
    kr_options_destroy(o->own);
}

// On failure there is an error, and the edit is NULL or only fit to be destroyed.
static kr_edit *read_inner(edit_reader *r, const kr_entry *entry, const kr_options *flags) {
    if (!enter(r, entry->path, entry->place)) {
        return NULL;
    }
    open_edit o = {.flags = flags};
    if (open_file(r, entry->path, entry->place, &o)) {
        o.edit->most_seconds = o.own->duration;
        o.edit->audio_path = kr_film_keep_text(r->film, o.own->audio_path);
        kr_options_note_inputs(o.own, &r->film->inputs);
        read_segments(r, &o);
    }
    close_file(&o);
    r->depth--;
    return o.edit;
}

static bool check_flags(const kr_options *given, kr_log *log) {
    for (size_t i = 0; i < given->given.count; i++) {
        const kr_option *option = given->given.items[i].option;
        if (option->flags & KR_OPTION_SHOT_ONLY && strcmp(option->info.name, "shot") != 0) {
            kr_log_error(
                log, "usage", KR_NOWHERE,
                "--%s is for one shot, and '%s' is a sequence; give it in an entry's options",
                option->info.name, given->shot_path);
            return false;
        }
    }
    return true;
}

// The flags, and the format of the frames as it was settled.
static kr_options *make_flags_for_shots(const kr_options *given, const kr_options *film,
                                        kr_log *log) {
    kr_options *flags = kr_options_create();
    kr_options_replay(flags, given, NOT_FOR_SHOTS | KR_OPTION_FRAME_FORMAT);
    for (size_t i = 0; i < film->given.count; i++) {
        const kr_given_option *own = &film->given.items[i];
        if (own->option->flags & KR_OPTION_FRAME_FORMAT) {
            kr_options_give(flags, own->option->info.name, own->value, log);
        }
    }
    give_number(flags, "width", film->draw.width, log);
    give_number(flags, "height", film->draw.height, log);
    return flags;
}

static kr_status read_top(edit_reader *r, open_edit *o) {
    kr_film *film = r->film;
    const kr_options *given = o->flags;
    bool is_open = open_file(r, given->shot_path, KR_NOWHERE, o);
    film->edit = o->edit;
    kr_options_replay(film->options, o->own, 0);
    kr_options_replay(film->options, given, 0);
    kr_options_settle(film->options, given);
    kr_options_note_inputs(film->options, &film->inputs);
    if (!is_open || kr_options_check_size(film->options, r->log) != KR_OK) {
        return KR_ERROR_INPUT;
    }
    kr_options *flags = make_flags_for_shots(given, film->options, r->log);
    o->flags = flags;
    bool was_read = read_segments(r, o);
    kr_options_destroy(flags);
    return was_read ? KR_OK : KR_ERROR_INPUT;
}

kr_status kr_film_read_edits(kr_film *film, const kr_options *given, kr_log *log) {
    kr_inputs_note(&film->inputs, given->shot_path);
    if (!check_flags(given, log)) {
        return KR_ERROR_USAGE;
    }
    edit_reader r = {.film = film, .log = log};
    enter(&r, given->shot_path, KR_NOWHERE);
    open_edit o = {.flags = given};
    kr_status status = read_top(&r, &o);
    close_file(&o);
    return status;
}

void kr_edit_destroy(kr_edit *edit) {
    if (!edit) {
        return;
    }
    for (size_t i = 0; edit->segments && i < edit->sequence.entries.count; i++) {
        kr_segment *segment = &edit->segments[i];
        for (size_t o = 0; o < segment->overlays.count; o++) {
            kr_title_destroy(segment->overlays.items[o].title);
        }
        free(segment->overlays.items);
        kr_edit_destroy(segment->edit);
    }
    free(edit->segments);
    free(edit->events.items);
    free(edit->sounds.items);
    kr_sequence_release(&edit->sequence);
    kr_source_destroy(edit->source);
    free(edit);
}
