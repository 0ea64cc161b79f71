#include "media/lettering.h"

#include "base/memory.h"
#include "math/vector.h"

#include <cairo.h>

static void draw_label(cairo_t *pen, const kr_label *label) {
    kr_rectangle box = label->box;
    cairo_text_extents_t extents;
    double size = 0.66 * box.height;
    cairo_set_font_size(pen, size);
    cairo_text_extents(pen, label->text, &extents);
    cairo_set_font_size(pen, size * kr_min(1, 0.95 * box.width / extents.x_advance));
    cairo_text_extents(pen, label->text, &extents);
    cairo_move_to(pen, round(box.x + (box.width - extents.x_advance) / 2),
                  round(box.y + 0.74 * box.height));
    cairo_show_text(pen, label->text);
}

kr_picture kr_lettering_draw(int width, int height, const kr_label *labels, size_t count) {
    cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, width, height);
    cairo_t *pen = cairo_create(surface);
    cairo_set_source_rgb(pen, 0.16, 0.17, 0.2);
    cairo_paint(pen);
    cairo_set_source_rgb(pen, 1, 1, 1);
    cairo_select_font_face(pen, "sans-serif", CAIRO_FONT_SLANT_NORMAL, CAIRO_FONT_WEIGHT_NORMAL);
    for (size_t i = 0; i < count; i++) {
        draw_label(pen, &labels[i]);
    }
    cairo_destroy(pen);
    cairo_surface_flush(surface);
    // Rows of 32-bit pixels need no padding.
    const uint32_t *pixels = kr_require_memory(cairo_image_surface_get_data(surface));
    kr_picture picture = kr_picture_create(width, height);
    for (size_t i = 0; i < kr_picture_bytes(&picture); i++) {
        picture.pixels[i] = (uint8_t)(pixels[i / 3] >> (16 - 8 * (i % 3)));
    }
    cairo_surface_destroy(surface);
    return picture;
}
