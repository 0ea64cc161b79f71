#include "actors/walls.h"

enum { HALVINGS = 30, MOST_TIMED_LOOKS = 100000, MOST_LOOKS = 20000000, LOOKS_A_SECOND = 60 };

#define STEP_OVER 0.1 // the share of its height below which nothing stops a performer

void kr_walls_measure_boxes(const kr_rig *rig, const kr_actor *actor, kr_plan *plans) {
    const kr_cast *cast = &rig->script->cast;
    kr_affine *world = KR_NEW(kr_affine, rig->scene->nodes.count);
    for (size_t p = 0; p < cast->performers.count; p++) {
        const kr_performer *performer = &cast->performers.items[p];
        kr_affine top =
            kr_affine_compose(kr_placement_move(plans[p].rest, (kr_placement){0}), plans[p].home);
        for (uint32_t i = performer->node; performer->actor == actor && i < performer->end; i++) {
            const kr_node *node = &rig->scene->nodes.items[i];
            world[i] = kr_affine_compose(
                i == performer->node ? top : kr_affine_compose(world[node->parent], node->offset),
                kr_rig_sample(rig, i, 0));
        }
    }
    kr_bounds *bounds = kr_scene_node_bounds(rig->scene, world);
    bool *hidden = kr_rig_find_hidden(rig, 0);
    for (size_t p = 0; p < cast->performers.count; p++) {
        const kr_performer *performer = &cast->performers.items[p];
        kr_bounds box = kr_bounds_empty();
        for (uint32_t i = performer->node; performer->actor == actor && i < performer->end; i++) {
            box = hidden[i] && !hidden[performer->node] ? box : kr_bounds_join(box, bounds[i]);
        }
        if (performer->actor == actor) {
            kr_vec3 lift = kr_vec3_make(0, isnan(actor->at.y) ? 0 : actor->at.y, 0);
            box.low.y += STEP_OVER * (box.high.y - box.low.y);
            plans[p].box = kr_bounds_around(
                kr_vec3_add(kr_bounds_centre(box), lift),
                kr_vec3_add(kr_bounds_reach(box), kr_vec3_make(actor->padding, 0, actor->padding)));
        }
    }
    free(hidden);
    free(bounds);
    free(world);
}

static const kr_surfaces *walls_of(kr_gait_source source) {
    const kr_rig *rig = source.sampler->rig;
    return &rig->walls[source.performer->actor - rig->script->cast.actors.items];
}

// Constraints on the performer's own joint move its box too, as when it rides the ground.
static kr_affine place_box(kr_gait_source source, const kr_rig *trial, double seconds,
                           double size) {
    const kr_plan *plan = source.plan;
    uint32_t node = source.performer->node;
    kr_vec3 reach = kr_bounds_reach(plan->box);
    kr_affine box = {kr_mat3_diagonal(size * reach.x, reach.y, size * reach.z),
                     kr_bounds_centre(plan->box)};
    kr_affine carriage = kr_plan_carriage(source, seconds);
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
static bool touches(kr_gait_source source, kr_placement at, double seconds, double size) {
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
            crosses = kr_collider_crosses_box(&walls->colliders[i], &local);
        }
    }
    free(frames);
    return crosses;
}

bool kr_walls_touch(kr_gait_source source, kr_placement at, double seconds) {
    return walls_of(source)->nodes.count > 0 && touches(source, at, seconds, 1);
}

static bool touches_at(kr_gait_source source, const kr_take *take, double seconds, double size) {
    return touches(source, kr_take_placement(source, take, seconds), seconds, size);
}

// A box that a wall has come into is made as much smaller, so that it can leave but go no deeper.
static double find_clear_size(kr_gait_source source, const kr_take *take) {
    double clear = touches_at(source, take, take->start, 1) ? 0 : 1;
    double blocked = 1;
    for (int halving = 0; clear < 1 && halving < HALVINGS / 3; halving++) {
        double middle = (clear + blocked) / 2;
        *(touches_at(source, take, take->start, middle) ? &blocked : &clear) = middle;
    }
    return clear;
}

// Often enough that the box overlaps its last place, so that no wall is stepped over.
static double count_looks(kr_gait_source source, const kr_take *take, double size) {
    enum { GUESSES = 16 };
    kr_vec3 reach = kr_bounds_reach(source.plan->box);
    double longest = 0;
    kr_placement last = take->from;
    for (int i = 1; i <= GUESSES; i++) {
        kr_placement next =
            kr_take_placement(source, take, take->start + take->length * i / GUESSES);
        longest = kr_max(longest, hypot(next.x - last.x, next.z - last.z));
        last = next;
    }
    double for_time = kr_clamp(LOOKS_A_SECOND * take->length, GUESSES, MOST_TIMED_LOOKS);
    return ceil(
        kr_clamp(GUESSES * longest / (size * kr_min(reach.x, reach.z)), for_time, MOST_LOOKS));
}

double kr_walls_find_contact(kr_gait_source source, const kr_take *take) {
    if (take->way == KR_WAY_STAY || walls_of(source)->nodes.count == 0 ||
        kr_bounds_is_empty(source.plan->box)) {
        return INFINITY;
    }
    double size = find_clear_size(source, take);
    bool was_clear = size > 0;
    size = was_clear ? size : 1; // astride a wall, it may go either way
    int looks = (int)count_looks(source, take, size);
    for (int i = 1; i <= looks; i++) {
        double blocked = take->start + take->length * i / looks;
        bool is_clear = !touches_at(source, take, blocked, size);
        if (was_clear && !is_clear) {
            double clear = take->start + take->length * (i - 1) / looks;
            double hair = 1e-6 * (blocked - clear); // so that the next take starts clear
            for (int halving = 0; halving < HALVINGS; halving++) {
                double middle = (clear + blocked) / 2;
                *(touches_at(source, take, middle, size) ? &blocked : &clear) = middle;
            }
            return kr_max(take->start, clear - hair);
        }
        was_clear = is_clear;
    }
    return INFINITY;
}
