// What one scene file says, with its fixed transforms multiplied out. Indices are its own.
#ifndef KR_SCENE_MODULE_H
#define KR_SCENE_MODULE_H

#include "base/source.h"
#include "base/text.h"
#include "geom/surface.h"
#include "model/clip.h"
#include "scene/binding.h"
#include "scene/reference.h"
#include "scene/texture.h"
#include "snapshot/snapshot.h"

typedef enum { KR_NODE_ROOT, KR_NODE_JOINT, KR_NODE_INSTANCE } kr_node_kind;

// Where something hangs.
typedef struct {
    uint32_t node;
    int32_t csg;      // the CSG node that it is part of, or KR_NO_CSG
    kr_affine offset; // into the node's space
} kr_anchor;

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
} kr_module_node;

typedef struct {
    kr_solid solid; // in the node's space
    uint32_t node;
    int32_t csg;
} kr_module_solid;

// Consecutive triangles with one anchor.
typedef struct {
    kr_anchor anchor;
    kr_place place;
    size_t first, count;
} kr_triangle_run;

// What only the top-level file decides.
typedef struct {
    bool has_camera;
    bool frames_action; // for want of a camera, what moves is framed and not the whole scene
    kr_camera camera;
    kr_place camera_place;
    kr_vec3 background, ambient;
    KR_ARRAY(kr_light) lights;
} kr_setting;

typedef struct {
    const kr_source *source;
    kr_setting setting;
    KR_ARRAY(kr_material) materials;
    kr_text_list material_names;    // of those that were declared; NULL for none
    KR_ARRAY(kr_module_node) nodes; // in file order; the root is first
    KR_ARRAY(kr_module_solid) solids;
    KR_ARRAY(kr_surface_vertex) vertices;
    KR_ARRAY(kr_triangle) triangles;
    KR_ARRAY(kr_triangle_run) runs;
    KR_ARRAY(kr_csg_node) csg_nodes;
    kr_references includes, key_files, textures;
    KR_ARRAY(kr_texture_file) own_textures; // numbered after `textures`
} kr_module;

// With its root alone.
kr_module kr_module_start(const kr_source *source);
void kr_module_release(kr_module *module);

// As one run of triangles, whose materials count from `material`.
void kr_module_add_surface(kr_module *module, const kr_surface *surface, kr_anchor anchor,
                           kr_place place, uint32_t material);

// measure.c
// From each node's space to the module's, with no keys. The caller frees it.
kr_affine *kr_module_rest_pose(const kr_module *module);
kr_bounds kr_module_run_bounds(const kr_module *module, size_t index, const kr_affine *pose);
// Without its instances.
kr_bounds kr_module_own_bounds(const kr_module *module, const kr_affine *pose);
// Scales the instances that have a `height`, and stands them on their origins. The modules are as
// kr_scene_expand takes them.
bool kr_modules_fit_heights(kr_module *modules, size_t count, kr_log *log);

#endif
