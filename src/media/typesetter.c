#include "media/typesetter.h"

#include "base/memory.h"

#include <string.h>
#include <strings.h>

// Named, so that machines with different font settings agree wherever it is installed.
#define USUAL_FAMILIES "DejaVu Sans,Sans"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static PangoFontMap *font_map; // kept for the process, with its cache of fonts

bool kr_typesetter_accepts(const char *text, kr_place named_at, kr_log *log) {
    size_t length = strlen(text);
    size_t line_start = 0;
    for (size_t at = 0; at < length;) {
        uint32_t code_point = 0;
        size_t size = kr_utf8_decode(text + at, length - at, &code_point);
        if (size == 0) {
            kr_log_error(log, "bad-text", named_at, "this text is not valid UTF-8");
            return false;
        }
        at += size;
        line_start = code_point == '\n' ? at : line_start;
        if (at > KR_MAX_TEXT_BYTES || at - line_start > KR_MAX_TEXT_LINE_BYTES) {
            kr_log_error(log, "limit", named_at,
                         "this text passes the limit of %d bytes, or of %d in one line",
                         KR_MAX_TEXT_BYTES, KR_MAX_TEXT_LINE_BYTES);
            return false;
        }
    }
    return true;
}

static bool is_name(const char *name, const char *text, size_t length) {
    return strlen(name) == length && strncasecmp(name, text, length) == 0;
}

static bool has_family(const char *name, size_t length) {
    PangoFontFamily **families = NULL;
    int count = 0;
    kr_pango.pango_font_map_list_families(font_map, &families, &count);
    bool found = is_name("sans-serif", name, length); // Pango lists it as "Sans"
    for (int i = 0; i < count && !found; i++) {
        found = is_name(kr_pango.pango_font_family_get_name(families[i]), name, length);
    }
    kr_pango.g_free(families);
    return found;
}

// `names` is parted by commas, and may be NULL.
static bool has_any_family(const char *names) {
    while (names && *names) {
        names += strspn(names, ", ");
        size_t length = strcspn(names, ",");
        if (has_family(names, length)) {
            return true;
        }
        names += length;
    }
    return false;
}

static PangoFontDescription *describe_font(const kr_typesetter *setter, const char *name) {
    // A family's own name comes first: Pango would read "Times New Roman" as an upright "Times
    // New".
    if (!name || has_family(name, strlen(name))) {
        PangoFontDescription *font = kr_pango.pango_font_description_new();
        kr_pango.pango_font_description_set_family(font, name ? name : USUAL_FAMILIES);
        return font;
    }
    char *printable = kr_text_printable(name, strnlen(name, KR_MAX_TEXT_LINE_BYTES));
    PangoFontDescription *font = kr_pango.pango_font_description_from_string(printable);
    const char *families = kr_pango.pango_font_description_get_family(font);
    if (!has_any_family(families)) {
        if (families) { // else it is only styles, such as "Bold"
            kr_log_warning(setter->log, "missing-font", setter->named_at,
                           "the font '%s' is not installed, so the usual one is used; fc-list "
                           "lists the fonts",
                           printable);
        }
        kr_pango.pango_font_description_set_family(font, USUAL_FAMILIES);
    }
    free(printable);
    return font;
}

static PangoContext *create_context(void) {
    PangoContext *context = kr_pango.pango_font_map_create_context(font_map);
    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE);
    cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
    kr_pango.pango_cairo_context_set_font_options(context, options);
    cairo_font_options_destroy(options);
    kr_pango.pango_context_set_round_glyph_positions(context, FALSE);
    // Not the locale's, which would choose other fonts on another machine.
    kr_pango.pango_context_set_language(context, kr_pango.pango_language_from_string("en"));
    return context;
}

bool kr_typesetter_open(kr_typesetter *setter, const char *font, kr_place named_at, kr_log *log) {
    if (!kr_pango_start(named_at, log)) {
        return false;
    }
    pthread_mutex_lock(&lock);
    if (!font_map) {
        font_map = kr_pango.pango_cairo_font_map_new();
    }
    // Unbounded, since cairo leaves the glyphs that are far outside a surface out of a path.
    cairo_surface_t *nowhere = cairo_recording_surface_create(CAIRO_CONTENT_ALPHA, NULL);
    *setter = (kr_typesetter){log, named_at, create_context(), .pen = cairo_create(nowhere)};
    cairo_surface_destroy(nowhere);
    setter->font = describe_font(setter, font);
    kr_pango.pango_font_description_set_absolute_size(setter->font, KR_EM * PANGO_SCALE);
    PangoFont *loaded = kr_pango.pango_context_load_font(setter->context, setter->font);
    if (!loaded) {
        kr_log_error(log, "not-installed", named_at,
                     "text needs a font, and there is none; install fonts-dejavu-core");
        free(kr_typesetter_close(setter));
        return false;
    }
    kr_pango.g_object_unref(loaded);
    return true;
}

PangoLayout *kr_typesetter_lay_out(const kr_typesetter *setter, const char *text, size_t length,
                                   bool is_bold) {
    PangoLayout *layout = kr_pango.pango_layout_new(setter->context);
    PangoFontDescription *font = kr_pango.pango_font_description_copy(setter->font);
    if (is_bold) {
        kr_pango.pango_font_description_set_weight(font, PANGO_WEIGHT_BOLD);
    }
    kr_pango.pango_layout_set_font_description(layout, font);
    kr_pango.pango_font_description_free(font);
    kr_pango.pango_layout_set_text(layout, text, (int)length);
    return layout;
}

static uint32_t big_endian_word(const char *bytes) {
    const uint8_t *b = (const uint8_t *)bytes;
    return (uint32_t)b[0] << 24 | (uint32_t)b[1] << 16 | (uint32_t)b[2] << 8 | b[3];
}

// OpenType's "head" table holds the font's version, and a checksum of its whole file. Unlike the
// file's path, they are the same on every machine.
static char *identify_font(PangoFont *font) {
    enum { VERSION_AT = 4, CHECKSUM_AT = 8, BYTES_NEEDED = 12 };
    PangoFontDescription *description = kr_pango.pango_font_describe(font);
    kr_pango.pango_font_description_unset_fields(description, PANGO_FONT_MASK_SIZE);
    char *name = kr_pango.pango_font_description_to_string(description);
    hb_face_t *face = kr_pango.hb_font_get_face(kr_pango.pango_font_get_hb_font(font));
    hb_blob_t *table = kr_pango.hb_face_reference_table(face, HB_TAG('h', 'e', 'a', 'd'));
    unsigned size = 0;
    const char *head = kr_pango.hb_blob_get_data(table, &size);
    uint32_t version = size >= BYTES_NEEDED ? big_endian_word(head + VERSION_AT) : 0; // 16.16
    uint32_t checksum = size >= BYTES_NEEDED ? big_endian_word(head + CHECKSUM_AT) : 0;
    unsigned thousandths = (unsigned)(((uint64_t)version * 1000 + 0x8000) >> 16);
    char *identity =
        kr_text_format("%s %u.%03u %08x", name, thousandths / 1000, thousandths % 1000, checksum);
    kr_pango.hb_blob_destroy(table);
    kr_pango.g_free(name);
    kr_pango.pango_font_description_free(description);
    return identity;
}

static void record_font(kr_typesetter *setter, PangoFont *font) {
    char *identity = identify_font(font);
    for (size_t i = 0; i < setter->fonts.count; i++) { // there are only a few
        if (strcmp(setter->fonts.items[i], identity) == 0) {
            free(identity);
            return;
        }
    }
    KR_PUSH(setter->fonts, identity);
}

static void record_run(kr_typesetter *setter, const PangoGlyphItem *run) {
    if (run->item->analysis.font) {
        record_font(setter, run->item->analysis.font);
    }
    for (int i = 0; i < run->glyphs->num_glyphs; i++) {
        PangoGlyph glyph = run->glyphs->glyphs[i].glyph;
        if (glyph != PANGO_GLYPH_EMPTY && (glyph & PANGO_GLYPH_UNKNOWN_FLAG) &&
            setter->missing_count++ == 0) {
            setter->first_missing = glyph & ~PANGO_GLYPH_UNKNOWN_FLAG;
        }
    }
}

void kr_typesetter_record(kr_typesetter *setter, PangoLayout *layout) {
    PangoLayoutIter *runs = kr_pango.pango_layout_get_iter(layout);
    do {
        const PangoGlyphItem *run = kr_pango.pango_layout_iter_get_run_readonly(runs);
        if (run) { // each line ends with NULL
            record_run(setter, run);
        }
    } while (kr_pango.pango_layout_iter_next_run(runs));
    kr_pango.pango_layout_iter_free(runs);
}

cairo_path_t *kr_typesetter_take_path(const kr_typesetter *setter, double flatness) {
    cairo_set_tolerance(setter->pen, flatness * KR_EM);
    cairo_path_t *path =
        flatness > 0 ? cairo_copy_path_flat(setter->pen) : cairo_copy_path(setter->pen);
    cairo_new_path(setter->pen);
    return kr_require_memory(path->status == CAIRO_STATUS_NO_MEMORY ? NULL : path);
}

char *kr_typesetter_close(kr_typesetter *setter) {
    cairo_destroy(setter->pen);
    kr_pango.pango_font_description_free(setter->font);
    kr_pango.g_object_unref(setter->context);
    pthread_mutex_unlock(&lock);
    if (setter->missing_count > 0) {
        kr_log_warning(setter->log, "missing-glyph", setter->named_at,
                       "no installed font has %zu character%s of this text, starting with U+%04X; "
                       "install one that does, such as fonts-noto-core or fonts-noto-cjk",
                       setter->missing_count, kr_plural(setter->missing_count),
                       setter->first_missing);
    }
    kr_text names = {0};
    for (size_t i = 0; i < setter->fonts.count; i++) {
        kr_text_append(&names, "%s%s", i > 0 ? ", " : "", setter->fonts.items[i]);
    }
    kr_text_list_release(&setter->fonts);
    return kr_text_take(&names);
}
