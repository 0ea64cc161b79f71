// Reads glTF 2.0, and through the helper program whatever libassimp can turn into that.
#ifndef KR_IMPORT_GLTF_GLTF_H
#define KR_IMPORT_GLTF_GLTF_H

#include "import/import.h"

// The model is a .gltf or .glb file, of version 1 or 2.
void kr_gltf_read(kr_import *import);
// The model is of a format that libassimp knows by its ending.
void kr_gltf_read_through_helper(kr_import *import);
// `glb` is what the helper made of the model.
void kr_gltf_read_converted(kr_import *import, kr_bytes glb);

#endif
