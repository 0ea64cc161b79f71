// From the joints' keys to the nodes' world matrices.
#include "anim/constraints.h"
#include "anim/joint.h"
#include "anim/rig.h"

// From this many nodes on, sharing their ancestors is quicker than walking up from each.
enum { MANY_NODES = 8 };

kr_affine kr_rig_sample(const kr_rig *rig, uint32_t node, double seconds) {
    return kr_sampler_sample(&(kr_sampler){.rig = rig}, node, seconds);
}

kr_affine kr_rig_sample_clip(const kr_rig *rig, uint32_t node, kr_wrap wrap, double seconds) {
    kr_binding binding = rig->scene->nodes.items[node].binding;
    return kr_sampler_read_clip(&(kr_sampler){.rig = rig}, binding.clip,
                                (kr_joint_track){node, binding.track}, wrap, seconds);
}

static kr_affine place_in_parent(kr_sampler *sampler, uint32_t index, double seconds) {
    const kr_node *node = &sampler->rig->scene->nodes.items[index];
    return kr_binding_moves(node->binding)
               ? kr_affine_compose(node->offset, kr_sampler_sample(sampler, index, seconds))
               : node->offset;
}

static kr_affine pose_chain(const kr_rig *rig, uint32_t node, double seconds) {
    kr_sampler sampler = {.rig = rig};
    kr_affine world = kr_affine_identity();
    for (; node != 0; node = rig->scene->nodes.items[node].parent) {
        world = kr_affine_compose(place_in_parent(&sampler, node, seconds), world);
    }
    return world;
}

kr_affine kr_rig_pose_socket(const kr_rig *rig, uint32_t node, double seconds) {
    const kr_node *own = &rig->scene->nodes.items[node];
    return kr_affine_compose(pose_chain(rig, own->parent, seconds), own->offset);
}

kr_affine *kr_rig_pose(const kr_rig *rig, double seconds) {
    const kr_scene *scene = rig->scene;
    kr_sampler sampler = {.rig = rig};
    kr_affine *world = kr_reallocate(NULL, scene->nodes.count, sizeof(kr_affine));
    world[0] = kr_affine_identity();
    for (uint32_t i = 1; i < scene->nodes.count; i++) {
        world[i] = kr_affine_compose(world[scene->nodes.items[i].parent],
                                     place_in_parent(&sampler, i, seconds));
    }
    kr_rig_constrain(rig, NULL, rig->script->cast.bound_constraints.count, seconds, world);
    return world;
}

// As much of the whole pose as some nodes need, with the same numbers.
typedef struct {
    kr_sampler sampler;
    double seconds;
    kr_affine *world; // by node; set only where `is_posed`
    bool *is_posed;
    kr_node_list chain;             // scratch
    KR_ARRAY(uint32_t) constraints; // bound ones, of the islands so far
} partial_pose;

static void pose_in_parent(partial_pose *p, uint32_t node) {
    uint32_t parent = p->sampler.rig->scene->nodes.items[node].parent;
    p->world[node] =
        kr_affine_compose(p->world[parent], place_in_parent(&p->sampler, node, p->seconds));
    p->is_posed[node] = true;
}

static void require_node(partial_pose *p, uint32_t node) {
    const kr_node *nodes = p->sampler.rig->scene->nodes.items;
    const kr_islands *islands = &p->sampler.rig->islands;
    if (p->is_posed[node]) {
        return;
    }
    uint32_t top = islands->tops ? islands->tops[node] : 0;
    for (node = top != 0 ? top : node; !p->is_posed[node]; node = nodes[node].parent) {
        KR_PUSH(p->chain, node);
    }
    for (; p->chain.count > 0; p->chain.count--) {
        pose_in_parent(p, KR_LAST(p->chain));
    }
    if (top == 0) {
        return;
    }
    for (node = top + 1; node < nodes[top].end; node++) {
        pose_in_parent(p, node);
    }
    for (int32_t i = islands->first[top]; i != KR_NONE; i = islands->next[i]) {
        KR_PUSH(p->constraints, (uint32_t)i);
    }
}

// The list grows as it is read, when a constraint looks at another island.
static void require_targets(partial_pose *p) {
    const kr_rig *rig = p->sampler.rig;
    const kr_cast *cast = &rig->script->cast;
    for (size_t i = 0; i < p->constraints.count; i++) {
        const kr_bound_constraint *bound = &cast->bound_constraints.items[p->constraints.items[i]];
        const kr_surfaces *ground =
            rig->constraints[bound->constraint - cast->constraints.items].ground;
        require_node(p, bound->target);
        for (size_t k = 0; k < ground->nodes.count; k++) {
            require_node(p, ground->nodes.items[k]);
        }
    }
}

static int compare_indices(const void *a, const void *b) {
    return (*(const uint32_t *)a > *(const uint32_t *)b) -
           (*(const uint32_t *)a < *(const uint32_t *)b);
}

static void pose_partly(const kr_rig *rig, const uint32_t *nodes, size_t count, double seconds,
                        kr_affine *world) {
    size_t node_count = rig->scene->nodes.count;
    partial_pose p = {.sampler = {.rig = rig},
                      .seconds = seconds,
                      .world = kr_reallocate(NULL, node_count, sizeof(kr_affine)),
                      .is_posed = KR_NEW(bool, node_count)};
    p.world[0] = kr_affine_identity();
    p.is_posed[0] = true;
    for (size_t i = 0; i < count; i++) {
        require_node(&p, nodes[i]);
    }
    require_targets(&p);
    if (p.constraints.count > 0) {
        qsort(p.constraints.items, p.constraints.count, sizeof(uint32_t), compare_indices);
        kr_rig_constrain(rig, p.constraints.items, p.constraints.count, seconds, p.world);
    }
    for (size_t i = 0; i < count; i++) {
        world[i] = p.world[nodes[i]];
    }
    free(p.world);
    free(p.is_posed);
    free(p.chain.items);
    free(p.constraints.items);
}

void kr_rig_pose_nodes(const kr_rig *rig, const uint32_t *nodes, size_t count, double seconds,
                       kr_affine *world) {
    bool is_simple = count < MANY_NODES;
    for (size_t i = 0; is_simple && rig->islands.tops && i < count; i++) {
        is_simple = rig->islands.tops[nodes[i]] == 0;
    }
    if (!is_simple) {
        pose_partly(rig, nodes, count, seconds, world);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        world[i] = pose_chain(rig, nodes[i], seconds);
    }
}

kr_affine kr_rig_pose_node(const kr_rig *rig, uint32_t node, double seconds) {
    kr_affine world;
    kr_rig_pose_nodes(rig, &node, 1, seconds, &world);
    return world;
}

bool kr_rig_shows(const kr_rig *rig, uint32_t node, double seconds) {
    while (node != 0 && !kr_joint_hides_itself(rig, node, seconds)) {
        node = rig->scene->nodes.items[node].parent;
    }
    return node == 0;
}

bool *kr_rig_find_hidden(const kr_rig *rig, double seconds) {
    bool *hidden = KR_NEW(bool, rig->scene->nodes.count);
    for (uint32_t i = 1; i < rig->scene->nodes.count; i++) {
        hidden[i] =
            hidden[rig->scene->nodes.items[i].parent] || kr_joint_hides_itself(rig, i, seconds);
    }
    return hidden;
}
