// How large a prototype is, with its joints at rest.
#include "scene/prototype.h"

enum { MOST_MEASURED_TRIANGLES = 20000000 };

kr_affine *kr_prototype_rest_pose(const kr_prototype *prototype) {
    kr_affine *pose = KR_NEW(kr_affine, prototype->nodes.count);
    pose[0] = kr_affine_identity();
    for (size_t i = 1; i < prototype->nodes.count; i++) {
        const kr_anchor *anchor = &prototype->nodes.items[i].anchor;
        pose[i] = kr_affine_compose(pose[anchor->node], anchor->offset);
    }
    return pose;
}

kr_bounds kr_prototype_run_bounds(const kr_prototype *prototype, size_t index,
                                  const kr_affine *pose) {
    const kr_triangle_run *run = &prototype->runs.items[index];
    kr_affine to_prototype = kr_affine_compose(pose[run->anchor.node], run->anchor.offset);
    kr_bounds bounds = kr_bounds_empty();
    for (size_t i = run->first; i < run->first + run->count; i++) {
        for (int k = 0; k < 3; k++) {
            kr_vec3 corner =
                prototype->vertices.items[prototype->triangles.items[i].corners[k]].position;
            bounds = kr_bounds_add(bounds, kr_affine_apply(&to_prototype, corner));
        }
    }
    return bounds;
}

// `maps` take the mesh to the prototype by each of the skin's joints.
static kr_vec3 skin_vertex(const kr_prototype_mesh *mesh, uint32_t vertex, const kr_affine *maps) {
    const kr_deformer *deformer = &mesh->deformer;
    kr_vec3 position = mesh->surface.vertices.items[vertex].position;
    kr_vec3 sum = kr_vec3_splat(0);
    double total = 0;
    for (size_t i = 0; i < deformer->influence_count; i++) {
        kr_influence influence = deformer->influences[vertex * deformer->influence_count + i];
        if (influence.weight > 0) {
            kr_vec3 moved = kr_affine_apply(&maps[influence.joint], position);
            sum = kr_vec3_add_scaled(sum, moved, influence.weight);
            total += influence.weight;
        }
    }
    return total > 0 ? kr_vec3_scale(sum, 1 / total) : kr_affine_apply(&maps[0], position);
}

// With no skin, `maps` holds just one map.
static kr_bounds mesh_bounds(const kr_prototype_mesh *mesh, const kr_skin *skin,
                             const kr_affine *maps) {
    const kr_surface *surface = &mesh->surface;
    kr_bounds bounds = kr_bounds_empty();
    for (size_t i = 0; i < 3 * surface->triangles.count; i++) {
        uint32_t vertex = surface->triangles.items[i / 3].corners[i % 3];
        kr_vec3 position = surface->vertices.items[vertex].position;
        bounds = kr_bounds_add(bounds, skin ? skin_vertex(mesh, vertex, maps)
                                            : kr_affine_apply(maps, position));
    }
    return bounds;
}

static kr_bounds skinned_bounds(const kr_prototype_mesh *mesh, const kr_skin *skin,
                                const kr_affine *pose) {
    kr_affine *maps = KR_NEW(kr_affine, skin->count);
    for (size_t i = 0; i < skin->count; i++) {
        maps[i] = kr_affine_compose(pose[skin->items[i].node], skin->items[i].inverse_bind);
    }
    kr_bounds bounds = mesh_bounds(mesh, skin, maps);
    free(maps);
    return bounds;
}

// Where instances multiply the triangles past MOST_MEASURED_TRIANGLES, each mesh's box stands for
// it.
static kr_bounds mesh_use_bounds(const kr_prototype *prototype, const kr_affine *pose) {
    bool is_exact = kr_prototype_triangle_count(prototype) <= MOST_MEASURED_TRIANGLES;
    kr_affine identity = kr_affine_identity();
    kr_bounds *boxes = KR_NEW(kr_bounds, prototype->meshes.count);
    for (size_t i = 0; !is_exact && i < prototype->meshes.count; i++) {
        boxes[i] = mesh_bounds(&prototype->meshes.items[i], NULL, &identity);
    }
    kr_bounds bounds = kr_bounds_empty();
    for (size_t i = 0; i < prototype->mesh_uses.count; i++) {
        const kr_mesh_use *use = &prototype->mesh_uses.items[i];
        const kr_prototype_mesh *mesh = &prototype->meshes.items[use->mesh];
        const kr_skin *skin = kr_prototype_skin_of(prototype, use);
        kr_affine map = kr_affine_compose(pose[use->anchor.node], use->anchor.offset);
        if (skin) {
            bounds = kr_bounds_join(bounds, skinned_bounds(mesh, skin, pose));
        } else if (is_exact) {
            bounds = kr_bounds_join(bounds, mesh_bounds(mesh, NULL, &map));
        } else {
            bounds = kr_bounds_join(bounds, kr_bounds_transform(&map, boxes[use->mesh]));
        }
    }
    free(boxes);
    return bounds;
}

kr_bounds kr_prototype_own_bounds(const kr_prototype *prototype, const kr_affine *pose) {
    kr_bounds bounds = mesh_use_bounds(prototype, pose);
    for (size_t i = 0; i < prototype->solids.count; i++) {
        const kr_prototype_solid *own = &prototype->solids.items[i];
        kr_solid solid = kr_solid_transform(&pose[own->node], own->solid);
        bounds = kr_bounds_join(bounds, kr_solid_bounds(&solid));
    }
    for (size_t i = 0; i < prototype->runs.count; i++) {
        bounds = kr_bounds_join(bounds, kr_prototype_run_bounds(prototype, i, pose));
    }
    return bounds;
}

static kr_bounds measure(const kr_prototype *prototypes, size_t index, kr_bounds *known,
                         bool *is_known) {
    const kr_prototype *prototype = &prototypes[index];
    if (is_known[index]) {
        return known[index];
    }
    kr_affine *pose = kr_prototype_rest_pose(prototype);
    kr_bounds bounds = kr_prototype_own_bounds(prototype, pose);
    for (size_t i = 0; i < prototype->nodes.count; i++) {
        const kr_prototype_node *node = &prototype->nodes.items[i];
        if (node->kind == KR_NODE_INSTANCE) {
            kr_bounds inner = measure(prototypes, prototype->includes.items[node->include].target,
                                      known, is_known);
            if (!kr_bounds_is_empty(inner)) {
                bounds = kr_bounds_join(bounds, kr_bounds_transform(&pose[i], inner));
            }
        }
    }
    free(pose);
    is_known[index] = true;
    known[index] = bounds;
    return bounds;
}

bool kr_prototypes_fit_heights(kr_prototype *prototypes, size_t count, kr_log *log) {
    kr_bounds *known = KR_NEW(kr_bounds, count);
    bool *is_known = KR_NEW(bool, count);
    bool fitted = true;
    for (size_t m = 0; m < count; m++) {
        for (size_t i = 0; i < prototypes[m].nodes.count; i++) {
            kr_prototype_node *node = &prototypes[m].nodes.items[i];
            if (node->height == 0) {
                continue;
            }
            kr_bounds box = measure(prototypes, prototypes[m].includes.items[node->include].target,
                                    known, is_known);
            double scale = node->height / (box.high.y - box.low.y);
            kr_vec3 foot = kr_bounds_centre(box);
            foot.y = box.low.y;
            if (isnormal(scale) && scale > 0) {
                node->anchor.offset = kr_affine_compose(
                    node->anchor.offset, kr_affine_scaling(scale, kr_vec3_scale(foot, -scale)));
            } else {
                kr_log_error(log, "bad-value", node->place, "this model has no height to fit");
                fitted = false;
            }
        }
    }
    free(is_known);
    free(known);
    return fitted;
}
