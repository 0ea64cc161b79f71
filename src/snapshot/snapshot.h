// All that a renderer is told: assets that never change, and flat arrays for one instant.
#ifndef KR_SNAPSHOT_SNAPSHOT_H
#define KR_SNAPSHOT_SNAPSHOT_H

#include "base/array.h"
#include "geom/csg.h"
#include "geom/mesh.h"
#include "image/frame.h"
#include "model/camera.h"
#include "model/light.h"
#include "model/material.h"

// Many solids that move as one, so that a renderer can prepare them once.
typedef struct {
    kr_solid *solids;
    size_t solid_count;
    kr_bounds bounds;
} kr_cluster;

typedef struct {
    KR_ARRAY(kr_mesh) meshes;
    KR_ARRAY(kr_cluster) clusters;
    KR_ARRAY(kr_csg_node) csg_nodes;
    KR_ARRAY(kr_picture) textures;
} kr_assets;

typedef enum {
    KR_BODY_MESH,
    KR_BODY_CLUSTER,
    KR_BODY_OWN_MESH,     // one of the snapshot's own meshes, whose vertices last for this instant
    KR_BODY_DEFORMED_MESH // one of the snapshot's deformed meshes
} kr_body_kind;

typedef struct {
    kr_body_kind kind;
    uint32_t index;
    kr_affine frame;
} kr_body;

// One of the assets' meshes in this instant's shape. A tracer refits the asset's BVH to it.
typedef struct {
    uint32_t rest; // the asset's index
    kr_mesh mesh;  // it owns its vertices, tangents and bounds, and borrows the rest from the asset
} kr_deformed_mesh;

// The leaves of one CSG tree.
typedef struct {
    size_t first, count;
} kr_csg_range;

// A particle with no surface: a soft ball, drawn out into a streak from `tail` to `head`.
typedef struct {
    kr_vec3 head, tail;
    float radius;    // above 0
    float colour[3]; // as seen: lights do not change it
    float opacity;   // 0..1, through its middle
    bool glows;      // it adds light, and hides nothing. Otherwise it is smoke
    uint32_t seed;   // picks the lumps in smoke; keep it for a particle's whole life
} kr_sprite;

// What a ray sees that meets nothing, in place of the plain background.
typedef struct {
    bool has_zenith; // the background is then the horizon's colour
    kr_vec3 zenith;
    const kr_picture *picture; // a panorama, by longitude and latitude; borrowed. May be NULL
    const kr_plane *light;     // the same panorama in linear light, if its file held that; borrowed
} kr_sky;

// Everything is in world space, and every frame is regular.
typedef struct {
    const kr_assets *assets; // borrowed
    kr_material *materials;
    size_t material_count;
    bool film_has_glass; // in this frame or any other
    kr_light *lights;    // their number and kinds are the same in every frame
    size_t light_count;
    bool has_studio_lights; // the scene had no lights of its own, so these were made for it
    kr_camera camera;
    kr_vec3 background, ambient;
    kr_sky sky;
    KR_ARRAY(kr_sprite) sprites; // inside `bounds`
    KR_ARRAY(kr_solid) solids;
    KR_ARRAY(kr_body) bodies;
    KR_ARRAY(kr_mesh) own_meshes;
    KR_ARRAY(kr_deformed_mesh) deformed_meshes;
    KR_ARRAY(kr_csg_leaf) csg_leaves;
    KR_ARRAY(kr_csg_range) csg_trees;
    kr_bounds bounds;
} kr_snapshot;

void kr_assets_release(kr_assets *assets);
void kr_snapshot_release(kr_snapshot *snapshot);

// Adds a deformed copy of an asset, and returns it; its index is the last. The caller sets its
// bounds and all of every vertex, and the tangents if the asset has them: none is initialised.
kr_mesh *kr_snapshot_add_deformed_mesh(kr_snapshot *snapshot, uint32_t rest);

// NULL for a cluster.
const kr_mesh *kr_snapshot_mesh(const kr_snapshot *snapshot, const kr_body *body);

// For KR_BODY_MESH and KR_BODY_CLUSTER.
kr_bounds kr_assets_bounds(const kr_assets *assets, const kr_body *body);
// In the body's own space.
kr_bounds kr_snapshot_body_bounds(const kr_snapshot *snapshot, const kr_body *body);

// The working space (kr_bounds_working_space) about the camera, in which renderers compute.
kr_affine kr_snapshot_space(const kr_snapshot *snapshot);
kr_camera kr_snapshot_camera_in_space(const kr_snapshot *snapshot);

#endif
