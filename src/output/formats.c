#include "output/formats.h"

#include "base/path.h"
#include "base/suggest.h"
#include "output/stamp.h"

#include <string.h>
#include <strings.h>

static bool save_png(const char *path, const kr_frame *frame, const kr_still_settings *settings,
                     kr_log *log) {
    return kr_still_save(path, KR_STILL_PNG, &frame->picture, settings, log);
}

// The file's colours are parted from the backdrop that its stamp names.
static bool decode_png(kr_bytes file, kr_frame *frame, char **text) {
    *frame = (kr_frame){0};
    if (!kr_png_decode(file.data, file.size, &frame->picture, text)) {
        return false;
    }
    kr_stamp stamp;
    kr_picture_blend_backdrop(&frame->picture, kr_stamp_parse(*text, &stamp) ? stamp.backdrop : 0);
    return true;
}

static bool save_bmp(const char *path, const kr_frame *frame, const kr_still_settings *settings,
                     kr_log *log) {
    return kr_still_save(path, KR_STILL_BMP, &frame->picture, settings, log);
}

static bool save_jpeg(const char *path, const kr_frame *frame, const kr_still_settings *settings,
                      kr_log *log) {
    return kr_still_save(path, KR_STILL_JPEG, &frame->picture, settings, log);
}

static const kr_still_codec png = {.holds_alpha = true, .save = save_png, .decode = decode_png};
static const kr_still_codec bmp = {.save = save_bmp};
static const kr_still_codec jpeg = {.save = save_jpeg};

static const kr_output_format formats[] = {
    {"png", .still = &png},         {"bmp", .still = &bmp},
    {"jpg", .still = &jpeg},        {"jpeg", .still = &jpeg},
    {"mp4", .video = KR_VIDEO_MP4}, {"mov", .video = KR_VIDEO_MOV},
    {"mkv", .video = KR_VIDEO_MKV}, {"webm", .video = KR_VIDEO_WEBM},
    {"gif", .video = KR_VIDEO_GIF}, {"y4m", .video = KR_VIDEO_Y4M},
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
