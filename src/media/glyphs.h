// The outlines of a text's letters as polygons, for modelling.
#ifndef KR_MEDIA_GLYPHS_H
#define KR_MEDIA_GLYPHS_H

#include "base/log.h"
#include "geom/outline.h"

// Outer contours run counter-clockwise, and holes clockwise. Each has three or more points, and
// does not repeat its first at the end. In some fonts outer contours overlap, as may neighbouring
// glyphs.
typedef KR_ARRAY(kr_outline) kr_glyph;

// The unit is the font's size (an em), and y is up. The first line's baseline is y = 0. The widest
// line runs from x = 0 to `width`. Spaces have no glyph.
typedef struct {
    KR_ARRAY(kr_glyph) glyphs;
    double width;
    char *fonts; // the name, version and checksum of each font used, for a frame's fingerprint
} kr_glyphs;

typedef struct {
    const char *text;  // UTF-8, drawn as typed. Lines break only at "\n", and are centred
    const char *font;  // a family and styles, such as "DejaVu Serif Bold"; NULL for the usual one
    double flatness;   // how far an edge may stray from its curve, in ems; 0.002 looks smooth
    kr_place named_at; // for messages
} kr_glyphs_request;

// Warns of a missing font or glyph. Any thread may call it. Release the glyphs even on failure.
bool kr_glyphs_create(const kr_glyphs_request *request, kr_log *log, kr_glyphs *glyphs);
void kr_glyphs_release(kr_glyphs *glyphs);

#endif
