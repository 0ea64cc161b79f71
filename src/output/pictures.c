// Frames as picture files: one, or a numbered sequence.
#include "base/staged_file.h"
#include "output/sink.h"

kr_status kr_output_try_writing(const kr_output *output) {
    char *first = kr_output_path_at(output, 0);
    kr_staged_file trial;
    bool writable = kr_staged_file_open(&trial, first, output->run->log);
    kr_staged_file_discard(&trial);
    free(first);
    return writable ? KR_OK : KR_ERROR_OUTPUT;
}

static kr_status open_pictures(kr_output *output, KR_UNUSED const kr_film_format *film) {
    return kr_output_try_writing(output);
}

static bool save(const kr_output *output, const kr_delivery *delivery, KR_UNUSED void **saved) {
    char *stamp = kr_stamp_format(&delivery->stamp);
    kr_still_settings settings = {.stamp = stamp,
                                  .backdrop = delivery->stamp.backdrop,
                                  .quality = output->run->options->quality,
                                  .png = delivery->png};
    char *path = kr_output_path_at(output, delivery->position);
    bool is_saved = output->format->still->save(path, delivery->frame, &settings, output->run->log);
    free(path);
    free(stamp);
    return is_saved;
}

// They are the user's files, so they stay; but another program would take them for this film's.
static void note_older_frames(const kr_output *output) {
    const kr_timeline *timeline = output->run->timeline;
    char *beyond = kr_pattern_path(&output->pattern, timeline->film_frames);
    kr_file_id id;
    if (output->pattern.after && isnan(timeline->still_time) && kr_file_identify(beyond, &id)) {
        kr_log_note(
            output->run->log, "leftover-frames", KR_NOWHERE,
            "'%s' and any after it are left from a longer film, and are not part of this one",
            beyond);
    }
    free(beyond);
}

// A clean-up script, or another job, may have removed frames while this one ran.
static bool finish(const kr_output *output) {
    bool is_whole = true;
    for (size_t position = 0; is_whole && position < output->run->timeline->chosen_count;
         position++) {
        char *path = kr_output_path_at(output, position);
        kr_file_id id;
        is_whole = kr_file_identify(path, &id);
        if (!is_whole) {
            kr_log_error(output->run->log, "cannot-write", KR_NOWHERE,
                         "'%s' was written, but something has removed it since", path);
        }
        free(path);
    }
    note_older_frames(output);
    return is_whole;
}

const kr_sink kr_picture_sink = {.open = open_pictures, .save = save, .finish = finish};
