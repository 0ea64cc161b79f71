// The materials of an OBJ file, from its .mtl files.
#ifndef KR_IMPORT_POLYGONS_MTL_H
#define KR_IMPORT_POLYGONS_MTL_H

#include "import/polygons/words.h"

typedef struct {
    char *name;
    const kr_source *source;
    const char *statements; // what follows its `newmtl` line
} kr_mtl_definition;

// A definition is only read when a face uses it. Start from a zeroed one with its import.
typedef struct {
    kr_import *import;
    KR_ARRAY(kr_source *) sources;
    KR_ARRAY(kr_mtl_definition) definitions;
    kr_name_index by_name;
    kr_name_index bump_kinds; // see kr_mtl_read_map
    char *lost_file;          // the first that was not found
} kr_mtl_library;

// False, with no error, if there is no such file.
bool kr_mtl_library_add(kr_mtl_library *library, const char *name);
void kr_mtl_library_release(kr_mtl_library *library);

// Grey, with a warning, if no file defines it. Vertex colours stand in for its diffuse colour.
kr_material kr_mtl_library_make(kr_mtl_library *library, const char *name, bool has_vertex_colours);

#endif
