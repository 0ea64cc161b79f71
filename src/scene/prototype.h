// A prototype is what one scene or model file says, with its fixed transforms multiplied out.
// Its indices are its own.
#ifndef KR_SCENE_PROTOTYPE_H
#define KR_SCENE_PROTOTYPE_H

#include "base/source.h"
#include "base/text.h"
#include "geom/surface.h"
#include "model/clip.h"
#include "model/skin.h"
#include "scene/binding.h"
#include "scene/reference.h"
#include "scene/texture.h"
#include "scene/usage.h"
#include "snapshot/snapshot.h"

typedef enum { KR_NODE_ROOT, KR_NODE_JOINT, KR_NODE_INSTANCE } kr_node_kind;

// Where something hangs.
typedef struct {
    uint32_t node;
    int32_t csg;      // the CSG node that it is part of, or KR_NO_CSG
    kr_affine offset; // into the node's space
} kr_anchor;

// A model's joint as its file poses it. The joint's offset ends with `local`, so a key of identity
// is the rest pose, and the key for any other local transform is `inverse` times that transform.
typedef struct {
    kr_affine local;   // in its parent
    kr_affine inverse; // of `local`; the identity if that has none
    // Set if the joint stands for a morph target of its parent's mesh. Nothing hangs on such a
    // joint, and the x of its local translation is the target's weight.
    char *morph;
} kr_rest;

// `rest` may be NULL.
void kr_rest_destroy(kr_rest *rest);

typedef struct {
    kr_node_kind kind;
    kr_anchor anchor;
    kr_place place;
    char *name;          // a joint's
    bool last_clip_wins; // a joint's, where several clips hold its name
    bool may_rest;       // a joint's: it is no mistake if nothing moves it
    kr_binding binding;  // a joint's
    uint32_t include;    // an instance's
    double height;       // an instance's, if it is to be fitted to that; else 0
    kr_rest *rest;       // a joint's, if it is a model's; else NULL
    int32_t clip;        // an instance's, if `has_clip`: the scene's clip that it plays
    bool has_clip;
    bool is_painted; // an instance's: all its surfaces take `paint`
    uint32_t paint;  // among the materials of the file that draws it
} kr_prototype_node;

typedef struct {
    kr_solid solid; // in the node's space
    uint32_t node;
    int32_t csg;
} kr_prototype_solid;

// Consecutive triangles with one anchor.
typedef struct {
    kr_anchor anchor;
    kr_place place;
    size_t first, count;
} kr_triangle_run;

// A model's mesh, which any number of nodes may draw. Its materials are the prototype's.
typedef struct {
    kr_surface surface;
    kr_deformer deformer;
    // As a kr_mesh's: each has an item for every vertex, or is NULL.
    float (*second_uvs)[2];
    float (*colours)[4];
    float (*tangents)[4];
} kr_prototype_mesh;

typedef struct {
    uint32_t mesh;
    kr_anchor anchor; // moves the mesh only if it has no skin
    int32_t skin;     // or KR_NONE
    // If the mesh has morph targets, the joint of the first; the others' follow it. With 0, the
    // targets are not used.
    uint32_t first_morph;
} kr_mesh_use;

// A model's camera or light, in the space of the node that carries it.
typedef struct {
    char *name;
    uint32_t node;
    kr_camera camera;
} kr_mounted_camera;

typedef struct {
    char *name; // may be NULL
    uint32_t node;
    kr_light light;
} kr_mounted_light;

// What only the top-level file decides.
typedef struct {
    bool has_camera;
    bool frames_action; // for want of a camera, what moves is framed and not the whole scene
    bool is_studio;     // it has no lights of its own, and was given the studio's
    kr_camera camera;
    kr_place camera_place;
    kr_vec3 background, ambient;
    KR_ARRAY(kr_light) lights;
} kr_setting;

typedef struct {
    const kr_source *source;
    kr_setting setting;
    KR_ARRAY(kr_material) materials;
    kr_text_list material_names;       // of those that were declared; NULL for none
    KR_ARRAY(kr_prototype_node) nodes; // in file order; the root is first
    KR_ARRAY(kr_prototype_solid) solids;
    KR_ARRAY(kr_surface_vertex) vertices;
    KR_ARRAY(kr_triangle) triangles;
    KR_ARRAY(kr_triangle_run) runs;
    KR_ARRAY(kr_csg_node) csg_nodes;
    kr_references includes, key_files, textures;
    KR_ARRAY(kr_texture_file) own_textures; // numbered after `textures`
    kr_text_list fonts; // describe those in which its text was set, for the fingerprint
    kr_usage usage;

    // Only models have these.
    KR_ARRAY(kr_prototype_mesh) meshes;
    KR_ARRAY(kr_mesh_use) mesh_uses;
    KR_ARRAY(kr_skin) skins;
    KR_ARRAY(kr_clip) clips; // in file order. Their tracks find joints by name
    KR_ARRAY(kr_mounted_camera) cameras;
    KR_ARRAY(kr_mounted_light) lights;
} kr_prototype;

// With its root alone.
kr_prototype kr_prototype_start(const kr_source *source);
void kr_prototype_release(kr_prototype *prototype);

// As one run of triangles, whose materials count from `material`.
void kr_prototype_add_surface(kr_prototype *prototype, const kr_surface *surface, kr_anchor anchor,
                              kr_place place, uint32_t material);

// Of its runs and of each use of a mesh.
size_t kr_prototype_triangle_count(const kr_prototype *prototype);
// NULL unless both the use has a skin and its mesh has weights.
const kr_skin *kr_prototype_skin_of(const kr_prototype *prototype, const kr_mesh_use *use);

// These add a model's joint, take over its name, and return its node. Add joints depth first.
uint32_t kr_prototype_add_joint(kr_prototype *prototype, uint32_t parent, char *name,
                                kr_affine local);
// `target` is copied. `weight` holds while nothing moves the joint.
uint32_t kr_prototype_add_morph(kr_prototype *prototype, uint32_t parent, char *name,
                                const char *target, double weight);

// measure.c
// From each node's space to the prototype's, with no keys. The caller frees it.
kr_affine *kr_prototype_rest_pose(const kr_prototype *prototype);
kr_bounds kr_prototype_run_bounds(const kr_prototype *prototype, size_t index,
                                  const kr_affine *pose);
// Without its instances.
kr_bounds kr_prototype_own_bounds(const kr_prototype *prototype, const kr_affine *pose);
// Scales the instances that have a `height`, and stands them on their origins. The prototypes are
// as kr_scene_expand takes them.
bool kr_prototypes_fit_heights(kr_prototype *prototypes, size_t count, kr_log *log);

#endif
