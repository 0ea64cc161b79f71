#include "format/ray/modelling/text.h"

#include "format/ray/modelling/budget.h"
#include "format/ray/modelling/flats.h"
#include "format/ray/modelling/materials.h"
#include "format/ray/modelling/placing.h"
#include "format/ray/modelling/statement.h"
#include "media/glyphs.h"

#include <string.h>
#include <strings.h>

#define FLATNESS 0.0005 // of the font's size; smooth even where one letter fills the frame

// What setting a text costs beside its letters, in bytes of text read.
enum { SETTING_COST = 20000 };

// "\n" in the file breaks a line. The caller frees the result.
static char *break_lines(const char *typed) {
    char *text = kr_text_format("%s", typed);
    char *end = text;
    for (const char *at = typed; *at; at++) {
        bool is_break = at[0] == '\\' && at[1] == 'n';
        *end++ = (char)(is_break ? '\n' : *at);
        at += is_break;
    }
    *end = '\0';
    return text;
}

// The share of the text's width that lies to the left of the origin.
static double read_alignment(kr_ray_parser *parser) {
    static const struct {
        const char *name;
        double share;
    } choices[] = {{"left", 0}, {"centre", 0.5}, {"center", 0.5}, {"right", 1}};
    const kr_clause *align = kr_ray_clause(parser, KR_CLAUSE_ALIGN);
    for (size_t i = 0; align && i < KR_COUNT(choices); i++) {
        if (strcasecmp(align->text, choices[i].name) == 0) {
            return choices[i].share;
        }
    }
    kr_ray_require(parser, !align, "left, centre or right for align");
    return 0.5;
}

static void note_fonts(kr_prototype *prototype, const char *fonts) {
    if (fonts && (prototype->fonts.count == 0 || strcmp(KR_LAST(prototype->fonts), fonts) != 0)) {
        KR_PUSH(prototype->fonts, kr_text_format("%s", fonts));
    }
}

static bool set_text(kr_ray_parser *parser, kr_glyphs *glyphs) {
    const kr_clause *font = kr_ray_clause(parser, KR_CLAUSE_FONT);
    char *text = break_lines(kr_ray_statement(parser)->text);
    kr_glyphs_request request = {.text = text,
                                 .font = font ? font->text : NULL,
                                 .flatness = FLATNESS,
                                 .named_at = parser->place};
    bool is_set = kr_glyphs_create(&request, parser->log, glyphs);
    free(text);
    note_fonts(parser->prototype, glyphs->fonts);
    return is_set && kr_ray_require(parser, glyphs->glyphs.count > 0, "a text that is not blank");
}

static void place_glyph(kr_glyph *glyph, double shift, kr_vec3 size) {
    for (size_t c = 0; c < glyph->count; c++) {
        for (size_t i = 0; i < glyph->items[c].count; i++) {
            kr_vec3 *point = &glyph->items[c].items[i];
            *point = kr_vec3_make((point->x - shift) * size.x, point->y * size.y, 0);
        }
    }
}

// Adds the letter's front. Returns false if the work passes its limit.
static bool fill_glyph(kr_ray_parser *parser, const kr_glyph *glyph, kr_surface *surface) {
    double points = 0;
    for (size_t c = 0; c < glyph->count; c++) {
        points += (double)glyph->items[c].count;
    }
    if (!kr_ray_charge(parser, points * points / 16)) {
        return false;
    }
    for (size_t c = 0; c < glyph->count; c++) {
        if (kr_outline_area(&glyph->items[c]) > 0) {
            kr_outline whole = kr_outline_join_holes(glyph->items, glyph->count, c);
            kr_surface_add_polygon(surface, &whole);
            free(whole.items);
        }
    }
    return true;
}

static void add_letters(kr_ray_parser *parser, const kr_scope *scope, kr_glyphs *glyphs,
                        double alignment) {
    const kr_clause *size = kr_ray_clause(parser, KR_CLAUSE_SIZE);
    kr_vec3 em =
        size ? kr_vec3_make(size->numbers[0], size->numbers[size->count - 1], 0) : kr_vec3_splat(1);
    kr_surface surface = {0};
    kr_glyph contours = {0}; // borrowed, of all the letters
    for (size_t i = 0; i < glyphs->glyphs.count; i++) {
        kr_glyph *glyph = &glyphs->glyphs.items[i];
        place_glyph(glyph, alignment * glyphs->width, em);
        if (!fill_glyph(parser, glyph, &surface)) {
            break;
        }
        for (size_t c = 0; c < glyph->count; c++) {
            KR_PUSH(contours, glyph->items[c]);
        }
    }
    double depth = kr_ray_clause_number(parser, KR_CLAUSE_DEPTH, 0);
    if (depth > 0) {
        kr_surface_extrude(&surface, contours.items, contours.count, depth);
        kr_ray_add_surface(parser, scope, &surface,
                           kr_ray_shade(parser, &scope->style, KR_SHADE_LIT));
    } else {
        kr_ray_add_flat(parser, scope, &surface);
    }
    free(contours.items);
}

void kr_ray_read_text(kr_ray_parser *parser) {
    kr_scope scope = kr_ray_begin_part(parser);
    double alignment = read_alignment(parser);
    if (!parser->faulty && kr_ray_charge(parser, SETTING_COST)) {
        kr_glyphs glyphs = {0};
        if (set_text(parser, &glyphs)) {
            add_letters(parser, &scope, &glyphs, alignment);
        }
        kr_glyphs_release(&glyphs);
    }
    kr_ray_end_shape(parser);
}
