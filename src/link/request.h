// What the linker is asked to load, and how.
#ifndef KR_LINK_REQUEST_H
#define KR_LINK_REQUEST_H

#include "base/inputs.h"
#include "image/picture.h"

typedef struct {
    const char *scene_path;       // NULL for bare joints, named by the keys and the script
    const char *const *key_paths; // replace the top-level scene's; later ones override
    size_t key_count;
    const char *root;         // confines the files that scenes name; may be NULL
    const char *key_map_path; // renames the given keys' joints; may be NULL
    // For height fields; as kr_picture_decode, which link/ may not use.
    bool (*decode_picture)(kr_bytes bytes, const char *path, kr_place named_at, size_t pixels_left,
                           kr_log *log, kr_picture *picture);
    kr_inputs *inputs; // is told of each file that is read or looked for. May be NULL
    const char *clip;  // what each model that has such a clip plays; may be NULL
    bool z_is_up;      // in the top-level model
    bool is_lenient;   // a lost texture or include is a warning, and is left out
} kr_link_request;

#endif
