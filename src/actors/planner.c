// Runs each performer's lanes as queues, from event to event.
#include "actors/planner.h"

#include "actors/steering.h"
#include "actors/walls.h"

#include <assert.h>
#include <string.h>

typedef struct {
    KR_ARRAY(kr_order) orders;
    size_t first; // the one under way, or next
    kr_strips *strips;
    bool is_playing;  // its last strip has yet to be followed or put to rest
    kr_order played;  // what that strip came from
    double free_from; // the end of a wait
} lane;

typedef KR_ARRAY(const kr_cue *) cue_list;

typedef struct {
    kr_driver driver;
    const kr_cast *cast;
    const cue_list *cues; // its actor's
    lane lanes[KR_MAX_LANES];
    double now, horizon;
    size_t *strip_count; // of all performers
} planner;

static const kr_motion *motion_of(const planner *p, int32_t action) {
    return action == KR_NONE ? NULL : &p->cast->actions.items[action];
}

static kr_order *next_order(const lane *l) {
    return l->first < l->orders.count ? &l->orders.items[l->first] : NULL;
}

static kr_placement placement_now(const planner *p, const lane *l) {
    return l->strips->count > 0 ? kr_strip_placement(kr_driver_performance(&p->driver, KR_NONE),
                                                     &KR_LAST(*l->strips), p->now)
                                : p->driver.plan->start;
}

// Whether a pass of that action would carry on from the strip with no seam.
static bool continues(const planner *p, const kr_strip *strip, int32_t action) {
    if (strip->action != action || action == KR_NONE) {
        return strip->action == action;
    }
    bool is_whole = strip->end == strip->start + strip->length && fabs(strip->passes) == 1;
    return motion_of(p, action)->is_cycle ||
           (is_whole && kr_driver_gait(&p->driver, action)->is_seamless);
}

// What a contact cues. Stepping backwards into a wall only stops.
static int32_t reaction(const planner *p, const lane *l) {
    const kr_motion *motion = motion_of(p, l->played.action);
    bool is_turn = KR_LAST(*l->strips).way == KR_WAY_TURN;
    return motion && l->played.verb != KR_CUE_BACK && !is_turn ? motion->on_contact : KR_NONE;
}

// When the lane next needs a decision.
static double ready_at(const planner *p, const lane *l) {
    if (l->is_playing) {
        return kr_max(p->now, KR_LAST(*l->strips).end);
    }
    return next_order(l) ? kr_max(p->now, l->free_from) : (double)INFINITY;
}

static void add_strip(planner *p, lane *l, kr_strip strip, double fade) {
    const kr_strip *last = l->strips->count > 0 ? &KR_LAST(*l->strips) : NULL;
    strip.under = (int32_t)l->strips->count - 1;
    strip.fade_start = strip.start;
    strip.fade = fade;
    strip.odometer = kr_plan_distance(p->driver.plan, p->now);
    kr_placement way = kr_placement_between(
        strip.from,
        kr_strip_placement(kr_driver_performance(&p->driver, KR_NONE), &strip, strip.end));
    strip.distance = strip.way == KR_WAY_PATH
                         ? (strip.shares[1] - strip.shares[0]) *
                               KR_LAST(p->driver.plan->paths.items[strip.path].distances)
                         : copysign(hypot(way.x, way.z), way.z);
    if (last && last->weight == strip.weight && continues(p, last, strip.action) &&
        (strip.action == KR_NONE ||
         (motion_of(p, strip.action)->is_cycle ? l->is_playing : last->end <= strip.start))) {
        strip.under = last->under;
        strip.under_runs_on = last->under_runs_on;
        strip.fade_start = last->fade_start;
        strip.fade = last->fade;
    } else if (last && last->action != KR_NONE && strip.action != KR_NONE) {
        strip.under_runs_on =
            l->is_playing && motion_of(p, last->action)->is_cycle && last->halt > last->end;
    }
    KR_PUSH(*l->strips, strip);
    ++*p->strip_count;
}

static double fade_out_of_last(const planner *p, const lane *l) {
    const kr_motion *motion =
        l->strips->count > 0 ? motion_of(p, KR_LAST(*l->strips).action) : NULL;
    return motion ? motion->fade_out : 0;
}

// Steps always end standing, whatever their action says.
static void put_to_rest(planner *p, lane *l, bool may_hold) {
    const kr_motion *motion =
        l->strips->count > 0 ? motion_of(p, KR_LAST(*l->strips).action) : NULL;
    if (motion && !(may_hold && motion->holds && l->played.verb == KR_CUE_PLAY)) {
        kr_strip rest = {.action = KR_NONE,
                         .verb = KR_CUE_STOP,
                         .weight = 1,
                         .start = p->now,
                         .length = 1,
                         .end = p->now,
                         .from = placement_now(p, l),
                         .halt = INFINITY};
        add_strip(p, l, rest, fade_out_of_last(p, l));
    }
    l->is_playing = false;
}

static void drop_finished_orders(const planner *p, lane *l) {
    for (kr_order *order = NULL; (order = next_order(l)); l->first++) {
        bool has_looped = isinf(order->left) && l->played.cue == order->cue &&
                          (l->first + 1 < l->orders.count || p->now > p->horizon);
        if (order->left != 0 && !has_looped) {
            return;
        }
    }
}

static kr_situation survey(const planner *p, const lane *l) {
    enum { FAR_ENOUGH = 8 };
    kr_situation s = {p->now, placement_now(p, l),
                      .before = l->is_playing ? &KR_LAST(*l->strips) : NULL};
    for (size_t i = l->first + 1; i < l->orders.count && s.steps_waiting < FAR_ENOUGH; i++) {
        const kr_order *order = &l->orders.items[i];
        if (order->verb != l->orders.items[l->first].verb || order->verb > KR_CUE_BACK) {
            s.way_after = kr_order_way_after(&p->driver, next_order(l), order, s.at);
            break;
        }
        s.steps_waiting += order->left;
    }
    return s;
}

// A wall ends steps and cycles at once. Other actions play on where they are, unless they cue one.
static void look_for_walls(const planner *p, lane *l) {
    kr_strip *strip = &KR_LAST(*l->strips);
    strip->halt = kr_walls_find_contact(kr_driver_performance(&p->driver, KR_NONE), strip);
    const kr_motion *motion = motion_of(p, strip->action);
    if (l->played.verb != KR_CUE_PLAY || motion->is_cycle || reaction(p, l) != KR_NONE) {
        strip->end = kr_min(strip->end, strip->halt);
    }
}

static void put_first(lane *l, kr_order order) {
    if (l->first == 0) {
        KR_PUSH(l->orders, order);
        memmove(l->orders.items + 1, l->orders.items, (l->orders.count - 1) * sizeof order);
    } else {
        l->first--;
    }
    l->orders.items[l->first] = order;
}

static void meet_wall(planner *p, lane *l) {
    kr_order played = l->played;
    int32_t action = reaction(p, l);
    KR_LAST(*l->strips).last_pace = 0;
    // Drop the orders that would only bump again.
    for (kr_order *order = NULL; (order = next_order(l)); l->first++) {
        if (order->cue != played.cue &&
            !(order->verb == played.verb && order->verb <= KR_CUE_BACK)) {
            break;
        }
    }
    l->played.cue = NULL;
    if (action != KR_NONE) {
        lane *own = &p->lanes[motion_of(p, action)->lane];
        put_first(own, (kr_order){played.cue, KR_CUE_PLAY, action,
                                  .left = motion_of(p, action)->repeats});
        ++*p->strip_count;
    }
}

static void advance(planner *p, lane *l) {
    if (l->is_playing && l->played.cue && KR_LAST(*l->strips).halt <= p->now) {
        meet_wall(p, l);
    }
    drop_finished_orders(p, l);
    kr_order *order = next_order(l);
    if (!order || order->verb == KR_CUE_WAIT) {
        put_to_rest(p, l, true);
        l->free_from = p->now + (order ? order->left : 0);
        l->first += order != NULL;
        return;
    }
    kr_strip strip = {0};
    if (kr_order_next_strip(&p->driver, order, survey(p, l), &strip)) {
        const kr_motion *motion = motion_of(p, strip.action);
        bool goes_on =
            l->is_playing && l->played.cue == order->cue && l->played.action == order->action;
        strip.cued = goes_on ? KR_LAST(*l->strips).cued : p->now;
        bool opens_film = p->now == 0 && order->verb == KR_CUE_PLAY; // with nothing to fade from
        double fade = motion ? motion->fade_in : fade_out_of_last(p, l);
        add_strip(p, l, strip, opens_film ? 0 : fade);
        l->is_playing = true;
        l->played = *order;
        look_for_walls(p, l);
    }
    l->first += order->left == 0;
}

static void stop(planner *p, lane *l, int32_t action) {
    size_t kept = l->first;
    for (size_t i = l->first; i < l->orders.count; i++) {
        if (action != KR_NONE && l->orders.items[i].action != action) {
            l->orders.items[kept++] = l->orders.items[i];
        }
    }
    l->orders.count = kept;
    l->free_from = action == KR_NONE ? p->now : l->free_from;
    if (l->strips->count > 0 && (action == KR_NONE || KR_LAST(*l->strips).action == action)) {
        KR_LAST(*l->strips).end = kr_min(KR_LAST(*l->strips).end, p->now);
        put_to_rest(p, l, false);
    }
}

static void obey(planner *p, const kr_cue *cue) {
    if (p->driver.performer->node == 0 && cue->verb < KR_CUE_WAIT && cue->verb != KR_CUE_STEP) {
        kr_log_error(p->driver.log, "bad-value", cue->place,
                     "no one joint holds the whole figure, so it cannot be moved about");
        return;
    }
    if (cue->verb != KR_CUE_STOP) {
        KR_PUSH(p->lanes[cue->lane].orders, kr_order_make(&p->driver, cue));
        return;
    }
    for (int32_t i = 0; i < (int32_t)p->cast->lanes.count; i++) {
        if (cue->lane == KR_NONE || cue->lane == i) {
            stop(p, &p->lanes[i], cue->action);
        }
    }
}

// A cue comes before a decision at the same time.
static void run(planner *p) {
    kr_log *log = p->driver.log;
    size_t errors = log->errors;
    for (size_t next = 0; log->errors == errors;) {
        const kr_cue *cue = next < p->cues->count ? p->cues->items[next] : NULL;
        double soonest = cue ? cue->time : (double)INFINITY;
        lane *due = NULL;
        for (size_t i = 0; i < p->cast->lanes.count; i++) {
            double ready = ready_at(p, &p->lanes[i]);
            due = ready < soonest ? &p->lanes[i] : due;
            soonest = kr_min(soonest, ready);
        }
        if (!due && !cue) {
            return;
        }
        p->now = soonest;
        if (due) {
            advance(p, due);
        } else {
            obey(p, cue);
            next++;
        }
        if (*p->strip_count > KR_MAX_STRIPS || p->now > KR_MAX_SECONDS) {
            kr_log_error(log, "limit",
                         due && due->played.cue ? due->played.cue->place
                                                : p->driver.performer->actor->joint.place,
                         "the cues pass the limit of %d steps and passes, or of %g seconds",
                         KR_MAX_STRIPS, KR_MAX_SECONDS);
        }
    }
}

// Returns when its last action has ended and faded.
static double plan_performer(planner p) {
    kr_plan *plan = p.driver.plan;
    for (size_t i = 0; i < KR_MAX_LANES; i++) {
        p.lanes[i].strips = &plan->lanes[i < p.cast->lanes.count ? i : KR_MAIN_LANE];
    }
    run(&p);
    double end = 0;
    for (size_t i = 0; i < p.cast->lanes.count; i++) {
        free(p.lanes[i].orders.items);
        const kr_strip *last = plan->lanes[i].count > 0 ? &KR_LAST(plan->lanes[i]) : NULL;
        end = kr_max(kr_max(end, p.lanes[i].free_from),
                     last ? kr_max(last->end, last->fade_start + last->fade) : 0);
    }
    return end;
}

static bool depends_on_walls(const kr_cast *cast, int32_t performer) {
    while (performer != KR_NONE && cast->performers.items[performer].actor->walls.count == 0) {
        performer = cast->performers.items[performer].outer;
    }
    return performer != KR_NONE;
}

// By actor. A cue that is still a pixel cannot play yet.
static cue_list *sort_by_actor(const kr_cues *cues, size_t actor_count) {
    cue_list *lists = KR_NEW(cue_list, actor_count);
    for (size_t i = 0; i < cues->count; i++) {
        const kr_cue *cue = &cues->items[i];
        if (cue->actor != KR_NONE && !cue->is_pixel) {
            KR_PUSH(lists[cue->actor], cue);
        }
    }
    return lists;
}

// Those that walls stop come last, since the others may be their walls.
bool kr_rig_plan(kr_rig *rig, const kr_cues *cues, double horizon, kr_log *log, double *end) {
    const kr_cast *cast = &rig->script->cast;
    size_t errors = log->errors;
    assert(rig->plans); // kr_rig_place_actors comes first
    size_t strip_count = 0;
    kr_sampler sampler = {.rig = rig};
    cue_list *by_actor = sort_by_actor(cues, cast->actors.count);
    *end = cues->count > 0 ? KR_LAST(*cues).time : 0;
    horizon = kr_max(horizon, *end);
    for (size_t i = 0; i < cast->performers.count; i++) {
        kr_plan_clear(&rig->plans[i], cast);
    }
    for (int late = 0; late < 2; late++) {
        for (int32_t i = 0; i < (int32_t)cast->performers.count && log->errors == errors; i++) {
            const kr_performer *performer = &cast->performers.items[i];
            if (rig->plans[i].lanes && depends_on_walls(cast, i) == late) {
                planner p = {{&sampler, performer, &rig->plans[i], log},
                             cast,
                             &by_actor[performer->actor - cast->actors.items],
                             .horizon = horizon,
                             .strip_count = &strip_count};
                *end = kr_max(*end, plan_performer(p));
            }
        }
    }
    for (size_t i = 0; i < cast->actors.count; i++) {
        free(by_actor[i].items);
    }
    free(by_actor);
    return log->errors == errors;
}
