// Which files a run is to write.
#include "base/path.h"
#include "base/suggest.h"
#include "batch/outputs.h"

#include <string.h>
#include <strings.h>
#include <unistd.h>

// The videos' are in the order of kr_video_format.
enum { FIRST_VIDEO = 4, UNKNOWN = -1 };
static const char *const endings[] = {
    "png", "bmp", "jpg", "jpeg", [FIRST_VIDEO] = "mp4", "mov", "mkv", "webm", "gif", "y4m", NULL};
static const kr_still_format still_formats[] = {KR_STILL_PNG, KR_STILL_BMP, KR_STILL_JPEG,
                                                KR_STILL_JPEG};

static int find_ending(const char *path) {
    const char *ending = strcmp(path, "-") == 0 ? "y4m" : kr_path_ending(path);
    for (int i = 0; endings[i]; i++) {
        if (strcasecmp(ending, endings[i]) == 0) {
            return i;
        }
    }
    return UNKNOWN;
}

bool kr_output_path_is_video(const char *path) {
    return find_ending(path) >= FIRST_VIDEO;
}

bool kr_outputs_are_stills(const kr_text_list *paths) {
    bool stills = true;
    for (size_t i = 0; i < paths->count; i++) {
        kr_pattern pattern = kr_pattern_parse(paths->items[i]);
        stills &= !pattern.after && !kr_output_path_is_video(paths->items[i]);
        kr_pattern_release(&pattern);
    }
    return stills;
}

static bool check_output(kr_project *project, const kr_output *output) {
    kr_log *log = &project->log;
    if (project->options->shard.count > 0 && !output->pattern.after) {
        kr_log_error(log, "usage", KR_NOWHERE,
                     "a shard writes only numbered frames, not '%s'; keyrender encode makes the "
                     "video from all of them",
                     output->label);
    } else if (output->kind == KR_OUTPUT_PICTURES && !output->pattern.after &&
               project->timeline.chosen_count > 1) {
        kr_log_error(log, "usage", KR_NOWHERE,
                     "--out '%s' is one picture, but there are %zu frames; pick one with --time, "
                     "number them, as in frame_%%04d.png, or use --sheet",
                     output->label, project->timeline.chosen_count);
    } else if (strcmp(output->label, "-") == 0 && isatty(STDOUT_FILENO)) {
        kr_log_error(log, "usage", KR_NOWHERE,
                     "--out - writes video, so pipe it into a player or a file");
    } else {
        return true;
    }
    return false;
}

// `literal` is for names in which a '#' or '%' cannot stand for a frame's number.
static bool add_output(kr_outputs *outputs, const char *path, kr_output_kind kind, bool literal) {
    int ending = find_ending(path);
    if (ending == UNKNOWN || (kind == KR_OUTPUT_SHEET && ending >= FIRST_VIDEO)) {
        char *choices = kr_text_list_choices(endings);
        char *hint = kr_suggest(kr_path_ending(path), endings, ".");
        kr_log_error(&outputs->project->log, "usage", KR_NOWHERE,
                     "'%s' must end in %s, which picks the format%s", path,
                     kind == KR_OUTPUT_SHEET ? "png, bmp or jpg" : choices,
                     ending == UNKNOWN ? hint : "");
        free(choices);
        free(hint);
        return false;
    }
    bool is_video = ending >= FIRST_VIDEO;
    KR_PUSH(outputs->all,
            (kr_output){kr_text_format("%s", path), is_video ? KR_OUTPUT_VIDEO : kind,
                        is_video ? ending - FIRST_VIDEO : (int)still_formats[ending],
                        .pattern = literal || is_video
                                       ? (kr_pattern){.before = kr_text_format("%s", path)}
                                       : kr_pattern_parse(path)});
    for (size_t i = 0; i + 1 < outputs->all.count; i++) {
        if (kr_patterns_overlap(&outputs->all.items[i].pattern, &KR_LAST(outputs->all).pattern)) {
            kr_log_error(&outputs->project->log, "cannot-write", KR_NOWHERE,
                         "the outputs '%s' and '%s' would overwrite each other",
                         outputs->all.items[i].label, path);
            return false;
        }
    }
    return check_output(outputs->project, &KR_LAST(outputs->all));
}

static bool add_default_output(kr_outputs *outputs, const char *rest, bool literal) {
    char *path = kr_project_default_output(outputs->project, rest);
    bool added = add_output(outputs, path, KR_OUTPUT_PICTURES, literal);
    free(path);
    return added;
}

// Neither a still nor a few frames may take the place of the whole film's files.
static bool add_default_outputs(kr_outputs *outputs) {
    const kr_timeline *timeline = &outputs->project->timeline;
    if (!isnan(timeline->still_time)) {
        return add_default_output(outputs, ".png", true);
    }
    bool is_whole = timeline->chosen_count == timeline->film_frames &&
                    outputs->project->options->shard.count == 0;
    return add_default_output(outputs, "/frame_%04d.png", false) &&
           (!is_whole || add_default_output(outputs, ".mp4", true));
}

// An option that no output can honour must not pass in silence.
static bool check_uses(kr_outputs *outputs) {
    const kr_options *options = outputs->project->options;
    const kr_output *png = NULL;
    bool holds_sound = false;
    for (size_t i = outputs->all.count; i-- > 0;) {
        const kr_output *output = &outputs->all.items[i];
        png = output->kind == KR_OUTPUT_PICTURES && output->format == KR_STILL_PNG ? output : png;
        holds_sound |= output->kind == KR_OUTPUT_VIDEO &&
                       kr_video_holds_sound((kr_video_format)output->format);
    }
    outputs->resumed = options->resume ? png : NULL;
    if (options->audio_path && !holds_sound && !outputs->project->timeline.chosen &&
        isnan(options->time)) {
        kr_log_note(&outputs->project->log, "unused-option", KR_NOWHERE,
                    "--audio is not used: only MP4, MOV, MKV and WebM hold sound");
    }
    if (options->draw.alpha && !png) {
        kr_log_note(&outputs->project->log, "unused-option", KR_NOWHERE,
                    "--alpha is not used: only PNG holds it");
    }
    if (options->resume && !png) {
        kr_log_error(&outputs->project->log, "usage", KR_NOWHERE,
                     "--resume needs PNG frames among the outputs");
    }
    return !options->resume || png;
}

kr_status kr_outputs_plan(kr_outputs *outputs, kr_project *project) {
    *outputs = (kr_outputs){.project = project};
    const kr_options *options = project->options;
    bool planned =
        options->output_paths.count > 0 || options->sheet_path || add_default_outputs(outputs);
    for (size_t i = 0; planned && i < options->output_paths.count; i++) {
        planned = add_output(outputs, options->output_paths.items[i], KR_OUTPUT_PICTURES, false);
    }
    planned = planned && (!options->sheet_path ||
                          add_output(outputs, options->sheet_path, KR_OUTPUT_SHEET, true));
    return planned && check_uses(outputs) ? KR_OK : KR_ERROR_USAGE;
}

void kr_outputs_release(kr_outputs *outputs) {
    for (size_t i = 0; i < outputs->all.count; i++) {
        kr_video_destroy(outputs->all.items[i].video);
        kr_pattern_release(&outputs->all.items[i].pattern);
        kr_picture_release(&outputs->all.items[i].sheet.picture);
        free(outputs->all.items[i].label);
    }
    free(outputs->all.items);
    *outputs = (kr_outputs){0};
}
