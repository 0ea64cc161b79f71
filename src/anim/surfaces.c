#include "anim/surfaces.h"

#include "base/limits.h"
#include "geom/tessellate.h"

#include <string.h>

enum { SEGMENTS = 32 };
// A list of grounds or walls up to this long is gathered name by name, so that two lists which both
// name a terrain share it. A longer one is quicker to search as one.
enum { MOST_NAMES_APART = 8 };

typedef KR_ARRAY(uint32_t) index_list;

struct kr_cached_surfaces {
    char *key;
    kr_surfaces surfaces;
    KR_ARRAY(kr_collider) colliders; // none if it joins other entries
};

struct kr_surface_gatherer {
    const kr_scene *scene;
    kr_surface_cache *cache;
    kr_mesh unit_shapes[KR_SOLID_KINDS];

    // By node; NULL until something is gathered.
    uint32_t *anchors;           // the nearest node at or above it that moves
    kr_affine *offsets;          // into its anchor's space
    index_list *solids, *bodies; // the scene's that hang on it

    // Of the entry that is being gathered; cleared after each.
    kr_cached_surfaces *entry;
    bool is_faceted;
    bool *picks_node, *picks_material;
    index_list picked_nodes, picked_materials;
    uint32_t *slots; // by anchor: its collider's index plus one
};

typedef kr_surface_gatherer gathering;

static void index_scene(gathering *g) {
    const kr_scene *scene = g->scene;
    size_t count = scene->nodes.count;
    g->anchors = KR_NEW(uint32_t, count);
    g->offsets = KR_NEW(kr_affine, count);
    g->solids = KR_NEW(index_list, count);
    g->bodies = KR_NEW(index_list, count);
    g->picks_node = KR_NEW(bool, count);
    g->picks_material = KR_NEW(bool, scene->materials.count);
    g->slots = KR_NEW(uint32_t, count);
    for (uint32_t i = 0; i < scene->own_node_count; i++) {
        const kr_node *node = &scene->nodes.items[i];
        bool is_anchor = i == 0 || kr_binding_moves(node->binding);
        g->anchors[i] = is_anchor ? i : g->anchors[node->parent];
        g->offsets[i] = is_anchor ? kr_affine_identity()
                                  : kr_affine_compose(g->offsets[node->parent], node->offset);
    }
    for (uint32_t i = 0; i < scene->solids.count; i++) {
        KR_PUSH(g->solids[scene->solids.items[i].node], i);
    }
    for (uint32_t i = 0; i < scene->bodies.count; i++) {
        KR_PUSH(g->bodies[scene->bodies.items[i].node], i);
    }
}

// With all that hangs on it.
static void pick_node(gathering *g, uint32_t top) {
    const kr_node *nodes = g->scene->nodes.items;
    for (uint32_t i = top; i < nodes[top].end && i < g->scene->own_node_count;) {
        if (g->picks_node[i]) {
            i = nodes[i].end;
            continue;
        }
        g->picks_node[i] = true;
        KR_PUSH(g->picked_nodes, i++);
    }
}

static void pick(gathering *g, const char *name) {
    kr_node_list tops = kr_scene_select(g->scene, name, 0, g->scene->own_node_count);
    for (size_t i = 0; i < tops.count; i++) {
        pick_node(g, tops.items[i]);
    }
    kr_named_list materials = kr_scene_find_materials(g->scene, name);
    for (size_t i = 0; tops.count == 0 && i < materials.count; i++) {
        g->picks_material[materials.items[i].value] = true;
        KR_PUSH(g->picked_materials, (uint32_t)materials.items[i].value);
    }
    free(tops.items);
}

static bool wants(gathering *g, uint32_t node, uint32_t material) {
    if (node >= g->scene->own_node_count || !(g->picks_node[node] || g->picks_material[material])) {
        return false;
    }
    g->entry->surfaces.overflows |= ++g->cache->shape_count > KR_MAX_COLLIDING_SHAPES;
    return !g->entry->surfaces.overflows;
}

static kr_collider *collider_of(gathering *g, uint32_t node) {
    uint32_t anchor = g->anchors[node];
    if (g->slots[anchor] == 0) {
        KR_PUSH(g->entry->colliders, (kr_collider){0});
        KR_PUSH(g->entry->surfaces.nodes, anchor);
        g->slots[anchor] = (uint32_t)g->entry->colliders.count;
    }
    return &g->entry->colliders.items[g->slots[anchor] - 1];
}

// `tube` is 0 but for a torus; see kr_tessellate.
static void add_facet(kr_collider *collider, const kr_mesh *mesh, size_t triangle,
                      const kr_affine *frame, double tube) {
    kr_facet facet;
    for (int i = 0; i < 3; i++) {
        const kr_vertex *vertex = &mesh->vertices[mesh->triangles[triangle].corners[i]];
        kr_vec3 point = kr_vec3_scale(kr_vec3_from_floats(vertex->position), 1 - tube);
        facet.corners[i] = kr_affine_apply(
            frame, kr_vec3_add_scaled(point, kr_vec3_from_floats(vertex->normal), tube));
    }
    KR_PUSH(collider->facets, facet);
}

static void add_solid(gathering *g, uint32_t node, kr_solid solid) {
    if (!wants(g, node, solid.material)) {
        return;
    }
    kr_collider *collider = collider_of(g, node);
    solid = kr_solid_transform(&g->offsets[node], solid);
    if (!g->is_faceted) {
        kr_collider_add_solid(collider, solid);
        return;
    }
    kr_mesh *mesh = &g->unit_shapes[solid.kind];
    *mesh = mesh->triangles ? *mesh : kr_tessellate(solid.kind, SEGMENTS);
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        add_facet(collider, mesh, i, &solid.frame, solid.kind == KR_TORUS ? solid.tube : 0);
    }
    g->cache->shape_count += mesh->triangle_count;
}

static bool is_in_tree(const kr_scene *scene, size_t solid, int32_t root) {
    int32_t csg = scene->solids.items[solid].csg;
    return csg != KR_NO_CSG && scene->csg_roots.items[csg] == root;
}

// Adds the whole tree that holds the leaf. Leaves that move apart from the first are left out.
// Returns the solid after the tree.
static size_t add_tree(gathering *g, size_t leaf) {
    const kr_scene *scene = g->scene;
    const kr_prototype_solid *solids = scene->solids.items;
    int32_t root = scene->csg_roots.items[solids[leaf].csg];
    size_t first = leaf;
    while (first > 0 && is_in_tree(scene, first - 1, root)) {
        first--;
    }
    KR_ARRAY(kr_csg_leaf) leaves = {0};
    bool wanted = false;
    size_t end = first;
    for (; end < scene->solids.count && is_in_tree(scene, end, root); end++) {
        uint32_t node = solids[end].node;
        wanted |= wants(g, node, solids[end].solid.material);
        kr_solid solid = kr_solid_transform(&g->offsets[node], solids[end].solid);
        if (g->anchors[node] == g->anchors[solids[first].node] &&
            !kr_mat3_is_singular(solid.frame.linear)) {
            KR_PUSH(leaves, (kr_csg_leaf){solid, solids[end].csg});
        }
    }
    if (wanted && leaves.count > 0) {
        kr_affine identity = kr_affine_identity();
        kr_collider *collider = collider_of(g, solids[first].node);
        KR_PUSH(collider->trees, kr_csg_prepare(scene->assets.csg_nodes.items, leaves.items,
                                                leaves.count, &identity));
        if (leaves.count > g->entry->surfaces.most_leaves) {
            g->entry->surfaces.most_leaves = leaves.count;
        }
    }
    free(leaves.items);
    return end;
}

static void add_body(gathering *g, const kr_scene_body *placed) {
    const kr_assets *assets = &g->scene->assets;
    if (placed->body.kind == KR_BODY_CLUSTER) {
        const kr_cluster *cluster = &assets->clusters.items[placed->body.index];
        for (size_t i = 0; i < cluster->solid_count; i++) {
            add_solid(g, placed->node, kr_solid_transform(&placed->body.frame, cluster->solids[i]));
        }
        return;
    }
    const kr_mesh *mesh = &assets->meshes.items[placed->body.index];
    kr_affine frame = kr_affine_compose(g->offsets[placed->node], placed->body.frame);
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        if (!wants(g, placed->node, mesh->triangles[i].material)) {
            continue;
        }
        uint32_t node = placed->node;
        if (placed->deformation && placed->deformation->joints) { // it rides on its main bone
            node = kr_scene_find_bone(g->scene, placed, i, &frame);
            frame = kr_affine_compose(g->offsets[node], frame);
        }
        add_facet(collider_of(g, node), mesh, i, &frame, 0);
    }
}

static int compare_indices(const void *a, const void *b) {
    return (*(const uint32_t *)a > *(const uint32_t *)b) -
           (*(const uint32_t *)a < *(const uint32_t *)b);
}

// Of `count` solids or bodies, those that may be wanted, in the scene's order.
static index_list list_candidates(const gathering *g, const index_list *by_node, size_t count) {
    index_list list = {0};
    if (g->picked_materials.count > 0) {
        for (uint32_t i = 0; i < count; i++) {
            KR_PUSH(list, i);
        }
        return list;
    }
    for (size_t i = 0; i < g->picked_nodes.count; i++) {
        const index_list *own = &by_node[g->picked_nodes.items[i]];
        for (size_t k = 0; k < own->count; k++) {
            KR_PUSH(list, own->items[k]);
        }
    }
    if (list.count > 1) {
        qsort(list.items, list.count, sizeof(uint32_t), compare_indices);
    }
    return list;
}

static void add_shapes(gathering *g) {
    const kr_scene *scene = g->scene;
    index_list solids = list_candidates(g, g->solids, scene->solids.count);
    size_t tree_end = 0;
    for (size_t i = 0; i < solids.count; i++) {
        const kr_prototype_solid *own = &scene->solids.items[solids.items[i]];
        if (solids.items[i] < tree_end) {
            continue;
        }
        if (own->csg != KR_NO_CSG && !g->is_faceted) {
            tree_end = add_tree(g, solids.items[i]);
        } else if (!kr_csg_is_subtracted(scene->assets.csg_nodes.items, own->csg)) {
            add_solid(g, own->node, own->solid);
        }
    }
    index_list bodies = list_candidates(g, g->bodies, scene->bodies.count);
    for (size_t i = 0; i < bodies.count && !g->entry->surfaces.overflows; i++) {
        add_body(g, &scene->bodies.items[bodies.items[i]]);
    }
    free(solids.items);
    free(bodies.items);
}

static void clear_picks(gathering *g) {
    for (; g->picked_nodes.count > 0; g->picked_nodes.count--) {
        g->picks_node[KR_LAST(g->picked_nodes)] = false;
    }
    for (; g->picked_materials.count > 0; g->picked_materials.count--) {
        g->picks_material[KR_LAST(g->picked_materials)] = false;
    }
}

static void fill_entry(gathering *g, const kr_joint_links *names, bool is_faceted,
                       kr_cached_surfaces *entry) {
    if (!g->anchors) {
        index_scene(g);
    }
    g->entry = entry;
    g->is_faceted = is_faceted;
    if (!names) {
        pick_node(g, 0);
    }
    for (size_t i = 0; names && i < names->count; i++) {
        pick(g, names->items[i].name);
    }
    add_shapes(g);
    for (size_t i = 0; i < entry->colliders.count; i++) {
        kr_collider_prepare(&entry->colliders.items[i]);
        KR_PUSH(entry->surfaces.colliders, &entry->colliders.items[i]);
        g->slots[entry->surfaces.nodes.items[i]] = 0;
    }
    clear_picks(g);
}

static void join_entries(gathering *g, const kr_joint_links *names, kr_surface_use use,
                         kr_surfaces *joined) {
    for (size_t i = 0; i < names->count; i++) {
        const kr_surfaces *part =
            kr_surfaces_gather(g, &(kr_joint_links){&names->items[i], 1, 1}, use);
        for (size_t k = 0; k < part->nodes.count; k++) {
            KR_PUSH(joined->nodes, part->nodes.items[k]);
            KR_PUSH(joined->colliders, part->colliders.items[k]);
        }
        if (part->most_leaves > joined->most_leaves) {
            joined->most_leaves = part->most_leaves;
        }
        joined->overflows |= part->overflows;
    }
}

// Equal for requests that get the same surfaces. The caller frees it.
static char *make_key(const kr_joint_links *names, bool is_faceted, bool is_joined) {
    kr_text key = {0};
    kr_text_append(&key, "%d%d%d", names == NULL, is_faceted, is_joined);
    for (size_t i = 0; names && i < names->count; i++) {
        kr_text_append(&key, " %zu:%s", strlen(names->items[i].name), names->items[i].name);
    }
    return kr_text_take(&key);
}

// A particle meets the obstacles on one joint in one sweep, so their lists are never joined.
const kr_surfaces *kr_surfaces_gather(kr_surface_gatherer *gatherer, const kr_joint_links *names,
                                      kr_surface_use use) {
    static const kr_surfaces none = {0};
    if (names && names->count == 0) {
        return &none;
    }
    kr_surface_cache *cache = gatherer->cache;
    bool is_joined = use != KR_SURFACES_OBSTACLES && names && names->count > 1 &&
                     names->count <= MOST_NAMES_APART;
    char *key = make_key(names, use == KR_SURFACES_WALLS, is_joined);
    int32_t found = kr_name_index_find(&cache->by_key, key);
    if (found >= 0 && strcmp(cache->entries.items[found]->key, key) == 0) {
        free(key);
        return &cache->entries.items[found]->surfaces;
    }
    kr_cached_surfaces *entry = KR_NEW(kr_cached_surfaces, 1);
    entry->key = key;
    kr_name_index_add(&cache->by_key, key, (int32_t)cache->entries.count);
    KR_PUSH(cache->entries, entry);
    if (is_joined) {
        join_entries(gatherer, names, use, &entry->surfaces);
    } else {
        fill_entry(gatherer, names, use == KR_SURFACES_WALLS, entry);
    }
    return &entry->surfaces;
}

kr_surface_gatherer *kr_surface_gatherer_create(const kr_scene *scene, kr_surface_cache *cache) {
    kr_surface_gatherer *gatherer = KR_NEW(kr_surface_gatherer, 1);
    gatherer->scene = scene;
    gatherer->cache = cache;
    return gatherer;
}

void kr_surface_gatherer_destroy(kr_surface_gatherer *gatherer) {
    for (int kind = 0; kind < KR_SOLID_KINDS; kind++) {
        kr_mesh_release(&gatherer->unit_shapes[kind]);
    }
    for (size_t i = 0; gatherer->anchors && i < gatherer->scene->nodes.count; i++) {
        free(gatherer->solids[i].items);
        free(gatherer->bodies[i].items);
    }
    free(gatherer->anchors);
    free(gatherer->offsets);
    free(gatherer->solids);
    free(gatherer->bodies);
    free(gatherer->picks_node);
    free(gatherer->picks_material);
    free(gatherer->picked_nodes.items);
    free(gatherer->picked_materials.items);
    free(gatherer->slots);
    free(gatherer);
}

void kr_surface_cache_release(kr_surface_cache *cache) {
    kr_name_index_release(&cache->by_key);
    for (size_t i = 0; i < cache->entries.count; i++) {
        kr_cached_surfaces *entry = cache->entries.items[i];
        for (size_t k = 0; k < entry->colliders.count; k++) {
            kr_collider_release(&entry->colliders.items[k]);
        }
        free(entry->colliders.items);
        free(entry->surfaces.nodes.items);
        free(entry->surfaces.colliders.items);
        free(entry->key);
        free(entry);
    }
    free(cache->entries.items);
    *cache = (kr_surface_cache){0};
}

kr_csg_scratch kr_surfaces_make_scratch(const kr_surfaces *surfaces, const kr_scene *scene) {
    return surfaces->most_leaves > 0
               ? kr_csg_scratch_create(scene->assets.csg_nodes.count, surfaces->most_leaves)
               : (kr_csg_scratch){0};
}
