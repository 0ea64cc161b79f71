#include "output/formats.h"

#include "base/path.h"
#include "base/staged_file.h"
#include "base/suggest.h"
#include "display/backdrop.h"
#include "display/foreground.h"
#include "media/hdr/deep_png.h"
#include "media/hdr/exr.h"
#include "media/hdr/passes.h"
#include "output/stamp.h"

#include <string.h>
#include <strings.h>

// Frees the bytes, which are NULL if they could not be made.
static bool save_bytes(const char *path, kr_bytes file, kr_log *log) {
    if (!file.data) {
        kr_log_error(log, "cannot-write", KR_NOWHERE, "cannot encode '%s'", path);
        return false;
    }
    bool saved = kr_staged_file_write(path, file.data, file.size, log);
    free(file.data);
    return saved;
}

// A file's colours are parted from the backdrop that its stamp names.
static void blend_backdrop(kr_frame *frame, const char *stamp_text) {
    kr_stamp stamp;
    unsigned backdrop = kr_stamp_parse(stamp_text, &stamp) ? stamp.backdrop : 0;
    if (frame->encoding == KR_LINEAR_FLOATS) {
        kr_frame_blend_backdrop(frame, kr_backdrop_unpack(backdrop));
    } else {
        kr_picture_blend_backdrop(&frame->picture, backdrop);
    }
}

static bool save_png(const char *path, const kr_frame *frame, const kr_still_settings *settings,
                     kr_log *log) {
    return kr_still_save(path, KR_STILL_PNG, &frame->picture, settings, log);
}

static bool save_deep_png(const char *path, const kr_frame *frame,
                          const kr_still_settings *settings, kr_log *log) {
    return save_bytes(path, kr_deep_png_encode(frame, settings->backdrop, settings->stamp), log);
}

static bool decode_png(kr_bytes file, kr_frame *frame, char **stamp) {
    *frame = (kr_frame){0};
    bool whole = kr_png_is_deep(file) ? kr_deep_png_decode(file, frame, stamp)
                                      : kr_png_decode(file.data, file.size, &frame->picture, stamp);
    if (whole) {
        blend_backdrop(frame, *stamp);
    }
    return whole;
}

static bool save_exr(const char *path, const kr_frame *frame, const kr_still_settings *settings,
                     kr_log *log) {
    return save_bytes(path, kr_exr_encode(frame, settings->backdrop, settings->stamp), log);
}

static bool save_exr_pass(const char *path, const kr_frame *frame, kr_pass pass, const char *stamp,
                          kr_log *log) {
    return save_bytes(path, kr_pass_encode_exr(frame, pass, stamp), log);
}

static bool decode_exr(kr_bytes file, kr_frame *frame, char **stamp) {
    bool whole = kr_exr_decode(file, frame, stamp);
    if (whole) {
        blend_backdrop(frame, *stamp);
    }
    return whole;
}

static bool save_bmp(const char *path, const kr_frame *frame, const kr_still_settings *settings,
                     kr_log *log) {
    return kr_still_save(path, KR_STILL_BMP, &frame->picture, settings, log);
}

static bool save_jpeg(const char *path, const kr_frame *frame, const kr_still_settings *settings,
                      kr_log *log) {
    return kr_still_save(path, KR_STILL_JPEG, &frame->picture, settings, log);
}

static const kr_still_codec png = {
    .holds_alpha = true, .save = save_png, .save_16_bits = save_deep_png, .decode = decode_png};
static const kr_still_codec exr = {.holds_alpha = true,
                                   .holds_light = true,
                                   .save = save_exr,
                                   .save_pass = save_exr_pass,
                                   .decode = decode_exr};
static const kr_still_codec bmp = {.save = save_bmp};
static const kr_still_codec jpeg = {.save = save_jpeg};

static const kr_output_format formats[] = {
    {"png", .still = &png},           {"exr", .still = &exr},
    {"bmp", .still = &bmp},           {"jpg", .still = &jpeg},
    {"jpeg", .still = &jpeg},         {"mp4", .video = KR_VIDEO_MP4},
    {"mov", .video = KR_VIDEO_MOV},   {"mkv", .video = KR_VIDEO_MKV},
    {"webm", .video = KR_VIDEO_WEBM}, {"gif", .video = KR_VIDEO_GIF},
    {"webp", .video = KR_VIDEO_WEBP}, {"apng", .video = KR_VIDEO_APNG},
    {"y4m", .video = KR_VIDEO_Y4M},
};

const kr_output_format *kr_output_format_find(const char *path) {
    const char *ending = strcmp(path, "-") == 0 ? "y4m" : kr_path_ending(path);
    for (size_t i = 0; i < KR_COUNT(formats); i++) {
        if (strcasecmp(ending, formats[i].ending) == 0) {
            return &formats[i];
        }
    }
    return NULL;
}

void kr_report_unknown_ending(const char *path, bool stills_only, kr_log *log) {
    const char *endings[KR_COUNT(formats) + 1] = {0};
    size_t count = 0;
    for (size_t i = 0; i < KR_COUNT(formats); i++) {
        if (formats[i].still || !stills_only) {
            endings[count++] = formats[i].ending;
        }
    }
    char *choices = kr_text_list_choices(endings);
    char *hint = kr_suggest(kr_path_ending(path), endings, ".");
    kr_log_error(log, "usage", KR_NOWHERE, "'%s' must end in %s, which picks the format%s", path,
                 choices, hint);
    free(choices);
    free(hint);
}
