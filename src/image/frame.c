#include "image/frame.h"

#include "base/memory.h"

const char *const kr_pass_names[] = {"depth", "normal", "albedo", "id", NULL};

kr_plane kr_plane_create(int width, int height, int channels) {
    size_t count = (size_t)width * (size_t)height * (size_t)channels;
    return (kr_plane){width, height, channels, KR_NEW(float, count)};
}

void kr_plane_release(kr_plane *plane) {
    free(plane->values);
    *plane = (kr_plane){0};
}

static void add_plane(const kr_picture *picture, int channels, kr_plane *plane) {
    if (!plane->values) {
        *plane = kr_plane_create(picture->width, picture->height, channels);
    }
}

void kr_frame_add_light(kr_frame *frame) {
    add_plane(&frame->picture, 4, &frame->light);
}

void kr_frame_add_passes(kr_frame *frame, unsigned passes) {
    static const int channels[KR_PASS_COUNT] = {1, 3, 3, 1};
    for (int pass = 0; pass < KR_PASS_COUNT; pass++) {
        if (passes & 1U << pass) {
            add_plane(&frame->picture, channels[pass], &frame->passes[pass]);
        }
    }
    if (passes & KR_GUIDES) {
        add_plane(&frame->picture, sizeof(kr_guide) / sizeof(float), &frame->guides);
    }
}

void kr_frame_release(kr_frame *frame) {
    kr_plane_release(&frame->guides);
    kr_picture_release(&frame->picture);
    kr_plane_release(&frame->light);
    for (int pass = 0; pass < KR_PASS_COUNT; pass++) {
        kr_plane_release(&frame->passes[pass]);
    }
    *frame = (kr_frame){0};
}
