#include "actors/walls.h"

enum { HALVINGS = 30, MOST_TIMED_LOOKS = 100000, MOST_LOOKS = 20000000, LOOKS_A_SECOND = 60 };

#define STEP_OVER 0.1 // the share of its height below which nothing stops a performer

kr_affine kr_performer_carriage(kr_performance source, double seconds) {
    const kr_rig *rig = source.sampler->rig;
    const kr_node *node = &rig->scene->nodes.items[source.performer->node];
    kr_affine socket =
        kr_affine_compose(kr_rig_pose_node(rig, node->parent, seconds), node->offset);
    return kr_affine_compose(socket, source.plan->from_home);
}

// Poses the performer's nodes in `world` as if it stood at the origin, facing +z.
static void pose_at_origin(const kr_rig *rig, const kr_performer *performer, const kr_plan *plan,
                           kr_affine *world) {
    kr_affine top = kr_affine_compose(kr_placement_move(plan->rest, (kr_placement){0}), plan->home);
    for (uint32_t i = performer->node; i < performer->end; i++) {
        const kr_node *node = &rig->scene->nodes.items[i];
        kr_affine socket =
            i == performer->node ? top : kr_affine_compose(world[node->parent], node->offset);
        world[i] = kr_affine_compose(socket, kr_rig_sample(rig, i, 0));
    }
}

// `bounds` and `hidden` are by node.
static kr_bounds make_box(const kr_performer *performer, const kr_bounds *bounds,
                          const bool *hidden) {
    const kr_actor *actor = performer->actor;
    kr_bounds box = kr_bounds_empty();
    for (uint32_t i = performer->node; i < performer->end; i++) {
        if (!hidden[i] || hidden[performer->node]) {
            box = kr_bounds_join(box, bounds[i]);
        }
    }
    kr_vec3 lift = kr_vec3_make(0, isnan(actor->at.y) ? 0 : actor->at.y, 0);
    box.low.y += STEP_OVER * (box.high.y - box.low.y);
    return kr_bounds_around(
        kr_vec3_add(kr_bounds_centre(box), lift),
        kr_vec3_add(kr_bounds_reach(box), kr_vec3_make(actor->padding, 0, actor->padding)));
}

typedef KR_ARRAY(uint32_t) index_list;

// Measures at once all the waiting performers that do not lie within each other. Those within wait
// on.
static void measure_outermost(const kr_rig *rig, index_list *waiting, const bool *hidden,
                              kr_plan *plans) {
    const kr_performer *performers = rig->script->cast.performers.items;
    kr_affine *world = KR_NEW(kr_affine, rig->scene->nodes.count);
    index_list chosen = {0};
    size_t kept = 0;
    for (size_t i = 0; i < waiting->count; i++) {
        uint32_t index = waiting->items[i];
        if (chosen.count > 0 && performers[index].node < performers[KR_LAST(chosen)].end) {
            waiting->items[kept++] = index;
        } else {
            KR_PUSH(chosen, index);
            pose_at_origin(rig, &performers[index], &plans[index], world);
        }
    }
    waiting->count = kept;
    kr_bounds *bounds = kr_scene_node_bounds(rig->scene, world);
    for (size_t i = 0; i < chosen.count; i++) {
        plans[chosen.items[i]].box = make_box(&performers[chosen.items[i]], bounds, hidden);
    }
    free(bounds);
    free(chosen.items);
    free(world);
}

void kr_walls_measure_boxes(const kr_rig *rig, kr_plan *plans) {
    const kr_cast *cast = &rig->script->cast;
    index_list waiting = {0};
    for (uint32_t i = 0; i < cast->performers.count; i++) {
        if (cast->performers.items[i].actor->walls.count > 0) {
            KR_PUSH(waiting, i);
        }
    }
    bool *hidden = waiting.count > 0 ? kr_rig_find_hidden(rig, 0) : NULL;
    while (waiting.count > 0) {
        measure_outermost(rig, &waiting, hidden, plans);
    }
    free(hidden);
    free(waiting.items);
}

static const kr_surfaces *walls_of(kr_performance source) {
    const kr_rig *rig = source.sampler->rig;
    return rig->walls[source.performer->actor - rig->script->cast.actors.items];
}

// Constraints on the performer's own joint move its box too, as when it rides the ground.
static kr_affine place_box(kr_performance source, const kr_rig *trial, double seconds,
                           double size) {
    const kr_plan *plan = source.plan;
    uint32_t node = source.performer->node;
    kr_vec3 reach = kr_bounds_reach(plan->box);
    kr_affine box = {kr_mat3_diagonal(size * reach.x, reach.y, size * reach.z),
                     kr_bounds_centre(plan->box)};
    kr_affine carriage = kr_performer_carriage(source, seconds);
    if (trial->scene->nodes.items[node].binding.constraint_count > 0) {
        kr_affine free = kr_affine_compose(plan->home, kr_rig_sample(trial, node, seconds));
        if (!kr_mat3_is_singular(free.linear)) {
            carriage =
                kr_affine_compose(kr_rig_pose_node(trial, node, seconds), kr_affine_inverse(free));
        }
    }
    return kr_affine_compose(carriage,
                             kr_affine_compose(kr_placement_to_affine(trial->trial), box));
}

// `size` scales the box's width and depth.
static bool touches(kr_performance source, kr_placement at, double seconds, double size) {
    const kr_surfaces *walls = walls_of(source);
    kr_rig trial = *source.sampler->rig;
    trial.tried = source.plan;
    trial.trial = at;
    kr_affine box = place_box(source, &trial, seconds, size);
    kr_affine *frames = KR_NEW(kr_affine, walls->nodes.count);
    kr_rig_pose_nodes(&trial, walls->nodes.items, walls->nodes.count, seconds, frames);
    bool crosses = false;
    for (size_t i = 0; i < walls->nodes.count && !crosses && !kr_mat3_is_singular(box.linear);
         i++) {
        uint32_t node = walls->nodes.items[i];
        bool is_own = node >= source.performer->node && node < source.performer->end;
        if (!is_own && kr_rig_shows(&trial, node, seconds) &&
            !kr_mat3_is_singular(frames[i].linear)) {
            kr_affine local = kr_affine_compose(kr_affine_inverse(frames[i]), box);
            crosses = kr_collider_crosses_box(walls->colliders.items[i], &local);
        }
    }
    free(frames);
    return crosses;
}

bool kr_walls_touch(kr_performance source, kr_placement at, double seconds) {
    return walls_of(source)->nodes.count > 0 && touches(source, at, seconds, 1);
}

static bool touches_at(kr_performance source, const kr_strip *strip, double seconds, double size) {
    return touches(source, kr_strip_placement(source, strip, seconds), seconds, size);
}

// A box that a wall has come into is made as much smaller, so that it can leave but go no deeper.
static double find_clear_size(kr_performance source, const kr_strip *strip) {
    double clear = touches_at(source, strip, strip->start, 1) ? 0 : 1;
    double blocked = 1;
    for (int halving = 0; clear < 1 && halving < HALVINGS / 3; halving++) {
        double middle = (clear + blocked) / 2;
        if (touches_at(source, strip, strip->start, middle)) {
            blocked = middle;
        } else {
            clear = middle;
        }
    }
    return clear;
}

// Often enough that the box overlaps its last place, so that no wall is stepped over.
static double count_looks(kr_performance source, const kr_strip *strip, double size) {
    enum { GUESSES = 16 };
    kr_vec3 reach = kr_bounds_reach(source.plan->box);
    double longest = 0;
    kr_placement last = strip->from;
    for (int i = 1; i <= GUESSES; i++) {
        kr_placement next =
            kr_strip_placement(source, strip, strip->start + strip->length * i / GUESSES);
        longest = kr_max(longest, hypot(next.x - last.x, next.z - last.z));
        last = next;
    }
    double for_time = kr_clamp(LOOKS_A_SECOND * strip->length, GUESSES, MOST_TIMED_LOOKS);
    return ceil(
        kr_clamp(GUESSES * longest / (size * kr_min(reach.x, reach.z)), for_time, MOST_LOOKS));
}

double kr_walls_find_contact(kr_performance source, const kr_strip *strip) {
    if (strip->way == KR_WAY_STAY || walls_of(source)->nodes.count == 0 ||
        kr_bounds_is_empty(source.plan->box)) {
        return INFINITY;
    }
    double size = find_clear_size(source, strip);
    bool was_clear = size > 0;
    size = was_clear ? size : 1; // astride a wall, it may go either way
    int looks = (int)count_looks(source, strip, size);
    for (int i = 1; i <= looks; i++) {
        double blocked = strip->start + strip->length * i / looks;
        bool is_clear = !touches_at(source, strip, blocked, size);
        if (was_clear && !is_clear) {
            double clear = strip->start + strip->length * (i - 1) / looks;
            double hair = 1e-6 * (blocked - clear); // so that the next strip starts clear
            for (int halving = 0; halving < HALVINGS; halving++) {
                double middle = (clear + blocked) / 2;
                if (touches_at(source, strip, middle, size)) {
                    blocked = middle;
                } else {
                    clear = middle;
                }
            }
            return kr_max(strip->start, clear - hair);
        }
        was_clear = is_clear;
    }
    return INFINITY;
}
