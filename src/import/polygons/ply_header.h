// The header of a PLY file, which declares its elements and their properties.
#ifndef KR_IMPORT_POLYGONS_PLY_HEADER_H
#define KR_IMPORT_POLYGONS_PLY_HEADER_H

#include "import/polygons/words.h"

enum { KR_MAX_PLY_PROPERTIES = 1000 }; // of one element

typedef enum { KR_PLY_TEXT, KR_PLY_LITTLE_ENDIAN, KR_PLY_BIG_ENDIAN } kr_ply_format;

typedef struct {
    size_t size; // in bytes
    enum { KR_PLY_SIGNED, KR_PLY_UNSIGNED, KR_PLY_REAL } kind;
} kr_ply_type;

// What a property means. The last two are lists.
typedef enum {
    KR_PLY_X,
    KR_PLY_NORMAL_X = KR_PLY_X + 3,
    KR_PLY_U = KR_PLY_NORMAL_X + 3,
    KR_PLY_RED = KR_PLY_U + 2,
    KR_PLY_ALPHA = KR_PLY_RED + 3,
    KR_PLY_TEXTURE_NUMBER,
    KR_PLY_OTHER,
    KR_PLY_INDICES,
    KR_PLY_CORNER_UVS,
    KR_PLY_ROLE_COUNT
} kr_ply_role;

typedef struct {
    kr_ply_role role;
    kr_ply_type type;
    kr_ply_type length_type; // of a list; else its size is 0
} kr_ply_property;

typedef struct {
    kr_word name;
    size_t count;
    KR_ARRAY(kr_ply_property) properties;
    bool has[KR_PLY_ROLE_COUNT];
} kr_ply_element;

typedef struct {
    kr_ply_format format;
    KR_ARRAY(kr_ply_element) elements;
    KR_ARRAY(kr_word) textures; // the names of pictures
} kr_ply_header;

// Leaves `words` at the first byte of the data. Release the header even on failure.
bool kr_ply_header_read(kr_words *words, kr_ply_header *header);
void kr_ply_header_release(kr_ply_header *header);

#endif
