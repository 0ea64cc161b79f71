#include "batch/outputs.h"

#include "base/file.h"
#include "base/path.h"
#include "base/staged_file.h"
#include "base/suggest.h"

#include <string.h>
#include <strings.h>

enum { MP4_ENDING = 4 };
static const char *const endings[] = {"png", "bmp", "jpg", "jpeg", [MP4_ENDING] = "mp4", NULL};
static const kr_still_format still_formats[] = {KR_STILL_PNG, KR_STILL_BMP, KR_STILL_JPEG,
                                                KR_STILL_JPEG};

static int find_ending(const char *path, kr_log *log) {
    const char *ending = kr_path_ending(path);
    for (int i = 0; endings[i]; i++) {
        if (strcasecmp(ending, endings[i]) == 0) {
            return i;
        }
    }
    char *choices = kr_text_list_choices(endings);
    char *hint = kr_suggest(ending, endings, ".");
    kr_log_error(log, KR_NOWHERE, "--out '%s' must end in %s, which picks the format%s", path,
                 choices, hint);
    free(choices);
    free(hint);
    return -1;
}

// `literal` is for names of our own making, in which a '#' or '%' comes from the scene's name.
static bool add_output(kr_outputs *outputs, const char *path, bool literal) {
    kr_project *project = outputs->project;
    int ending = find_ending(path, &project->log);
    if (ending < 0) {
        return false;
    }
    for (size_t i = 0; i < outputs->all.count; i++) {
        if (strcmp(outputs->all.items[i].label, path) == 0) {
            return true;
        }
    }
    kr_output output = {.label = kr_text_format("%s", path), .is_video = ending == MP4_ENDING};
    output.pattern = literal || output.is_video ? (kr_pattern){.before = kr_text_format("%s", path)}
                                                : kr_pattern_parse(path);
    output.format = output.is_video ? KR_STILL_PNG : still_formats[ending];
    KR_PUSH(outputs->all, output);
    if (!output.is_video && !output.pattern.after && project->timeline.chosen_count > 1) {
        kr_log_error(&project->log, KR_NOWHERE,
                     "--out '%s' is one picture, but there are %zu frames; pick one with --time, "
                     "or number them, as in frame_%%04d.%s",
                     path, project->timeline.chosen_count, endings[ending]);
        return false;
    }
    return true;
}

bool kr_outputs_are_stills(const kr_text_list *paths) {
    bool stills = true;
    for (size_t i = 0; i < paths->count; i++) {
        kr_pattern pattern = kr_pattern_parse(paths->items[i]);
        stills &=
            !pattern.after && strcasecmp(kr_path_ending(paths->items[i]), endings[MP4_ENDING]) != 0;
        kr_pattern_release(&pattern);
    }
    return stills;
}

static void add_default_output(kr_outputs *outputs, const char *rest, bool literal) {
    char *path = kr_project_default_output(outputs->project, rest);
    add_output(outputs, path, literal);
    free(path);
}

// Neither a still nor a few frames may take the place of the whole film's files.
static void add_default_outputs(kr_outputs *outputs) {
    const kr_timeline *timeline = &outputs->project->timeline;
    if (!isnan(timeline->still_time)) {
        add_default_output(outputs, ".png", true);
        return;
    }
    add_default_output(outputs, "/frame_%04d.png", false);
    if (timeline->chosen_count == timeline->film_frames) {
        add_default_output(outputs, ".mp4", true);
    }
}

kr_status kr_outputs_plan(kr_outputs *outputs, kr_project *project) {
    *outputs = (kr_outputs){.project = project};
    const kr_text_list *paths = &project->options->output_paths;
    if (paths->count == 0) {
        add_default_outputs(outputs);
    }
    for (size_t i = 0; i < paths->count; i++) {
        if (!add_output(outputs, paths->items[i], false)) {
            return KR_ERROR_USAGE;
        }
    }
    return KR_OK;
}

static bool spares_textures(const kr_outputs *outputs, const kr_output *output) {
    kr_project *project = outputs->project;
    size_t count = project->scene.texture_files.count;
    kr_file_id *textures = KR_NEW(kr_file_id, count);
    for (size_t i = 0; i < count; i++) {
        kr_file_identify(project->scene.texture_files.items[i].path, &textures[i]);
    }
    bool spared = true;
    for (size_t at = 0; count > 0 && spared && at < project->timeline.chosen_count; at++) {
        char *path = kr_pattern_path(&output->pattern, kr_timeline_frame(&project->timeline, at));
        kr_file_id id;
        bool exists = kr_file_identify(path, &id);
        for (size_t i = 0; exists && spared && i < count; i++) {
            spared = !kr_file_id_equal(id, textures[i]);
        }
        if (!spared) {
            kr_log_error(&project->log, KR_NOWHERE,
                         "cannot write '%s': it is one of the scene's textures", path);
        }
        free(path);
    }
    free(textures);
    return spared;
}

static bool open_output(const kr_outputs *outputs, kr_output *output) {
    kr_project *project = outputs->project;
    if (output->is_video) {
        const kr_draw_settings *draw = &project->options->draw;
        output->video = kr_video_open(output->label, draw->width, draw->height,
                                      project->timeline.rate, &project->log);
        return output->video != NULL;
    }
    char *first = kr_pattern_path(&output->pattern, kr_timeline_frame(&project->timeline, 0));
    kr_staged_file trial;
    bool writable = kr_staged_file_open(&trial, first, &project->log);
    kr_staged_file_discard(&trial);
    free(first);
    return writable && spares_textures(outputs, output);
}

kr_status kr_outputs_open(kr_outputs *outputs) {
    for (size_t i = 0; i < outputs->all.count; i++) {
        if (!open_output(outputs, &outputs->all.items[i])) {
            return KR_ERROR_OUTPUT;
        }
    }
    return KR_OK;
}

bool kr_outputs_save(const kr_outputs *outputs, size_t frame, const kr_picture *picture,
                     kr_png_encoder *png) {
    bool saved = true;
    for (size_t i = 0; saved && i < outputs->all.count; i++) {
        const kr_output *output = &outputs->all.items[i];
        if (!output->is_video) {
            char *path = kr_pattern_path(&output->pattern, frame);
            saved = kr_still_save(path, output->format, picture, png, &outputs->project->log);
            free(path);
        }
    }
    return saved;
}

bool kr_outputs_append(const kr_outputs *outputs, const kr_picture *picture) {
    bool added = true;
    for (size_t i = 0; added && i < outputs->all.count; i++) {
        added =
            !outputs->all.items[i].is_video || kr_video_add(outputs->all.items[i].video, picture);
    }
    return added;
}

// They are the user's files, so they stay; but another program would take them for this film's.
static void note_older_frames(kr_project *project, const kr_pattern *pattern) {
    char *beyond = kr_pattern_path(pattern, project->timeline.film_frames);
    kr_file_id id;
    if (pattern->after && isnan(project->timeline.still_time) && kr_file_identify(beyond, &id)) {
        kr_log_note(
            &project->log, KR_NOWHERE,
            "'%s' and any after it are left from a longer film, and are not part of this one",
            beyond);
    }
    free(beyond);
}

bool kr_outputs_finish(const kr_outputs *outputs, kr_observer observer) {
    const kr_timeline *timeline = &outputs->project->timeline;
    for (size_t i = 0; i < outputs->all.count; i++) {
        const kr_output *output = &outputs->all.items[i];
        if (output->is_video && !kr_video_finish(output->video)) {
            return false;
        }
        note_older_frames(outputs->project, &output->pattern);
    }
    for (size_t i = 0; observer.wrote && i < outputs->all.count; i++) {
        const kr_output *output = &outputs->all.items[i];
        char *first = kr_pattern_path(&output->pattern, kr_timeline_frame(timeline, 0));
        observer.wrote(timeline->chosen_count == 1 ? first : output->label, observer.context);
        free(first);
    }
    return true;
}

void kr_outputs_release(kr_outputs *outputs) {
    for (size_t i = 0; i < outputs->all.count; i++) {
        kr_video_destroy(outputs->all.items[i].video);
        kr_pattern_release(&outputs->all.items[i].pattern);
        free(outputs->all.items[i].label);
    }
    free(outputs->all.items);
    *outputs = (kr_outputs){0};
}
