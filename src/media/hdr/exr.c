#include "media/hdr/exr.h"

#include "display/backdrop.h"
#include "display/foreground.h"
#include "display/tone.h"
#include "media/hdr/exr_file.h"

#include <string.h>

kr_bytes kr_exr_encode(const kr_frame *frame, unsigned backdrop, const char *stamp) {
    kr_foreground foreground = kr_frame_copy_foreground(frame, kr_backdrop_unpack(backdrop));
    kr_bytes bytes =
        kr_exr_write(&(kr_exr_image){foreground.light, foreground.has_alpha, (char *)stamp,
                                     (char *)kr_tone_labels[foreground.tone]});
    kr_plane_release(&foreground.light);
    return bytes;
}

static kr_tone find_tone(const char *label) {
    for (int tone = 0; label && kr_tone_labels[tone]; tone++) {
        if (strcmp(label, kr_tone_labels[tone]) == 0) {
            return (kr_tone)tone;
        }
    }
    return KR_TONE_NONE;
}

bool kr_exr_decode(kr_bytes bytes, kr_frame *frame, char **stamp) {
    *frame = (kr_frame){0};
    kr_hdr_reading reading = {.most_pixels = KR_MAX_PICTURE_PIXELS};
    kr_exr_image image;
    bool whole = kr_exr_read(bytes, 4, &reading, &image) == KR_HDR_READ;
    if (whole) {
        *frame = kr_frame_from_foreground(
            (kr_foreground){image.plane, image.has_alpha, find_tone(image.tone)});
        image.plane = (kr_plane){0};
    }
    if (whole && stamp) {
        *stamp = image.stamp;
        image.stamp = NULL;
    }
    kr_exr_image_release(&image);
    return whole;
}
