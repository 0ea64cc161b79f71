// The state of reading one glTF file into a prototype, and the steps of that.
#ifndef KR_IMPORT_GLTF_READER_H
#define KR_IMPORT_GLTF_READER_H

#include "base/name_set.h"
#include "import/gltf/accessor.h"

enum { KR_MAX_JOINTS_A_VERTEX = 32 };

typedef struct {
    size_t parent;  // or KR_GLTF_NONE
    char *name;     // its joint's; NULL if the node is not used. The prototype comes to own it
    uint32_t joint; // among the prototype's nodes; 0 if the node is not used
    uint32_t morph_count; // its morph targets' joints follow its own
    kr_trs rest;
} kr_gltf_node;

// The rest are read when first needed, so that what no node uses costs nothing.
typedef struct {
    bool was_read;
    bool is_empty;       // it has no triangles, so the prototype lacks it
    uint32_t index;      // among the prototype's meshes
    size_t joints_named; // how many joints its skin must have
    kr_text_list target_names;
} kr_gltf_mesh;

typedef struct {
    bool was_read;
    uint32_t index;             // among the prototype's materials
    size_t uv_sets[KR_UV_SETS]; // which of the file's TEXCOORD_n its maps use, in our order
    size_t uv_set_count;
} kr_gltf_material;

typedef struct {
    bool was_read;
    int32_t texture; // see kr_gltf_number_textures
} kr_gltf_image;

typedef struct {
    kr_gltf gltf;
    kr_gltf_accessors accessors;
    bool is_converted; // the helper made it from another format
    kr_prototype *prototype;
    kr_gltf_node *nodes; // these five go by the file's indices
    kr_gltf_mesh *meshes;
    kr_gltf_material *materials; // one more follows, for primitives that name none
    kr_gltf_image *images;
    uint32_t *skins; // 1 more than the index among the prototype's; 0 until it is read
    kr_name_set joint_names;
    size_t triangles_drawn;
    // From a primitive's vertices to 1 more than the mesh's. All zero between primitives.
    uint32_t *vertex_map;
    size_t vertex_map_size;
    kr_bytes decompressed; // holds the data of Draco's accessors
} kr_gltf_reader;

// draco.c
// Points the accessors of compressed primitives at their decompressed data.
void kr_gltf_decompress(kr_gltf_reader *reader);

// nodes.c
// Adds the scene's nodes as joints, with all that they carry.
void kr_gltf_read_scene(kr_gltf_reader *reader);

// instances.c
// Draws the node's mesh, if it has one. All joints must be in place.
void kr_gltf_draw_node(kr_gltf_reader *reader, size_t node);

// mounts.c
// Adds the node's camera and light, if it has them.
void kr_gltf_read_mounts(kr_gltf_reader *reader, size_t node);

// meshes.c
const kr_gltf_mesh *kr_gltf_read_mesh(kr_gltf_reader *reader, size_t index);

// materials.c
// `index` may be NULL, for the default material.
const kr_gltf_material *kr_gltf_read_material(kr_gltf_reader *reader, const cJSON *index);

// textures.c
// The map that a member of `holder` describes, or none. It may add a UV set to the material's.
kr_map kr_gltf_read_map(kr_gltf_reader *reader, const cJSON *holder, const char *key,
                        kr_gltf_material *material);
// The prototype numbers embedded pictures after files. Until this is called, they count down from
// -2.
void kr_gltf_number_textures(kr_prototype *prototype);

// animations.c
void kr_gltf_read_animations(kr_gltf_reader *reader);

#endif
