// The shapes that things bump into or stand on, gathered by the joint that they move with. All that
// name the same shapes share one copy.
#ifndef KR_ANIM_SURFACES_H
#define KR_ANIM_SURFACES_H

#include "geom/collider.h"
#include "scene/select.h"

typedef struct {
    KR_ARRAY(uint32_t) nodes;
    KR_ARRAY(const kr_collider *) colliders; // as the nodes, each in its node's space
    size_t most_leaves;                      // of any CSG tree
    bool overflows; // with these the cache passes KR_MAX_COLLIDING_SHAPES, so some are left out
} kr_surfaces;

typedef struct kr_cached_surfaces kr_cached_surfaces;

// Owns what has been gathered. A zeroed one is empty.
typedef struct {
    KR_ARRAY(kr_cached_surfaces *) entries;
    kr_name_index by_key;
    size_t shape_count;
} kr_surface_cache;

void kr_surface_cache_release(kr_surface_cache *cache);

// Fills a cache from one scene. It borrows both.
typedef struct kr_surface_gatherer kr_surface_gatherer;

kr_surface_gatherer *kr_surface_gatherer_create(const kr_scene *scene, kr_surface_cache *cache);
void kr_surface_gatherer_destroy(kr_surface_gatherer *gatherer);

typedef enum {
    KR_SURFACES_GROUND,
    KR_SURFACES_WALLS, // solids become facets, and are taken as uncut by CSG
    KR_SURFACES_OBSTACLES
} kr_surface_use;

// `names` are of joints, with all that hangs on them, and of materials; NULL is the whole scene.
// The result belongs to the cache.
const kr_surfaces *kr_surfaces_gather(kr_surface_gatherer *gatherer, const kr_joint_links *names,
                                      kr_surface_use use);

// For one thread's sweeps. The caller releases it.
kr_csg_scratch kr_surfaces_make_scratch(const kr_surfaces *surfaces, const kr_scene *scene);

#endif
