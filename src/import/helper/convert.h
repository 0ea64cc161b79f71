// Turns what libassimp has read into a GLB file. It checks little: whoever reads that file does.
#ifndef KR_IMPORT_HELPER_CONVERT_H
#define KR_IMPORT_HELPER_CONVERT_H

#include "base/name_index.h"
#include "base/shared_library.h"
#include "import/gltf/writer.h"
#include "import/helper/message.h"

#include <assimp/cimport.h>
#include <assimp/scene.h>
#include <string.h>

#define KR_ASSIMP_FUNCTIONS(F)                                                                     \
    F(aiAttachLogStream)                                                                           \
    F(aiCreatePropertyStore)                                                                       \
    F(aiGetErrorString)                                                                            \
    F(aiGetMaterialFloatArray)                                                                     \
    F(aiGetMaterialIntegerArray)                                                                   \
    F(aiGetMaterialString)                                                                         \
    F(aiImportFileExWithProperties)                                                                \
    F(aiSetImportPropertyInteger)

typedef struct {
    KR_ASSIMP_FUNCTIONS(KR_FUNCTION_POINTER)
} kr_assimp;

typedef enum { KR_CONVERT_FBX, KR_CONVERT_COLLADA, KR_CONVERT_GLTF } kr_convert_format;

typedef struct {
    const struct aiNode *node;
    cJSON *json;
} kr_converted_node;

typedef struct {
    const kr_assimp *assimp;
    kr_connection *connection;
    const struct aiScene *scene;
    kr_convert_format format;
    kr_glb glb;
    KR_ARRAY(kr_converted_node) nodes; // as the file numbers them; `node` is NULL for our own
    kr_name_index nodes_by_name;
    bool *is_textured; // by material
    size_t mesh_count, skin_count, texture_count;
    kr_text_list left_out;
} kr_converter;

// convert.c
// Of a converter with its first four members set. The caller frees the bytes.
kr_bytes kr_convert_scene(kr_converter *converter);

// Tells keyrender of something that is left out, once.
static inline void kr_convert_leave_out(kr_converter *converter, const char *phrase) {
    for (size_t i = 0; i < converter->left_out.count; i++) {
        if (strcmp(converter->left_out.items[i], phrase) == 0) {
            return;
        }
    }
    KR_PUSH(converter->left_out, kr_text_format("%s", phrase));
    kr_message_send(converter->connection, KR_MESSAGE_LEFT_OUT, phrase, strlen(phrase));
}

// convert_materials.c
// They keep their numbers.
void kr_convert_materials(kr_converter *converter);

// convert_meshes.c
// Gives each node its mesh and skin.
void kr_convert_meshes(kr_converter *converter);
// Of all the node's meshes, which are parts of one shape and so have the same targets.
size_t kr_convert_count_targets(const kr_converter *converter, const struct aiNode *node);

// convert_animations.c
void kr_convert_animations(kr_converter *converter);

// Column by column.
static inline void kr_assimp_matrix_to_floats(const struct aiMatrix4x4 *m, float numbers[16]) {
    const float rows[16] = {m->a1, m->a2, m->a3, m->a4, m->b1, m->b2, m->b3, m->b4,
                            m->c1, m->c2, m->c3, m->c4, m->d1, m->d2, m->d3, m->d4};
    for (int i = 0; i < 16; i++) {
        numbers[i] = rows[i % 4 * 4 + i / 4];
    }
}

#endif
