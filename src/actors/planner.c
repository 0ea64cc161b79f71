// Runs each performer's lanes as queues, from event to event.
#include "actors/planner.h"

#include "actors/steering.h"
#include "actors/walls.h"

#include <string.h>

typedef struct {
    KR_ARRAY(kr_order) orders;
    size_t first; // the one under way, or next
    kr_takes *takes;
    bool is_playing;  // its last take has yet to be followed or put to rest
    kr_order played;  // what that take came from
    double free_from; // the end of a wait
} lane;

typedef struct {
    kr_driver driver;
    const kr_cast *cast;
    const kr_cues *cues;
    lane lanes[KR_MAX_LANES];
    double now, horizon;
    size_t *take_count; // of all performers
} direction;

static const kr_motion *motion_of(const direction *d, int32_t action) {
    return action == KR_NONE ? NULL : &d->cast->actions.items[action];
}

static kr_order *next_order(const lane *l) {
    return l->first < l->orders.count ? &l->orders.items[l->first] : NULL;
}

static kr_placement placement_now(const direction *d, const lane *l) {
    return l->takes->count > 0 ? kr_take_placement(kr_driver_source(&d->driver, KR_NONE),
                                                   &KR_LAST(*l->takes), d->now)
                               : d->driver.plan->start;
}

// Whether a pass of that action would carry on from the take with no seam.
static bool continues(const direction *d, const kr_take *take, int32_t action) {
    if (take->action != action || action == KR_NONE) {
        return take->action == action;
    }
    bool is_whole = take->end == take->start + take->length && fabs(take->passes) == 1;
    return motion_of(d, action)->is_cycle ||
           (is_whole && kr_driver_gait(&d->driver, action)->is_seamless);
}

// What a contact cues. Stepping backwards into a wall only stops.
static int32_t reaction(const direction *d, const lane *l) {
    const kr_motion *motion = motion_of(d, l->played.action);
    bool is_turn = KR_LAST(*l->takes).way == KR_WAY_TURN;
    return motion && l->played.verb != KR_CUE_BACK && !is_turn ? motion->on_contact : KR_NONE;
}

// When the lane next needs a decision.
static double ready_at(const direction *d, const lane *l) {
    if (l->is_playing) {
        return kr_max(d->now, KR_LAST(*l->takes).end);
    }
    return next_order(l) ? kr_max(d->now, l->free_from) : (double)INFINITY;
}

static void add_take(direction *d, lane *l, kr_take take, double fade) {
    const kr_take *last = l->takes->count > 0 ? &KR_LAST(*l->takes) : NULL;
    take.under = (int32_t)l->takes->count - 1;
    take.fade_start = take.start;
    take.fade = fade;
    take.odometer = kr_plan_distance(d->driver.plan, d->now);
    kr_placement way = kr_placement_between(
        take.from, kr_take_placement(kr_driver_source(&d->driver, KR_NONE), &take, take.end));
    take.distance = take.way == KR_WAY_PATH
                        ? (take.shares[1] - take.shares[0]) *
                              KR_LAST(d->driver.plan->paths.items[take.path].distances)
                        : copysign(hypot(way.x, way.z), way.z);
    if (last && last->weight == take.weight && continues(d, last, take.action) &&
        (take.action == KR_NONE ||
         (motion_of(d, take.action)->is_cycle ? l->is_playing : last->end <= take.start))) {
        take.under = last->under;
        take.under_runs_on = last->under_runs_on;
        take.fade_start = last->fade_start;
        take.fade = last->fade;
    } else if (last && last->action != KR_NONE && take.action != KR_NONE) {
        take.under_runs_on =
            l->is_playing && motion_of(d, last->action)->is_cycle && last->halt > last->end;
    }
    KR_PUSH(*l->takes, take);
    ++*d->take_count;
}

static double fade_out_of_last(const direction *d, const lane *l) {
    const kr_motion *motion = l->takes->count > 0 ? motion_of(d, KR_LAST(*l->takes).action) : NULL;
    return motion ? motion->fade_out : 0;
}

// Steps always end standing, whatever their action says.
static void put_to_rest(direction *d, lane *l, bool may_hold) {
    const kr_motion *motion = l->takes->count > 0 ? motion_of(d, KR_LAST(*l->takes).action) : NULL;
    if (motion && !(may_hold && motion->holds && l->played.verb == KR_CUE_PLAY)) {
        kr_take rest = {.action = KR_NONE,
                        .weight = 1,
                        .start = d->now,
                        .length = 1,
                        .end = d->now,
                        .from = placement_now(d, l),
                        .halt = INFINITY};
        add_take(d, l, rest, fade_out_of_last(d, l));
    }
    l->is_playing = false;
}

static void drop_finished_orders(const direction *d, lane *l) {
    for (kr_order *order = NULL; (order = next_order(l)); l->first++) {
        bool has_looped = isinf(order->left) && l->played.cue == order->cue &&
                          (l->first + 1 < l->orders.count || d->now > d->horizon);
        if (order->left != 0 && !has_looped) {
            return;
        }
    }
}

static kr_situation survey(const direction *d, const lane *l) {
    enum { FAR_ENOUGH = 8 };
    kr_situation s = {d->now, placement_now(d, l),
                      .before = l->is_playing ? &KR_LAST(*l->takes) : NULL};
    for (size_t i = l->first + 1; i < l->orders.count && s.steps_waiting < FAR_ENOUGH; i++) {
        const kr_order *order = &l->orders.items[i];
        if (order->verb != l->orders.items[l->first].verb || order->verb > KR_CUE_BACK) {
            s.way_after = kr_order_way_after(&d->driver, next_order(l), order, s.at);
            break;
        }
        s.steps_waiting += order->left;
    }
    return s;
}

// A wall ends steps and cycles at once. Other actions play on where they are, unless they cue one.
static void look_for_walls(const direction *d, lane *l) {
    kr_take *take = &KR_LAST(*l->takes);
    take->halt = kr_walls_find_contact(kr_driver_source(&d->driver, KR_NONE), take);
    const kr_motion *motion = motion_of(d, take->action);
    if (l->played.verb != KR_CUE_PLAY || motion->is_cycle || reaction(d, l) != KR_NONE) {
        take->end = kr_min(take->end, take->halt);
    }
}

static void meet_wall(direction *d, lane *l) {
    kr_order played = l->played;
    int32_t action = reaction(d, l);
    KR_LAST(*l->takes).last_pace = 0;
    // Drop the orders that would only bump again.
    for (kr_order *order = NULL; (order = next_order(l)); l->first++) {
        if (order->cue != played.cue &&
            !(order->verb == played.verb && order->verb <= KR_CUE_BACK)) {
            break;
        }
    }
    l->played.cue = NULL;
    if (action != KR_NONE) {
        lane *own = &d->lanes[motion_of(d, action)->lane];
        KR_PUSH(own->orders, (kr_order){0});
        kr_order *first = &own->orders.items[own->first];
        memmove(first + 1, first, (own->orders.count - 1 - own->first) * sizeof *first);
        *first = (kr_order){played.cue, KR_CUE_PLAY, action, .left = motion_of(d, action)->repeats};
        ++*d->take_count;
    }
}

static void advance(direction *d, lane *l) {
    if (l->is_playing && l->played.cue && KR_LAST(*l->takes).halt <= d->now) {
        meet_wall(d, l);
    }
    drop_finished_orders(d, l);
    kr_order *order = next_order(l);
    if (!order || order->verb == KR_CUE_WAIT) {
        put_to_rest(d, l, true);
        l->free_from = d->now + (order ? order->left : 0);
        l->first += order != NULL;
        return;
    }
    kr_take take = {0};
    if (kr_order_next_take(&d->driver, order, survey(d, l), &take)) {
        const kr_motion *motion = motion_of(d, take.action);
        bool goes_on =
            l->is_playing && l->played.cue == order->cue && l->played.action == order->action;
        take.cued = goes_on ? KR_LAST(*l->takes).cued : d->now;
        bool opens_film = d->now == 0 && order->verb == KR_CUE_PLAY; // with nothing to fade from
        add_take(d, l, take, opens_film ? 0 : motion ? motion->fade_in : fade_out_of_last(d, l));
        l->is_playing = true;
        l->played = *order;
        look_for_walls(d, l);
    }
    l->first += order->left == 0;
}

static void stop(direction *d, lane *l, int32_t action) {
    size_t kept = l->first;
    for (size_t i = l->first; i < l->orders.count; i++) {
        if (action != KR_NONE && l->orders.items[i].action != action) {
            l->orders.items[kept++] = l->orders.items[i];
        }
    }
    l->orders.count = kept;
    l->free_from = action == KR_NONE ? d->now : l->free_from;
    if (l->takes->count > 0 && (action == KR_NONE || KR_LAST(*l->takes).action == action)) {
        KR_LAST(*l->takes).end = kr_min(KR_LAST(*l->takes).end, d->now);
        put_to_rest(d, l, false);
    }
}

static void obey(direction *d, const kr_cue *cue) {
    if (cue->verb != KR_CUE_STOP) {
        KR_PUSH(d->lanes[cue->lane].orders, kr_order_make(&d->driver, cue));
        return;
    }
    for (int32_t i = 0; i < (int32_t)d->cast->lanes.count; i++) {
        if (cue->lane == KR_NONE || cue->lane == i) {
            stop(d, &d->lanes[i], cue->action);
        }
    }
}

static const kr_cue *find_cue(const direction *d, size_t *next) {
    int32_t actor = (int32_t)(d->driver.performer->actor - d->cast->actors.items);
    for (; *next < d->cues->count; ++*next) {
        const kr_cue *cue = &d->cues->items[*next];
        if (cue->actor == actor && !cue->is_pixel) {
            return cue;
        }
    }
    return NULL;
}

// A cue comes before a decision at the same time.
static void run(direction *d) {
    kr_log *log = d->driver.log;
    size_t errors = log->errors;
    for (size_t next = 0; log->errors == errors;) {
        const kr_cue *cue = find_cue(d, &next);
        double soonest = cue ? cue->time : (double)INFINITY;
        lane *due = NULL;
        for (size_t i = 0; i < d->cast->lanes.count; i++) {
            double ready = ready_at(d, &d->lanes[i]);
            due = ready < soonest ? &d->lanes[i] : due;
            soonest = kr_min(soonest, ready);
        }
        if (!due && !cue) {
            return;
        }
        d->now = soonest;
        if (due) {
            advance(d, due);
        } else {
            obey(d, cue);
            next++;
        }
        if (*d->take_count > KR_MAX_TAKES || d->now > KR_MAX_SECONDS) {
            kr_log_error(log, "limit",
                         due && due->played.cue ? due->played.cue->place
                                                : d->driver.performer->actor->joint.place,
                         "the cues pass the limit of %d steps and passes, or of %g seconds",
                         KR_MAX_TAKES, KR_MAX_SECONDS);
        }
    }
}

// Returns when its last action has ended and faded.
static double direct_performer(direction d) {
    kr_plan *plan = d.driver.plan;
    for (size_t i = 0; i < KR_MAX_LANES; i++) {
        d.lanes[i].takes = &plan->lanes[i < d.cast->lanes.count ? i : KR_MAIN_LANE];
    }
    run(&d);
    double end = 0;
    for (size_t i = 0; i < d.cast->lanes.count; i++) {
        free(d.lanes[i].orders.items);
        const kr_take *last = plan->lanes[i].count > 0 ? &KR_LAST(plan->lanes[i]) : NULL;
        end = kr_max(kr_max(end, d.lanes[i].free_from),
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

// Those that walls stop come last, since the others may be their walls.
bool kr_rig_plan(kr_rig *rig, const kr_cues *cues, double horizon, kr_log *log, double *end) {
    const kr_cast *cast = &rig->script->cast;
    size_t errors = log->errors;
    size_t take_count = 0;
    kr_sampler sampler = {.rig = rig};
    *end = cues->count > 0 ? KR_LAST(*cues).time : 0;
    horizon = kr_max(horizon, *end);
    for (size_t p = 0; p < cast->performers.count; p++) {
        kr_plan_clear(&rig->plans[p], cast);
    }
    for (int late = 0; late < 2; late++) {
        for (int32_t p = 0; p < (int32_t)cast->performers.count && log->errors == errors; p++) {
            if (rig->plans[p].lanes && depends_on_walls(cast, p) == late) {
                kr_driver driver = {&sampler, &cast->performers.items[p], &rig->plans[p], log};
                *end = kr_max(*end,
                              direct_performer((direction){driver, cast, cues, .horizon = horizon,
                                                           .take_count = &take_count}));
            }
        }
    }
    return log->errors == errors;
}
