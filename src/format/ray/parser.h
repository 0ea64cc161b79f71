// What the parts of the .ray reader share.
#ifndef KR_FORMAT_RAY_PARSER_H
#define KR_FORMAT_RAY_PARSER_H

#include "format/lexer.h"
#include "format/ray/reader.h"

enum { KR_MOST_ARGUMENTS = 20, KR_NO_MATERIAL = INT32_MIN };

// Marks the index of a material or file that a modelling word gave, until the file is read.
#define KR_MODELLED 0x80000000U

static inline bool kr_ray_is_modelled(uint32_t index) {
    return index >= KR_MODELLED && index != UINT32_MAX;
}

// What a #..._num directive counts.
typedef enum {
    KR_COUNT_LIGHTS,
    KR_COUNT_TEXTURES,
    KR_COUNT_MATERIALS,
    KR_COUNT_VERTICES,
    KR_COUNT_RAY_FILES,
    KR_COUNT_KEY_FILES,
    KR_COUNT_KINDS
} kr_count_kind;

typedef struct kr_ray_parser kr_ray_parser;
typedef struct kr_modelling kr_modelling;
typedef struct kr_paint kr_paint;

typedef struct {
    const char *name; // with its '#'
    void (*read)(kr_ray_parser *parser);
    int variant;              // tells apart the directives that share a `read`
    unsigned char numbers[2]; // how many numbers follow: either count. With none, it reads its own
    const char *usage;        // what those numbers are
    const char *closer;       // the directive that ends it, if one does
} kr_directive;

// What the modelling words hand down to all that is inside a scope.
typedef struct {
    const kr_paint *paint; // NULL for the default
    kr_vec3 colour;
    bool has_colour;
    bool colour_wins;   // over the paint's own, since it was given later
    bool is_reread;     // the text is a module's, a repeat's or another file's
    uint32_t round;     // of the innermost repeat, from 1
    uint32_t part;      // the module or included file being read, as in kr_usage
    double line_width;  // 0 for the default
    const char *prefix; // of joints' names; may be NULL
} kr_style;

// An open group, joint or list.
typedef struct {
    const kr_directive *opener;
    kr_place place;
    int shapes_due; // until it closes by itself; 0 if it has a closer
    kr_anchor anchor;
    uint32_t anchor_serial; // changes whenever the anchor does
    int32_t material;       // for triangles that name none
    uint32_t vertex_list;
    int32_t operation; // the CSG node whose operands are this scope's children, or KR_NO_CSG
    bool needs_every_operand;
    bool subtracts, has_operand; // a difference takes away each operand after the first
    kr_affine opening_offset;    // the anchor's, before any transform inside the scope
    kr_style style;
    kr_place called;     // the text of a #use or #include; other scopes have no source
    kr_place resumption; // where reading goes on after that, or after a round of a #repeat
    uint32_t rounds_left;
} kr_scope;

// Where an element was written, until its indices have been checked at the end of the file.
typedef struct {
    uint32_t offset;
    uint32_t vertex_list;
    bool is_long_form; // has the larger of its two counts of numbers
    bool faulty;       // and already reported
    bool is_modelled;  // so its indices need no check
    bool is_polygon;   // a triangle of one
} kr_origin;

typedef struct {
    kr_place place;
    int32_t material;
} kr_list_material;

typedef KR_ARRAY(uint32_t) kr_vertex_list;

// A #shape_polygon. It stands as a fan of triangles until its vertices are known.
typedef struct {
    size_t first_triangle, triangle_count;
} kr_polygon;

typedef KR_ARRAY(kr_origin) kr_origins;

struct kr_ray_parser {
    kr_lexer lexer;
    kr_log *log;
    kr_prototype *prototype;
    bool top_level;
    const kr_ray_files *files;
    size_t earlier_errors;   // of other files
    kr_modelling *modelling; // NULL until the first modelling word
    struct {
        bool is_done, found;
    } closer_search;

    // The directive being read. If it is faulty its numbers are zeros, and it still takes its
    // place in the file's structure and numbering, so that one fault makes one message.
    const kr_directive *directive;
    kr_place place;
    double numbers[KR_MOST_ARGUMENTS];
    size_t number_count;
    bool faulty;

    KR_ARRAY(kr_scope) scopes;
    uint32_t anchors_made, run_serial;
    KR_ARRAY(kr_vertex_list) vertex_lists; // the file-wide one is first
    kr_origins solid_origins, triangle_origins, material_origins;
    KR_ARRAY(kr_list_material) list_materials;
    KR_ARRAY(kr_polygon) polygons;

    struct {
        kr_place place;
        double claimed;
        size_t found;
    } counts[KR_COUNT_KINDS];
    kr_place first_background, first_ambient, first_zero_normal;
    size_t zero_normals;
    bool has_modern_material;
    bool abandoned; // nothing after this point could be understood
};

static inline kr_place kr_ray_argument(const kr_ray_parser *parser, size_t index) {
    return kr_lexer_find_argument(parser->place, index);
}

static inline kr_origin kr_ray_origin(const kr_ray_parser *parser) {
    return (kr_origin){.offset = parser->place.offset, .faulty = parser->faulty};
}

static inline bool kr_ray_has_failed(const kr_ray_parser *parser) {
    return parser->log->errors > parser->earlier_errors;
}

// arguments.c
void kr_ray_read_numbers(kr_ray_parser *parser);
// The number at `index` as an index, from -1 up. Anything else makes the directive faulty.
int32_t kr_ray_index(kr_ray_parser *parser, size_t index);
// NULL, with an error, if none follows.
char *kr_ray_read_name(kr_ray_parser *parser, bool is_path);

// setting.c
enum { KR_READ_SPHERE_LIGHT = KR_LIGHT_SPOT + 1 };
enum { KR_READ_BACKGROUND, KR_READ_AMBIENT };
// Of repeated declarations, the first one wins. `first` remembers it.
bool kr_ray_is_first(kr_ray_parser *parser, kr_place *first);
void kr_ray_add_light(kr_ray_parser *parser, kr_light light);
void kr_ray_read_camera(kr_ray_parser *parser);
void kr_ray_read_colour(kr_ray_parser *parser);
void kr_ray_read_light(kr_ray_parser *parser);

// declarations.c
void kr_ray_read_count(kr_ray_parser *parser);
void kr_ray_read_material(kr_ray_parser *parser);
void kr_ray_read_vertex(kr_ray_parser *parser);
void kr_ray_read_reference(kr_ray_parser *parser);
void kr_ray_read_shader(kr_ray_parser *parser);
void kr_ray_check_declarations(kr_ray_parser *parser);

// structure.c
enum { KR_READ_UNION, KR_READ_INTERSECTION, KR_READ_DIFFERENCE };
void kr_ray_open_file(kr_ray_parser *parser);
void kr_ray_close_file(kr_ray_parser *parser);
void kr_ray_read_transform(kr_ray_parser *parser);
void kr_ray_read_joint(kr_ray_parser *parser);
void kr_ray_read_list(kr_ray_parser *parser);
void kr_ray_read_triangle_list(kr_ray_parser *parser);
void kr_ray_read_operation(kr_ray_parser *parser);
void kr_ray_read_closer(kr_ray_parser *parser);
// A shape starts by taking the scope that it lies in, and ends by closing those it completes.
kr_scope kr_ray_begin_shape(kr_ray_parser *parser);
void kr_ray_end_shape(kr_ray_parser *parser);
// A shape that holds others opens its scope instead of ending. The last two prepare that scope.
void kr_ray_open_scope(kr_ray_parser *parser, kr_scope scope);
void kr_ray_add_joint(kr_ray_parser *parser, kr_scope *scope, kr_prototype_node joint);
void kr_ray_add_operation(kr_ray_parser *parser, kr_scope *scope, int variant);
// Scopes inside it that are still open are errors.
void kr_ray_close_scope(kr_ray_parser *parser, size_t depth);

// shapes.c
void kr_ray_read_solid(kr_ray_parser *parser);
void kr_ray_read_triangle(kr_ray_parser *parser);
void kr_ray_read_instance(kr_ray_parser *parser);
void kr_ray_add_triangle(kr_ray_parser *parser, const kr_scope *scope, kr_triangle triangle,
                         kr_origin origin);

// polygons.c
void kr_ray_read_polygon(kr_ray_parser *parser);
// Checks their vertices, and cuts the concave ones anew.
void kr_ray_resolve_polygons(kr_ray_parser *parser);

// indices.c
void kr_ray_resolve_indices(kr_ray_parser *parser);

#endif
