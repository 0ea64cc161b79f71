// Where a texture's pixels are to come from.
#ifndef KR_SCENE_TEXTURE_H
#define KR_SCENE_TEXTURE_H

#include "base/file.h"
#include "math/vector.h"

typedef struct {
    kr_vec3 colours[2];
    int squares; // along each side; 0 if this is no checker
} kr_checker;

typedef struct {
    char *path; // of the picture, or else of the file that holds or defines it
    kr_place place;
    kr_bytes embedded; // a picture file's contents, or none
    kr_checker checker;
} kr_texture_file;

static inline void kr_texture_file_release(kr_texture_file *texture) {
    free(texture->path);
    free(texture->embedded.data);
}

#endif
