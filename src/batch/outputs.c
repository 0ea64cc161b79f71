#include "batch/outputs.h"

#include "base/file.h"
#include "base/staged_file.h"

#include <string.h>

static char *path_at(const kr_outputs *outputs, const kr_output *output, size_t position) {
    return kr_pattern_path(&output->pattern,
                           kr_timeline_frame(&outputs->project->timeline, position));
}

static bool spares_inputs(const kr_outputs *outputs, const kr_output *output) {
    size_t count = output->pattern.after ? outputs->project->timeline.chosen_count : 1;
    bool spared = true;
    for (size_t position = 0; spared && position < count; position++) {
        char *path = path_at(outputs, output, position);
        spared = kr_project_may_write(outputs->project, path);
        free(path);
    }
    return spared;
}

static kr_status open_video(kr_project *project, kr_output *output) {
    const kr_options *options = project->options;
    kr_video_request request = {.path = output->label,
                                .format = (kr_video_format)output->format,
                                .width = options->draw.width,
                                .height = options->draw.height,
                                .rate = project->timeline.rate,
                                .quality = options->quality,
                                .hurried = options->preset == KR_PRESET_DRAFT,
                                .encoder = options->encoder,
                                .options = (const char *const *)options->encoder_options.items,
                                .option_count = options->encoder_options.count,
                                .audio_path = options->audio_path,
                                .audio_start =
                                    kr_max(0, kr_timeline_seconds(&project->timeline, 0))};
    return kr_video_open(&request, &project->log, &output->video);
}

static char *label_frame(size_t position, const void *timeline) {
    return kr_text_format("%zu   %.2f s", kr_timeline_frame(timeline, position),
                          kr_timeline_seconds(timeline, position));
}

static kr_status open_output(const kr_outputs *outputs, kr_output *output) {
    kr_project *project = outputs->project;
    if (!spares_inputs(outputs, output)) {
        return KR_ERROR_OUTPUT;
    }
    if (output->kind == KR_OUTPUT_VIDEO) {
        return open_video(project, output);
    }
    if (output->kind == KR_OUTPUT_SHEET) {
        const kr_draw_settings *draw = &project->options->draw;
        output->sheet = kr_sheet_create(draw->width, draw->height, project->timeline.chosen_count,
                                        label_frame, &project->timeline);
    }
    char *first = path_at(outputs, output, 0);
    kr_staged_file trial;
    bool writable = kr_staged_file_open(&trial, first, &project->log);
    kr_staged_file_discard(&trial);
    free(first);
    return writable ? KR_OK : KR_ERROR_OUTPUT;
}

kr_status kr_outputs_open(kr_outputs *outputs) {
    kr_status status = KR_OK;
    for (size_t i = 0; status == KR_OK && i < outputs->all.count; i++) {
        status = open_output(outputs, &outputs->all.items[i]);
    }
    return status;
}

kr_frame_state kr_outputs_recall(const kr_outputs *outputs, size_t position, kr_picture *picture) {
    if (!outputs->resumed) {
        return KR_FRAME_ABSENT;
    }
    char *path = path_at(outputs, outputs->resumed, position);
    char *text = NULL;
    kr_picture found;
    kr_stamp stamp = {0};
    bool current = kr_png_load(path, &found, &text) && kr_stamp_parse(text, &stamp) &&
                   strcmp(stamp.fingerprint, outputs->stamp.fingerprint) == 0 &&
                   stamp.frame == kr_timeline_frame(&outputs->project->timeline, position) &&
                   found.width == picture->width && found.height == picture->height &&
                   !found.alpha == !picture->alpha;
    if (current) {
        kr_picture_blend_backdrop(&found, stamp.backdrop);
    }
    kr_picture_release(current ? picture : &found);
    *picture = current ? found : *picture;
    free(text);
    free(path);
    if (!current) {
        return KR_FRAME_ABSENT;
    }
    return stamp.film_frames == outputs->stamp.film_frames ? KR_FRAME_CURRENT
                                                           : KR_FRAME_OF_OTHER_LENGTH;
}

bool kr_outputs_save(const kr_outputs *outputs, size_t position, const kr_picture *picture,
                     kr_frame_state state, kr_png_encoder *png) {
    kr_stamp stamp = outputs->stamp;
    stamp.frame = kr_timeline_frame(&outputs->project->timeline, position);
    char *text = kr_stamp_format(&stamp);
    kr_still_settings settings = {.stamp = text,
                                  .backdrop = stamp.backdrop,
                                  .quality = outputs->project->options->quality,
                                  .png = png};
    bool saved = true;
    for (size_t i = 0; saved && i < outputs->all.count; i++) {
        const kr_output *output = &outputs->all.items[i];
        if (output->kind == KR_OUTPUT_SHEET) {
            kr_sheet_add(&output->sheet, position, picture);
        } else if (output->kind == KR_OUTPUT_PICTURES &&
                   !(output == outputs->resumed && state == KR_FRAME_CURRENT)) {
            char *path = path_at(outputs, output, position);
            saved = kr_still_save(path, (kr_still_format)output->format, picture, &settings,
                                  &outputs->project->log);
            free(path);
        }
    }
    free(text);
    return saved;
}

bool kr_outputs_append(const kr_outputs *outputs, const kr_picture *picture) {
    bool added = true;
    for (size_t i = 0; added && i < outputs->all.count; i++) {
        added = !outputs->all.items[i].video || kr_video_add(outputs->all.items[i].video, picture);
    }
    return added;
}

// They are the user's files, so they stay; but another program would take them for this film's.
static void note_older_frames(kr_project *project, const kr_pattern *pattern) {
    char *beyond = kr_pattern_path(pattern, project->timeline.film_frames);
    kr_file_id id;
    if (pattern->after && isnan(project->timeline.still_time) && kr_file_identify(beyond, &id)) {
        kr_log_note(
            &project->log, "leftover-frames", KR_NOWHERE,
            "'%s' and any after it are left from a longer film, and are not part of this one",
            beyond);
    }
    free(beyond);
}

static bool finish_output(kr_project *project, const kr_output *output) {
    note_older_frames(project, &output->pattern);
    if (output->kind != KR_OUTPUT_SHEET) {
        return !output->video || kr_video_finish(output->video);
    }
    kr_still_settings settings = {.quality = project->options->quality,
                                  .png = kr_png_encoder_create()};
    bool saved = kr_still_save(output->label, (kr_still_format)output->format,
                               &output->sheet.picture, &settings, &project->log);
    kr_png_encoder_destroy(settings.png);
    return saved;
}

bool kr_outputs_finish(const kr_outputs *outputs, kr_observer observer) {
    for (size_t i = 0; i < outputs->all.count; i++) {
        if (!finish_output(outputs->project, &outputs->all.items[i])) {
            return false;
        }
    }
    for (size_t i = 0; observer.wrote && i < outputs->all.count; i++) {
        const kr_output *output = &outputs->all.items[i];
        char *first = path_at(outputs, output, 0);
        observer.wrote(outputs->project->timeline.chosen_count == 1 ? first : output->label,
                       observer.context);
        free(first);
    }
    return true;
}

kr_status kr_outputs_blame(const kr_outputs *outputs, kr_status status) {
    for (size_t i = 0; status == KR_ERROR_OUTPUT && i < outputs->all.count; i++) {
        const kr_video *video = outputs->all.items[i].video;
        status = video && kr_video_has_damaged_sound(video) ? KR_ERROR_INPUT : status;
    }
    return status;
}
