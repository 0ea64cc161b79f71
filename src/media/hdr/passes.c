#include "media/hdr/passes.h"

#include "base/random.h"
#include "display/srgb.h"
#include "media/hdr/exr_file.h"

// The level of the farthest depth and of the darkest channel of an id, so that neither is black.
enum { DARKEST = 32 };

kr_bytes kr_pass_encode_exr(const kr_frame *frame, kr_pass pass, const char *stamp) {
    return kr_exr_write(&(kr_exr_image){.plane = frame->passes[pass], .stamp = (char *)stamp});
}

// Levels follow the inverse of depth, so that a floor to the horizon leaves contrast near by.
static void draw_depth(const float *depths, const kr_picture *picture) {
    size_t count = kr_picture_pixel_count(picture);
    double least = INFINITY;
    double most = 0;
    for (size_t i = 0; i < count; i++) {
        if (depths[i] > 0) {
            least = fmin(least, 1.0 / depths[i]);
            most = fmax(most, 1.0 / depths[i]);
        }
    }
    for (size_t i = 0; i < count; i++) {
        if (depths[i] > 0) {
            double nearness = most > least ? (1.0 / depths[i] - least) / (most - least) : 1;
            uint8_t *pixel = &picture->pixels[3 * i];
            pixel[0] = pixel[1] = pixel[2] = (uint8_t)(DARKEST + (255 - DARKEST) * nearness + 0.5);
        }
    }
}

static void draw_normals(const float *normals, const kr_picture *picture) {
    for (size_t i = 0; i < kr_picture_bytes(picture); i += 3) {
        bool is_seen = normals[i] != 0 || normals[i + 1] != 0 || normals[i + 2] != 0;
        for (size_t c = 0; is_seen && c < 3; c++) {
            picture->pixels[i + c] = kr_level_from_float(0.5F + 0.5F * normals[i + c]);
        }
    }
}

static void draw_albedo(const float *albedo, const kr_picture *picture) {
    const kr_srgb_curve *curve = kr_srgb_curve_get();
    for (size_t i = 0; i < kr_picture_bytes(picture); i++) {
        picture->pixels[i] = kr_level_from_float(kr_srgb_curve_encode(curve, albedo[i]));
    }
}

static void draw_ids(const float *ids, const kr_picture *picture) {
    for (size_t i = 0; i < kr_picture_pixel_count(picture); i++) {
        for (size_t c = 0; ids[i] >= 1 && c < 3; c++) {
            uint64_t bits = kr_random_bits((uint64_t)ids[i], c);
            picture->pixels[3 * i + c] = (uint8_t)(DARKEST + bits % (256 - DARKEST));
        }
    }
}

kr_picture kr_pass_draw(const kr_frame *frame, kr_pass pass) {
    static void (*const painters[KR_PASS_COUNT])(const float *, const kr_picture *) = {
        [KR_PASS_DEPTH] = draw_depth,
        [KR_PASS_NORMAL] = draw_normals,
        [KR_PASS_ALBEDO] = draw_albedo,
        [KR_PASS_ID] = draw_ids};
    const kr_plane *plane = &frame->passes[pass];
    kr_picture picture = kr_picture_create(plane->width, plane->height);
    painters[pass](plane->values, &picture);
    return picture;
}
