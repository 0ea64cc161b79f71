#include "anim/walls.h"

enum { HALVINGS = 30, MOST_LOOKS = 100000, LOOKS_A_SECOND = 60 };

#define STEP_OVER 0.1 // the share of its height below which nothing stops a performer

void kr_walls_measure_boxes(const kr_rig *rig, const kr_actor *actor, kr_plan *plans) {
    const kr_cast *cast = &rig->scene->script.cast;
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
    return &rig->walls[source.performer->actor - rig->scene->script.cast.actors.items];
}

bool kr_walls_touch(kr_gait_source source, kr_placement at, double seconds) {
    const kr_surfaces *walls = walls_of(source);
    if (walls->nodes.count == 0) {
        return false;
    }
    kr_rig uncued = *source.sampler->rig;
    uncued.player.plans = uncued.plans = NULL;
    kr_vec3 reach = kr_bounds_reach(source.plan->box);
    kr_affine box = {kr_mat3_diagonal(reach.x, reach.y, reach.z),
                     kr_bounds_centre(source.plan->box)};
    kr_affine carried = kr_affine_compose(
        kr_rig_pose_socket(&uncued, source.performer->node, seconds), source.plan->from_home);
    box = kr_affine_compose(carried, kr_affine_compose(kr_placement_to_affine(at), box));
    kr_affine *frames = KR_NEW(kr_affine, walls->nodes.count);
    kr_rig_pose_nodes(&uncued, walls->nodes.items, walls->nodes.count, seconds, frames);
    bool touches = false;
    for (size_t i = 0; i < walls->nodes.count && !touches && !kr_mat3_is_singular(box.linear);
         i++) {
        uint32_t node = walls->nodes.items[i];
        bool is_own = node >= source.performer->node && node < source.performer->end;
        if (!is_own && kr_rig_shows(&uncued, node, seconds) &&
            !kr_mat3_is_singular(frames[i].linear)) {
            kr_affine local = kr_affine_compose(kr_affine_inverse(frames[i]), box);
            touches = kr_collider_crosses_box(&walls->colliders[i], &local);
        }
    }
    free(frames);
    return touches;
}

static bool touches_at(kr_gait_source source, const kr_take *take, double seconds) {
    return kr_walls_touch(source, kr_take_placement(source, take, seconds), seconds);
}

// Often enough that the box overlaps its last place, so that no wall is stepped over.
static int count_looks(kr_gait_source source, const kr_take *take) {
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
    double looks =
        kr_max(LOOKS_A_SECOND * take->length, GUESSES * longest / kr_min(reach.x, reach.z));
    return (int)kr_clamp(ceil(looks), GUESSES, MOST_LOOKS);
}

double kr_walls_find_contact(kr_gait_source source, const kr_take *take) {
    if (take->way == KR_WAY_STAY || walls_of(source)->nodes.count == 0) {
        return INFINITY;
    }
    int looks = count_looks(source, take);
    bool was_clear = !touches_at(source, take, take->start);
    for (int i = 1; i <= looks; i++) {
        double blocked = take->start + take->length * i / looks;
        bool is_clear = !touches_at(source, take, blocked);
        if (was_clear && !is_clear) {
            double clear = take->start + take->length * (i - 1) / looks;
            for (int halving = 0; halving < HALVINGS; halving++) {
                double middle = (clear + blocked) / 2;
                *(touches_at(source, take, middle) ? &blocked : &clear) = middle;
            }
            // A hair earlier, so that the next take starts clear whatever the rounding.
            return kr_max(take->start, clear - 1e-7 * take->length);
        }
        was_clear = is_clear;
    }
    return INFINITY;
}
