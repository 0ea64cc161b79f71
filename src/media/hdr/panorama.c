#include "media/hdr/panorama.h"

#include "display/backdrop.h"
#include "display/srgb.h"
#include "display/tone.h"
#include "media/hdr/exr_file.h"
#include "media/hdr/radiance.h"

#include <string.h>

// Lossy compression and sharpening leave texels a little below 0, which is no fault to warn of.
#define LEAST_SOUND_LIGHT (-0.1F)

bool kr_panorama_is_hdr(kr_bytes bytes) {
    return kr_radiance_has_signature(bytes) || kr_exr_has_signature(bytes);
}

static kr_hdr_result read_light(kr_bytes bytes, kr_hdr_reading *reading, kr_plane *light) {
    if (kr_radiance_has_signature(bytes)) {
        return kr_radiance_read(bytes, reading, light);
    }
    kr_exr_image image;
    kr_hdr_result result = kr_exr_read(bytes, 3, reading, &image);
    if (result == KR_HDR_READ) {
        *light = image.plane;
        image.plane = (kr_plane){0};
    }
    kr_exr_image_release(&image);
    return result;
}

static void report(kr_hdr_result result, const kr_hdr_reading *reading, const char *path,
                   kr_place place, kr_log *log) {
    kr_hdr_reading alone = *reading;
    alone.most_pixels = KR_MAX_PANORAMA_PIXELS;
    if (result == KR_HDR_DAMAGED) {
        kr_log_error(log, "bad-picture", place, "the picture '%s' is damaged or cut off", path);
    } else if (result == KR_HDR_UNSUPPORTED) {
        kr_log_error(log, "bad-picture", place, "the picture '%s' %s", path, reading->unsupported);
    } else if (kr_hdr_check_size(&alone) == KR_HDR_TOO_LARGE) {
        kr_log_error(log, "limit", place,
                     "'%s' is %lldx%lld, past the limit of %d a side and %d pixels", path,
                     (long long)reading->width, (long long)reading->height, KR_MAX_PICTURE_SIDE,
                     KR_MAX_PANORAMA_PIXELS);
    } else {
        kr_log_error(log, "limit", place,
                     "with '%s', the textures pass the limit of %d pixels in all", path,
                     KR_MAX_TEXTURE_PIXELS);
    }
}

// An infinite texel is most often a sun that overflowed. It gets the brightest sound value, since
// anything more could outshine the whole sky. Returns how many texels were unsound.
static size_t mend_texels(const kr_plane *light) {
    const float *end = kr_plane_at(light, 0, light->height);
    float brightest = 0;
    for (const float *value = light->values; value < end; value++) {
        brightest = *value > brightest && *value <= KR_MAX_PANORAMA_LIGHT ? *value : brightest;
    }
    size_t count = 0;
    for (float *texel = light->values; texel < end; texel += 3) {
        bool is_sound = true;
        for (int c = 0; c < 3; c++) {
            is_sound &= texel[c] >= LEAST_SOUND_LIGHT && texel[c] <= brightest;
            texel[c] = kr_light_clamp(texel[c], brightest);
        }
        count += !is_sound;
    }
    return count;
}

static kr_picture show(const kr_plane *light) {
    const kr_srgb_curve *curve = kr_srgb_curve_get();
    kr_picture picture = kr_picture_create(light->width, light->height);
    for (size_t i = 0; i < kr_picture_bytes(&picture); i += 3) {
        float colour[3];
        memcpy(colour, &light->values[i], sizeof colour);
        kr_tone_apply(KR_TONE_FILMIC, colour);
        for (size_t c = 0; c < 3; c++) {
            picture.pixels[i + c] = kr_level_from_float(kr_srgb_curve_encode(curve, colour[c]));
        }
    }
    return picture;
}

bool kr_panorama_decode(kr_bytes bytes, const char *path, kr_place named_at, size_t pixels_left,
                        kr_log *log, kr_plane *light, kr_picture *picture) {
    kr_hdr_reading reading = {
        .most_pixels = pixels_left < KR_MAX_PANORAMA_PIXELS ? pixels_left : KR_MAX_PANORAMA_PIXELS};
    kr_plane texels = {0};
    kr_hdr_result result = read_light(bytes, &reading, &texels);
    size_t mended = 0;
    if (result == KR_HDR_READ) {
        mended = mend_texels(&texels);
    } else {
        report(result, &reading, path, named_at, log);
    }
    if (mended > 0) {
        kr_log_warning(log, "bad-texels", named_at,
                       "'%s' has %zu negative, infinite or NaN pixel%s; each is made black, or "
                       "if too bright, as bright as the brightest other",
                       path, mended, kr_plural(mended));
    }
    if (picture) {
        *picture = texels.values ? show(&texels) : (kr_picture){0};
    }
    if (light) {
        *light = texels;
    } else {
        kr_plane_release(&texels);
    }
    return result == KR_HDR_READ;
}
