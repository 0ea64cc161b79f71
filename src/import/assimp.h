// Turns what libassimp reads into a module. All this runs in the child process, which frees nothing
// that it needs until it ends.
#ifndef KR_IMPORT_ASSIMP_H
#define KR_IMPORT_ASSIMP_H

#include "import/message.h"

struct aiFileIO;
struct aiScene;

typedef struct {
    const kr_source *source;
    kr_finder finder; // reports nothing
    kr_wrap wrap;
    kr_message *message;
    const struct aiScene *scene;
    bool is_gltf, is_obj, is_stl;
    double memory_at_start, bytes_read;
    char *missing_materials; // the name of the first .mtl file that was not found
    void *tints, *mtl_notes; // search.h trees
} kr_import;

// assimp.c
void kr_assimp_import(const kr_source *source, const kr_finder *finder, kr_wrap wrap,
                      kr_message *message);
// Only the first error is kept, and each warning once.
KR_PRINTF(2) void kr_import_fail(kr_import *import, const char *format, ...);
KR_PRINTF(2) void kr_import_warn(kr_import *import, const char *format, ...);

// assimp_files.c
// Also sets the limits on the process.
struct aiFileIO kr_import_serve_files(kr_import *import);
// The path of a file that is named in the one at `named_in`, or NULL. The caller frees it.
char *kr_import_find(const kr_import *import, const char *name, const char *named_in);
// Of one that the mesh names, which then counts as an input.
bool kr_import_read_file(kr_import *import, const char *name, kr_bytes *bytes);

// assimp_materials.c
// They keep their numbers in the module.
void kr_import_materials(kr_import *import);
// A material like that one, under the colour of a face's vertices.
uint32_t kr_import_tint(kr_import *import, uint32_t material, kr_vec3 colour);
// Which set of texture coordinates it uses, and the map from those to ours.
unsigned kr_import_uv_set(const kr_import *import, uint32_t material, kr_affine *map);

// assimp_nodes.c
void kr_import_nodes(kr_import *import);

// gltf_motion.c
void kr_import_motion(kr_import *import);

#endif
