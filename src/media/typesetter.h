// Sets text in one font, and keeps note of the fonts that it drew from and the glyphs it lacked.
// Text is always set at one size, with no hinting, and its outlines are scaled afterwards. So a
// layout is the same at any resolution.
#ifndef KR_MEDIA_TYPESETTER_H
#define KR_MEDIA_TYPESETTER_H

#include "media/pango.h"

enum {
    KR_EM = 128, // the font's size, in the units of layouts and paths
    KR_MAX_TEXT_BYTES = 65536,
    KR_MAX_TEXT_LINE_BYTES = 8192 // Pango's coordinates are ints
};

typedef struct {
    kr_log *log;
    kr_place named_at;
    PangoContext *context;
    PangoFontDescription *font;
    cairo_t *pen; // draws nothing; it collects paths
    kr_text_list fonts;
    size_t missing_count;
    uint32_t first_missing; // a code point
} kr_typesetter;

// Whether the text is UTF-8, and within the limits. Reports it if not.
bool kr_typesetter_accepts(const char *text, kr_place named_at, kr_log *log);

// `font` may be NULL. Pango's objects are not for sharing between threads, so this waits until no
// other typesetter is open. On success, end with kr_typesetter_close.
bool kr_typesetter_open(kr_typesetter *setter, const char *font, kr_place named_at, kr_log *log);

// One paragraph, not yet wrapped. Release it with g_object_unref, before closing.
PangoLayout *kr_typesetter_lay_out(const kr_typesetter *setter, const char *text, size_t length,
                                   bool is_bold);

// Call for each layout that is drawn.
void kr_typesetter_record(kr_typesetter *setter, PangoLayout *layout);

// Takes the pen's path. `flatness` is in ems; at 0 curves stay. Free it with cairo_path_destroy.
cairo_path_t *kr_typesetter_take_path(const kr_typesetter *setter, double flatness);

// Warns of missing glyphs, and names the fonts of all that was recorded. The caller frees that.
char *kr_typesetter_close(kr_typesetter *setter);

#endif
