#include "media/glyphs.h"

#include "base/memory.h"
#include "media/typesetter.h"

#include <string.h>

static bool is_same_point(kr_vec3 a, kr_vec3 b) {
    return a.x == b.x && a.y == b.y;
}

// Hands the contour to the glyph if it encloses anything, and leaves it empty.
static void end_contour(kr_glyph *glyph, kr_outline *contour) {
    if (contour->count > 1 && is_same_point(contour->items[0], KR_LAST(*contour))) {
        contour->count--;
    }
    if (contour->count >= 3 && kr_outline_area(contour) != 0) {
        KR_PUSH(*glyph, *contour);
    } else {
        free(contour->items);
    }
    *contour = (kr_outline){0};
}

// `path` is flat, with y down. `origin` is in ems, with y up.
static kr_glyph trace_path(const cairo_path_t *path, kr_vec3 origin) {
    kr_glyph glyph = {0};
    kr_outline contour = {0};
    for (int i = 0; i < path->num_data; i += path->data[i].header.length) {
        const cairo_path_data_t *step = &path->data[i];
        if (step->header.type != CAIRO_PATH_LINE_TO) {
            end_contour(&glyph, &contour);
        }
        if (step->header.type != CAIRO_PATH_CLOSE_PATH) {
            kr_vec3 point = kr_vec3_make(origin.x + step[1].point.x / KR_EM,
                                         origin.y - step[1].point.y / KR_EM, 0);
            if (contour.count == 0 || !is_same_point(point, KR_LAST(contour))) {
                KR_PUSH(contour, point);
            }
        }
    }
    end_contour(&glyph, &contour);
    return glyph;
}

// TrueType and PostScript fonts wind opposite ways. Holes are smaller than what surrounds them, so
// the sum of the signed areas tells which this is.
static void orient(kr_glyph *glyph) {
    double area = 0;
    for (size_t i = 0; i < glyph->count; i++) {
        area += kr_outline_area(&glyph->items[i]);
    }
    for (size_t i = 0; area < 0 && i < glyph->count; i++) {
        kr_outline_reverse(&glyph->items[i]);
    }
}

static double ems(int pango_units) {
    return (double)pango_units / (PANGO_SCALE * KR_EM);
}

static void add_run(const kr_typesetter *setter, const PangoGlyphItem *run, kr_vec3 origin,
                    double flatness, kr_glyphs *glyphs) {
    for (int i = 0; i < run->glyphs->num_glyphs; i++) {
        PangoGlyphString one = {.num_glyphs = 1,
                                .glyphs = &run->glyphs->glyphs[i],
                                .log_clusters = &run->glyphs->log_clusters[i]};
        // A missing glyph has been warned of; Pango's box of digits would make no solid.
        if (!(one.glyphs->glyph & PANGO_GLYPH_UNKNOWN_FLAG)) {
            kr_pango.pango_cairo_glyph_string_path(setter->pen, run->item->analysis.font, &one);
        }
        cairo_path_t *path = kr_typesetter_take_path(setter, flatness);
        kr_glyph glyph = trace_path(path, origin);
        cairo_path_destroy(path);
        if (glyph.count > 0) {
            orient(&glyph);
            KR_PUSH(glyphs->glyphs, glyph);
        }
        origin.x += ems(one.glyphs->geometry.width);
    }
}

// Centres the line on x = 0.
static void add_line(const kr_typesetter *setter, PangoLayout *line, double baseline,
                     double flatness, kr_glyphs *glyphs) {
    PangoRectangle box;
    kr_pango.pango_layout_get_extents(line, NULL, &box);
    glyphs->width = kr_max(glyphs->width, ems(box.width));
    int first_baseline = kr_pango.pango_layout_get_baseline(line);
    PangoLayoutIter *runs = kr_pango.pango_layout_get_iter(line);
    do {
        const PangoGlyphItem *run = kr_pango.pango_layout_iter_get_run_readonly(runs);
        if (run) {
            PangoRectangle run_box;
            kr_pango.pango_layout_iter_get_run_extents(runs, NULL, &run_box);
            double drop = ems(kr_pango.pango_layout_iter_get_baseline(runs) - first_baseline);
            double x = ems(run_box.x - box.x) - ems(box.width) / 2;
            add_run(setter, run, kr_vec3_make(x, baseline - drop, 0), flatness, glyphs);
        }
    } while (kr_pango.pango_layout_iter_next_run(runs));
    kr_pango.pango_layout_iter_free(runs);
}

static void shift_right(kr_glyph *glyph, double distance) {
    for (size_t i = 0; i < glyph->count; i++) {
        for (size_t k = 0; k < glyph->items[i].count; k++) {
            glyph->items[i].items[k].x += distance;
        }
    }
}

bool kr_glyphs_create(const kr_glyphs_request *request, kr_log *log, kr_glyphs *glyphs) {
    const double line_spacing = 1.2;
    const double least_flatness = 1e-4; // cairo's coordinates are no finer
    *glyphs = (kr_glyphs){0};
    kr_typesetter setter;
    if (!kr_typesetter_accepts(request->text, request->named_at, log) ||
        !kr_typesetter_open(&setter, request->font, request->named_at, log)) {
        return false;
    }
    size_t row = 0;
    for (const char *text = request->text; *text; row++) {
        size_t length = strcspn(text, "\n");
        PangoLayout *line = kr_typesetter_lay_out(&setter, text, length, false);
        kr_typesetter_record(&setter, line);
        add_line(&setter, line, -line_spacing * (double)row,
                 kr_max(least_flatness, request->flatness), glyphs);
        kr_pango.g_object_unref(line);
        text += length + (text[length] == '\n');
    }
    glyphs->fonts = kr_typesetter_close(&setter);
    for (size_t i = 0; i < glyphs->glyphs.count; i++) {
        shift_right(&glyphs->glyphs.items[i], glyphs->width / 2);
    }
    return true;
}

void kr_glyphs_release(kr_glyphs *glyphs) {
    for (size_t i = 0; i < glyphs->glyphs.count; i++) {
        kr_glyph *glyph = &glyphs->glyphs.items[i];
        for (size_t k = 0; k < glyph->count; k++) {
            free(glyph->items[k].items);
        }
        free(glyph->items);
    }
    free(glyphs->glyphs.items);
    free(glyphs->fonts);
    *glyphs = (kr_glyphs){0};
}
