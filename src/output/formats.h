// The kinds of file that frames can go to, by the endings of their names.
#ifndef KR_OUTPUT_FORMATS_H
#define KR_OUTPUT_FORMATS_H

#include "base/file.h"
#include "image/frame.h"
#include "media/still.h"
#include "media/video.h"

// Any thread may call it. The file appears only when it is whole.
typedef bool kr_frame_saver(const char *path, const kr_frame *frame,
                            const kr_still_settings *settings, kr_log *log);

// A format that holds one frame in a file.
typedef struct {
    bool holds_alpha;
    bool holds_light; // from which every other format can be made
    kr_frame_saver *save;
    kr_frame_saver *save_16_bits; // NULL unless the option "bits" applies to it
    // Saves a pass's values. If it is NULL, passes are drawn as pictures.
    bool (*save_pass)(const char *path, const kr_frame *frame, kr_pass pass, const char *stamp,
                      kr_log *log);
    // NULL unless its files keep a stamp, and so can be resumed and encoded. Gives the frame as it
    // was saved, and the stamp's text or NULL, which the caller frees. False unless it is whole.
    bool (*decode)(kr_bytes file, kr_frame *frame, char **stamp);
} kr_still_codec;

typedef struct {
    const char *ending;
    const kr_still_codec *still; // NULL for a video
    kr_video_format video;
} kr_output_format;

// "-" is video for standard output. NULL if the ending is unknown.
const kr_output_format *kr_output_format_find(const char *path);
// Says which endings there are.
void kr_report_unknown_ending(const char *path, bool stills_only, kr_log *log);

static inline bool kr_is_video_path(const char *path) {
    const kr_output_format *format = kr_output_format_find(path);
    return format && !format->still;
}

#endif
