// Frames as picture files, one or a numbered sequence, and their passes as files beside them.
#include "base/staged_file.h"
#include "media/hdr/passes.h"
#include "output/passes.h"
#include "output/stored_frame.h"

#include <string.h>
#include <sys/stat.h>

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

// Whether the file is whole, and has this very stamp. Under --root a link is not followed, since it
// could lead outside.
static bool is_current(const kr_output *output, const char *path, const kr_stamp *wanted) {
    const kr_still_codec *codec = output->format->still;
    struct stat status;
    if (!codec->decode || lstat(path, &status) != 0 ||
        (output->run->options->root && S_ISLNK(status.st_mode))) {
        return false;
    }
    kr_stored_frame stored = kr_stored_frame_load(codec, path);
    kr_frame_release(&stored.frame);
    return strcmp(stored.stamp.fingerprint, wanted->fingerprint) == 0 &&
           stored.stamp.frame == wanted->frame && stored.stamp.film_frames == wanted->film_frames;
}

static bool save_frame(const kr_output *output, const char *path, const kr_frame *frame,
                       const kr_still_settings *settings) {
    const kr_still_codec *codec = output->format->still;
    bool is_deep = output->run->options->bits == KR_16_BITS && codec->save_16_bits;
    return (is_deep ? codec->save_16_bits : codec->save)(path, frame, settings, output->run->log);
}

static bool save_pass(const kr_output *output, const char *path, const kr_frame *frame,
                      const kr_still_settings *settings) {
    const kr_still_codec *codec = output->format->still;
    kr_pass pass = *(const kr_pass *)output->state;
    // A title or a dissolve has no passes, and gets those of a frame that sees nothing.
    kr_frame blank = {.picture = {.width = frame->picture.width, .height = frame->picture.height}};
    if (!frame->passes[pass].values) {
        kr_frame_add_passes(&blank, 1U << pass);
        frame = &blank;
    }
    bool saved;
    if (codec->save_pass) {
        saved = codec->save_pass(path, frame, pass, settings->stamp, output->run->log);
    } else {
        blank.picture = kr_pass_draw(frame, pass);
        saved = codec->save(path, &blank, settings, output->run->log);
    }
    kr_frame_release(&blank);
    return saved;
}

// A frame that --resume has read back may have less in it than its other files, so those that are
// current are kept.
static bool save(const kr_output *output, const kr_delivery *delivery, KR_UNUSED void **saved) {
    char *stamp = kr_stamp_format(&delivery->stamp);
    kr_still_settings settings = {.stamp = stamp,
                                  .backdrop = delivery->stamp.backdrop,
                                  .quality = output->run->options->quality,
                                  .png = delivery->png};
    char *path = kr_output_path_at(output, delivery->position);
    bool is_saved = output->run->options->resume && is_current(output, path, &delivery->stamp);
    if (!is_saved) {
        is_saved = (output->sink == &kr_pass_sink ? save_pass : save_frame)(
            output, path, delivery->frame, &settings);
    }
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
    if (output->sink == &kr_picture_sink) {
        note_older_frames(output);
    }
    return is_whole;
}

const kr_sink kr_picture_sink = {.open = open_pictures, .save = save, .finish = finish};

static void close_pass(kr_output *output) {
    free(output->state);
}

const kr_sink kr_pass_sink = {
    .open = open_pictures, .save = save, .finish = finish, .close = close_pass};

// From "frame.png" to "frame.depth.png". The caller frees it.
static char *name_pass(const char *path, kr_pass pass) {
    const char *ending = strrchr(path, '.') + 1;
    return kr_text_format("%.*s%s.%s", (int)(ending - path), path, kr_pass_names[pass], ending);
}

kr_output kr_output_of_pass(const kr_output *frames, kr_pass pass) {
    kr_output output = {.path = name_pass(frames->path, pass),
                        .format = frames->format,
                        .sink = &kr_pass_sink,
                        .run = frames->run,
                        .state = kr_duplicate(&pass, 1, sizeof pass)};
    output.pattern =
        frames->pattern.after ? kr_pattern_parse(output.path) : kr_pattern_of_one_file(output.path);
    return output;
}

bool kr_output_has_passes(const kr_output *frames, size_t position, const kr_stamp *wanted) {
    char *frame_path = kr_output_path_at(frames, position);
    bool has_all = true;
    for (int pass = 0; has_all && pass < KR_PASS_COUNT; pass++) {
        if (frames->run->options->draw.passes & 1U << pass) {
            char *path = name_pass(frame_path, (kr_pass)pass);
            has_all = is_current(frames, path, wanted);
            free(path);
        }
    }
    free(frame_path);
    return has_all;
}
