// From libassimp's tree of nodes and meshes to joints and triangles.
#include "base/limits.h"
#include "base/name_set.h"
#include "import/assimp.h"

#include <assimp/scene.h>

typedef struct {
    const struct aiNode *node;
    kr_anchor anchor; // of its parent
} visit;

static kr_vec3 vector_of(struct aiVector3D v) {
    return kr_vec3_make(v.x, v.y, v.z);
}

static kr_affine map_of(const struct aiMatrix4x4 *m) {
    return (kr_affine){{{{m->a1, m->a2, m->a3}, {m->b1, m->b2, m->b3}, {m->c1, m->c2, m->c3}}},
                       kr_vec3_make(m->a4, m->b4, m->c4)};
}

static void copy_vertices(kr_import *import, const struct aiMesh *mesh, kr_surface *surface) {
    kr_affine uv_map;
    const struct aiVector3D *uvs =
        mesh->mTextureCoords[kr_import_uv_set(import, mesh->mMaterialIndex, &uv_map)];
    for (unsigned i = 0; i < mesh->mNumVertices; i++) {
        kr_surface_vertex vertex = {.position = vector_of(mesh->mVertices[i])};
        if (!(kr_vec3_length(vertex.position) <= KR_MAX_MAGNITUDE)) {
            kr_import_fail(import, "a vertex is not finite, or is past the limit of 1e30");
        }
        if (mesh->mNormals && isfinite(kr_vec3_length(vector_of(mesh->mNormals[i])))) {
            kr_vec3_to_floats(kr_vec3_unit(vector_of(mesh->mNormals[i])), vertex.normal);
        }
        kr_vec3 uv = uvs ? kr_affine_apply(&uv_map, vector_of(uvs[i])) : kr_vec3_splat(0);
        if (kr_vec3_length(uv) <= KR_MAX_MAGNITUDE) {
            vertex.uv[0] = (float)uv.x;
            vertex.uv[1] = (float)uv.y;
        }
        KR_PUSH(surface->vertices, vertex);
    }
}

static void copy_face(kr_import *import, const struct aiMesh *mesh, const unsigned *corners,
                      kr_surface *surface) {
    kr_vec3 colour = kr_vec3_splat(0);
    for (int k = 0; k < 3; k++) {
        if (corners[k] >= mesh->mNumVertices) {
            kr_import_fail(import, "a face names vertex %u, but there are %u", corners[k],
                           mesh->mNumVertices);
            return;
        }
        if (mesh->mColors[0]) {
            struct aiColor4D own = mesh->mColors[0][corners[k]];
            colour = kr_vec3_add_scaled(colour, kr_vec3_make(own.r, own.g, own.b), 1.0 / 3);
        }
    }
    uint32_t material = mesh->mColors[0] ? kr_import_tint(import, mesh->mMaterialIndex, colour)
                                         : mesh->mMaterialIndex;
    KR_PUSH(surface->triangles, (kr_triangle){{corners[0], corners[1], corners[2]}, material});
}

// An STL file holds a closed body, and some programs write it inside out.
static void turn_outwards(kr_surface *surface) {
    const kr_surface_vertex *vertices = surface->vertices.items;
    double volume = 0;
    for (size_t i = 0; i < surface->triangles.count; i++) {
        kr_vec3 p[3];
        for (int k = 0; k < 3; k++) {
            p[k] = kr_vec3_subtract(vertices[surface->triangles.items[i].corners[k]].position,
                                    vertices[0].position);
        }
        volume += kr_vec3_dot(p[0], kr_vec3_cross(p[1], p[2]));
    }
    for (size_t i = 0; i < surface->triangles.count && volume < 0; i++) {
        uint32_t *corners = surface->triangles.items[i].corners;
        uint32_t first = corners[0];
        corners[0] = corners[2];
        corners[2] = first;
    }
}

static void add_mesh(kr_import *import, const struct aiMesh *mesh, kr_anchor anchor) {
    kr_module *module = &import->message->file.module;
    if (mesh->mNumVertices == 0) {
        return;
    }
    if (mesh->mMaterialIndex >= import->scene->mNumMaterials || !mesh->mVertices) {
        kr_import_fail(import, "a part of it has no vertices, or names no material");
        return;
    }
    if (mesh->mNumBones > 0) {
        kr_import_warn(import, "its skin is dropped: the mesh keeps its pose at rest, since only "
                               "rigid parts can move");
    }
    if (mesh->mNumAnimMeshes > 0) {
        kr_import_warn(import, "its morph targets are dropped, since only rigid parts can move");
    }
    kr_surface surface = {0};
    copy_vertices(import, mesh, &surface);
    for (unsigned i = 0; i < mesh->mNumFaces; i++) {
        if (mesh->mFaces[i].mNumIndices == 3) {
            copy_face(import, mesh, mesh->mFaces[i].mIndices, &surface);
        }
    }
    if (surface.triangles.count < mesh->mNumFaces || mesh->mNumFaces == 0) {
        kr_import_warn(import, "its points and lines are left out; only faces are drawn");
    }
    if (!import->message->error && surface.triangles.count > 0) {
        if (import->is_stl) {
            turn_outwards(&surface);
        }
        // STL's normals are flat at best, and glTF asks for flat faces where it gives none.
        if (import->is_stl || (!mesh->mNormals && !import->is_gltf)) {
            kr_surface_smooth(&surface);
        }
        kr_module_add_surface(module, &surface, anchor, KR_NOWHERE, 0);
    }
    kr_surface_release(&surface);
}

// Each node of a glTF file is a joint, so that shot files can move it.
static kr_anchor add_node(kr_import *import, visit v, kr_name_set *names) {
    kr_module *module = &import->message->file.module;
    v.anchor.offset = kr_affine_compose(v.anchor.offset, map_of(&v.node->mTransformation));
    if (!kr_affine_is_within(&v.anchor.offset, KR_MAX_MAGNITUDE)) {
        kr_import_fail(import, "a node's transform is not finite, or is past the limit of 1e30");
    }
    if (!import->is_gltf) {
        return v.anchor;
    }
    const char *name = v.node->mName.data;
    KR_PUSH(module->nodes,
            (kr_module_node){.anchor = v.anchor,
                             .name = kr_name_set_claim(names, *name ? name : "node")});
    return (kr_anchor){(uint32_t)module->nodes.count - 1, KR_NO_CSG, kr_affine_identity()};
}

void kr_import_nodes(kr_import *import) {
    const struct aiScene *scene = import->scene;
    kr_name_set names = {0};
    KR_ARRAY(visit) pending = {0};
    if (scene->mRootNode) {
        KR_PUSH(pending, (visit){scene->mRootNode, {0, KR_NO_CSG, kr_affine_identity()}});
    }
    while (pending.count > 0 && !import->message->error) {
        visit v = pending.items[--pending.count];
        kr_anchor anchor = add_node(import, v, &names);
        for (unsigned i = 0; i < v.node->mNumMeshes; i++) {
            if (v.node->mMeshes[i] < scene->mNumMeshes) {
                add_mesh(import, scene->mMeshes[v.node->mMeshes[i]], anchor);
            } else {
                kr_import_fail(import, "a node names a mesh that does not exist");
            }
        }
        for (unsigned i = v.node->mNumChildren; i-- > 0;) {
            KR_PUSH(pending, (visit){v.node->mChildren[i], anchor});
        }
    }
    free(pending.items);
    kr_name_set_release(&names);
}
