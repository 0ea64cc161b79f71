// From glTF's tree of nodes to joints.
#include "base/limits.h"
#include "import/gltf/reader.h"

#include <string.h>

// What a joint costs, counted against the limit on numbers.
enum { NUMBERS_A_JOINT = 50 };

typedef KR_ARRAY(size_t) node_list;

static const cJSON *json_of(const kr_gltf_reader *reader, size_t node) {
    return reader->gltf.lists[KR_GLTF_NODES].items[node];
}

// Faulty items are left out.
static void append_nodes(const kr_gltf *gltf, const cJSON *indices, node_list *list) {
    KR_JSON_FOR_EACH(index, indices) {
        size_t node = kr_gltf_index(gltf, KR_GLTF_NODES, index);
        if (node != KR_GLTF_NONE) {
            KR_PUSH(*list, node);
        }
    }
}

static void append_children(const kr_gltf_reader *reader, size_t node, node_list *list) {
    const kr_gltf *gltf = &reader->gltf;
    append_nodes(gltf, kr_gltf_array(gltf, json_of(reader, node), "children"), list);
}

static void find_parents(kr_gltf_reader *reader) {
    size_t count = reader->gltf.lists[KR_GLTF_NODES].count;
    for (size_t i = 0; i < count; i++) {
        reader->nodes[i].parent = KR_GLTF_NONE;
    }
    node_list children = {0};
    for (size_t i = 0; i < count; i++) {
        children.count = 0;
        append_children(reader, i, &children);
        for (size_t k = 0; k < children.count; k++) {
            kr_gltf_node *child = &reader->nodes[children.items[k]];
            if (child->parent != KR_GLTF_NONE) {
                kr_gltf_fail(&reader->gltf, json_of(reader, children.items[k]),
                             "is listed as a child more than once");
            }
            child->parent = i;
        }
    }
    free(children.items);
}

static node_list find_parentless(const kr_gltf_reader *reader) {
    node_list nodes = {0};
    for (size_t i = 0; i < reader->gltf.lists[KR_GLTF_NODES].count; i++) {
        if (reader->nodes[i].parent == KR_GLTF_NONE) {
            KR_PUSH(nodes, i);
        }
    }
    return nodes;
}

// No node has two parents, so those that cannot be reached from above form a circle.
static void check_trees(const kr_gltf_reader *reader) {
    node_list reached = find_parentless(reader);
    size_t depth = 0;
    for (size_t i = 0; i < reached.count; depth++) {
        for (size_t end = reached.count; i < end; i++) {
            append_children(reader, reached.items[i], &reached);
        }
    }
    kr_import *import = reader->gltf.import;
    if (reached.count < reader->gltf.lists[KR_GLTF_NODES].count) {
        kr_import_fail(import, "one of its nodes is its own ancestor");
    } else if (depth > KR_MAX_NESTING) {
        kr_import_fail_at(import, "limit", kr_import_place(import),
                          "its nodes are nested past the limit of %d", KR_MAX_NESTING);
    }
    free(reached.items);
}

static node_list find_roots(const kr_gltf_reader *reader) {
    const kr_gltf *gltf = &reader->gltf;
    const kr_gltf_list *scenes = &gltf->lists[KR_GLTF_SCENES];
    if (scenes->count == 0) {
        return find_parentless(reader);
    }
    if (scenes->count > 1) {
        kr_import_leave_out(gltf->import, "all scenes but the default one");
    }
    const cJSON *scene = kr_gltf_item(gltf, KR_GLTF_SCENES, kr_json_member(gltf->root, "scene"));
    node_list roots = {0};
    append_nodes(gltf, kr_gltf_array(gltf, scene ? scene : scenes->items[0], "nodes"), &roots);
    return roots;
}

// Names the nodes of a tree that have no name yet, and appends them to `order`, depth first.
static void name_tree(kr_gltf_reader *reader, size_t root, node_list *order) {
    node_list pending = {0};
    node_list children = {0};
    KR_PUSH(pending, root);
    while (pending.count > 0) {
        size_t node = pending.items[--pending.count];
        if (reader->nodes[node].name) {
            continue;
        }
        char *name = kr_gltf_name(json_of(reader, node), "nodes", node);
        reader->nodes[node].name = kr_name_set_claim(&reader->joint_names, name);
        free(name);
        KR_PUSH(*order, node);
        for (append_children(reader, node, &children); children.count > 0; children.count--) {
            KR_PUSH(pending, KR_LAST(children));
        }
    }
    free(pending.items);
    free(children.items);
}

// Some exporters list children among a scene's roots. Those go under their parents if they can.
static void name_scene(kr_gltf_reader *reader, node_list roots, node_list *order) {
    for (int takes_children = 0; takes_children < 2; takes_children++) {
        for (size_t i = 0; i < roots.count; i++) {
            if (takes_children || reader->nodes[roots.items[i]].parent == KR_GLTF_NONE) {
                name_tree(reader, roots.items[i], order);
            }
        }
    }
}

// Some also leave a skeleton out of the scene, though its skin is in it.
static void name_skeletons(kr_gltf_reader *reader, node_list *order) {
    const kr_gltf *gltf = &reader->gltf;
    bool *is_done = KR_NEW(bool, gltf->lists[KR_GLTF_SKINS].count);
    node_list joints = {0};
    for (size_t i = 0; i < order->count; i++) {
        const cJSON *index = kr_json_member(json_of(reader, order->items[i]), "skin");
        size_t skin = kr_gltf_index(gltf, KR_GLTF_SKINS, index);
        if (skin != KR_GLTF_NONE && !is_done[skin]) {
            const cJSON *json = gltf->lists[KR_GLTF_SKINS].items[skin];
            append_nodes(gltf, kr_gltf_array(gltf, json, "joints"), &joints);
            is_done[skin] = true;
        }
    }
    for (size_t i = 0; i < joints.count; i++) {
        size_t top = joints.items[i];
        while (!reader->nodes[top].name && reader->nodes[top].parent != KR_GLTF_NONE) {
            top = reader->nodes[top].parent;
        }
        name_tree(reader, top, order);
    }
    free(joints.items);
    free(is_done);
}

// Exact unless the matrix shears. A mirror goes into the scale along x.
static kr_trs decompose(kr_affine map) {
    kr_trs trs = {.translation = map.translation};
    kr_mat3 columns = kr_mat3_transpose(map.linear);
    double sign = kr_mat3_determinant(map.linear) < 0 ? -1 : 1;
    for (int axis = 0; axis < 3; axis++) {
        double length = kr_vec3_length(kr_mat3_row(&columns, axis)) * (axis == 0 ? sign : 1);
        trs.scale.at[axis] = length;
        for (int row = 0; row < 3 && length != 0; row++) {
            map.linear.at[row][axis] /= length;
        }
    }
    trs.rotation = kr_quat_nearest(map.linear);
    return trs;
}

static kr_affine read_transform(const kr_gltf *gltf, const cJSON *node, kr_trs *rest) {
    double matrix[KR_GLTF_WIDEST];
    if (kr_gltf_numbers(gltf, node, "matrix", matrix, KR_GLTF_WIDEST)) {
        kr_affine map = kr_gltf_affine(matrix);
        *rest = decompose(map);
        return map;
    }
    double rotation[4] = {0, 0, 0, 1};
    *rest = KR_TRS_IDENTITY;
    kr_gltf_numbers(gltf, node, "translation", rest->translation.at, 3);
    kr_gltf_numbers(gltf, node, "rotation", rotation, 4);
    kr_gltf_numbers(gltf, node, "scale", rest->scale.at, 3);
    rest->rotation = kr_gltf_quaternion(rotation);
    return kr_trs_to_affine(*rest);
}

static bool make_room_for_joint(kr_gltf_reader *reader, size_t name_length) {
    kr_import *import = reader->gltf.import;
    if (reader->prototype->nodes.count >= KR_MAX_PARTS) {
        return kr_import_fail_at(import, "limit", kr_import_place(import),
                                 "it passes the limit of %d nodes and morph targets", KR_MAX_PARTS);
    }
    return kr_gltf_spend(&reader->gltf, NUMBERS_A_JOINT + name_length);
}

static void add_morphs(kr_gltf_reader *reader, size_t index) {
    const kr_gltf *gltf = &reader->gltf;
    const cJSON *json = json_of(reader, index);
    size_t mesh = kr_gltf_index(gltf, KR_GLTF_MESHES, kr_json_member(json, "mesh"));
    if (mesh == KR_GLTF_NONE) {
        return;
    }
    kr_text_list targets = kr_gltf_read_mesh(reader, mesh)->target_names;
    const cJSON *weights = kr_gltf_array(gltf, json, "weights");
    if (!weights) {
        weights = kr_gltf_array(gltf, gltf->lists[KR_GLTF_MESHES].items[mesh], "weights");
    }
    kr_gltf_node *node = &reader->nodes[index];
    const cJSON *weight = kr_json_first(weights);
    for (size_t i = 0; i < targets.count && kr_gltf_is_sound(gltf); i++) {
        char *name = kr_text_format("%s.%s", node->name, targets.items[i]);
        double value = weight ? cJSON_GetNumberValue(weight) : 0;
        if (!(fabs(value) <= KR_MAX_MAGNITUDE)) {
            kr_gltf_fail(gltf, weight, "must be a number within the limit of 1e30");
        } else if (make_room_for_joint(reader, strlen(name))) {
            kr_prototype_add_morph(reader->prototype, node->joint,
                                   kr_name_set_claim(&reader->joint_names, name), targets.items[i],
                                   value);
            node->morph_count++;
        }
        free(name);
        weight = weight ? weight->next : NULL;
    }
}

static void add_joint(kr_gltf_reader *reader, size_t index, uint32_t top) {
    kr_gltf_node *node = &reader->nodes[index];
    uint32_t parent = node->parent == KR_GLTF_NONE ? 0 : reader->nodes[node->parent].joint;
    kr_affine local = read_transform(&reader->gltf, json_of(reader, index), &node->rest);
    if (make_room_for_joint(reader, 0)) {
        node->joint =
            kr_prototype_add_joint(reader->prototype, parent ? parent : top, node->name, local);
    }
}

// Nodes are named before morph targets, so that a node keeps its name if the two clash.
void kr_gltf_read_scene(kr_gltf_reader *reader) {
    const kr_gltf *gltf = &reader->gltf;
    find_parents(reader);
    if (kr_gltf_is_sound(gltf)) {
        check_trees(reader);
    }
    if (!kr_gltf_is_sound(gltf)) {
        return;
    }
    node_list roots = find_roots(reader);
    uint32_t top = 0;
    if (roots.count > 1) { // one joint then moves the whole model
        char *name = kr_name_set_claim(&reader->joint_names, "ROOT");
        top = kr_prototype_add_joint(reader->prototype, 0, name, kr_affine_identity());
    }
    node_list order = {0};
    name_scene(reader, roots, &order);
    size_t in_scene = order.count;
    name_skeletons(reader, &order);
    for (size_t i = 0; i < order.count && kr_gltf_is_sound(gltf); i++) {
        add_joint(reader, order.items[i], top);
        if (i < in_scene && kr_gltf_is_sound(gltf)) {
            add_morphs(reader, order.items[i]);
        }
    }
    for (size_t i = 0; i < in_scene && kr_gltf_is_sound(gltf); i++) {
        kr_gltf_draw_node(reader, order.items[i]);
        kr_gltf_read_mounts(reader, order.items[i]);
    }
    free(order.items);
    free(roots.items);
}
