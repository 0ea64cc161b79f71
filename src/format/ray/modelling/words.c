#include "format/ray/modelling/words.h"

#include "base/path.h"
#include "format/ray/modelling/blocks.h"
#include "format/ray/modelling/flats.h"
#include "format/ray/modelling/grounds.h"
#include "format/ray/modelling/lighting.h"
#include "format/ray/modelling/materials.h"
#include "format/ray/modelling/modules.h"
#include "format/ray/modelling/painting.h"
#include "format/ray/modelling/parts.h"
#include "format/ray/modelling/placing.h"
#include "format/ray/modelling/statement.h"
#include "format/ray/modelling/text.h"

#include <search.h>
#include <string.h>

#define N KR_NUMBERS
#define C(name) KR_CLAUSE_##name
#define TAKES(...)                                                                                 \
    .clauses = (const kr_clause_kind[]) {                                                          \
        __VA_ARGS__, KR_NO_CLAUSE                                                                  \
    }
#define PART C(AT), C(ROTATE), C(SCALE), C(PAINT), C(COLOUR)
#define PATTERNS                                                                                   \
    C(TEXTURE), C(CHECKER), C(SQUARES), C(NORMAL_MAP), C(BUMP_MAP), C(RELIEF), C(OPACITY_MAP)
#define STROKE PART, C(WIDTH)
#define AREA STROKE, C(OUTLINE)
#define WORD(word, reader, kind, arguments)                                                        \
    { .name = (word), .read = kr_ray_read_##reader, .variant = (kind), .usage = (arguments) }
#define BLOCK(word, reader, kind, arguments, end)                                                  \
    {                                                                                              \
        .name = (word), .read = kr_ray_read_##reader, .variant = (kind), .usage = (arguments),     \
        .closer = (end)                                                                            \
    }

static const kr_word words[] = {
    {WORD("#sphere", plain_solid, KR_SPHERE, "a radius, or one for each axis"), 0, N(1) | N(3),
     TAKES(PART), .is_solid = true},
    {WORD("#box", plain_solid, KR_BOX, "a side, or 3"), 0, N(1) | N(3), TAKES(PART, C(ROUND)),
     .is_solid = true},
    {WORD("#cylinder", plain_solid, KR_CYLINDER, "a radius and a height"), 0, N(2), TAKES(PART),
     .is_solid = true},
    {WORD("#cone", plain_solid, KR_CONE, "a radius and a height"), 0, N(2), TAKES(PART),
     .is_solid = true},
    {WORD("#torus", plain_solid, KR_TORUS, "the radii of ring and tube"), 0, N(2), TAKES(PART),
     .is_solid = true},
    {WORD("#rod", rod, KR_READ_ROD, "2 points, and 1 or 2 radii"), 0, N(7) | N(8), TAKES(PART)},
    {WORD("#capsule", rod, KR_READ_CAPSULE, "2 points, and 1 or 2 radii"), 0, N(7) | N(8),
     TAKES(PART)},
    {WORD("#extrude", extrusion, 0, "3 or more pairs of x and y"), 0, N(6) | KR_MORE_PAIRS,
     TAKES(PART, C(DEPTH))},
    {WORD("#lathe", lathe, 0, "2 or more pairs of radius and y"), 0, N(4) | KR_MORE_PAIRS,
     TAKES(PART)},
    {WORD("#text", text, 0, "a text in quotes, and then only clauses"), KR_NAME_TEXT, N(0),
     TAKES(PART, C(SIZE), C(DEPTH), C(FONT), C(ALIGN))},
    {WORD("#floor", floor, 0, "a side, or a width and a depth"), 0, N(1) | N(2),
     TAKES(PART, C(TILE))},
    {WORD("#height_field", height_field, 0, "a picture, and a width, height and depth"),
     KR_PATH_TEXT, N(3), TAKES(PART, C(TILE), C(SMOOTH))},

    {WORD("#point", flat, KR_READ_STROKE, "x and y"), 0, N(2), TAKES(STROKE)},
    {WORD("#line", flat, KR_READ_STROKE, "2 pairs of x and y"), 0, N(4), TAKES(STROKE)},
    {WORD("#polyline", flat, KR_READ_STROKE, "2 or more pairs of x and y"), 0, N(4) | KR_MORE_PAIRS,
     TAKES(STROKE)},
    {WORD("#polygon", flat, KR_READ_POLYGON, "3 or more pairs of x and y"), 0, N(6) | KR_MORE_PAIRS,
     TAKES(AREA)},
    {WORD("#circle", flat, KR_READ_ELLIPSE, "a radius"), 0, N(1), TAKES(AREA)},
    {WORD("#ellipse", flat, KR_READ_ELLIPSE, "2 radii"), 0, N(2), TAKES(AREA)},
    {WORD("#line_width", line_width, 0, "a width"), 0, N(1), .clauses = NULL},
    {WORD("#layer_gap", layer_gap, 0, "a distance"), 0, N(1), .clauses = NULL},

    {WORD("#translate", translate, 0, "x, y and z, or x and y"), 0, N(2) | N(3), .clauses = NULL},
    {WORD("#rotate", rotate, 0, NULL), 0, 0, .clauses = NULL},
    {WORD("#scale", scale, 0, "a factor, or 2 or 3"), 0, N(1) | N(2) | N(3), .clauses = NULL},
    {WORD("#identity", identity, 0, "nothing"), 0, N(0), .clauses = NULL},

    {BLOCK("#begin", begin, 0, "only clauses", "#end"), 0, N(0), TAKES(PART)},
    {BLOCK("#joint", named_joint, 0, "a name, and then only clauses", "#end"), KR_NAME_TEXT, N(0),
     TAKES(PART)},
    {BLOCK("#repeat", repeat, 0, "a count", "#end"), 0, N(1), TAKES(PART)},
    {BLOCK("#union", set_operation, KR_READ_UNION, "only clauses", "#end"), 0, N(0), TAKES(PART)},
    {BLOCK("#intersect", set_operation, KR_READ_INTERSECTION, "only clauses", "#end"), 0, N(0),
     TAKES(PART)},
    {BLOCK("#subtract", set_operation, KR_READ_DIFFERENCE, "only clauses", "#end"), 0, N(0),
     TAKES(PART)},
    {WORD("#end", end, 0, "nothing"), 0, N(0), .clauses = NULL},

    {WORD("#module", module, 0, "a name"), KR_NAME_TEXT, N(0), .clauses = NULL},
    {WORD("#module_end", module_end, 0, "nothing"), 0, N(0), .clauses = NULL},
    {BLOCK("#use", use, 0, "a module's name, and then only clauses", "#module_end"), KR_NAME_TEXT,
     N(0), TAKES(PART, C(AS))},
    {BLOCK("#include", include, 0, "a file", "#module_end"), KR_PATH_TEXT, N(0),
     TAKES(PART, C(AS))},
    {WORD("#model", model, 0, "a file, and then only clauses"), KR_PATH_TEXT, N(0),
     TAKES(PART, C(HEIGHT))},

    {WORD("#define_material", definition, 0, "a name, and then only clauses"), KR_NAME_TEXT, N(0),
     TAKES(C(LIKE), C(COLOUR), PATTERNS, C(PROPERTY))},
    {WORD("#paint", paint, 0, "a material's name"), KR_NAME_TEXT, N(0), TAKES(C(COLOUR))},
    {WORD("#colour", paint_colour, 0, "a grey, or red, green and blue"), 0, N(1) | N(3),
     .clauses = NULL},
    {WORD("#color", paint_colour, 0, "a grey, or red, green and blue"), 0, N(1) | N(3),
     .clauses = NULL},

    {WORD("#view", view, 0, "the camera's position"), 0, N(3), TAKES(C(TOWARDS), C(ANGLE))},
    {WORD("#sun", sun, 0, "the direction that it is in"), 0, N(3), TAKES(C(COLOUR))},
    {WORD("#lamp", lamp, 0, "a position"), 0, N(3),
     TAKES(C(COLOUR), C(TOWARDS), C(ANGLE), C(RADIUS), C(SIZE), C(REACH))},
    {WORD("#studio", studio, 0, "a brightness, or nothing"), 0, N(0) | N(1), .clauses = NULL},
};

// Whether anything could close a block or a module. Looked up once, since notes may be many.
static bool has_closer(kr_ray_parser *parser) {
    if (!parser->closer_search.is_done) {
        const char *rest = parser->lexer.token.text;
        parser->closer_search.is_done = true;
        parser->closer_search.found = strcasestr(rest, "#end") || strcasestr(rest, "#module_end");
    }
    return parser->closer_search.found;
}

// Course files have notes like "#floor" and "#use this one". Those are still notes, in a file
// that has not yet shown that it models.
static bool is_meant(kr_ray_parser *parser, const kr_word *word) {
    void (*read)(kr_ray_parser *) = word->directive.read;
    kr_lexer ahead = parser->lexer;
    ahead.log = NULL;
    if (parser->modelling || kr_lexer_at_number(&ahead) || word->is_solid ||
        read == kr_ray_read_named_joint || read == kr_ray_read_begin ||
        strchr(word->directive.name, '_')) {
        return true;
    }
    if (read == kr_ray_read_text) {
        return kr_lexer_at_quote(&ahead);
    }
    if (word->text == KR_PATH_TEXT) {
        char *path = kr_lexer_at_argument(&ahead) ? kr_lexer_take_path(&ahead) : NULL;
        bool has_ending = path && *kr_path_ending(path);
        free(path);
        return has_ending;
    }
    if (word->text || read == kr_ray_read_rotate) {
        if (!kr_lexer_at_argument(&ahead)) {
            return false;
        }
        free(kr_lexer_take_name(&ahead));
    }
    if (read == kr_ray_read_rotate) {
        return kr_lexer_at_number(&ahead);
    }
    bool opens = word->directive.closer || read == kr_ray_read_module;
    return (word->counts & N(0)) && read != kr_ray_read_end && (!opens || has_closer(parser)) &&
           (ahead.token.kind != KR_TOKEN_WORD || kr_word_has_clause(word, ahead.token));
}

static void read_word(kr_ray_parser *parser, const kr_word *word, bool faulty) {
    parser->modelling = parser->modelling ? parser->modelling : KR_NEW(kr_modelling, 1);
    parser->directive = &word->directive;
    parser->faulty = faulty;
    kr_ray_read_statement(parser, word);
    word->directive.read(parser);
}

bool kr_ray_read_word(kr_ray_parser *parser, kr_token token) {
    for (size_t i = 0; i < KR_COUNT(words); i++) {
        if (kr_token_is(token, words[i].directive.name) && is_meant(parser, &words[i])) {
            read_word(parser, &words[i], false);
            return true;
        }
    }
    return false;
}

bool kr_ray_read_misspelt_word(kr_ray_parser *parser, kr_token token) {
    if (!parser->modelling && !kr_lexer_at_number(&parser->lexer) &&
        !memchr(token.text, '_', token.length)) {
        return false;
    }
    const char *names[KR_COUNT(words) + 1] = {0};
    for (size_t i = 0; i < KR_COUNT(words); i++) {
        names[i] = words[i].directive.name + 1;
    }
    char *text = kr_text_format("%.*s", KR_TOKEN_TEXT(token));
    const char *nearest = kr_nearest_name(text + 1, names);
    for (size_t i = 0; i < KR_COUNT(words); i++) {
        if (names[i] == nearest) {
            kr_log_error(parser->log, "unknown-word", parser->place,
                         "unknown directive '%s'; did you mean '#%s'?", text, nearest);
            read_word(parser, &words[i], true);
        }
    }
    free(text);
    return nearest != NULL;
}

static void destroy_modelling(kr_modelling *modelling) {
    kr_statement_release(&modelling->statement);
    free(modelling->definitions.items);
    kr_name_index_release(&modelling->modules);
    kr_name_index_release(&modelling->included_files);
    free(modelling->models.items);
    for (size_t i = 0; i < modelling->paints.count; i++) {
        free(modelling->paints.items[i]);
    }
    free(modelling->paints.items);
    kr_name_index_release(&modelling->paint_names);
    tdestroy(modelling->shades, free);
    free(modelling->materials.items);
    free(modelling->material_names.items);
    free(modelling->textures.items);
    free(modelling->flats.items);
    kr_text_list_release(&modelling->texts);
    free(modelling);
}

void kr_ray_finish_modelling(kr_ray_parser *parser) {
    if (!parser->modelling) {
        return;
    }
    kr_ray_finish_materials(parser);
    kr_ray_finish_models(parser);
    if (!parser->abandoned) {
        kr_ray_finish_flats(parser);
    }
    destroy_modelling(parser->modelling);
    parser->modelling = NULL;
}
