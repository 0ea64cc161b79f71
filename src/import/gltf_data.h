// A glTF 2 file's JSON and numbers, for what libassimp loses. It runs in the child process.
#ifndef KR_IMPORT_GLTF_DATA_H
#define KR_IMPORT_GLTF_DATA_H

#include "format/json.h"
#include "import/assimp.h"

typedef KR_ARRAY(const cJSON *) kr_gltf_list;

typedef struct {
    kr_import *import;
    const cJSON *root; // NULL if it is not JSON
    kr_gltf_list nodes, accessors, views, buffers;
    kr_bytes chunk;     // a .glb file's own buffer
    kr_bytes *contents; // by buffer, once read
} kr_gltf;

typedef struct {
    double *values;
    size_t count; // of elements
} kr_gltf_numbers;

kr_gltf kr_gltf_open(kr_import *import);

// The items of an array, for look-up in constant time.
kr_gltf_list kr_gltf_list_of(const cJSON *array);
// The index that a value holds, or `count` if it holds none below that.
size_t kr_gltf_index(const cJSON *value, size_t count);
// NULL if there is none.
const cJSON *kr_gltf_item(kr_gltf_list list, const cJSON *index);

// An accessor's elements, of `width` numbers each; none if it is faulty.
kr_gltf_numbers kr_gltf_read(kr_gltf *gltf, const cJSON *index, size_t width);

#endif
