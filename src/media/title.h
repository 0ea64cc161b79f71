// Title cards, captions and rolling credits. A title is laid out once and never changes, so any
// number of threads may draw it. Lines break in the same places at every size of one aspect ratio.
#ifndef KR_MEDIA_TITLE_H
#define KR_MEDIA_TITLE_H

#include "base/log.h"
#include "image/picture.h"

typedef enum {
    KR_TITLE_CARD,    // what follows an empty line is set smaller
    KR_TITLE_CAPTION, // like a subtitle
    KR_TITLE_CREDITS  // rolls upwards. A line with a tab is two columns: "role<TAB>name"
} kr_title_kind;

// Where in the frame the text stands, row by row. Credits use only the column.
typedef enum {
    KR_ANCHOR_TOP_LEFT,
    KR_ANCHOR_TOP,
    KR_ANCHOR_TOP_RIGHT,
    KR_ANCHOR_LEFT,
    KR_ANCHOR_CENTRE,
    KR_ANCHOR_RIGHT,
    KR_ANCHOR_BOTTOM_LEFT,
    KR_ANCHOR_BOTTOM,
    KR_ANCHOR_BOTTOM_RIGHT
} kr_title_anchor;

// "top-left", "top", ..., "centre", ... Indexed by kr_title_anchor; ends with NULL.
extern const char *const kr_anchor_names[];

typedef struct {
    kr_title_kind kind;
    const char *text; // UTF-8, drawn as typed: there is no markup
    const char *font; // a family and styles, such as "DejaVu Serif Bold"; NULL for the usual one
    double size;      // of the font, as a share of the frame's height: above 0, and at most 1
    unsigned colour;  // 0xRRGGBB
    kr_title_anchor anchor;
    bool has_halo;     // a soft rim that keeps the text legible over any picture
    kr_place named_at; // for messages
} kr_title_request;

// White, at the size and anchor that suit the kind. Only a caption has a halo.
kr_title_request kr_title_defaults(kr_title_kind kind, const char *text);

// White or near black, whichever reads better on a plain background. Both are 0xRRGGBB.
unsigned kr_title_colour_on(unsigned background);

typedef struct kr_title kr_title;

// Wraps the text, and shrinks it until it fits a frame of that size. Warns of a missing font or
// glyph. Gives NULL after an error. It keeps nothing of the request. Any thread may call it.
kr_title *kr_title_create(const kr_title_request *request, int width, int height, kr_log *log);
void kr_title_destroy(kr_title *title);

// The name, version and checksum of each font that it draws with, for a frame's fingerprint.
const char *kr_title_fonts(const kr_title *title);

// A comfortable duration: the time to read it, or for credits to roll past.
double kr_title_seconds(const kr_title *title);

// Draws over a picture of the title's size, and adds to its alpha if it has one. So a black picture
// whose alpha is 0 becomes the title alone, premultiplied. `opacity` is from 0 to 1. Credits enter
// at the bottom at a `progress` of 0, and have left at the top at 1; other kinds ignore it.
void kr_title_draw(const kr_title *title, double progress, double opacity, kr_picture *picture);

#endif
