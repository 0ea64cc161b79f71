// Where each paragraph of a title goes. Lengths are in frame heights, from the top left corner.
#ifndef KR_MEDIA_TITLE_LAYOUT_H
#define KR_MEDIA_TITLE_LAYOUT_H

#include "media/title.h"

#include <cairo.h>

typedef struct {
    cairo_path_t *outlines;
    double x, y, scale;              // from the outlines' coordinates to the frame's
    double left, top, right, bottom; // around the ink
    double opacity;
} kr_paragraph;

// Credits start at y = 0, and have yet to be rolled.
typedef struct {
    KR_ARRAY(kr_paragraph) paragraphs;
    double size;   // of the main font, after shrinking
    double height; // of all the text
    char *fonts;
} kr_title_layout;

// `aspect` is the frame's width over its height. Release the layout even on failure.
bool kr_title_lay_out(const kr_title_request *request, double aspect, kr_log *log,
                      kr_title_layout *layout);
void kr_title_layout_release(kr_title_layout *layout);

#endif
