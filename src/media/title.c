#include "media/title.h"

#include "base/memory.h"
#include "math/vector.h"
#include "media/title_layout.h"

#include <assert.h>
#include <string.h>

// The halo is a firm rim inside a soft shadow. Their reaches are in ems.
#define RIM_WIDTH 0.07
#define RIM_OPACITY 0.8
#define SHADOW_REACH 0.36
#define SHADOW_STRENGTH 0.75F

// A line of credits takes this long to cross the frame.
#define CROSSING_SECONDS 6.0
#define CHARACTERS_A_SECOND 15.0

const char *const kr_anchor_names[] = {"top-left",     "top",   "top-right",   "left",
                                       "centre",       "right", "bottom-left", "bottom",
                                       "bottom-right", NULL};

struct kr_title {
    kr_title_layout layout;
    int width, height;
    unsigned colour;
    bool has_halo, rolls;
    double seconds;
};

kr_title_request kr_title_defaults(kr_title_kind kind, const char *text) {
    const double sizes[] = {
        [KR_TITLE_CARD] = 0.1, [KR_TITLE_CAPTION] = 0.052, [KR_TITLE_CREDITS] = 0.045};
    bool is_caption = kind == KR_TITLE_CAPTION;
    return (kr_title_request){kind,
                              text,
                              .size = sizes[kind],
                              .colour = 0xFFFFFF,
                              .anchor = is_caption ? KR_ANCHOR_BOTTOM : KR_ANCHOR_CENTRE,
                              .has_halo = is_caption,
                              .named_at = KR_NOWHERE};
}

// BT.709's luma, from 0 to 1.
static double luma_of(unsigned colour) {
    return (0.2126 * (colour >> 16 & 0xFF) + 0.7152 * (colour >> 8 & 0xFF) +
            0.0722 * (colour & 0xFF)) /
           255;
}

unsigned kr_title_colour_on(unsigned background) {
    return luma_of(background) > 0.55 ? 0x141414 : 0xFFFFFF;
}

static double reading_seconds(const char *text) {
    size_t characters = 0;
    for (; *text; text++) {
        characters += !kr_utf8_is_continuation(*text);
    }
    return kr_max(2, 1 + (double)characters / CHARACTERS_A_SECOND);
}

kr_title *kr_title_create(const kr_title_request *request, int width, int height, kr_log *log) {
    assert(request->size > 0 && request->size <= 1);
    kr_title *title = KR_NEW(kr_title, 1);
    *title = (kr_title){.width = width,
                        .height = height,
                        .colour = request->colour,
                        .has_halo = request->has_halo,
                        .rolls = request->kind == KR_TITLE_CREDITS};
    if (!kr_title_lay_out(request, (double)width / height, log, &title->layout)) {
        kr_title_destroy(title);
        return NULL;
    }
    title->seconds = title->rolls ? CROSSING_SECONDS * (1 + title->layout.height)
                                  : reading_seconds(request->text);
    return title;
}

void kr_title_destroy(kr_title *title) {
    if (title) {
        kr_title_layout_release(&title->layout);
        free(title);
    }
}

const char *kr_title_fonts(const kr_title *title) {
    return title->layout.fonts;
}

double kr_title_seconds(const kr_title *title) {
    return title->seconds;
}

// How much of each pixel in a box of the frame is covered, from 0 to 255.
typedef struct {
    kr_rectangle box;
    size_t stride;
    uint8_t *levels;
} mask;

// In frame heights: how far the halo goes beyond the ink.
static double reach_of(const kr_title *title) {
    return title->has_halo ? (RIM_WIDTH + SHADOW_REACH) * title->layout.size : 0;
}

// `drop` is how far down the text has been moved, in frame heights.
static bool is_in_view(const kr_title *title, const kr_paragraph *paragraph, double drop) {
    return paragraph->right > paragraph->left && paragraph->top + drop - reach_of(title) < 1 &&
           paragraph->bottom + drop + reach_of(title) > 0;
}

// It may pass the frame's edges by the halo's reach, since ink just outside casts a shadow inside.
static kr_rectangle find_box(const kr_title *title, double drop) {
    double left = INFINITY, top = INFINITY, right = -INFINITY, bottom = -INFINITY;
    for (size_t i = 0; i < title->layout.paragraphs.count; i++) {
        const kr_paragraph *paragraph = &title->layout.paragraphs.items[i];
        if (is_in_view(title, paragraph, drop)) {
            left = kr_min(left, paragraph->left);
            top = kr_min(top, paragraph->top + drop);
            right = kr_max(right, paragraph->right);
            bottom = kr_max(bottom, paragraph->bottom + drop);
        }
    }
    int margin = 2 + (int)(reach_of(title) * title->height);
    int x = (int)kr_clamp(left * title->height, 0, title->width) - margin;
    int y = (int)kr_clamp(top * title->height, 0, title->height) - margin;
    return (kr_rectangle){x, y, (int)kr_clamp(right * title->height, 0, title->width) + margin - x,
                          (int)kr_clamp(bottom * title->height, 0, title->height) + margin - y};
}

// Fills the letters, or else strokes a rim around them.
static mask draw_mask(const kr_title *title, kr_rectangle box, double drop, bool is_rim) {
    mask m = {box, (size_t)cairo_format_stride_for_width(CAIRO_FORMAT_A8, box.width), NULL};
    m.levels = KR_NEW(uint8_t, m.stride * (size_t)box.height);
    cairo_surface_t *surface = cairo_image_surface_create_for_data(
        m.levels, CAIRO_FORMAT_A8, box.width, box.height, (int)m.stride);
    cairo_t *pen = cairo_create(surface);
    cairo_set_line_join(pen, CAIRO_LINE_JOIN_ROUND);
    for (size_t i = 0; i < title->layout.paragraphs.count; i++) {
        const kr_paragraph *paragraph = &title->layout.paragraphs.items[i];
        if (!is_in_view(title, paragraph, drop)) {
            continue;
        }
        cairo_identity_matrix(pen);
        cairo_translate(pen, paragraph->x * title->height - box.x,
                        (paragraph->y + drop) * title->height - box.y);
        cairo_scale(pen, paragraph->scale * title->height, paragraph->scale * title->height);
        cairo_append_path(pen, paragraph->outlines);
        cairo_set_source_rgba(pen, 0, 0, 0, is_rim ? RIM_OPACITY : paragraph->opacity);
        if (is_rim) {
            cairo_set_line_width(pen, 2 * RIM_WIDTH * title->layout.size / paragraph->scale);
            cairo_stroke(pen);
        } else {
            cairo_fill(pen);
        }
    }
    cairo_destroy(pen);
    cairo_surface_destroy(surface);
    return m;
}

// Averages `count` levels, `step` apart, over `radius` to each side. `copy` has room for them.
static void blur_line(uint8_t *levels, int count, size_t step, int radius, uint8_t *copy) {
    uint32_t sum = 0;
    for (int i = 0; i < count; i++) {
        copy[i] = levels[(size_t)i * step];
        sum += i < radius ? copy[i] : 0;
    }
    float weight = 1.0F / (float)(2 * radius + 1);
    for (int i = 0; i < count; i++) {
        sum += i + radius < count ? copy[i + radius] : 0;
        levels[(size_t)i * step] = (uint8_t)((float)sum * weight + 0.5F);
        sum -= i >= radius ? copy[i - radius] : 0;
    }
}

// Two box blurs make a tent, which is near enough to a Gaussian.
static void blur(const mask *m, int reach) {
    uint8_t *copy = KR_NEW(uint8_t, (size_t)m->box.width + (size_t)m->box.height);
    for (int pass = 0; pass < 2; pass++) {
        for (int y = 0; y < m->box.height; y++) {
            blur_line(m->levels + (size_t)y * m->stride, m->box.width, 1, reach / 2, copy);
        }
        for (int x = 0; x < m->box.width; x++) {
            blur_line(m->levels + x, m->box.height, m->stride, reach / 2, copy);
        }
    }
    free(copy);
}

static uint8_t mix(uint8_t under, unsigned over, float share) {
    return (uint8_t)((float)under + ((float)over - (float)under) * share + 0.5F);
}

static void paint(const mask *m, unsigned colour, float opacity, kr_picture *picture) {
    kr_rectangle box = m->box;
    for (int y = box.y > 0 ? box.y : 0; y < box.y + box.height && y < picture->height; y++) {
        const uint8_t *row = m->levels + (size_t)(y - box.y) * m->stride;
        for (int x = box.x > 0 ? box.x : 0; x < box.x + box.width && x < picture->width; x++) {
            if (row[x - box.x] == 0) {
                continue;
            }
            float share = (float)row[x - box.x] * opacity / 255;
            uint8_t *pixel = kr_picture_at(picture, x, y);
            for (int c = 0; c < 3; c++) {
                pixel[c] = mix(pixel[c], colour >> (16 - 8 * c) & 0xFF, share);
            }
            if (picture->alpha) {
                uint8_t *alpha = &picture->alpha[(size_t)y * (size_t)picture->width + (size_t)x];
                *alpha = mix(*alpha, 255, share);
            }
        }
    }
}

static void draw_halo(const kr_title *title, kr_rectangle box, double drop, float opacity,
                      kr_picture *picture) {
    unsigned colour = luma_of(title->colour) < 0.2 ? 0xFFFFFF : 0x000000;
    mask rim = draw_mask(title, box, drop, true);
    paint(&rim, colour, opacity, picture);
    blur(&rim, (int)(SHADOW_REACH * title->layout.size * title->height));
    paint(&rim, colour, opacity * SHADOW_STRENGTH, picture);
    free(rim.levels);
}

void kr_title_draw(const kr_title *title, double progress, double opacity, kr_picture *picture) {
    assert(picture->width == title->width && picture->height == title->height);
    double reach = reach_of(title);
    double travel = 1 + title->layout.height + 2 * reach;
    double drop = title->rolls ? 1 + reach - kr_clamp(progress, 0, 1) * travel : 0;
    kr_rectangle box = find_box(title, drop);
    float strength = (float)kr_clamp(opacity, 0, 1);
    if (box.width <= 0 || box.height <= 0 || strength == 0) {
        return;
    }
    if (title->has_halo) {
        draw_halo(title, box, drop, strength * strength, picture); // it fades before the letters
    }
    mask letters = draw_mask(title, box, drop, false);
    paint(&letters, title->colour, strength, picture);
    free(letters.levels);
}
