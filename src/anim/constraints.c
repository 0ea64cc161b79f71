#include "anim/constraints.h"

#include "math/quaternion.h"

#include <assert.h>

typedef struct {
    const kr_rig *rig;
    double seconds;
    kr_affine *world;
    double *lifts; // by bound constraint: how far the ground raised its joint
    const kr_bound_constraint *bound;
    const kr_rig_constraint *prepared;
    double weight;
} solver;

static kr_vec3 origin(const solver *s, uint32_t node) {
    return s->world[node].translation;
}

// Turns the node, with all that hangs on it, about `pivot`, and then shifts it.
static void move(const solver *s, uint32_t node, kr_vec3 turn, kr_vec3 pivot, kr_vec3 shift) {
    kr_affine change = {.linear = kr_quat_to_matrix(kr_quat_exp(turn))};
    change.translation =
        kr_vec3_subtract(kr_vec3_add(pivot, shift), kr_mat3_apply(&change.linear, pivot));
    for (uint32_t i = node; i < s->rig->scene->nodes.items[node].end; i++) {
        s->world[i] = kr_affine_compose(change, s->world[i]);
    }
}

static void turn(const solver *s, uint32_t node, kr_vec3 axis_times_angle) {
    move(s, node, axis_times_angle, origin(s, node), kr_vec3_splat(0));
}

// The shortest, as its axis times its angle.
static kr_vec3 turn_between(kr_vec3 from, kr_vec3 to) {
    kr_vec3 axis = kr_vec3_cross(from, to);
    double angle = atan2(kr_vec3_length(axis), kr_vec3_dot(from, to));
    bool is_opposite = angle > KR_PI - 1e-9;
    return kr_vec3_scale(is_opposite ? kr_vec3_upright(kr_vec3_unit(from)) : kr_vec3_unit(axis),
                         angle);
}

static kr_vec3 find_target(const solver *s) {
    kr_vec3 point = kr_rig_read(s->rig, s->bound->constraint->point, s->seconds, 0);
    return kr_affine_apply(&s->world[s->bound->target], point);
}

// Its columns are a direction, and the sideways and upward that go with it.
static kr_mat3 make_frame(kr_vec3 ahead, kr_vec3 up) {
    kr_camera view = kr_camera_make(kr_vec3_splat(0), ahead, up, 0);
    return kr_mat3_transpose((kr_mat3){{{view.forward.x, view.forward.y, view.forward.z},
                                        {view.up.x, view.up.y, view.up.z},
                                        {view.right.x, view.right.y, view.right.z}}});
}

// What points along its own y, as a limb does, takes the shortest turn. Anything else ends upright.
static void aim(const solver *s, kr_vec3 wanted) {
    uint32_t node = s->bound->node;
    const kr_mat3 *own = &s->world[node].linear;
    kr_vec3 ahead = kr_mat3_apply(own, s->bound->constraint->axis);
    kr_vec3 up = kr_vec3_make(0, 1, 0);
    kr_vec3 whole = turn_between(ahead, wanted);
    if (fabs(s->bound->constraint->axis.y) < 0.7 &&
        kr_vec3_largest(ahead) * kr_vec3_largest(wanted) > 0) {
        kr_mat3 from = make_frame(ahead, kr_mat3_apply(own, up));
        whole = kr_quat_log(
            kr_quat_nearest(kr_mat3_multiply(make_frame(wanted, up), kr_mat3_transpose(from))));
    }
    // Past its limit a look lets go by degrees, or it would flip as the target passes behind.
    double angle = kr_vec3_length(whole);
    double limit = s->bound->constraint->limit;
    double allowed =
        angle <= limit ? 1 : limit / angle * kr_min(1, 2 * (KR_PI - angle) / (KR_PI - limit));
    turn(s, node, kr_vec3_scale(whole, s->weight * allowed));
}

static void look_at(const solver *s) {
    aim(s, kr_vec3_subtract(find_target(s), origin(s, s->bound->node)));
}

// Two-bone inverse kinematics, by the law of cosines. The end keeps the way that it was turned.
static void reach(const solver *s, kr_vec3 target) {
    const kr_bound_constraint *bound = s->bound;
    kr_vec3 base = origin(s, bound->base);
    kr_vec3 upper = kr_vec3_subtract(origin(s, bound->middle), base);
    kr_vec3 limb = kr_vec3_subtract(origin(s, bound->node), base);
    kr_vec3 wanted =
        kr_vec3_add_scaled(limb, kr_vec3_subtract(target, origin(s, bound->node)), s->weight);
    double a = kr_vec3_length(upper);
    double b = kr_vec3_distance(limb, upper);
    double c = kr_clamp(kr_vec3_length(wanted), fabs(a - b), a + b);
    if (!(a * b * c > 0)) {
        return;
    }
    // The limb bends on in the plane that it is in, and the hint decides only while it is straight.
    kr_vec3 along = kr_vec3_unit(limb);
    kr_vec3 hint =
        kr_vec3_unit(kr_mat3_apply(&s->world[bound->base].linear, bound->constraint->axis));
    kr_vec3 out = kr_vec3_add_scaled(upper, along, -kr_vec3_dot(upper, along));
    double straightness = kr_max(0, 1 - 20 * kr_vec3_length(out) / a);
    out = kr_vec3_add_scaled(out, hint, straightness * a / 5);
    out = kr_vec3_unit(kr_vec3_add_scaled(out, along, -kr_vec3_dot(out, along)));
    out = kr_vec3_largest(out) > 0 ? out : kr_vec3_upright(along);
    double reach_of_upper = kr_clamp((a * a - b * b + c * c) / (2 * c), -a, a);
    kr_vec3 bent = kr_vec3_add_scaled(kr_vec3_scale(along, reach_of_upper), out,
                                      sqrt(a * a - reach_of_upper * reach_of_upper));
    kr_vec3 turns[3] = {turn_between(upper, bent)};
    turn(s, bound->base, turns[0]);
    turns[1] = turn_between(kr_vec3_subtract(origin(s, bound->node), origin(s, bound->middle)),
                            kr_vec3_subtract(kr_vec3_scale(along, c), bent));
    turn(s, bound->middle, turns[1]);
    turns[2] = turn_between(along, wanted);
    turn(s, bound->base, turns[2]);
    for (int i = 3; i-- > 0;) {
        turn(s, bound->node, kr_vec3_scale(turns[i], -1));
    }
}

static void reach_target(const solver *s) {
    reach(s, find_target(s));
}

static void follow_path(const solver *s) {
    uint32_t node = s->bound->node;
    double share = kr_rig_read(s->rig, s->bound->constraint->along, s->seconds, 0).x;
    const kr_path *path = &s->prepared->path;
    share = path->curve.period > 0 ? share - floor(share) : share;
    // The path stands for the joint's origin at rest, so that its own keys still move it.
    const kr_node *own = &s->rig->scene->nodes.items[node];
    kr_vec3 socket = kr_affine_apply(&s->world[own->parent], own->offset.translation);
    kr_affine rest = kr_affine_compose(s->world[own->parent], own->offset);
    kr_vec3 ahead = kr_vec3_unit(kr_mat3_apply(&rest.linear, s->bound->constraint->axis));
    kr_vec3 heading = kr_path_heading(path, share);
    if (kr_vec3_largest(ahead) > 0) {
        double yaw = kr_shortest_turn(atan2(heading.x, heading.z) - atan2(ahead.x, ahead.z));
        kr_mat3 swing = kr_quat_to_matrix(kr_quat_exp(kr_vec3_make(0, yaw, 0)));
        move(s, node, kr_vec3_make(0, yaw * s->weight, 0), socket, kr_vec3_splat(0));
        move(s, node, kr_vec3_scale(turn_between(kr_mat3_apply(&swing, ahead), heading), s->weight),
             socket, kr_vec3_splat(0));
    }
    move(s, node, kr_vec3_splat(0), socket,
         kr_vec3_scale(kr_vec3_subtract(kr_path_position(path, share), socket), s->weight));
}

// Of the highest surface over or under the point, but for the joint's own; 0 if there is none.
static double ground_height(const solver *s, kr_vec3 point) {
    const kr_surfaces *ground = s->prepared->ground;
    kr_csg_scratch scratch = kr_surfaces_make_scratch(ground, s->rig->scene);
    double height = -INFINITY;
    for (size_t i = 0; i < ground->nodes.count; i++) {
        uint32_t node = ground->nodes.items[i];
        const kr_affine *frame = &s->world[node];
        bool is_own =
            node >= s->bound->node && node < s->rig->scene->nodes.items[s->bound->node].end;
        if (is_own || kr_mat3_is_singular(frame->linear)) {
            continue;
        }
        kr_bounds bounds = kr_bounds_transform(frame, ground->colliders.items[i]->bounds);
        double margin = kr_bounds_radius(bounds) / 100;
        kr_ray down = {kr_vec3_make(point.x, bounds.high.y + margin, point.z),
                       kr_vec3_make(0, bounds.low.y - bounds.high.y - 2 * margin, 0)};
        kr_affine inverse = kr_affine_inverse(*frame);
        kr_hit hit = {.share = 1};
        if (kr_collider_sweep(ground->colliders.items[i], kr_ray_transform(&inverse, down), NULL,
                              &scratch, &hit)) {
            height = kr_max(height, kr_ray_at(down, hit.share).y);
        }
    }
    kr_csg_scratch_release(&scratch);
    return isfinite(height) ? height : 0;
}

// With a footprint, the joint rests on the plane that best fits the ground at its corners.
static void ride_ground(const solver *s) {
    const kr_constraint *constraint = s->bound->constraint;
    uint32_t node = s->bound->node;
    kr_vec3 foot = origin(s, node);
    foot.y = 0;
    kr_vec3 ahead = kr_mat3_apply(&s->world[node].linear, constraint->axis);
    ahead = kr_vec3_unit(kr_vec3_make(ahead.x, 0, ahead.z));
    kr_vec3 side = kr_vec3_make(ahead.z, 0, -ahead.x);
    kr_vec3 normal = kr_vec3_make(0, 1, 0);
    int corners = constraint->footprint.x > 0 ? 4 : 1;
    double height = 0;
    for (int i = 0; i < corners; i++) {
        double x = constraint->footprint.x * (i & 1 ? 0.5 : -0.5);
        double z = constraint->footprint.z * (i & 2 ? 0.5 : -0.5);
        double part =
            ground_height(s, kr_vec3_add_scaled(kr_vec3_add_scaled(foot, side, x), ahead, z)) /
            corners;
        height += part;
        if (corners > 1) {
            normal =
                kr_vec3_add_scaled(kr_vec3_add_scaled(normal, side, -part / x), ahead, -part / z);
        }
    }
    s->lifts[s->bound - s->rig->script->cast.bound_constraints.items] = height * s->weight;
    move(s, node, kr_vec3_scale(turn_between(kr_vec3_make(0, 1, 0), normal), s->weight), foot,
         kr_vec3_make(0, height * s->weight, 0));
}

// The foot is as far above the ground as its keys have it above a level floor.
static void plant_foot(const solver *s) {
    kr_vec3 target = origin(s, s->bound->node);
    target.y +=
        ground_height(s, target) - (s->bound->carrier == KR_NONE ? 0 : s->lifts[s->bound->carrier]);
    reach(s, target);
}

void kr_rig_constrain(const kr_rig *rig, const uint32_t *chosen, size_t count, double seconds,
                      kr_affine *world) {
    static void (*const solvers[KR_CONSTRAINT_KINDS])(const solver *) = {
        [KR_LOOK_AT] = look_at,
        [KR_REACH] = reach_target,
        [KR_FOLLOW_PATH] = follow_path,
        [KR_RIDE_GROUND] = ride_ground,
        [KR_PLANT_FOOT] = plant_foot};
    const kr_cast *cast = &rig->script->cast;
    solver s = {rig, seconds, world, .lifts = KR_NEW(double, cast->bound_constraints.count)};
    for (size_t i = 0; i < count; i++) {
        s.bound = &cast->bound_constraints.items[chosen ? chosen[i] : i];
        assert(s.bound->node != 0); // the root stands for "no joint", and is never moved
        s.prepared = &rig->constraints[s.bound->constraint - cast->constraints.items];
        s.weight = kr_rig_read(rig, s.bound->constraint->weight, seconds, 1).x;
        if (s.weight > 0) {
            solvers[s.bound->constraint->kind](&s);
        }
    }
    free(s.lifts);
}
