// Which files a job is to write.
#include "output/outputs.h"
#include "output/passes.h"

#include <string.h>
#include <unistd.h>

bool kr_paths_are_stills(kr_text_list paths) {
    bool stills = true;
    for (size_t i = 0; i < paths.count; i++) {
        kr_pattern pattern = kr_pattern_parse(paths.items[i]);
        stills &= !pattern.after && !kr_is_video_path(paths.items[i]);
        kr_pattern_release(&pattern);
    }
    return stills;
}

bool kr_paths_are_videos(kr_text_list paths) {
    bool videos = true;
    for (size_t i = 0; i < paths.count; i++) {
        videos &= kr_is_video_path(paths.items[i]);
    }
    return videos;
}

static bool check_output(const kr_output *output) {
    const kr_run *run = output->run;
    if (run->options->shard.count > 0 && !output->pattern.after) {
        kr_log_error(run->log, "usage", KR_NOWHERE,
                     "a shard writes only numbered frames, not '%s'; keyrender encode makes the "
                     "video from all of them",
                     output->path);
        return false;
    }
    if (output->sink == &kr_picture_sink && !output->pattern.after &&
        run->timeline->chosen_count > 1) {
        kr_log_error(run->log, "usage", KR_NOWHERE,
                     "--out '%s' is one picture, but there are %zu frames; pick one with --time, "
                     "number them, as in frame_%%04d.png, or use --sheet",
                     output->path, run->timeline->chosen_count);
        return false;
    }
    if (strcmp(output->path, "-") == 0 && isatty(STDOUT_FILENO)) {
        kr_log_error(run->log, "usage", KR_NOWHERE,
                     "--out - writes video, so pipe it into a player or a file");
        return false;
    }
    return true;
}

typedef enum {
    NUMBERED, // a '#' or '%d' in a picture's name stands for the frame's number
    LITERAL,
    SHEET
} name_use;

static bool add_output(kr_outputs *outputs, const char *path, name_use use) {
    const kr_output_format *format = kr_output_format_find(path);
    if (!format || (use == SHEET && !format->still)) {
        kr_report_unknown_ending(path, use == SHEET, outputs->run->log);
        return false;
    }
    kr_output output = {.path = kr_text_format("%s", path), .format = format, .run = outputs->run};
    output.pattern =
        use == NUMBERED && format->still ? kr_pattern_parse(path) : kr_pattern_of_one_file(path);
    output.sink = format->still ? &kr_picture_sink : &kr_video_sink;
    if (use == SHEET) {
        output.sink = &kr_sheet_sink;
    }
    KR_PUSH(outputs->all, output);
    return check_output(&output);
}

static bool add_default_output(kr_outputs *outputs, const char *rest, name_use use) {
    char *path = kr_run_default_output(outputs->run, rest);
    bool added = add_output(outputs, path, use);
    free(path);
    return added;
}

// Neither a still nor a few frames may take the place of the whole film's files.
static bool add_default_outputs(kr_outputs *outputs) {
    const kr_timeline *timeline = outputs->run->timeline;
    if (!isnan(timeline->still_time)) {
        return add_default_output(outputs, ".png", LITERAL);
    }
    bool is_whole =
        timeline->chosen_count == timeline->film_frames && outputs->run->options->shard.count == 0;
    return add_default_output(outputs, "/frame_%04d.png", NUMBERED) &&
           (!is_whole || add_default_output(outputs, ".mp4", LITERAL));
}

// An option that no output can honour must not pass in silence.
static void note_unused_options(const kr_outputs *outputs) {
    const kr_run *run = outputs->run;
    bool holds_sound = false;
    bool holds_alpha = false;
    bool takes_bits = false;
    for (size_t i = 0; i < outputs->all.count; i++) {
        const kr_output *output = &outputs->all.items[i];
        if (output->sink == &kr_video_sink) {
            holds_sound |= kr_video_holds_sound(output->format->video);
            holds_alpha |= kr_video_holds_alpha(output->format->video);
        } else if (output->sink == &kr_picture_sink) {
            holds_alpha |= output->format->still->holds_alpha;
            takes_bits |= output->format->still->save_16_bits != NULL;
        }
    }
    bool is_whole_film = !run->timeline->chosen && isnan(run->options->time);
    if (run->options->audio_path && !holds_sound && is_whole_film) {
        kr_log_note(run->log, "unused-option", KR_NOWHERE,
                    "--audio is not used: only MP4, MOV, MKV and WebM hold sound");
    }
    if (run->options->draw.alpha && !holds_alpha) {
        kr_log_note(
            run->log, "unused-option", KR_NOWHERE,
            "--alpha is not used: none of the outputs holds it; PNG, EXR, WebM, MOV and GIF do");
    }
    if (run->options->bits == KR_16_BITS && !takes_bits) {
        kr_log_note(run->log, "unused-option", KR_NOWHERE,
                    "--bits is not used: it applies only to PNG frames");
    }
}

static int rank_fidelity(const kr_output *output) {
    const kr_still_codec *still = output->format->still;
    return output->sink == &kr_picture_sink ? 1 + (still->decode != NULL) + still->holds_light : 0;
}

// The first of the picture outputs that keep the most of a frame. NULL if there is none.
static const kr_output *find_fullest(const kr_outputs *outputs) {
    const kr_output *fullest = NULL;
    for (size_t i = 0; i < outputs->all.count; i++) {
        if (rank_fidelity(&outputs->all.items[i]) > (fullest ? rank_fidelity(fullest) : 0)) {
            fullest = &outputs->all.items[i];
        }
    }
    return fullest;
}

static bool add_passes(kr_outputs *outputs) {
    const kr_run *run = outputs->run;
    if (run->options->draw.passes && !find_fullest(outputs)) {
        kr_log_error(run->log, "usage", KR_NOWHERE,
                     "--passes needs pictures among the outputs, as in --out frame_%%04d.exr");
        return false;
    }
    bool distinct = true;
    for (int pass = 0; distinct && pass < KR_PASS_COUNT; pass++) {
        if (run->options->draw.passes & 1U << pass) {
            kr_output output = kr_output_of_pass(find_fullest(outputs), (kr_pass)pass);
            for (size_t i = 0; i < outputs->all.count; i++) {
                distinct &= !kr_patterns_overlap(&output.pattern, &outputs->all.items[i].pattern);
            }
            if (!distinct) {
                kr_log_error(run->log, "usage", KR_NOWHERE,
                             "the pass '%s' and another output would overwrite each other",
                             output.path);
            }
            KR_PUSH(outputs->all, output);
        }
    }
    return distinct;
}

static bool choose_resumed(kr_outputs *outputs) {
    const kr_output *fullest = find_fullest(outputs);
    if (!fullest || !fullest->format->still->decode) {
        kr_log_error(outputs->run->log, "usage", KR_NOWHERE,
                     "--resume needs PNG frames among the outputs, or EXR frames");
        return false;
    }
    outputs->resumed = fullest;
    return true;
}

static bool add_outputs(kr_outputs *outputs, kr_text_list paths, const char *sheet_path) {
    if (paths.count == 0 && !sheet_path) {
        return add_default_outputs(outputs);
    }
    for (size_t i = 0; i < paths.count; i++) {
        if (!add_output(outputs, paths.items[i], NUMBERED)) {
            return false;
        }
    }
    return !sheet_path || add_output(outputs, sheet_path, SHEET);
}

kr_status kr_outputs_plan(kr_outputs *outputs, const kr_run *run, kr_text_list paths,
                          const char *sheet_path) {
    *outputs = (kr_outputs){.run = run};
    if (!add_outputs(outputs, paths, sheet_path) || !kr_run_check_names(run, paths, sheet_path) ||
        !add_passes(outputs)) {
        return KR_ERROR_USAGE;
    }
    note_unused_options(outputs);
    return !run->options->resume || choose_resumed(outputs) ? KR_OK : KR_ERROR_USAGE;
}
