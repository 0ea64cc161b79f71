#include "anim/surfaces.h"

#include "base/limits.h"
#include "geom/tessellate.h"
#include "scene/select.h"

#include <string.h>
#include <strings.h>

enum { SEGMENTS = 32 };

typedef struct {
    const kr_scene *scene;
    kr_surface_form form;
    bool *picks_node, *picks_material;
    bool picks_any_material;
    uint32_t own_nodes;
    uint32_t *anchors;  // by node: the nearest at or above it that moves
    kr_affine *offsets; // by node: into its anchor's space
    uint32_t *slots;    // by anchor: its collider's index plus one
    kr_mesh unit_shapes[KR_SOLID_KINDS];
    KR_ARRAY(kr_collider) colliders;
    kr_surfaces surfaces;
    size_t shape_count;
} gathering;

static void pick(gathering *g, const char *name) {
    const kr_scene *scene = g->scene;
    kr_node_list tops = kr_scene_select(scene, name, 0, g->own_nodes);
    for (size_t i = 0; i < tops.count; i++) {
        memset(&g->picks_node[tops.items[i]], true,
               scene->nodes.items[tops.items[i]].end - tops.items[i]);
    }
    for (size_t i = 0; tops.count == 0 && i < scene->material_names.count; i++) {
        const char *own = scene->material_names.items[i];
        g->picks_material[i] |= own && strcasecmp(own, name) == 0;
        g->picks_any_material |= g->picks_material[i];
    }
    free(tops.items);
}

static void find_anchors(gathering *g) {
    for (uint32_t i = 0; i < g->own_nodes; i++) {
        const kr_node *node = &g->scene->nodes.items[i];
        bool is_anchor = i == 0 || kr_binding_moves(node->binding);
        g->anchors[i] = is_anchor ? i : g->anchors[node->parent];
        g->offsets[i] = is_anchor ? kr_affine_identity()
                                  : kr_affine_compose(g->offsets[node->parent], node->offset);
    }
}

static bool wants(gathering *g, uint32_t node, uint32_t material) {
    bool wanted = node < g->own_nodes && (g->picks_node[node] || g->picks_material[material]);
    g->shape_count += wanted;
    g->surfaces.overflows |= g->shape_count > KR_MAX_COLLIDING_SHAPES;
    return wanted && !g->surfaces.overflows;
}

static kr_collider *collider_of(gathering *g, uint32_t node) {
    uint32_t anchor = g->anchors[node];
    if (g->slots[anchor] == 0) {
        KR_PUSH(g->colliders, (kr_collider){0});
        KR_PUSH(g->surfaces.nodes, anchor);
        g->slots[anchor] = (uint32_t)g->colliders.count;
    }
    return &g->colliders.items[g->slots[anchor] - 1];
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
    if (g->form == KR_SURFACES_EXACT) {
        kr_collider_add_solid(collider, solid);
        return;
    }
    kr_mesh *mesh = &g->unit_shapes[solid.kind];
    *mesh = mesh->triangles ? *mesh : kr_tessellate(solid.kind, SEGMENTS);
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        add_facet(collider, mesh, i, &solid.frame, solid.kind == KR_TORUS ? solid.tube : 0);
    }
    g->shape_count += mesh->triangle_count;
}

// Leaves that move apart from the first are left out. Returns the solid after the tree.
static size_t add_tree(gathering *g, size_t first) {
    const kr_scene *scene = g->scene;
    const kr_module_solid *solids = scene->solids.items;
    int32_t root = scene->csg_roots.items[solids[first].csg];
    KR_ARRAY(kr_csg_leaf) leaves = {0};
    bool wanted = false;
    size_t end = first;
    for (; end < scene->solids.count && scene->csg_roots.items[solids[end].csg] == root; end++) {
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
        g->surfaces.most_leaves =
            leaves.count > g->surfaces.most_leaves ? leaves.count : g->surfaces.most_leaves;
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
        if (wants(g, placed->node, mesh->triangles[i].material)) {
            add_facet(collider_of(g, placed->node), mesh, i, &frame, 0);
        }
    }
}

static void add_shapes(gathering *g) {
    const kr_scene *scene = g->scene;
    for (size_t i = 0; i < scene->solids.count;) {
        const kr_module_solid *own = &scene->solids.items[i];
        if (own->csg != KR_NO_CSG && g->form == KR_SURFACES_EXACT) {
            i = add_tree(g, i);
            continue;
        }
        if (!kr_csg_is_subtracted(scene->assets.csg_nodes.items, own->csg)) {
            add_solid(g, own->node, own->solid);
        }
        i++;
    }
    for (size_t i = 0; i < scene->bodies.count && !g->surfaces.overflows; i++) {
        if (g->picks_any_material || g->picks_node[scene->bodies.items[i].node]) {
            add_body(g, &scene->bodies.items[i]);
        }
    }
}

kr_surfaces kr_surfaces_gather(const kr_scene *scene, const kr_joint_links *names,
                               kr_surface_form form) {
    if (names && names->count == 0) {
        return (kr_surfaces){0};
    }
    size_t count = scene->nodes.count;
    gathering g = {scene,
                   form,
                   KR_NEW(bool, count),
                   KR_NEW(bool, scene->materials.count),
                   .own_nodes = scene->own_node_count,
                   .anchors = KR_NEW(uint32_t, count),
                   .offsets = KR_NEW(kr_affine, count),
                   .slots = KR_NEW(uint32_t, count)};
    memset(g.picks_node, !names, count);
    for (size_t i = 0; names && i < names->count; i++) {
        pick(&g, names->items[i].name);
    }
    find_anchors(&g);
    add_shapes(&g);
    for (size_t i = 0; i < g.colliders.count; i++) {
        kr_collider_prepare(&g.colliders.items[i]);
    }
    for (int kind = 0; kind < KR_SOLID_KINDS; kind++) {
        kr_mesh_release(&g.unit_shapes[kind]);
    }
    free(g.picks_node);
    free(g.picks_material);
    free(g.anchors);
    free(g.offsets);
    free(g.slots);
    g.surfaces.colliders = g.colliders.items;
    return g.surfaces;
}

void kr_surfaces_release(kr_surfaces *surfaces) {
    for (size_t i = 0; i < surfaces->nodes.count; i++) {
        kr_collider_release(&surfaces->colliders[i]);
    }
    free(surfaces->colliders);
    free(surfaces->nodes.items);
}

kr_csg_scratch kr_surfaces_make_scratch(const kr_surfaces *surfaces, const kr_scene *scene) {
    return surfaces->most_leaves > 0
               ? kr_csg_scratch_create(scene->assets.csg_nodes.count, surfaces->most_leaves)
               : (kr_csg_scratch){0};
}
