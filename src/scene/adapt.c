#include "scene/adapt.h"

#include "base/name_index.h"

#include <string.h>
#include <strings.h>

#define TINY_SCALE 1e-9
#define THIN_SHARE 1e-5 // of a flat joint's other sides

kr_mat3 kr_turn_from_z_up(void) {
    return (kr_mat3){{{1, 0, 0}, {0, 0, 1}, {0, -1, 0}}};
}

static void turn_anchor(kr_anchor *anchor, const kr_affine *turn) {
    if (anchor->node == 0) {
        anchor->offset = kr_affine_compose(*turn, anchor->offset);
    }
}

void kr_prototype_turn(kr_prototype *prototype, kr_mat3 turn) {
    kr_affine map = {.linear = turn};
    for (size_t i = 1; i < prototype->nodes.count; i++) {
        turn_anchor(&prototype->nodes.items[i].anchor, &map);
    }
    for (size_t i = 0; i < prototype->runs.count; i++) {
        turn_anchor(&prototype->runs.items[i].anchor, &map);
    }
    for (size_t i = 0; i < prototype->mesh_uses.count; i++) {
        turn_anchor(&prototype->mesh_uses.items[i].anchor, &map);
    }
    for (size_t i = 0; i < prototype->solids.count; i++) {
        kr_prototype_solid *own = &prototype->solids.items[i];
        if (own->node == 0) {
            own->solid = kr_solid_transform(&map, own->solid);
        }
    }
}

// A node that only holds a skinned mesh moves nothing, so it may share a name in another case.
static bool is_name_taken(const kr_prototype *prototype, const char *name) {
    uint32_t rival = 0;
    for (uint32_t i = 1; i < prototype->nodes.count && rival == 0; i++) {
        const char *own = prototype->nodes.items[i].name;
        rival = own && strcasecmp(own, name) == 0 ? i : 0;
    }
    if (rival == 0) {
        return false;
    }
    bool has_children = rival + 1 < prototype->nodes.count &&
                        prototype->nodes.items[rival + 1].anchor.node == rival;
    bool holds_skin = false;
    for (size_t i = 0; i < prototype->mesh_uses.count; i++) {
        const kr_mesh_use *use = &prototype->mesh_uses.items[i];
        holds_skin |= use->anchor.node == rival && use->skin != KR_NONE;
    }
    return has_children || !holds_skin || strcmp(prototype->nodes.items[rival].name, name) == 0;
}

// Makes every reference to a node mean the next, so that node 1 stands where the root did.
static void shift_node_references(kr_prototype *prototype) {
    for (size_t i = 1; i < prototype->nodes.count; i++) {
        kr_prototype_node *node = &prototype->nodes.items[i];
        node->anchor.node += node->kind == KR_NODE_JOINT; // an instance here is a particle's scene
    }
    for (size_t i = 0; i < prototype->runs.count; i++) {
        prototype->runs.items[i].anchor.node++;
    }
    for (size_t i = 0; i < prototype->solids.count; i++) {
        prototype->solids.items[i].node++;
    }
    for (size_t i = 0; i < prototype->mesh_uses.count; i++) {
        kr_mesh_use *use = &prototype->mesh_uses.items[i];
        use->anchor.node++;
        use->first_morph += use->first_morph != 0;
    }
    for (size_t s = 0; s < prototype->skins.count; s++) {
        for (size_t i = 0; i < prototype->skins.items[s].count; i++) {
            prototype->skins.items[s].items[i].node++;
        }
    }
    for (size_t i = 0; i < prototype->cameras.count; i++) {
        prototype->cameras.items[i].node++;
    }
    for (size_t i = 0; i < prototype->lights.count; i++) {
        prototype->lights.items[i].node++;
    }
}

void kr_prototype_add_top_joint(kr_prototype *prototype, const char *name) {
    char *own = kr_text_format("%s%s", name, is_name_taken(prototype, name) ? "_model" : "");
    shift_node_references(prototype);
    uint32_t last = kr_prototype_add_joint(prototype, 0, own, kr_affine_identity());
    kr_prototype_node *nodes = prototype->nodes.items;
    kr_prototype_node top = nodes[last];
    memmove(&nodes[2], &nodes[1], (last - 1) * sizeof *nodes);
    nodes[1] = top;
}

static kr_mat3 unflatten(kr_mat3 flat) {
    double size = kr_mat3_norm(flat);
    kr_mat3 thin = kr_mat3_add_scaled(flat, kr_quat_to_matrix(kr_quat_nearest(flat)),
                                      size > 0 ? THIN_SHARE * size : TINY_SCALE);
    return kr_mat3_is_singular(thin) ? kr_mat3_diagonal(TINY_SCALE, TINY_SCALE, TINY_SCALE) : thin;
}

void kr_prototype_unflatten_joints(kr_prototype *prototype, const kr_clip *clips,
                                   size_t clip_count) {
    kr_name_index moved = {0};
    for (size_t c = 0; c < clip_count; c++) {
        for (size_t t = 0; t < clips[c].track_count; t++) {
            kr_name_index_add(&moved, clips[c].tracks[t].name, 0);
        }
    }
    for (size_t i = 1; i < prototype->nodes.count; i++) {
        kr_prototype_node *joint = &prototype->nodes.items[i];
        if (joint->rest && kr_mat3_is_singular(joint->rest->local.linear) &&
            kr_name_index_matches(&moved, joint->name).count > 0) {
            joint->rest->local.linear = unflatten(joint->rest->local.linear);
            joint->rest->inverse = kr_affine_inverse(joint->rest->local);
            joint->anchor.offset = joint->rest->local;
        }
    }
    kr_name_index_release(&moved);
}
