// Draws tracks, one above the other, as an SVG or PNG file.
#ifndef KR_MEDIA_PLOT_H
#define KR_MEDIA_PLOT_H

#include "base/text.h"
#include "curve/flatten.h"

enum { KR_MOST_PLOTS = 64 };

typedef struct {
    const kr_series *series;
    size_t count;
    double from, to;   // seconds
    int width, height; // it grows if the tracks need more room
    bool as_svg;
} kr_plot;

// Appends the file's bytes. Returns why it failed, or NULL.
const char *kr_plot_draw(const kr_plot *plot, kr_text *file);

#endif
