// A joint's matrix is its clip, under timed clips, layers and lanes; then its tracks and placement.
#include "anim/constraints.h"
#include "anim/takes.h"

// From this many nodes on, posing them all at once is quicker than walking up from each.
enum { MANY_NODES = 8 };

static const kr_subject *tracks_of(const kr_rig *rig, kr_binding binding) {
    return &rig->script->subjects[KR_SUBJECT_JOINT].items[binding.subject];
}

static double own_clock(const kr_cast *cast, kr_binding binding, double seconds) {
    return binding.performer == KR_NONE
               ? seconds
               : seconds + cast->performers.items[binding.performer].offset;
}

// `lanes` is NULL in the plan of the scene as a whole, and while plans are being created.
static kr_gait_source source_of(kr_sampler *sampler, int32_t performer) {
    static const kr_plan none = {0};
    const kr_rig *rig = sampler->rig;
    return (kr_gait_source){sampler, &rig->script->cast.performers.items[performer],
                            rig->plans ? &rig->plans[performer] : &none, KR_NONE};
}

static kr_vec3 stance_of(kr_gait_source source, uint32_t node) {
    return source.plan->stance ? source.plan->stance[node - source.performer->node]
                               : kr_vec3_splat(0);
}

static kr_affine perform(kr_sampler *sampler, int32_t index, uint32_t node, double clock,
                         double seconds, kr_affine key) {
    kr_gait_source source = source_of(sampler, index);
    const kr_performer *performer = source.performer;
    if (performer->outer != KR_NONE) {
        key = perform(sampler, performer->outer, node, clock, seconds, key);
    }
    for (size_t i = 0; i < performer->actor->layers.count; i++) {
        int32_t track = kr_performer_track(performer, i, node);
        if (track != KR_NO_TRACK) {
            key = kr_layer_apply(sampler, &performer->actor->layers.items[i], track, clock, key);
        }
    }
    return source.plan->lanes ? kr_plan_apply(source, node, seconds, key) : key;
}

kr_affine kr_sampler_sample(kr_sampler *sampler, uint32_t node, double seconds) {
    const kr_rig *rig = sampler->rig;
    const kr_cast *cast = &rig->script->cast;
    kr_binding binding = rig->scene->nodes.items[node].binding;
    double clock = own_clock(cast, binding, seconds);
    sampler->node = node;
    sampler->seconds = seconds;
    sampler->clock = clock;
    kr_affine key =
        binding.track == KR_NO_TRACK
            ? kr_affine_identity()
            : kr_sampler_read_clip(sampler, binding.clip, binding.track, rig->settings.wrap, clock);
    if (binding.track == KR_NO_TRACK && binding.performer != KR_NONE) {
        key.translation = stance_of(source_of(sampler, binding.performer), node);
    }
    for (int32_t i = binding.timed; i != KR_NONE; i = cast->timed_tracks.items[i].next) {
        kr_timed_track timed = cast->timed_tracks.items[i];
        kr_motion layer = kr_motion_of_timed_clip(rig->scene->clips.items, timed.clip);
        key = kr_layer_apply(sampler, &layer, timed.track, clock, key);
    }
    if (binding.performer != KR_NONE) {
        key = perform(sampler, binding.performer, node, clock, seconds, key);
    }
    sampler->untracked = key;
    if (binding.subject != KR_NONE) {
        kr_player player = kr_player_with_clocks(&rig->player, clock, seconds);
        key = kr_player_move_joint(&player, tracks_of(rig, binding), clock, rig->scene->nodes.items[node].rest, key);
    }
    for (int32_t i = binding.performer; i != KR_NONE && cast->performers.items[i].node == node;
         i = cast->performers.items[i].outer) {
        kr_gait_source source = source_of(sampler, i);
        key = source.plan->lanes ? kr_plan_place(source, seconds, key) : key;
    }
    return key;
}

kr_affine kr_rig_sample(const kr_rig *rig, uint32_t node, double seconds) {
    return kr_sampler_sample(&(kr_sampler){.rig = rig}, node, seconds);
}

kr_affine kr_rig_sample_clip(const kr_rig *rig, kr_binding binding, double seconds) {
    return kr_sampler_read_clip(&(kr_sampler){.rig = rig}, binding.clip, binding.track,
                                rig->settings.wrap, seconds);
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
    kr_rig_constrain(rig, seconds, world);
    return world;
}

static bool hides_itself(const kr_rig *rig, uint32_t node, double seconds) {
    kr_binding binding = rig->scene->nodes.items[node].binding;
    if (binding.subject == KR_NONE) {
        return false;
    }
    double clock = own_clock(&rig->script->cast, binding, seconds);
    kr_player player = kr_player_with_clocks(&rig->player, clock, seconds);
    return !kr_player_shows_joint(&player, tracks_of(rig, binding), clock);
}

void kr_rig_pose_nodes(const kr_rig *rig, const uint32_t *nodes, size_t count, double seconds,
                       kr_affine *world) {
    const kr_node *all = rig->scene->nodes.items;
    bool needs_all = count >= MANY_NODES;
    for (size_t i = 0; i < count && !needs_all; i++) {
        for (uint32_t node = nodes[i]; node != 0; node = all[node].parent) {
            needs_all |= all[node].binding.constraint_count > 0;
        }
    }
    kr_affine *whole = needs_all ? kr_rig_pose(rig, seconds) : NULL;
    for (size_t i = 0; i < count; i++) {
        world[i] = whole ? whole[nodes[i]] : pose_chain(rig, nodes[i], seconds);
    }
    free(whole);
}

kr_affine kr_rig_pose_node(const kr_rig *rig, uint32_t node, double seconds) {
    kr_affine world;
    kr_rig_pose_nodes(rig, &node, 1, seconds, &world);
    return world;
}

bool kr_rig_shows(const kr_rig *rig, uint32_t node, double seconds) {
    while (node != 0 && !hides_itself(rig, node, seconds)) {
        node = rig->scene->nodes.items[node].parent;
    }
    return node == 0;
}

bool *kr_rig_find_hidden(const kr_rig *rig, double seconds) {
    bool *hidden = KR_NEW(bool, rig->scene->nodes.count);
    for (uint32_t i = 1; i < rig->scene->nodes.count; i++) {
        hidden[i] = hidden[rig->scene->nodes.items[i].parent] || hides_itself(rig, i, seconds);
    }
    return hidden;
}
