// A scene: every file's shapes and joints, with instances expanded.
#ifndef KR_SCENE_SCENE_H
#define KR_SCENE_SCENE_H

#include "scene/deform.h"
#include "scene/joint_index.h"
#include "scene/prototype.h"

// Each instance of a file has joints of its own. Nodes are in depth-first order.
typedef struct {
    kr_node_kind kind;
    const char *name; // a joint's name, or a file's path
    kr_place place;
    uint32_t parent;     // the root is node 0, and its own parent
    uint32_t end;        // the first later node that does not hang on it
    kr_affine offset;    // world = parent's world * offset * a joint's key
    kr_binding binding;  // KR_UNBOUND unless keys move the node
    bool flattened;      // by a singular fixed matrix, here or above
    size_t shape_count;  // that hang directly on it
    const kr_rest *rest; // a model's joint's; else NULL
} kr_node;

// The name of the morph target that the joint stands for, or NULL.
static inline const char *kr_node_morph(const kr_node *node) {
    return node->rest ? node->rest->morph : NULL;
}

// The key that gives the joint this transform in its parent.
static inline kr_affine kr_node_key_of_local(const kr_node *node, kr_affine local) {
    return node->rest ? kr_affine_compose(node->rest->inverse, local) : local;
}

typedef struct {
    kr_body body; // in the node's space
    uint32_t node;
    // NULL if it is rigid. Otherwise `body` is its shape at rest, and kr_deform gives the moved
    // one.
    const kr_deformation *deformation;
    uint32_t model_root; // the node from which the deformation's nodes count
} kr_scene_body;

// One of the files that are drawn.
typedef struct {
    const kr_source *source;
    size_t instance_count;           // in the whole scene
    size_t shape_count, joint_count; // its own, in one instance
    KR_ARRAY(uint32_t) includes;     // the file that each of its #model lines draws, in order
    kr_usage usage;
} kr_scene_file;

// A light that a joint carries.
typedef struct {
    uint32_t light; // among the setting's, where it is in the joint's space
    uint32_t node;
} kr_light_mount;

typedef struct {
    size_t solids[KR_SOLID_KINDS];
    size_t triangles;
} kr_shape_counts;

typedef struct {
    KR_ARRAY(kr_source *) sources;
    kr_text_list names;        // owns the joints' names
    KR_ARRAY(kr_rest *) rests; // and their rest poses
    kr_setting setting;
    kr_assets assets;
    KR_ARRAY(kr_texture_file) texture_files; // what assets.textures is to be decoded from
    KR_ARRAY(kr_material) materials;
    kr_text_list material_names; // NULL for none
    size_t first_own_material;   // of the top-level file
    KR_ARRAY(kr_clip) clips;
    KR_ARRAY(kr_node) nodes;
    uint32_t own_node_count; // the nodes after these are of scenes that only particles show
    KR_ARRAY(kr_prototype_solid) solids; // the leaves of a CSG tree are next to each other
    KR_ARRAY(kr_scene_body) bodies;
    KR_ARRAY(int32_t) csg_roots; // by CSG node
    kr_shape_counts counts;
    KR_ARRAY(kr_scene_file) files; // each after those that it draws, so the top-level one is last
    kr_text_list fonts;            // as the prototypes'; one may come more than once
    KR_ARRAY(kr_mounted_camera) cameras; // of each model's first instance
    KR_ARRAY(kr_light_mount) light_mounts;

    // What the bodies' deformations consist of.
    KR_ARRAY(kr_deformation *) deformations;
    KR_ARRAY(kr_deformable *) deformables;
    KR_ARRAY(kr_skin) skins;

    kr_joint_index joint_index; // a morph target's joint is also under the target's name
    kr_name_index material_index;
} kr_scene;

void kr_scene_release(kr_scene *scene);

// The node whose shapes a joint's keys move: the joint itself, or a morph target's mesh.
static inline uint32_t kr_scene_moved_node(const kr_scene *scene, uint32_t joint) {
    const kr_node *node = &scene->nodes.items[joint];
    return kr_node_morph(node) ? node->parent : joint;
}

// For code that knows only rigid shapes: the joint that moves a skinned body's triangle most.
// `to_joint` gets the map from the asset's space to that joint's.
uint32_t kr_scene_find_bone(const kr_scene *scene, const kr_scene_body *skinned, size_t triangle,
                            kr_affine *to_joint);

size_t kr_scene_joint_count(const kr_scene *scene);
// These two give the first such node, or 0. Names match exactly, or else ignoring case.
uint32_t kr_scene_find_joint(const kr_scene *scene, const char *name);
uint32_t kr_scene_first_actor(const kr_scene *scene);
// As kr_suggest.
char *kr_scene_suggest_joint(const kr_scene *scene, const char *name);
// The first node of each name and binding, in order. The caller frees them.
uint32_t *kr_scene_list_distinct_joints(const kr_scene *scene, size_t *count);

// The names of the morph targets, each once, ending with NULL. The caller frees just the list.
const char **kr_scene_list_morphs(const kr_scene *scene);

// A model's camera, by its name or else its joint's; NULL if there is none.
const kr_mounted_camera *kr_scene_find_camera(const kr_scene *scene, const char *name);

// Around what hangs directly on each node, given the nodes' world matrices. A skinned vertex counts
// for the joint that moves it most. The caller frees it.
kr_bounds *kr_scene_node_bounds(const kr_scene *scene, const kr_affine *world);
// Likewise, but quicker for a crowd of skins, by leaving out some of their vertices.
kr_bounds *kr_scene_rough_node_bounds(const kr_scene *scene, const kr_affine *world);

#endif
