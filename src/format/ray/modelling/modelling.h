// What the readers of the modelling words share. docs/modelling.md describes the words.
#ifndef KR_FORMAT_RAY_MODELLING_MODELLING_H
#define KR_FORMAT_RAY_MODELLING_MODELLING_H

#include "format/ray/parser.h"

// A clause is a keyword and its values, after a word's own arguments.
typedef enum {
    KR_CLAUSE_AT,
    KR_CLAUSE_ROTATE,
    KR_CLAUSE_SCALE,
    KR_CLAUSE_PAINT,
    KR_CLAUSE_COLOUR,
    KR_CLAUSE_AS,
    KR_CLAUSE_ROUND,
    KR_CLAUSE_DEPTH,
    KR_CLAUSE_WIDTH,
    KR_CLAUSE_OUTLINE,
    KR_CLAUSE_TILE,
    KR_CLAUSE_SMOOTH,
    KR_CLAUSE_HEIGHT,
    KR_CLAUSE_LIKE,
    KR_CLAUSE_AMBIENT,
    KR_CLAUSE_DIFFUSE,
    KR_CLAUSE_SPECULAR,
    KR_CLAUSE_EMISSIVE,
    KR_CLAUSE_TRANSPARENT,
    KR_CLAUSE_SHININESS,
    KR_CLAUSE_REFRACTION,
    KR_CLAUSE_TEXTURE,
    KR_CLAUSE_CHECKER,
    KR_CLAUSE_SQUARES,
    KR_CLAUSE_TOWARDS,
    KR_CLAUSE_ANGLE,
    KR_CLAUSE_RADIUS,
    KR_CLAUSE_REACH,
    KR_CLAUSE_COUNT
} kr_clause_kind;

typedef enum { KR_NO_TEXT, KR_NAME_TEXT, KR_PATH_TEXT } kr_text_kind;

// Sets of counts of numbers. The last stands for any even count above those that it comes with.
#define KR_NUMBERS(count) (1U << (count))
#define KR_MORE_PAIRS KR_NUMBERS(31)

typedef struct {
    kr_directive directive; // its `usage` shows the arguments
    kr_text_kind text;      // comes first
    unsigned counts;
    unsigned clauses; // a bit for each kr_clause_kind
} kr_word;

typedef struct {
    kr_place place; // with no source if it is not given
    double numbers[6];
    size_t count;
    char *text;
    kr_place text_place;
} kr_clause;

// A word's arguments. Unless the parser is `faulty`, they are as its table row asks.
typedef struct {
    char *text;
    kr_place text_place;
    KR_ARRAY(double) numbers;
    kr_clause clauses[KR_CLAUSE_COUNT];
    kr_mat3 rotation; // of all the rotate clauses
} kr_statement;

// A named material, which with a colour gives a kr_material: `fixed` plus `tinted` times that.
struct kr_paint {
    const char *name;
    kr_place place;
    kr_material fixed, tinted;
    kr_vec3 colour;
    bool has_colour;
    int32_t picture; // among the modelling's textures, or KR_NO_TEXTURE
    kr_checker checker;
};

typedef struct {
    size_t run, first_vertex, vertex_count;
} kr_flat;

typedef struct {
    uint32_t node;
    kr_reference file;
} kr_prepared_system;

// What the words have declared. It joins the module's lists after the numbered declarations.
struct kr_modelling {
    kr_statement statement;
    void *modules, *paints, *shades; // search.h trees
    KR_ARRAY(kr_material) materials;
    kr_text_list material_names;
    kr_references textures;
    KR_ARRAY(kr_prepared_system) models;
    KR_ARRAY(kr_flat) flats;
    double layer_gap;    // 0 to choose one
    kr_text_list texts;  // owns what scopes and trees borrow
    double work;         // in bytes of text read
    uint32_t last_start; // the offset from which the lexer has read straight on
    size_t shape_count;
    bool warned_of_colour;
};

static inline const kr_statement *kr_ray_statement(const kr_ray_parser *parser) {
    return &parser->modelling->statement;
}

// NULL if it is not given.
static inline const kr_clause *kr_ray_clause(const kr_ray_parser *parser, kr_clause_kind kind) {
    const kr_clause *clause = &kr_ray_statement(parser)->clauses[kind];
    return clause->place.source && !parser->faulty ? clause : NULL;
}

static inline double kr_ray_clause_number(const kr_ray_parser *parser, kr_clause_kind kind,
                                          double otherwise) {
    const kr_clause *clause = kr_ray_clause(parser, kind);
    return clause ? clause->numbers[0] : otherwise;
}

// Of one number for grey, or three.
static inline kr_vec3 kr_ray_colour_of(const double *numbers, size_t count) {
    return count == 1 ? kr_vec3_splat(numbers[0]) : kr_vec3_from_doubles(numbers);
}

static inline kr_vec3 kr_ray_clause_colour(const kr_ray_parser *parser, kr_clause_kind kind,
                                           kr_vec3 otherwise) {
    const kr_clause *clause = kr_ray_clause(parser, kind);
    return clause ? kr_ray_colour_of(clause->numbers, clause->count) : otherwise;
}

// statement.c
void kr_ray_read_statement(kr_ray_parser *parser, const kr_word *word);
void kr_statement_clear(kr_statement *statement);
bool kr_ray_is_clause(kr_token token, const kr_word *word);
// Makes the statement faulty, with an error at the word, unless `holds`. Returns whether it is
// good.
bool kr_ray_require(kr_ray_parser *parser, bool holds, const char *demand);
// Likewise, for the numbers from `first` on.
bool kr_ray_require_sizes(kr_ray_parser *parser, size_t first);
// The numbers as points, without repeats. The caller frees them.
kr_outline kr_ray_take_points(const kr_ray_parser *parser);
// Likewise, but counter-clockwise. The statement is faulty if they enclose no plain area.
kr_outline kr_ray_take_outline(kr_ray_parser *parser);

// placing.c
// Reads "y 30", "30", "10 20 30" or "1 1 0 30".
kr_mat3 kr_ray_read_rotation(kr_ray_parser *parser);
void kr_ray_move_scope(kr_ray_parser *parser, kr_scope *scope, kr_affine map);
// As kr_ray_begin_shape, under the statement's clauses.
kr_scope kr_ray_begin_part(kr_ray_parser *parser);
// These two add to the module. The second takes over the surface.
void kr_ray_add_solid(kr_ray_parser *parser, const kr_scope *scope, kr_solid solid);
void kr_ray_add_surface(kr_ray_parser *parser, const kr_scope *scope, kr_surface *surface,
                        uint32_t material);
void kr_ray_read_translate(kr_ray_parser *parser);
void kr_ray_read_rotate(kr_ray_parser *parser);
void kr_ray_read_scale(kr_ray_parser *parser);
void kr_ray_read_identity(kr_ray_parser *parser);

// blocks.c
// The name under the scope's prefix, with % for the round of a #repeat. The caller frees it.
char *kr_ray_full_name(kr_ray_parser *parser, const kr_scope *scope, const char *name);
void kr_ray_read_begin(kr_ray_parser *parser);
void kr_ray_read_named_joint(kr_ray_parser *parser);
void kr_ray_read_set_operation(kr_ray_parser *parser);
void kr_ray_read_repeat(kr_ray_parser *parser);
void kr_ray_read_end(kr_ray_parser *parser);

// modules.c
// Counts towards the limit on what modules and repeats may come to. False past it.
bool kr_ray_charge(kr_ray_parser *parser, double bytes);
void kr_ray_jump(kr_ray_parser *parser, kr_place place);
void kr_ray_read_module(kr_ray_parser *parser);
void kr_ray_read_module_end(kr_ray_parser *parser);
void kr_ray_read_use(kr_ray_parser *parser);
void kr_ray_read_include(kr_ray_parser *parser);
void kr_ray_read_model(kr_ray_parser *parser);
// For the trees of modules and paints, whose entries start with their names.
int kr_ray_compare_names(const void *left, const void *right);
// As kr_suggest, from a tree and from more names, which end with NULL.
char *kr_ray_suggest_name(const void *tree, const char *const *more, const char *name);

// paints.c
typedef enum { KR_SHADE_LIT, KR_SHADE_TILED, KR_SHADE_UNLIT } kr_shading;
void kr_ray_apply_paint_clauses(kr_ray_parser *parser, kr_style *style);
// The material for a shape in that style, marked as modelled.
uint32_t kr_ray_shade(kr_ray_parser *parser, const kr_style *style, kr_shading shading);
void kr_ray_read_definition(kr_ray_parser *parser);
void kr_ray_read_paint(kr_ray_parser *parser);
void kr_ray_read_paint_colour(kr_ray_parser *parser);
void kr_ray_finish_paints(kr_ray_parser *parser);

// parts.c
enum { KR_READ_ROD, KR_READ_CAPSULE };
void kr_ray_read_plain_solid(kr_ray_parser *parser);
void kr_ray_read_rod(kr_ray_parser *parser);
void kr_ray_read_extrusion(kr_ray_parser *parser);
void kr_ray_read_lathe(kr_ray_parser *parser);

// grounds.c
void kr_ray_read_floor(kr_ray_parser *parser);
void kr_ray_read_height_field(kr_ray_parser *parser);

// flats.c
enum { KR_READ_STROKE, KR_READ_POLYGON, KR_READ_ELLIPSE };
void kr_ray_read_flat(kr_ray_parser *parser);
void kr_ray_read_line_width(kr_ray_parser *parser);
void kr_ray_read_layer_gap(kr_ray_parser *parser);
void kr_ray_finish_flats(kr_ray_parser *parser);

// staging.c
void kr_ray_read_view(kr_ray_parser *parser);
void kr_ray_read_sun(kr_ray_parser *parser);
void kr_ray_read_lamp(kr_ray_parser *parser);
void kr_ray_read_studio(kr_ray_parser *parser);

#endif
