// libassimp has a mesh for each material of a node. They become the primitives of one mesh, and
// their bones the joints of one skin.
#include "import/gltf/accessor.h"
#include "import/helper/convert.h"

#include <stdio.h>

enum { SET_WIDTH = 4, MATRIX = 16 };

typedef struct {
    float numbers[MATRIX];
} matrix;

typedef struct {
    KR_ARRAY(uint32_t) nodes;
    KR_ARRAY(matrix) inverse_binds;
} skin;

// Frees the numbers.
static void add_attribute(kr_converter *c, cJSON *attributes, const char *semantic, int set,
                          float *numbers, size_t count, size_t width) {
    char name[32];
    (void)snprintf(name, sizeof name, "%s_%d", semantic, set);
    kr_glb_set_index(attributes, set < 0 ? semantic : name,
                     kr_glb_add_accessor(&c->glb, numbers, KR_GLTF_FLOAT, count, width));
    free(numbers);
}

// Less `base`, if that is given. The caller frees them.
static float *copy_vectors(const struct aiVector3D *vectors, const struct aiVector3D *base,
                           size_t count) {
    float *numbers = KR_NEW(float, 3 * count);
    for (size_t i = 0; i < count; i++) {
        struct aiVector3D from = base ? base[i] : (struct aiVector3D){0, 0, 0};
        numbers[3 * i] = vectors[i].x - from.x;
        numbers[3 * i + 1] = vectors[i].y - from.y;
        numbers[3 * i + 2] = vectors[i].z - from.z;
    }
    return numbers;
}

static void convert_vertices(kr_converter *c, const struct aiMesh *mesh, cJSON *attributes) {
    size_t count = mesh->mNumVertices;
    add_attribute(c, attributes, "POSITION", -1, copy_vectors(mesh->mVertices, NULL, count), count,
                  3);
    if (mesh->mNormals) {
        add_attribute(c, attributes, "NORMAL", -1, copy_vectors(mesh->mNormals, NULL, count), count,
                      3);
    }
    for (int set = 0; set < AI_MAX_NUMBER_OF_TEXTURECOORDS && mesh->mTextureCoords[set]; set++) {
        float *uvs = KR_NEW(float, 2 * count);
        for (size_t i = 0; i < count; i++) {
            uvs[2 * i] = mesh->mTextureCoords[set][i].x;
            uvs[2 * i + 1] = 1 - mesh->mTextureCoords[set][i].y;
        }
        add_attribute(c, attributes, "TEXCOORD", set, uvs, count, 2);
    }
    // Beside a texture, games keep masks and other data in them.
    if (mesh->mColors[0] && c->format != KR_CONVERT_GLTF && c->is_textured[mesh->mMaterialIndex]) {
        kr_convert_leave_out(c, "the vertex colours of textured faces");
        return;
    }
    for (int set = 0; set < AI_MAX_NUMBER_OF_COLOR_SETS && mesh->mColors[set]; set++) {
        float *colours = kr_duplicate(mesh->mColors[set], count, sizeof(struct aiColor4D));
        add_attribute(c, attributes, "COLOR", set, colours, count, 4);
    }
}

static size_t convert_faces(kr_converter *c, const struct aiMesh *mesh) {
    KR_ARRAY(uint32_t) indices = {0};
    for (unsigned i = 0; i < mesh->mNumFaces; i++) {
        const struct aiFace *face = &mesh->mFaces[i];
        if (face->mNumIndices != 3) {
            kr_convert_leave_out(c, "points and lines");
            continue;
        }
        for (int k = 0; k < 3; k++) {
            KR_PUSH(indices, face->mIndices[k]);
        }
    }
    size_t accessor =
        kr_glb_add_accessor(&c->glb, indices.items, KR_GLTF_UNSIGNED_INT, indices.count, 1);
    free(indices.items);
    return accessor;
}

static float add_joint(skin *s, size_t node, const struct aiMatrix4x4 *inverse_bind) {
    matrix m = {{[0] = 1, [5] = 1, [10] = 1, [15] = 1}};
    if (inverse_bind) {
        kr_assimp_matrix_to_floats(inverse_bind, m.numbers);
    }
    KR_PUSH(s->nodes, (uint32_t)node);
    KR_PUSH(s->inverse_binds, m);
    return (float)(s->nodes.count - 1);
}

static size_t count_sets(const struct aiMesh *mesh) {
    unsigned *counts = KR_NEW(unsigned, mesh->mNumVertices);
    size_t most = 1;
    for (unsigned b = 0; b < mesh->mNumBones; b++) {
        for (unsigned i = 0; i < mesh->mBones[b]->mNumWeights; i++) {
            struct aiVertexWeight weight = mesh->mBones[b]->mWeights[i];
            if (weight.mWeight > 0 && weight.mVertexId < mesh->mNumVertices &&
                ++counts[weight.mVertexId] > most) {
                most = counts[weight.mVertexId];
            }
        }
    }
    free(counts);
    return (most + SET_WIDTH - 1) / SET_WIDTH;
}

// By set, then vertex, then place in the set.
typedef struct {
    size_t vertex_count;
    float *joints, *weights;
    unsigned *used; // by vertex
} influences;

static void add_influence(influences *all, size_t vertex, float joint, float weight) {
    size_t slot = all->used[vertex]++;
    size_t at = (slot / SET_WIDTH * all->vertex_count + vertex) * SET_WIDTH + slot % SET_WIDTH;
    all->joints[at] = joint;
    all->weights[at] = weight;
}

static void add_bone(kr_converter *c, const struct aiBone *bone, skin *s, influences *all) {
    int32_t node = kr_name_index_find(&c->nodes_by_name, bone->mName.data);
    if (node < 0) {
        kr_convert_leave_out(c, "bones that are not among its nodes");
        return;
    }
    float joint = -1;
    for (unsigned i = 0; i < bone->mNumWeights; i++) {
        struct aiVertexWeight weight = bone->mWeights[i];
        if (weight.mWeight > 0 && weight.mVertexId < all->vertex_count) {
            joint = joint < 0 ? add_joint(s, (size_t)node, &bone->mOffsetMatrix) : joint;
            add_influence(all, weight.mVertexId, joint, weight.mWeight);
        }
    }
}

// A vertex that no bone moves stays with the mesh's own node.
static void convert_bones(kr_converter *c, const struct aiMesh *mesh, size_t own_node, skin *s,
                          cJSON *attributes) {
    size_t sets = count_sets(mesh);
    size_t set_size = (size_t)mesh->mNumVertices * SET_WIDTH;
    influences all = {mesh->mNumVertices, KR_NEW(float, sets *set_size),
                      KR_NEW(float, sets *set_size), KR_NEW(unsigned, mesh->mNumVertices)};
    for (unsigned b = 0; b < mesh->mNumBones; b++) {
        add_bone(c, mesh->mBones[b], s, &all);
    }
    float own_joint = -1;
    for (size_t i = 0; i < all.vertex_count; i++) {
        if (all.used[i] == 0) {
            own_joint = own_joint < 0 ? add_joint(s, own_node, NULL) : own_joint;
            add_influence(&all, i, own_joint, 1);
        }
    }
    for (size_t set = 0; set < sets; set++) {
        add_attribute(c, attributes, "JOINTS", (int)set,
                      kr_duplicate(all.joints + set * set_size, set_size, sizeof(float)),
                      all.vertex_count, SET_WIDTH);
        add_attribute(c, attributes, "WEIGHTS", (int)set,
                      kr_duplicate(all.weights + set * set_size, set_size, sizeof(float)),
                      all.vertex_count, SET_WIDTH);
    }
    free(all.joints);
    free(all.weights);
    free(all.used);
}

// The library names an FBX target "channel.shape", and the two are mostly the same.
static void name_target(cJSON *mesh, const char *name) {
    size_t half = strlen(name) / 2;
    bool is_doubled = name[half] == '.' && strncmp(name, name + half + 1, half) == 0;
    kr_glb_append_text(kr_glb_object(mesh, "extras"), "targetNames",
                       is_doubled ? name + half + 1 : name);
}

static void convert_targets(kr_converter *c, const struct aiMesh *mesh, cJSON *json,
                            cJSON *primitive) {
    size_t count = mesh->mNumVertices;
    bool names_them = !kr_json_member(json, "extras");
    for (unsigned i = 0; i < mesh->mNumAnimMeshes; i++) {
        const struct aiAnimMesh *shape = mesh->mAnimMeshes[i];
        cJSON *target = kr_glb_append(primitive, "targets");
        if (names_them) {
            name_target(json, shape->mName.data);
        }
        if (shape->mNumVertices != count || !shape->mVertices) {
            kr_convert_leave_out(c, "morph targets that do not fit their mesh");
            continue;
        }
        add_attribute(c, target, "POSITION", -1,
                      copy_vectors(shape->mVertices, mesh->mVertices, count), count, 3);
        if (shape->mNormals && mesh->mNormals) {
            add_attribute(c, target, "NORMAL", -1,
                          copy_vectors(shape->mNormals, mesh->mNormals, count), count, 3);
        }
    }
}

static void add_skin(kr_converter *c, const skin *s, cJSON *node) {
    cJSON *json = kr_glb_append(c->glb.root, "skins");
    for (size_t i = 0; i < s->nodes.count; i++) {
        kr_glb_append_number(json, "joints", s->nodes.items[i]);
    }
    kr_glb_set_index(json, "inverseBindMatrices",
                     kr_glb_add_accessor(&c->glb, s->inverse_binds.items, KR_GLTF_FLOAT,
                                         s->nodes.count, MATRIX));
    kr_glb_set_index(node, "skin", c->skin_count++);
}

static bool has_bones(const kr_converter *c, const struct aiNode *node) {
    bool found = false;
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
        found |= c->scene->mMeshes[node->mMeshes[i]]->mNumBones > 0;
    }
    return found;
}

static void convert_mesh(kr_converter *c, size_t index) {
    kr_converted_node own = c->nodes.items[index];
    cJSON *json = kr_glb_append(c->glb.root, "meshes");
    bool is_skinned = has_bones(c, own.node);
    skin s = {0};
    for (unsigned i = 0; i < own.node->mNumMeshes; i++) {
        const struct aiMesh *mesh = c->scene->mMeshes[own.node->mMeshes[i]];
        if (mesh->mNumVertices == 0) {
            continue;
        }
        cJSON *primitive = kr_glb_append(json, "primitives");
        cJSON *attributes = kr_glb_object(primitive, "attributes");
        kr_glb_set_index(primitive, "material", mesh->mMaterialIndex);
        kr_glb_set_index(primitive, "indices", convert_faces(c, mesh));
        convert_vertices(c, mesh, attributes);
        convert_targets(c, mesh, json, primitive);
        if (is_skinned) {
            convert_bones(c, mesh, index, &s, attributes);
        }
    }
    kr_glb_set_index(own.json, "mesh", c->mesh_count++);
    if (s.nodes.count > 0) {
        add_skin(c, &s, own.json);
    }
    free(s.nodes.items);
    free(s.inverse_binds.items);
}

static bool have_same_meshes(const struct aiNode *a, const struct aiNode *b) {
    return a->mNumMeshes == b->mNumMeshes &&
           memcmp(a->mMeshes, b->mMeshes, a->mNumMeshes * sizeof *a->mMeshes) == 0;
}

void kr_convert_meshes(kr_converter *converter) {
    struct {
        const struct aiNode *node;
        size_t mesh;
    } *first_uses = kr_allocate(converter->scene->mNumMeshes, sizeof *first_uses);
    for (size_t i = 0; i < converter->nodes.count; i++) {
        const struct aiNode *node = converter->nodes.items[i].node;
        if (node->mNumMeshes == 0) {
            continue;
        }
        __typeof__(first_uses) first = &first_uses[node->mMeshes[0]];
        if (first->node && have_same_meshes(first->node, node) && !has_bones(converter, node)) {
            kr_glb_set_index(converter->nodes.items[i].json, "mesh", first->mesh);
            continue;
        }
        first->node = node;
        first->mesh = converter->mesh_count;
        convert_mesh(converter, i);
    }
    free(first_uses);
}

size_t kr_convert_count_targets(const kr_converter *converter, const struct aiNode *node) {
    size_t most = 0;
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
        size_t count = converter->scene->mMeshes[node->mMeshes[i]]->mNumAnimMeshes;
        most = count > most ? count : most;
    }
    return most;
}
