// One picture of a film, as a renderer makes it and as outputs take it.
#ifndef KR_IMAGE_FRAME_H
#define KR_IMAGE_FRAME_H

#include "image/picture.h"

// Floats, `channels` to a pixel, in rows from the top. A zeroed one has no pixels.
typedef struct {
    int width, height, channels;
    float *values;
} kr_plane;

// What the renderer computed. Every finished frame also has bytes, for the outputs that need them.
typedef enum {
    KR_DISPLAY_BYTES, // `picture`, as a screen shows it
    KR_LINEAR_FLOATS  // `light`, from which the display step makes `picture`
} kr_frame_encoding;

// How light becomes what a screen shows.
typedef enum { KR_TONE_FILMIC, KR_TONE_NONE } kr_tone;

// Extra pictures, of what each pixel sees first. All are 0 where it sees nothing.
typedef enum {
    KR_PASS_DEPTH,  // one channel: the distance along the camera's axis, in the scene's units
    KR_PASS_NORMAL, // three: the shading normal, in world space
    KR_PASS_ALBEDO, // three: the surface's colour, linear
    KR_PASS_ID,     // one: the material's index, plus one
    KR_PASS_COUNT
} kr_pass;

// Indexed by kr_pass; ends with NULL.
extern const char *const kr_pass_names[];

// What a denoiser is told of a pixel besides its light: means over the pixel's paths.
typedef struct {
    float albedo[3], normal[3];
    float depth; // 0 where the paths met nothing at all
    float variance;
} kr_guide;

enum { KR_GUIDES = 1 << KR_PASS_COUNT }; // a bit beside those of the passes

// A zeroed one is empty.
typedef struct {
    kr_frame_encoding encoding;
    kr_picture picture;
    kr_plane light; // red, green, blue and alpha. The colours include the backdrop, as a picture's
    kr_tone tone;   // by which `light` is shown
    kr_plane passes[KR_PASS_COUNT]; // those that were not asked for have no pixels
    kr_plane guides;                // a kr_guide to a pixel, if it is to be denoised
} kr_frame;

// Zeroed.
kr_plane kr_plane_create(int width, int height, int channels);
void kr_plane_release(kr_plane *plane);

static inline float *kr_plane_at(const kr_plane *plane, int x, int y) {
    return plane->values + ((size_t)y * (size_t)plane->width + (size_t)x) * (size_t)plane->channels;
}

// These two give a frame that has its picture the planes that it still lacks.
void kr_frame_add_light(kr_frame *frame);
// `passes` has a bit for each kr_pass.
void kr_frame_add_passes(kr_frame *frame, unsigned passes);
void kr_frame_release(kr_frame *frame);

#endif
