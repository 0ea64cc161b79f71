// From a checked scene to its row and its pictures.
#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "base/staged_file.h"
#include "class/scenes.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#define STILL_SECONDS 5.0 // for which a still scene is shown
enum { HELD_SHARE = 4 };  // its own view takes one in this many of those frames
enum { CURE_ROUNDS = 3 }; // one cure may bring another fault to light

// The cures that warnings name. An option that is set already, by the user or by an earlier row,
// is left alone.
static const struct {
    const char *code, *option, *value;
    bool suits_shots; // a shot file's camera and motion are its author's choice
} cures[] = {
    {"behind-wall", "viewer", NULL, true},
    {"washed-out", "viewer", NULL, true},
    {"all-in-shadow", "viewer", NULL, true},
    {"inside-out", "two-sided", NULL, true},
    {"nothing-in-view", "camera", "fit", false},
    {"leaves-frame", "camera", "fit", false},
    {"matrix-shrinks", "factor", "quaternion", false},
    {"loop-pops", "wrap", "clamp", false},
};

typedef struct {
    kr_class_entry *entry;
    const kr_options *options;
    kr_class_scene scene;
    cJSON *row;
    kr_text_list flags; // beyond the class's
} filming;

static bool sets_option(const char *flag, const char *option) {
    size_t length = strlen(option);
    return strncmp(flag + 2, option, length) == 0 && strchr("=", flag[2 + length]);
}

// Its index, or the count of flags.
static size_t find_flag(const filming *f, const char *option) {
    size_t index = 0;
    while (index < f->flags.count && !sets_option(f->flags.items[index], option)) {
        index++;
    }
    return index;
}

// Takes over the flag, which replaces any for the same option.
static void set_flag(filming *f, const char *option, char *flag) {
    size_t index = find_flag(f, option);
    if (index < f->flags.count) {
        free(f->flags.items[index]);
        f->flags.items[index] = flag;
    } else {
        KR_PUSH(f->flags, flag);
    }
}

static void set_length(filming *f, size_t frames) {
    set_flag(f, "duration",
             kr_text_format("--duration=%.17g", kr_rate_time_of(f->options->rate, frames)));
}

static bool chooses_camera(const kr_options *options) {
    return options->camera || options->camera_path;
}

static bool add_cures(filming *f, const cJSON *report) {
    size_t before = f->flags.count;
    for (size_t i = 0; i < KR_COUNT(cures); i++) {
        const char *option = cures[i].option;
        const char *value = cures[i].value;
        bool is_set = kr_options_has(f->options, option) || find_flag(f, option) < f->flags.count ||
                      (strcmp(option, "camera") == 0 && chooses_camera(f->options));
        if (!is_set && (cures[i].suits_shots || !f->scene.is_shot) &&
            kr_child_count(report, cures[i].code) > 0) {
            KR_PUSH(f->flags,
                    kr_text_format("--%s%s%s", option, value ? "=" : "", value ? value : ""));
        }
    }
    return f->flags.count > before;
}

// Gives the last check's report, or NULL if `report` named no cure.
static cJSON *cure(filming *f, const cJSON *report) {
    cJSON *last = NULL;
    for (int round = 0; round < CURE_ROUNDS && add_cures(f, last ? last : report); round++) {
        cJSON_Delete(last);
        last = kr_child_check(f->entry, f->scene, f->flags);
    }
    return last;
}

// As they would be typed.
static void record_cures(const filming *f) {
    for (size_t i = 0; i < f->flags.count; i++) {
        if (!sets_option(f->flags.items[i], "duration")) {
            char *words = kr_text_format("%s", f->flags.items[i]);
            char *equals = strchr(words, '=');
            if (equals) {
                *equals = ' ';
            }
            kr_row_add_once(f->row, "cures", words);
            free(words);
        }
    }
}

// Its warnings are the check's over again, or come from a camera that the student did not choose.
static bool render(filming *f, size_t frames) {
    // The path is relative since a % in the output folder's name would be read as a pattern.
    const char *folder = kr_row_text(f->row, "pictures");
    size_t before = f->flags.count;
    if (frames == 0) {
        KR_PUSH(f->flags, kr_text_format("--time=0"));
        KR_PUSH(f->flags, kr_text_format("--out=../../%s/poster.png", folder));
    } else {
        KR_PUSH(f->flags, kr_text_format("--out=../../%s/frame_%%04d.png", folder));
        KR_PUSH(f->flags, kr_text_format("--out=../../%s/video.mp4", folder));
    }
    cJSON *report =
        kr_child_render(f->entry, f->scene, f->flags, kr_rate_time_of(f->options->rate, frames));
    while (f->flags.count > before) {
        free(f->flags.items[--f->flags.count]);
    }
    const cJSON *error = kr_row_first_error(report);
    bool is_rendered = !error;
    if (error) {
        kr_row_add_diagnostic(f->row, error);
    }
    cJSON_Delete(report);
    return is_rendered;
}

// A shot file may choose a shard of its frames, so those that came are numbered again from 0.
static size_t close_gaps(const filming *f, size_t frames) {
    size_t count = 0;
    for (size_t frame = 0; frame < frames; frame++) {
        char *from = kr_row_frame_path(f->row, f->entry->run->out, frame);
        char *to = kr_row_frame_path(f->row, f->entry->run->out, count);
        count += rename(from, to) == 0;
        free(from);
        free(to);
    }
    return count;
}

static bool render_film(filming *f, size_t frames) {
    record_cures(f);
    if (!render(f, frames)) {
        return false;
    }
    size_t count = close_gaps(f, f->entry->run->most_frames);
    kr_row_set(f->row, "frames", cJSON_CreateNumber((double)count));
    if (count == 0) {
        kr_row_error(f->row, "bad-frames", "its options leave no frame to show");
    }
    return count > 0;
}

// False if the orbit would show only walls, as it does around a closed room.
static bool try_orbit(filming *f) {
    set_flag(f, "camera", kr_text_format("--camera=orbit"));
    cJSON *first = kr_child_check(f->entry, f->scene, f->flags);
    cJSON *cured = cure(f, first);
    const cJSON *report = cured ? cured : first;
    bool is_clear = !kr_row_first_error(report) && !kr_child_count(report, "outside-wall") &&
                    !kr_child_count(report, "nothing-in-view");
    cJSON_Delete(cured);
    cJSON_Delete(first);
    return is_clear;
}

// The poster is the scene's own view, which the reel holds for a moment before the orbit.
static bool film_still(filming *f) {
    record_cures(f);
    if (!render(f, 0)) {
        return false;
    }
    double wanted = isnan(f->options->duration) ? STILL_SECONDS : f->options->duration;
    size_t total = (size_t)kr_clamp(round(kr_rate_frames_in(f->options->rate, wanted)), 1,
                                    (double)f->entry->run->most_frames);
    size_t held = total / HELD_SHARE;
    filming orbit = *f;
    orbit.flags = (kr_text_list){0};
    for (size_t i = 0; i < f->flags.count; i++) {
        KR_PUSH(orbit.flags, kr_text_format("%s", f->flags.items[i]));
    }
    set_length(&orbit, total - held);
    bool is_filmed = false;
    if (f->scene.is_shot) { // it may have sound
        held = 0;
        set_length(f, total);
        is_filmed = render_film(f, total);
    } else if (chooses_camera(f->options) || try_orbit(&orbit)) {
        held = chooses_camera(f->options) ? 0 : held;
        set_length(&orbit, total - held);
        is_filmed = render_film(&orbit, total - held);
    } else {
        held = total - 1;
        set_length(f, 1);
        is_filmed = render_film(f, 1);
    }
    kr_row_set(f->row, "held_frames", cJSON_CreateNumber((double)held));
    kr_text_list_release(&orbit.flags);
    return is_filmed;
}

// The one with the largest file has most in view, where the middle one might be empty.
static size_t find_fullest_frame(const filming *f) {
    size_t fullest = 0;
    off_t largest = 0;
    for (size_t frame = 0; frame < kr_row_count(f->row, "frames"); frame++) {
        char *path = kr_row_frame_path(f->row, f->entry->run->out, frame);
        struct stat facts;
        if (stat(path, &facts) == 0 && facts.st_size > largest) {
            fullest = frame;
            largest = facts.st_size;
        }
        free(path);
    }
    return fullest;
}

static bool copy_poster(const filming *f) {
    const char *out = f->entry->run->out;
    char *frame = kr_row_frame_path(f->row, out, find_fullest_frame(f));
    char *poster = kr_row_poster_path(f->row, out);
    kr_log log;
    kr_log_open(&log, kr_row_reporter(f->row));
    kr_bytes bytes = {0};
    bool is_copied = kr_file_read(frame, KR_NOWHERE, &log, &bytes) &&
                     kr_staged_file_write(poster, bytes.data, bytes.size, &log);
    f->entry->is_unsure |= !is_copied;
    kr_log_close(&log);
    free(bytes.data);
    free(poster);
    free(frame);
    return is_copied;
}

// A cure may change the count of frames, so `frames` is from the last check.
static bool film_motion(filming *f, size_t frames, bool is_endless) {
    size_t most = f->entry->run->most_frames;
    if (!isnan(f->options->duration)) {
        frames = (size_t)fmax(1, round(kr_rate_frames_in(f->options->rate, f->options->duration)));
        set_length(f, frames);
    }
    if (frames > most || is_endless) {
        kr_row_note(f->row, "limit", "only its first %g s are shown; --max-seconds allows more",
                    kr_rate_time_of(f->options->rate, most));
        frames = most;
        set_length(f, frames);
    }
    return render_film(f, frames) && copy_poster(f);
}

static bool film(filming *f, const kr_found_scene *found) {
    if (found->is_endless) {
        set_length(f, f->entry->run->most_frames);
    }
    cJSON *cured = cure(f, found->report);
    const cJSON *summary = kr_row_member(found->report, "summary");
    const cJSON *cured_summary = kr_row_member(cured, "summary");
    size_t frames = kr_row_count(cured_summary ? cured_summary : summary, "frames");
    cJSON_Delete(cured);
    bool is_still =
        !found->is_endless && !(cJSON_GetNumberValue(kr_row_member(summary, "duration")) > 0);
    return is_still ? film_still(f) : film_motion(f, frames, found->is_endless);
}

static void add_digest(const filming *f, const char *name) {
    char *path = kr_path_join(f->entry->copy, name);
    char digits[KR_DIGEST_DIGITS + 1];
    kr_class_digest_file(path, digits);
    kr_json_add_text(kr_row_member(f->row, "digests"), NULL, digits);
    free(path);
}

// The first digest is of the file that the row is named after.
static void record_summary(const filming *f, const kr_found_scene *found) {
    const cJSON *summary = kr_row_member(found->report, "summary");
    if (kr_row_member(summary, "joints")) {
        kr_row_set(f->row, "joints", cJSON_Duplicate(kr_row_member(summary, "joints"), false));
    }
    if (!found->is_endless) {
        kr_row_set(f->row, "length", cJSON_Duplicate(kr_row_member(summary, "duration"), false));
    }
    const char *own = f->scene.keys ? f->scene.keys : f->scene.path;
    add_digest(f, own);
    if (f->scene.path == f->entry->run->figure) {
        return;
    }
    KR_JSON_FOR_EACH(name, kr_row_member(summary, "files")) {
        // The user's own files, such as a sky, have absolute paths.
        if (name->valuestring[0] != '/' && strcmp(name->valuestring, own) != 0) {
            add_digest(f, name->valuestring);
        }
    }
}

static cJSON *create_row(const kr_class_run *run, kr_class_scene scene) {
    if (!scene.path || !scene.keys) {
        return kr_row_create(scene.path ? scene.path : scene.keys);
    }
    char *name = kr_text_format(
        "%s + %s", scene.path == run->figure ? kr_path_name(scene.path) : scene.path, scene.keys);
    cJSON *row = kr_row_create(name);
    free(name);
    return row;
}

cJSON *kr_class_film_scene(kr_class_entry *entry, const kr_found_scene *found, size_t number) {
    const kr_class_run *run = entry->run;
    filming f = {entry, run->options, found->scene, create_row(run, found->scene), {0}};
    KR_JSON_FOR_EACH(diagnostic, kr_row_member(found->report, "diagnostics")) {
        kr_row_add_diagnostic(f.row, diagnostic);
    }
    if (kr_row_member(found->report, "summary")) {
        record_summary(&f, found);
    }
    if (kr_row_first_error(f.row)) {
        return f.row;
    }
    char *pictures = kr_text_format("entries/%s/%zu", entry->id, number);
    kr_row_set(f.row, "pictures", cJSON_CreateString(pictures));
    if (!film(&f, found)) {
        char *folder = kr_path_join(run->out, pictures);
        kr_folder_remove(folder);
        free(folder);
        kr_row_set(f.row, "pictures", cJSON_CreateNull());
        kr_row_set(f.row, "frames", cJSON_CreateNumber(0));
        kr_row_set(f.row, "held_frames", cJSON_CreateNumber(0));
    }
    free(pictures);
    kr_text_list_release(&f.flags);
    return f.row;
}
