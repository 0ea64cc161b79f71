// A glTF 2.0 file's JSON and buffers, with checked access to both.
// The specification: https://registry.khronos.org/glTF/specs/2.0/glTF-2.0.html
//
// A faulty value makes the import fail, and the function that met it returns a harmless default. So
// callers need to look at kr_gltf_is_sound only before they use an index or start a long loop.
#ifndef KR_IMPORT_GLTF_DOCUMENT_H
#define KR_IMPORT_GLTF_DOCUMENT_H

#include "format/json.h"
#include "import/import.h"

enum {
    KR_MAX_GLTF_VALUES = 20000000, // in the JSON
    KR_MAX_GLTF_MEMBERS = 1000,    // of one JSON object, since cJSON searches them one by one
    // Data can be used many times over, so a small file could ask for endless work. A model may
    // unpack to so many numbers, and more for each byte of its files.
    KR_GLTF_FREE_NUMBERS = 16000000,
    KR_GLTF_NUMBERS_PER_BYTE = 100
};

#define KR_GLTF_NONE SIZE_MAX

// The arrays whose items others name by index.
typedef enum {
    KR_GLTF_ACCESSORS,
    KR_GLTF_BUFFERS,
    KR_GLTF_BUFFER_VIEWS,
    KR_GLTF_CAMERAS,
    KR_GLTF_IMAGES,
    KR_GLTF_LIGHTS,
    KR_GLTF_MATERIALS,
    KR_GLTF_MESHES,
    KR_GLTF_NODES,
    KR_GLTF_SAMPLERS,
    KR_GLTF_SCENES,
    KR_GLTF_SKINS,
    KR_GLTF_TEXTURES,
    KR_GLTF_KIND_COUNT
} kr_gltf_kind;

typedef KR_ARRAY(const cJSON *) kr_gltf_list;

typedef struct {
    kr_import *import;
    cJSON *root;
    kr_gltf_list lists[KR_GLTF_KIND_COUNT];
    kr_bytes binary_chunk; // borrowed from a GLB file's bytes
    kr_bytes *buffers;     // each is read when first needed
    size_t numbers_unpacked;
} kr_gltf;

// From the bytes of a .gltf or .glb file, which must outlive it. Close it even on failure.
bool kr_gltf_open(kr_gltf *gltf, kr_import *import, kr_bytes file);
void kr_gltf_close(kr_gltf *gltf);
// Whether the model is of glTF 1, of which only the container and `root` are read.
bool kr_gltf_is_version_1(const kr_gltf *gltf);

static inline bool kr_gltf_is_sound(const kr_gltf *gltf) {
    return !gltf->import->has_failed;
}

// The message starts with the way to the value, as in "meshes[0].primitives[2] ". Returns false.
KR_PRINTF(3) bool kr_gltf_fail(const kr_gltf *gltf, const cJSON *value, const char *format, ...);
// Counts numbers against the limit, before they are unpacked.
bool kr_gltf_spend(kr_gltf *gltf, size_t numbers);

// These read a member of `object`. Either may be absent, and `null` counts as absent.
const cJSON *kr_gltf_object(const kr_gltf *gltf, const cJSON *object, const char *key);
const cJSON *kr_gltf_array(const kr_gltf *gltf, const cJSON *object, const char *key);
const cJSON *kr_gltf_extension(const kr_gltf *gltf, const cJSON *object, const char *name);
const char *kr_gltf_text(const kr_gltf *gltf, const cJSON *object, const char *key,
                         const char *otherwise);
bool kr_gltf_flag(const cJSON *object, const char *key);
double kr_gltf_number(const kr_gltf *gltf, const cJSON *object, const char *key, double otherwise);
// A whole number from 0 to 2^32 - 1.
size_t kr_gltf_size(const kr_gltf *gltf, const cJSON *object, const char *key, size_t otherwise);
// Exactly `count` numbers. If the member is absent, leaves them alone and returns false.
bool kr_gltf_numbers(const kr_gltf *gltf, const cJSON *object, const char *key, double *numbers,
                     size_t count);
// Three numbers, each brought into 0..`most`; or else a grey.
kr_vec3 kr_gltf_colour(const kr_gltf *gltf, const cJSON *object, const char *key, double grey,
                       double most);
// The position of a string among `names`, which end with NULL; 0 if it is absent.
int kr_gltf_choice(const kr_gltf *gltf, const cJSON *object, const char *key,
                   const char *const *names);
// The object's name, or else "`list`[`index`]". The caller frees it.
char *kr_gltf_name(const cJSON *object, const char *list, size_t index);
// Fails unless the member is there.
const cJSON *kr_gltf_require(const kr_gltf *gltf, const cJSON *object, const char *key);

// The index that `value` holds, or KR_GLTF_NONE if `value` is NULL or faulty.
size_t kr_gltf_index(const kr_gltf *gltf, kr_gltf_kind kind, const cJSON *value);
// The item that `value` names, or NULL likewise.
const cJSON *kr_gltf_item(const kr_gltf *gltf, kr_gltf_kind kind, const cJSON *value);
// Of an array of objects. The caller frees its items.
kr_gltf_list kr_gltf_list_of(const kr_gltf *gltf, const cJSON *array);

#endif
