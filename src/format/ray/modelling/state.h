// What the readers of the modelling words share. docs/modelling.md describes the words.
#ifndef KR_FORMAT_RAY_MODELLING_STATE_H
#define KR_FORMAT_RAY_MODELLING_STATE_H

#include "base/name_index.h"
#include "format/ray/modelling/clauses.h"
#include "format/ray/parser.h"

// A word's arguments. Unless the parser is `faulty`, they are as its table row asks.
typedef struct {
    char *text;
    kr_place text_place;
    KR_ARRAY(double) numbers;
    KR_ARRAY(kr_clause) clauses; // each kind once at most
    kr_mat3 rotation;            // of all the rotate clauses
} kr_statement;

// A #module, or a file that #include has read.
typedef struct {
    const char *name;
    bool is_file;
    kr_place place, body;
    uint32_t part; // its number in the file's kr_usage, or 0 until it is used
} kr_definition;

typedef struct {
    size_t run, first_vertex, vertex_count;
} kr_flat;

// A #model, whose file is numbered after all the #ray_file declarations.
typedef struct {
    uint32_t node;
    uint32_t user; // the part that draws it
    kr_reference file;
} kr_pending_model;

// What the words have declared. It joins the module's lists after the numbered declarations.
struct kr_modelling {
    kr_statement statement; // the one being read

    KR_ARRAY(kr_definition) definitions;
    kr_name_index modules, included_files; // into `definitions`
    KR_ARRAY(kr_pending_model) models;
    bool has_lost_a_file; // so that an unknown name may be one of that file's, and only warns

    KR_ARRAY(kr_paint *) paints;
    kr_name_index paint_names; // into `paints`
    void *shades;              // a search.h tree of the materials made so far
    KR_ARRAY(kr_material) materials;
    kr_text_list material_names;
    kr_references textures;
    bool warned_of_colour;

    KR_ARRAY(kr_flat) flats;
    double layer_gap; // 0 to choose one

    kr_text_list texts;  // owns the names that scopes and indices borrow
    double work;         // in bytes of text read
    uint32_t last_start; // the offset from which the lexer has read straight on
    size_t shape_count;
};

// A copy that lasts until the file is read.
static inline const char *kr_modelling_keep_text(kr_modelling *modelling, const char *text) {
    KR_PUSH(modelling->texts, kr_text_format("%s", text));
    return KR_LAST(modelling->texts);
}

#endif
