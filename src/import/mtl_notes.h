// What libassimp loses of an OBJ file's materials.
#ifndef KR_IMPORT_MTL_NOTES_H
#define KR_IMPORT_MTL_NOTES_H

#include "math/vector.h"

#include <stdbool.h>

typedef struct {
    const char *name;
    const char *path; // of its .mtl file
    bool has_colour;
    kr_vec3 scale, offset; // of its texture's coordinates
} kr_mtl_note;

// Adds the materials of an .mtl file's text to a search.h tree, for as long as the process lasts.
void kr_mtl_notes_add(void **notes, const char *path, const char *text);
// NULL if no file defines that material.
const kr_mtl_note *kr_mtl_notes_find(void *const *notes, const char *name);

#endif
