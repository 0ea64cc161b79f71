// Reads models from other programs: glTF, FBX, COLLADA, OBJ, PLY and STL.
#ifndef KR_IMPORT_MESH_READER_H
#define KR_IMPORT_MESH_READER_H

#include "base/finder.h"
#include "scene/prototype.h"

typedef struct {
    kr_prototype prototype;  // its `textures` hold paths that were found
    kr_text_list companions; // the paths of the other files that were read, textures aside
} kr_mesh_file;

// By its ending.
bool kr_is_mesh_path(const char *path);
// Likewise, whether it is of a well-known format that is not read.
bool kr_is_foreign_mesh_path(const char *path);

// The source holds the file's bytes. Faults go to the finder's log. Release the result even on
// failure. A model may have clips and no faces.
bool kr_mesh_file_load(const kr_source *source, const kr_finder *finder, kr_mesh_file *file);
void kr_mesh_file_release(kr_mesh_file *file);

#endif
