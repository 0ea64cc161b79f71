// Loads a scene with all the files that it names.
#ifndef KR_FORMAT_LOADER_H
#define KR_FORMAT_LOADER_H

#include "base/log.h"
#include "curve/curve.h"
#include "scene/scene.h"

typedef struct {
    const char *scene_path;       // NULL for bare joints, named by the keys and the script
    const char *const *key_paths; // replace the top-level scene's; later ones override
    size_t key_count;
    const char *root;         // confines the files that scenes name; may be NULL
    const char *key_map_path; // renames the given keys' joints; may be NULL
    // For height fields; as kr_picture_decode, which this module may not use.
    bool (*decode_picture)(kr_bytes bytes, const char *path, kr_place named_at, size_t pixels_left,
                           kr_log *log, kr_picture *picture);
    kr_wrap wrap; // under which glTF files' animations will play
} kr_load_request;

// The scene starts empty, but for its script and that script's source. Textures are found, but
// not decoded. Release the scene even on failure.
bool kr_scene_load(kr_load_request request, kr_log *log, kr_scene *scene);

#endif
