#include "export/trees.h"

#include "base/limits.h"

void kr_export_open_node(kr_document *document, const kr_scene *scene,
                         const kr_export_joints *joints, uint32_t node) {
    kr_document_open_matrix(document, &scene->nodes.items[node].offset);
    if (joints->tracks[node] != KR_NO_TRACK) {
        kr_document_open_joint(document, joints->clip.tracks[joints->tracks[node]].name);
    }
}

static kr_export_tree survey_tree(const kr_export_trees *trees, const kr_material *materials,
                                  const bool *cuts, size_t first) {
    const kr_scene *scene = trees->scene;
    const kr_prototype_solid *solids = scene->solids.items;
    const kr_node *nodes = scene->nodes.items;
    int32_t root = scene->csg_roots.items[solids[first].csg];
    kr_export_tree tree = {
        .first = first, .node = solids[first].node, .needs_nothing = !cuts[root]};
    for (size_t i = first; i < scene->solids.count && scene->csg_roots.items[solids[i].csg] == root;
         i++) {
        while (solids[i].node < tree.node || solids[i].node >= nodes[tree.node].end) {
            tree.node = nodes[tree.node].parent;
        }
        tree.needs_nothing &= !kr_material_is_glass(&materials[solids[i].solid.material]);
        tree.count++;
    }
    for (size_t i = first; i < first + tree.count; i++) {
        for (uint32_t node = solids[i].node; node != tree.node; node = nodes[node].parent) {
            int32_t track = trees->joints->tracks[node];
            tree.moves_within |= track != KR_NO_TRACK && trees->joints->moves[track];
        }
    }
    return tree;
}

static void link_child(kr_export_trees *trees, int32_t parent, size_t child) {
    trees->next_siblings[child] = trees->first_children[parent];
    trees->first_children[parent] = (int32_t)child;
}

static bool is_subtracted(const kr_export_trees *trees, int32_t child) {
    const kr_assets *assets = &trees->scene->assets;
    return (size_t)child < assets->csg_nodes.count && assets->csg_nodes.items[child].subtracted;
}

static int32_t count_children(const kr_export_trees *trees, int32_t node, bool subtracted) {
    int32_t count = 0;
    for (int32_t child = trees->first_children[node]; child != KR_NONE;
         child = trees->next_siblings[child]) {
        count += is_subtracted(trees, child) == subtracted;
    }
    return count;
}

static bool is_empty(const kr_export_trees *trees, int32_t node) {
    int32_t kept = count_children(trees, node, false);
    return kept == 0 || kept < trees->scene->assets.csg_nodes.items[node].needed;
}

// Nodes that hold no space are linked to nothing. A child comes later than its parent.
static void link_children(kr_export_trees *trees) {
    const kr_scene *scene = trees->scene;
    size_t node_count = scene->assets.csg_nodes.count;
    trees->first_children = KR_NEW(int32_t, node_count);
    trees->next_siblings = KR_NEW(int32_t, node_count + scene->solids.count);
    for (size_t i = 0; i < node_count; i++) {
        trees->first_children[i] = KR_NONE;
    }
    for (size_t i = scene->solids.count; i-- > 0;) {
        if (scene->solids.items[i].csg != KR_NO_CSG) {
            link_child(trees, scene->solids.items[i].csg, node_count + i);
        }
    }
    for (size_t i = node_count; i-- > 0;) {
        int32_t parent = scene->assets.csg_nodes.items[i].parent;
        if (parent != KR_NO_CSG && !is_empty(trees, (int32_t)i)) {
            link_child(trees, parent, i);
        }
    }
}

kr_export_trees kr_export_trees_create(const kr_scene *scene, const kr_material *materials,
                                       const kr_export_joints *joints) {
    const kr_assets *assets = &scene->assets;
    kr_export_trees trees = {
        .scene = scene,
        .joints = joints,
        .mesher = {assets->csg_nodes.items, kr_csg_scratch_create(assets->csg_nodes.count, 0), 0}};
    bool *cuts = KR_NEW(bool, assets->csg_nodes.count); // by root
    for (size_t i = 0; i < assets->csg_nodes.count; i++) {
        cuts[scene->csg_roots.items[i]] |= assets->csg_nodes.items[i].is_cutting;
    }
    for (size_t i = 0; i < scene->solids.count;) {
        if (scene->solids.items[i].csg == KR_NO_CSG) {
            i++;
        } else {
            KR_PUSH(trees.trees, survey_tree(&trees, materials, cuts, i));
            i += KR_LAST(trees.trees).count;
        }
    }
    free(cuts);
    link_children(&trees);
    return trees;
}

void kr_export_trees_release(kr_export_trees *trees) {
    free(trees->trees.items);
    kr_csg_scratch_release(&trees->mesher.scratch);
    free(trees->first_children);
    free(trees->next_siblings);
}

// Set operations and joints nest in each other at will, so each leaf opens its own joints again.
static void write_leaf(const kr_export_trees *trees, const kr_export_tree *tree,
                       const kr_prototype_solid *leaf, kr_document *document) {
    KR_ARRAY(uint32_t) chain = {0};
    for (uint32_t node = leaf->node; node != tree->node;
         node = trees->scene->nodes.items[node].parent) {
        KR_PUSH(chain, node);
    }
    size_t depth = kr_document_depth(document);
    while (chain.count > 0) {
        kr_export_open_node(document, trees->scene, trees->joints, chain.items[--chain.count]);
    }
    kr_document_add_solid(document, &leaf->solid);
    kr_document_close_to(document, depth);
    free(chain.items);
}

static void write_child(const kr_export_trees *trees, const kr_export_tree *tree, int32_t child,
                        kr_document *document);

// The node's kept children, or its subtracted ones, as one shape.
static void write_operands(const kr_export_trees *trees, const kr_export_tree *tree, int32_t node,
                           bool subtracted, kr_document *document) {
    size_t depth = kr_document_depth(document);
    if (count_children(trees, node, subtracted) > 1) {
        bool needs_all = !subtracted && trees->scene->assets.csg_nodes.items[node].needed > 1;
        kr_document_open_operation(document, needs_all ? "#shape_intersection" : "#shape_union");
        kr_document_open_list(document);
    }
    for (int32_t child = trees->first_children[node]; child != KR_NONE;
         child = trees->next_siblings[child]) {
        if (is_subtracted(trees, child) == subtracted) {
            write_child(trees, tree, child, document);
        }
    }
    kr_document_close_to(document, depth);
}

static void write_child(const kr_export_trees *trees, const kr_export_tree *tree, int32_t child,
                        kr_document *document) {
    size_t node_count = trees->scene->assets.csg_nodes.count;
    while ((size_t)child < node_count &&
           trees->next_siblings[trees->first_children[child]] == KR_NONE) {
        child = trees->first_children[child]; // an only child stands for its parent
    }
    size_t depth = kr_document_depth(document);
    if ((size_t)child >= node_count) {
        write_leaf(trees, tree, &trees->scene->solids.items[(size_t)child - node_count], document);
    } else if (depth > KR_MAX_NESTING) {
        return; // the caller refuses a document this deep
    } else if (count_children(trees, child, true) == 0) {
        write_operands(trees, tree, child, false, document);
    } else {
        kr_document_open_operation(document, "#shape_difference");
        write_operands(trees, tree, child, false, document);
        write_operands(trees, tree, child, true, document);
        kr_document_close_to(document, depth);
    }
}

static bool write_as_triangles(kr_export_trees *trees, const kr_export_tree *tree,
                               kr_document *document) {
    const kr_scene *scene = trees->scene;
    KR_ARRAY(kr_csg_leaf) leaves = {0};
    for (size_t i = tree->first; i < tree->first + tree->count; i++) {
        kr_prototype_solid own = scene->solids.items[i];
        for (uint32_t node = own.node; node != tree->node; node = scene->nodes.items[node].parent) {
            kr_affine pose = kr_export_first_pose(trees->joints, scene, node);
            own.solid = kr_solid_transform(&pose, own.solid);
        }
        if (!kr_mat3_is_singular(own.solid.frame.linear)) {
            KR_PUSH(leaves, (kr_csg_leaf){own.solid, own.csg});
        }
    }
    kr_surface surface = {0};
    bool fits = kr_csg_mesh(&trees->mesher, leaves.items, leaves.count, &surface);
    if (fits) {
        kr_document_add_surface(document, &surface);
    }
    kr_surface_release(&surface);
    free(leaves.items);
    return fits;
}

// Of dialect C's programs, the ray tracer takes no joints and the viewer no set operations. So a
// scene with joints gets triangles, unless that would stop a joint inside the tree.
bool kr_export_write_tree(kr_export_trees *trees, const kr_export_tree *tree,
                          kr_document *document) {
    bool has_joints = trees->joints->clip.track_count > 0;
    if (document->dialect != KR_DIALECT_C || (has_joints && !tree->moves_within)) {
        trees->froze_a_tree |= tree->moves_within;
        return write_as_triangles(trees, tree, document);
    }
    trees->mixes_with_joints |= has_joints;
    int32_t root = trees->scene->csg_roots.items[trees->scene->solids.items[tree->first].csg];
    if (!is_empty(trees, root)) {
        write_child(trees, tree, root, document);
    }
    return true;
}
