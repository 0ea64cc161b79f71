// Where a node's mesh is drawn: once, under a skin, or at each of EXT_mesh_gpu_instancing's places.
#include "base/limits.h"
#include "import/gltf/reader.h"

// What a copy of a mesh costs, counted against the limit on numbers.
enum { NUMBERS_A_COPY = 30 };

static void read_skin_joints(kr_gltf_reader *reader, const cJSON *json, kr_skin *skin) {
    kr_gltf *gltf = &reader->gltf;
    const kr_gltf_accessor *matrices =
        kr_gltf_accessor_at(&reader->accessors, kr_json_member(json, "inverseBindMatrices"),
                            KR_GLTF_WIDEST, KR_GLTF_WIDEST);
    const cJSON *joints = kr_gltf_array(gltf, json, "joints");
    KR_JSON_FOR_EACH(index, joints) {
        size_t node = kr_gltf_index(gltf, KR_GLTF_NODES, index);
        if (node == KR_GLTF_NONE) {
            kr_gltf_fail(gltf, index, "must name a node");
            return;
        }
        if (matrices && skin->count == matrices->count) {
            kr_gltf_fail(gltf, json, "has more joints than inverse bind matrices");
            return;
        }
        kr_skin_joint joint = {reader->nodes[node].joint, kr_affine_identity()};
        if (matrices) {
            double matrix[KR_GLTF_WIDEST] = {0};
            kr_gltf_read_finite(gltf, matrices, skin->count, matrix);
            joint.inverse_bind = kr_gltf_affine(matrix);
        }
        KR_PUSH(*skin, joint);
    }
}

// Among the prototype's skins, or KR_NONE.
static int32_t find_skin(kr_gltf_reader *reader, const cJSON *node, const kr_gltf_mesh *mesh) {
    kr_gltf *gltf = &reader->gltf;
    kr_prototype *prototype = reader->prototype;
    size_t index = kr_gltf_index(gltf, KR_GLTF_SKINS, kr_json_member(node, "skin"));
    if (index == KR_GLTF_NONE || mesh->joints_named == 0) {
        return KR_NONE;
    }
    if (reader->skins[index] == 0) {
        kr_skin skin = {0};
        read_skin_joints(reader, gltf->lists[KR_GLTF_SKINS].items[index], &skin);
        KR_PUSH(prototype->skins, skin);
        reader->skins[index] = (uint32_t)prototype->skins.count;
    }
    size_t joint_count = prototype->skins.items[reader->skins[index] - 1].count;
    if (joint_count < mesh->joints_named) {
        kr_gltf_fail(gltf, node, "has a skin of %zu joint%s, but its mesh names joint %zu",
                     joint_count, kr_plural(joint_count), mesh->joints_named - 1);
    }
    kr_gltf_spend(gltf, joint_count); // each use has matrices of its own
    return (int32_t)reader->skins[index] - 1;
}

static bool add_use(kr_gltf_reader *reader, kr_mesh_use use) {
    kr_import *import = reader->gltf.import;
    kr_prototype *prototype = reader->prototype;
    const kr_surface *surface = &prototype->meshes.items[use.mesh].surface;
    reader->triangles_drawn += surface->triangles.count;
    if (prototype->mesh_uses.count >= KR_MAX_PARTS || reader->triangles_drawn > KR_MAX_SHAPES) {
        return kr_import_fail_at(import, "limit", kr_import_place(import),
                                 "its copies of meshes pass the limit of %d, or of %d triangles",
                                 KR_MAX_PARTS, KR_MAX_SHAPES);
    }
    KR_PUSH(prototype->mesh_uses, use);
    bool deforms = use.skin != KR_NONE || use.first_morph != 0; // so it has vertices of its own
    return kr_gltf_spend(&reader->gltf,
                         NUMBERS_A_COPY + (deforms ? 3 * surface->vertices.count : 0));
}

static void add_instances(kr_gltf_reader *reader, const cJSON *attributes, kr_mesh_use use) {
    static const char *const names[] = {"TRANSLATION", "ROTATION", "SCALE"};
    const kr_gltf *gltf = &reader->gltf;
    const kr_gltf_accessor *accessors[KR_COUNT(names)];
    size_t count = KR_GLTF_NONE;
    for (kr_clip_path path = 0; path < KR_COUNT(names); path++) {
        const cJSON *index = kr_json_member(attributes, names[path]);
        size_t width = kr_clip_path_width(path);
        accessors[path] = kr_gltf_accessor_at(&reader->accessors, index, width, width);
        if (accessors[path] && count != KR_GLTF_NONE && accessors[path]->count != count) {
            kr_gltf_fail(gltf, attributes, "must all have one count");
        }
        count = accessors[path] ? accessors[path]->count : count;
    }
    KR_JSON_FOR_EACH(attribute, attributes) {
        if (attribute->string[0] == '_') {
            kr_import_leave_out(gltf->import, "the instances' attribute %s", attribute->string);
        }
    }
    count = count == KR_GLTF_NONE ? 1 : count;
    for (size_t i = 0; i < count && kr_gltf_is_sound(gltf); i++) {
        double values[KR_COUNT(names)][4] = {{0}, {0, 0, 0, 1}, {1, 1, 1}};
        for (size_t path = 0; path < KR_COUNT(names); path++) {
            if (accessors[path]) {
                kr_gltf_read_finite(gltf, accessors[path], i, values[path]);
            }
        }
        use.anchor.offset =
            kr_trs_to_affine((kr_trs){kr_vec3_from_doubles(values[KR_CLIP_TRANSLATION]),
                                      kr_gltf_quaternion(values[KR_CLIP_ROTATION]),
                                      kr_vec3_from_doubles(values[KR_CLIP_SCALE])});
        add_use(reader, use);
    }
}

void kr_gltf_draw_node(kr_gltf_reader *reader, size_t node) {
    kr_gltf *gltf = &reader->gltf;
    const cJSON *json = gltf->lists[KR_GLTF_NODES].items[node];
    size_t index = kr_gltf_index(gltf, KR_GLTF_MESHES, kr_json_member(json, "mesh"));
    const kr_gltf_mesh *mesh = index == KR_GLTF_NONE ? NULL : kr_gltf_read_mesh(reader, index);
    if (!mesh || mesh->is_empty) {
        return;
    }
    uint32_t joint = reader->nodes[node].joint;
    kr_mesh_use use = {.mesh = mesh->index,
                       .anchor = {joint, KR_NO_CSG, kr_affine_identity()},
                       .skin = find_skin(reader, json, mesh),
                       .first_morph = reader->nodes[node].morph_count > 0 ? joint + 1 : 0};
    const cJSON *instancing = kr_gltf_extension(gltf, json, "EXT_mesh_gpu_instancing");
    if (instancing && use.skin != KR_NONE) {
        kr_import_leave_out(gltf->import, "instances of a skinned mesh");
        instancing = NULL;
    }
    if (instancing) {
        add_instances(reader, kr_gltf_object(gltf, instancing, "attributes"), use);
    } else {
        add_use(reader, use);
    }
}
