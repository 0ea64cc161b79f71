#include "media/plot.h"

#include <cairo-svg.h>
#include <stdio.h>
#include <string.h>

// Pixels.
enum {
    LEFT = 72,
    RIGHT = 24,
    TITLE = 34,
    BELOW = 26,
    FONT = 13,
    LEAST_WIDTH = 240,
    LEAST_ROW = 140
};

// Told apart also with red-green colour blindness.
static const double inks[3][3] = {{0.84, 0.37, 0}, {0, 0.62, 0.45}, {0, 0.45, 0.7}};

typedef struct {
    double low, high;  // in the data's units
    double start, end; // in pixels
} axis;

static double to_pixels(axis a, double value) {
    return a.start + (value - a.low) / (a.high - a.low) * (a.end - a.start);
}

// 1, 2 or 5 times a power of ten, about `pixels` apart.
static double tick_step(axis a, double pixels) {
    double rough = (a.high - a.low) * pixels / fabs(a.end - a.start);
    double power = pow(10, floor(log10(rough)));
    if (rough > 5 * power) {
        return 10 * power;
    }
    return power * (rough > 2 * power ? 5 : 2);
}

// `alignment` is 0 for the left end at x, and 1 for the right.
static void write_text(cairo_t *pen, const char *text, double x, double y, double alignment) {
    cairo_text_extents_t extents;
    cairo_text_extents(pen, text, &extents);
    cairo_move_to(pen, round(x - alignment * extents.x_advance), round(y));
    cairo_show_text(pen, text);
}

static void write_label(cairo_t *pen, const char *text, double x, double y, double alignment) {
    cairo_set_source_rgb(pen, 0.35, 0.35, 0.35);
    write_text(pen, text, x, y, alignment);
}

static void draw_grid_line(cairo_t *pen, double value, double x0, double y0, double x1, double y1) {
    double grey = value == 0 ? 0.65 : 0.9;
    cairo_set_source_rgb(pen, grey, grey, grey);
    cairo_move_to(pen, x0, y0);
    cairo_line_to(pen, x1, y1);
    cairo_stroke(pen);
}

static void draw_ticks(cairo_t *pen, axis along, axis across, bool is_time) {
    double step = tick_step(along, is_time ? 70 : 24);
    double first = ceil(along.low / step - 1e-9);
    for (int i = 0; i < 1000 && (first + i) * step <= along.high + 1e-9 * step; i++) {
        double value = (first + i) * step + 0.0; // adding 0 turns -0 into 0
        double at = floor(to_pixels(along, value)) + 0.5;
        char label[32];
        (void)snprintf(label, sizeof label, "%g%s", value, is_time ? " s" : "");
        if (is_time) {
            draw_grid_line(pen, value, at, across.start, at, across.end);
            write_label(pen, label, at, across.start + FONT + 5, 0.5);
        } else {
            draw_grid_line(pen, value, across.start, at, across.end, at);
            write_label(pen, label, across.start - 8, at + FONT / 3.0, 1);
        }
    }
}

static axis fit_values(const kr_series *series, double bottom, double top) {
    axis a = {INFINITY, -INFINITY, bottom, top};
    const kr_points *lists[] = {&series->curve, &series->keys};
    for (size_t list = 0; list < KR_COUNT(lists); list++) {
        for (size_t i = 0; i < 3 * lists[list]->count; i++) {
            a.low = kr_min(a.low, lists[list]->items[i / 3].value.at[i % 3]);
            a.high = kr_max(a.high, lists[list]->items[i / 3].value.at[i % 3]);
        }
    }
    double range = a.high - a.low;
    double margin =
        range > 1e-4 * kr_max(1, fabs(a.high)) ? 0.08 * range : 0.5 * kr_max(1, fabs(a.high));
    return (axis){a.low - margin, a.high + margin, bottom, top};
}

static void draw_component(cairo_t *pen, const kr_series *series, int component, axis time,
                           axis values) {
    const double *ink = inks[series->components == 1 ? 2 : component];
    cairo_set_source_rgb(pen, ink[0], ink[1], ink[2]);
    if (series->components > 1) {
        write_text(pen, (const char *[]){"x", "y", "z"}[component], time.end - 20 * (2 - component),
                   values.end - 10, 1);
    }
    cairo_new_path(pen);
    for (size_t i = 0; i < series->curve.count; i++) {
        kr_point p = series->curve.items[i];
        cairo_line_to(pen, to_pixels(time, p.time), to_pixels(values, p.value.at[component]));
    }
    cairo_stroke(pen);
    for (size_t i = 0; i < series->keys.count; i++) {
        kr_point p = series->keys.items[i];
        cairo_arc(pen, to_pixels(time, p.time), to_pixels(values, p.value.at[component]), 3.2, 0,
                  2 * KR_PI);
        cairo_fill(pen);
    }
}

static void draw_series(cairo_t *pen, const kr_series *series, axis time, double top,
                        double bottom) {
    axis values = fit_values(series, bottom - BELOW, top + TITLE);
    cairo_set_line_width(pen, 1);
    draw_ticks(pen, time, values, true);
    draw_ticks(pen, values, time, false);
    char *name = kr_text_printable(series->name, strlen(series->name));
    cairo_set_source_rgb(pen, 0, 0, 0);
    cairo_set_font_size(pen, FONT + 2);
    write_text(pen, name, time.start, values.end - 10, 0);
    free(name);
    cairo_set_line_width(pen, 1.8);
    for (int component = 0; component < series->components; component++) {
        draw_component(pen, series, component, time, values);
    }
    cairo_set_font_size(pen, FONT);
}

static cairo_status_t append(void *file, const unsigned char *bytes, unsigned int length) {
    kr_text_append_bytes(file, bytes, length);
    return CAIRO_STATUS_SUCCESS;
}

const char *kr_plot_draw(const kr_plot *plot, kr_text *file) {
    int width = plot->width > LEAST_WIDTH ? plot->width : LEAST_WIDTH;
    int height = (int)kr_max(plot->height, LEAST_ROW * (double)plot->count);
    cairo_surface_t *surface =
        plot->as_svg ? cairo_svg_surface_create_for_stream(append, file, width, height)
                     : cairo_image_surface_create(CAIRO_FORMAT_RGB24, width, height);
    if (plot->as_svg) {
        cairo_svg_surface_set_document_unit(surface, CAIRO_SVG_UNIT_PX);
    }
    cairo_t *pen = cairo_create(surface);
    cairo_set_source_rgb(pen, 1, 1, 1);
    cairo_paint(pen);
    cairo_select_font_face(pen, "sans-serif", CAIRO_FONT_SLANT_NORMAL, CAIRO_FONT_WEIGHT_NORMAL);
    cairo_set_font_size(pen, FONT);
    cairo_set_line_join(pen, CAIRO_LINE_JOIN_ROUND);
    double row = height / (double)plot->count;
    for (size_t i = 0; i < plot->count; i++) {
        draw_series(pen, &plot->series[i], (axis){plot->from, plot->to, LEFT, width - RIGHT},
                    row * (double)i, row * (double)(i + 1));
    }
    cairo_status_t status = cairo_status(pen);
    cairo_destroy(pen);
    if (status == CAIRO_STATUS_SUCCESS && !plot->as_svg) {
        status = cairo_surface_write_to_png_stream(surface, append, file);
    }
    cairo_surface_destroy(surface); // this writes an SVG
    return status == CAIRO_STATUS_SUCCESS ? NULL : cairo_status_to_string(status);
}
