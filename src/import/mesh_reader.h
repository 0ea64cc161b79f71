// Reads OBJ, PLY, STL and glTF files. libassimp can crash or hang on a damaged one, so it runs in
// a child process, with limits on time and memory.
#ifndef KR_IMPORT_MESH_READER_H
#define KR_IMPORT_MESH_READER_H

#include "base/finder.h"
#include "curve/curve.h"
#include "scene/module.h"

typedef struct {
    kr_module module;
    kr_clip clip;            // has no tracks if nothing moves
    kr_text_list companions; // the paths of the other files that were read, textures aside
} kr_mesh_file;

// By its ending.
bool kr_is_mesh_path(const char *path);
// Likewise, whether it is of a well-known format that is not read.
bool kr_is_foreign_mesh_path(const char *path);

// The source holds the file's bytes. Faults go to the finder's log. Release the result even on
// failure. The keys are spaced for playing under `wrap`.
bool kr_mesh_file_read(const kr_source *source, const kr_finder *finder, kr_wrap wrap,
                       kr_mesh_file *file);
void kr_mesh_file_release(kr_mesh_file *file);

#endif
