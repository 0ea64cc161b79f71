#include "export/skins.h"

#include "export/meshing.h"

typedef KR_ARRAY(kr_triangle) triangle_list;

// By the skin's joint; without a skin, all in the first list.
static triangle_list *deal_triangles(const kr_deformation *deformation, const kr_mesh *mesh,
                                     size_t list_count) {
    const kr_deformable *deformable = deformation->deformable;
    triangle_list *lists = KR_NEW(triangle_list, list_count);
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        uint32_t joints[3] = {0};
        for (int k = 0; k < 3; k++) {
            if (deformation->joints) {
                joints[k] =
                    deformable->influences[deformable->starts[mesh->triangles[i].corners[k]]].joint;
            }
            if (k == 0 || (joints[k] != joints[0] && joints[k] != joints[k - 1])) {
                KR_PUSH(lists[joints[k]], mesh->triangles[i]);
            }
        }
    }
    return lists;
}

void kr_export_cut_skin(const kr_scene *scene, const kr_scene_body *body, const kr_affine *world,
                        const kr_material *materials, kr_rigid_pieces *pieces) {
    const kr_deformation *deformation = body->deformation;
    const kr_mesh *rest = &scene->assets.meshes.items[body->body.index];
    kr_mesh posed = *rest;
    posed.vertices = KR_NEW(kr_vertex, rest->vertex_count);
    posed.tangents =
        rest->tangents ? kr_allocate(rest->vertex_count, sizeof *rest->tangents) : NULL;
    kr_affine to_world;
    bool has_shape = kr_deform(deformation, &world[body->model_root], rest, &posed, &to_world);

    size_t count = deformation->joints ? deformation->joint_count : 1;
    triangle_list *lists = deal_triangles(deformation, rest, count);
    for (size_t i = 0; i < count; i++) {
        uint32_t node = body->model_root +
                        (deformation->joints ? deformation->joints[i].node : deformation->node);
        if (has_shape && lists[i].count > 0 && !kr_mat3_is_singular(world[node].linear)) {
            kr_affine to_node = kr_affine_compose(kr_affine_inverse(world[node]), to_world);
            posed.triangles = lists[i].items;
            posed.triangle_count = lists[i].count;
            KR_PUSH(*pieces,
                    (kr_rigid_piece){node, kr_export_mesh_surface(&posed, &to_node, materials)});
        }
        free(lists[i].items);
    }
    free(lists);
    free(posed.vertices);
    free(posed.tangents);
}
