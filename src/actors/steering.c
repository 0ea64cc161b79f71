#include "actors/steering.h"

#include "actors/gait.h"
#include "actors/walls.h"

#include <assert.h>

enum { RETREATS = 16 };

#define TURN_WHILE_WALKING kr_radians(50) // a wider turn is made on the spot first
#define SHUFFLE 0.4                       // the weight of the step, where it stands in for a turn
#define CREEP 0.25                        // of a stride
#define SHORTEST_TURN 0.3                 // seconds

static const kr_motion *motion_of(const kr_driver *d, int32_t action) {
    return action == KR_NONE ? NULL : &d->sampler->rig->script->cast.actions.items[action];
}

const kr_gait *kr_driver_gait(const kr_driver *d, int32_t action) {
    kr_gait *gait = &d->plan->gaits[action];
    if (!gait->is_measured) {
        kr_gait_measure(kr_driver_performance(d, action), gait);
    }
    return gait;
}

static bool plays_channels(const kr_driver *d, const kr_motion *motion) {
    return motion->clip != KR_NONE &&
           d->sampler->rig->scene->clips.items[motion->clip].has_channels;
}

// Whether the action is a walk made on the spot, which only its feet can give a stride. A model's
// clip often creeps a little, since its last pose is not quite its first.
static bool walks_on_spot(const kr_driver *d, int32_t action) {
    const kr_motion *motion = motion_of(d, action);
    const kr_gait *gait = kr_driver_gait(d, action);
    double travel = hypot(gait->whole.x, gait->whole.z);
    if (motion->states_travel || (travel > 0 && !plays_channels(d, motion))) {
        return false;
    }
    kr_gait_measure_feet(kr_driver_performance(d, action), &d->plan->gaits[action]);
    return travel < CREEP * hypot(gait->stride.x, gait->stride.z);
}

kr_order kr_order_make(const kr_driver *d, const kr_cue *cue) {
    const int32_t *gaits = d->performer->actor->gaits;
    kr_order order = {cue, cue->verb, cue->action, .left = cue->amount,
                      .is_reversed = cue->verb == KR_CUE_BACK};
    if (order.action == KR_NONE && kr_verb_takes_steps(cue->verb)) {
        bool has_own_back = cue->verb == KR_CUE_BACK && gaits[KR_GAIT_BACK] != KR_NONE;
        order.is_reversed &= !has_own_back; // its keys go backwards already
        order.action = gaits[has_own_back ? KR_GAIT_BACK : KR_GAIT_STEP];
    }
    if (cue->verb == KR_CUE_PLAY) {
        order.left *= motion_of(d, order.action)->repeats;
    } else if (cue->verb == KR_CUE_GO || cue->verb == KR_CUE_FOLLOW) {
        order.left = NAN;
    } else if (cue->verb == KR_CUE_TURN || cue->verb == KR_CUE_FACE) {
        order.left = 1;
    }
    return order;
}

// A cycle goes on from the phase that it had reached.
static kr_strip start_strip(const kr_driver *d, int32_t action, double passes, kr_situation s) {
    const kr_motion *motion = motion_of(d, action);
    kr_strip strip = {.action = action,
                      .weight = 1,
                      .start = s.now,
                      .length = fabs(passes),
                      .passes = passes,
                      .slopes = {1, 1},
                      .from = s.at,
                      .to = s.at,
                      .halt = INFINITY};
    if (motion) {
        kr_driver_gait(d, action);
        strip.length *= kr_motion_pass_seconds(motion);
        strip.passes *= motion->is_reversed ? -1 : 1;
        strip.phase = strip.passes < 0;
        if (motion->is_cycle && s.before && s.before->action == action) {
            strip.phase = kr_strip_phase(s.before, s.now, false);
        }
    }
    return strip;
}

// A vehicle's step is as far as it goes in a second.
static kr_strip roll(const kr_driver *d, kr_order *order, kr_situation s) {
    double stride = d->performer->actor->speed;
    double steps = isinf(order->left) ? 1 : order->left;
    s.way_after = isinf(order->left) ? order->left : s.way_after;
    kr_strip strip = start_strip(d, KR_NONE, 1, s);
    double distance = kr_pace_vehicle(d->performer->actor, steps * stride, s, &strip);
    order->left -= distance == steps * stride ? steps : distance / stride;
    strip.way = KR_WAY_LINE;
    strip.to = kr_placement_compose(
        s.at, (kr_placement){0, order->verb == KR_CUE_BACK ? -distance : distance, 0});
    return strip;
}

static kr_strip play(const kr_driver *d, kr_order *order, kr_situation s) {
    double passes = kr_min(1, order->left);
    order->left -= passes;
    passes *= order->is_reversed ? -1 : 1;
    kr_strip strip = start_strip(d, order->action, passes, s);
    const kr_motion *motion = motion_of(d, order->action);
    if (motion->lane == KR_MAIN_LANE) {
        kr_placement whole = kr_driver_gait(d, order->action)->whole;
        strip.way = KR_WAY_GAIT;
        strip.last_pace = motion->is_cycle && hypot(whole.x, whole.z) > 0;
    }
    if (order->verb != KR_CUE_PLAY && plays_channels(d, motion) &&
        walks_on_spot(d, order->action)) {
        kr_placement stride = kr_driver_gait(d, order->action)->stride;
        strip.way = KR_WAY_LINE;
        strip.to =
            kr_placement_compose(s.at, kr_placement_add((kr_placement){0}, stride, strip.passes));
    }
    if (order->verb != KR_CUE_PLAY) {
        kr_pace_step(d->performer->actor, order->left, s, &strip);
    }
    return strip;
}

// A box that has stopped at a wall has no room to turn, so it backs away as it does.
static void make_room(const kr_driver *d, kr_strip *strip) {
    static const kr_placement ways[] = {{0, -1, 0}, {0, 1, 0}, {1, 0, 0}, {-1, 0, 0}};
    kr_performance source = kr_driver_performance(d, KR_NONE);
    kr_vec3 reach = kr_bounds_reach(d->plan->box);
    kr_strip trial = *strip;
    for (int i = 0; isfinite(kr_walls_find_contact(source, &trial)); i++) {
        if (i == RETREATS * (int)KR_COUNT(ways)) {
            return;
        }
        kr_placement way = ways[i % (int)KR_COUNT(ways)];
        int attempt = i / (int)KR_COUNT(ways);
        double distance = 2 * hypot(reach.x, reach.z) * (attempt + 1) / RETREATS;
        trial.to = kr_placement_compose(strip->from,
                                        (kr_placement){way.x * distance, way.z * distance, 0});
        trial.to.heading = strip->to.heading;
    }
    *strip = trial;
}

static kr_strip turn_by(const kr_driver *d, int32_t action, double angle, kr_situation s) {
    const kr_actor *actor = d->performer->actor;
    action = action == KR_NONE ? actor->gaits[KR_GAIT_TURN] : action;
    bool shuffles = action == KR_NONE;
    action = shuffles ? actor->gaits[KR_GAIT_STEP] : action;
    const kr_motion *motion = motion_of(d, action);
    double seconds = kr_max(SHORTEST_TURN, fabs(angle) / actor->turn_speed);
    double passes = motion && motion->is_cycle ? seconds / kr_motion_pass_seconds(motion) : 1;
    kr_strip strip = start_strip(d, action, angle < 0 && !shuffles ? -passes : passes, s);
    strip.slopes[0] = strip.slopes[1] = 0;
    strip.length = seconds;
    strip.end = strip.start + seconds;
    strip.weight = shuffles && motion ? SHUFFLE : 1;
    strip.way = KR_WAY_TURN;
    strip.to.heading += angle;
    make_room(d, &strip);
    return strip;
}

static double angle_to(kr_placement at, kr_vec3 direction) {
    return kr_shortest_turn(atan2(direction.x, direction.z) - at.heading);
}

static kr_vec3 way_to(kr_placement at, kr_vec3 point) {
    return kr_vec3_make(point.x - at.x, 0, point.z - at.z);
}

// A cue's point is in the film's world. The plan's world moves with what the performer hangs on.
static kr_vec3 point_of(const kr_driver *d, const kr_order *order, size_t index, double now) {
    kr_affine carriage = kr_performer_carriage(kr_driver_performance(d, KR_NONE), now);
    kr_vec3 point = order->cue->points.items[index];
    if (!kr_mat3_is_singular(carriage.linear)) {
        kr_affine back = kr_affine_inverse(carriage);
        point.y = carriage.translation.y;
        point = kr_affine_apply(&back, point);
    }
    return kr_vec3_make(point.x, 0, point.z);
}

// From where the performer stands. False if that leaves nowhere to go.
static bool lay_path(const kr_driver *d, kr_order *order, kr_placement at, double now) {
    kr_point_list points = {0};
    KR_PUSH(points, kr_vec3_make(at.x, 0, at.z));
    for (size_t i = 0; i < order->cue->points.count; i++) {
        kr_vec3 point = point_of(d, order, i, now);
        if (kr_vec3_distance(point, KR_LAST(points)) > 1e-9) {
            KR_PUSH(points, point);
        }
    }
    if (points.count > 1) {
        order->path = (uint32_t)d->plan->paths.count;
        KR_PUSH(d->plan->paths, kr_path_create(points.items, points.count));
    }
    free(points.items);
    return points.count > 1;
}

static double find_stride(const kr_driver *d, const kr_order *order) {
    if (order->action == KR_NONE) {
        return d->performer->actor->speed;
    }
    const kr_gait *gait = kr_driver_gait(d, order->action);
    kr_placement way = walks_on_spot(d, order->action) ? gait->stride : gait->whole;
    return hypot(way.x, way.z);
}

static void report_no_stride(const kr_driver *d, const kr_order *order) {
    kr_log_error(d->log, "bad-value", order->cue->place, "%s, so it would never arrive",
                 order->action == KR_NONE
                     ? "the actor's \"speed\" is too low"
                     : "the step has next to no \"travel\", in its keys or beside them, and no "
                       "feet that step");
}

// As when a model faces along x, and "forward" does not say so.
static bool feet_lead_astray(const kr_driver *d, const kr_order *order) {
    if (order->action == KR_NONE || !walks_on_spot(d, order->action)) {
        return false;
    }
    double ahead = kr_driver_gait(d, order->action)->stride.z;
    return motion_of(d, order->action)->is_reversed ? ahead >= 0 : ahead <= 0;
}

// All the steps are equally long, so the last ends on the spot. A cycle plays just as far as they
// go, so that its feet do not slide.
static kr_strip step_on(const kr_driver *d, kr_order *order, kr_situation s) {
    assert(order->left > 0); // and so not NAN: the journey has set out
    const kr_path *path = order->verb == KR_CUE_FOLLOW ? &d->plan->paths.items[order->path] : NULL;
    kr_vec3 way = way_to(s.at, point_of(d, order, 0, s.now));
    double length =
        path ? KR_LAST(path->distances) / order->steps : kr_vec3_length(way) / order->left;
    const kr_motion *motion = motion_of(d, order->action);
    kr_strip strip = start_strip(
        d, order->action, motion && motion->is_cycle ? length / find_stride(d, order) : 1, s);
    double whole = length * order->left;
    double share =
        motion ? 1 / order->left
               : kr_pace_vehicle(d->performer->actor, whole, s, &strip) / whole; // of what is left
    double left = motion ? order->left - 1 : order->left * (1 - share);
    if (path) {
        strip.way = KR_WAY_PATH;
        strip.path = order->path;
        strip.shares[0] = 1 - order->left / order->steps;
        strip.shares[1] = 1 - left / order->steps;
        strip.to.heading = -angle_to(s.at, kr_path_heading(path, strip.shares[0]));
    } else {
        strip.way = KR_WAY_LINE;
        strip.to = (kr_placement){s.at.x + way.x * share, s.at.z + way.z * share,
                                  s.at.heading + angle_to(s.at, way)};
    }
    order->left = left;
    if (motion) {
        kr_pace_step(d->performer->actor, order->left, s, &strip);
    }
    return strip;
}

static bool travel(const kr_driver *d, kr_order *order, kr_situation s, kr_strip *strip) {
    double stride = find_stride(d, order);
    if (isnan(order->left)) {
        bool follows = order->verb == KR_CUE_FOLLOW;
        kr_vec3 way = way_to(s.at, point_of(d, order, 0, s.now));
        if (follows ? !lay_path(d, order, s.at, s.now) : kr_vec3_length(way) <= 1e-9 * stride) {
            return false;
        }
        const kr_path *path = follows ? &d->plan->paths.items[order->path] : NULL;
        double distance = path ? KR_LAST(path->distances) : kr_vec3_length(way);
        if (!(stride > 1e-6 * distance)) {
            report_no_stride(d, order);
            return false;
        }
        double angle = angle_to(s.at, path ? kr_path_heading(path, 0) : way);
        bool is_hemmed =
            kr_walls_touch(kr_driver_performance(d, KR_NONE),
                           (kr_placement){s.at.x, s.at.z, s.at.heading + angle}, s.now);
        if (!order->has_turned && (fabs(angle) > TURN_WHILE_WALKING || is_hemmed)) {
            order->has_turned = true;
            *strip = turn_by(d, KR_NONE, angle, s);
            return true;
        }
        if (feet_lead_astray(d, order)) {
            kr_log_warning(d->log, "walks-sideways", order->cue->place,
                           "the feet of '%s' do not carry the actor the way that it faces, so they "
                           "will slide; set the actor's \"forward\"",
                           motion_of(d, order->action)->name);
        }
        order->left = order->steps = kr_max(1, round(distance / stride));
    }
    *strip = step_on(d, order, s);
    return true;
}

double kr_order_way_after(const kr_driver *d, const kr_order *order, const kr_order *next,
                          kr_placement at) {
    if (next->verb == KR_CUE_PLAY) {
        return kr_driver_gait(d, next->action)->whole.z > 0 ? (double)INFINITY : 0;
    }
    if (order->verb == KR_CUE_BACK || !kr_verb_takes_steps(next->verb) ||
        next->verb == KR_CUE_BACK) {
        return 0;
    }
    if (next->verb == KR_CUE_STEP) {
        return next->left * find_stride(d, next);
    }
    const kr_point_list *points = &order->cue->points;
    if (points->count > 0) {
        kr_vec3 end = KR_LAST(*points);
        kr_vec3 last_leg = points->count > 1
                               ? kr_vec3_subtract(end, points->items[points->count - 2])
                               : way_to(at, end);
        at = (kr_placement){end.x, end.z, atan2(last_leg.x, last_leg.z)};
    }
    kr_vec3 way = way_to(at, next->cue->points.items[0]);
    return fabs(angle_to(at, way)) > TURN_WHILE_WALKING ? 0 : kr_vec3_length(way);
}

bool kr_order_next_strip(const kr_driver *d, kr_order *order, kr_situation s, kr_strip *strip) {
    bool has_strip = true;
    if (order->verb == KR_CUE_GO || order->verb == KR_CUE_FOLLOW) {
        has_strip = travel(d, order, s, strip);
        order->left = has_strip ? order->left : 0;
    } else if (order->verb == KR_CUE_TURN || order->verb == KR_CUE_FACE) {
        kr_vec3 way = order->verb == KR_CUE_FACE ? way_to(s.at, point_of(d, order, 0, s.now))
                                                 : kr_vec3_splat(0);
        double angle =
            kr_vec3_length(way) > 1e-9 ? angle_to(s.at, way) : kr_radians(order->cue->amount);
        *strip = turn_by(d, order->action, angle, s);
        order->left = 0;
    } else {
        *strip = order->action == KR_NONE ? roll(d, order, s) : play(d, order, s);
    }
    strip->verb = order->verb;
    strip->end = strip->start + strip->length;
    return has_strip;
}
