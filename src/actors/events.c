#include "actors/events.h"

#include "actors/feet.h"

#include <string.h>

enum { HALVINGS = 50 };

typedef struct {
    kr_events *events;
    double film_seconds;
} listing;

static bool is_full(const listing *l) {
    return l->events->count > KR_MAX_EVENTS;
}

static void add_event(const listing *l, kr_event event) {
    if (event.start <= l->film_seconds && !is_full(l)) {
        event.end = kr_min(event.end, l->film_seconds);
        KR_PUSH(*l->events, event);
    }
}

static void list_cuts(const listing *l, const kr_script *script) {
    const kr_subject *cameras = script->subjects[KR_SUBJECT_CAMERA].items;
    for (size_t i = 0; i < script->cuts.count; i++) {
        const kr_cut *cut = &script->cuts.items[i];
        double end = i + 1 < script->cuts.count ? cut[1].time : l->film_seconds;
        add_event(l, (kr_event){KR_EVENT_CUT, cameras[cut->camera].name, NULL, cut->time, end});
    }
}

// NULL for a strip that only comes to rest.
static const char *name_strip(const kr_cast *cast, const kr_strip *strip) {
    if (strip->verb == KR_CUE_STOP) {
        return NULL;
    }
    bool is_turn = strip->verb == KR_CUE_TURN || strip->verb == KR_CUE_FACE;
    if (is_turn || strip->action == KR_NONE) {
        return kr_verb_names[strip->verb];
    }
    return cast->actions.items[strip->action].name;
}

// The strips of one cue make one event.
static void list_actions(const listing *l, const kr_cast *cast, const char *actor,
                         const kr_strips *strips) {
    for (size_t i = 0; i < strips->count; i++) {
        const kr_strip *strip = &strips->items[i];
        const char *name = name_strip(cast, strip);
        if (!name) {
            continue;
        }
        if (strip->halt <= strip->end) {
            add_event(l, (kr_event){KR_EVENT_CONTACT, name, actor, strip->halt, strip->halt});
        }
        bool goes_on = i + 1 < strips->count && strip[1].cued == strip->cued &&
                       name_strip(cast, &strip[1]) == name;
        if (!goes_on) {
            add_event(l, (kr_event){KR_EVENT_ACTION, name, actor, strip->cued, strip->end});
        }
    }
}

// When the strip, which is followed by `later` more, reaches a phase that is `ahead` of its start.
static double find_time(const kr_strip *strip, size_t later, double ahead) {
    for (; later > 0 && ahead > fabs(strip->passes) && strip[1].action == strip->action; later--) {
        ahead -= fabs(strip->passes);
        strip++;
    }
    double early = strip->start;
    double late = strip->end;
    for (int i = 0; i < HALVINGS; i++) {
        double middle = (early + late) / 2;
        if (kr_strip_progress(strip, middle) * fabs(strip->passes) < ahead) {
            early = middle;
        } else {
            late = middle;
        }
    }
    return late;
}

// Played backwards, a foot comes down where it would have lifted.
static void list_strip_steps(const listing *l, kr_performance p, const kr_footwork *footwork,
                             const kr_strip *strip, size_t later) {
    const kr_node *nodes = p.sampler->rig->scene->nodes.items;
    double played = kr_strip_progress(strip, strip->end) * fabs(strip->passes);
    for (size_t i = 0; i < footwork->steps.count; i++) {
        kr_footstep step = footwork->steps.items[i];
        double first = strip->passes > 0 ? step.down - strip->phase : strip->phase - step.up;
        first -= floor(first + 1e-9);
        for (int lap = 0; first + lap < played - 1e-9 && !is_full(l); lap++) {
            add_event(l, (kr_event){KR_EVENT_FOOTSTEP, nodes[step.foot].name,
                                    p.performer->actor->name, find_time(strip, later, first + lap),
                                    find_time(strip, later, first + lap + step.up - step.down)});
        }
    }
}

// An action on the spot has footsteps only if it names its feet: a figure that falls has none.
static void list_footsteps(const listing *l, kr_performance p) {
    const kr_motions *actions = &p.sampler->rig->script->cast.actions;
    const kr_strips *strips = &p.plan->lanes[KR_MAIN_LANE];
    kr_footwork *footwork = KR_NEW(kr_footwork, actions->count);
    bool *is_measured = KR_NEW(bool, actions->count);
    for (size_t i = 0; i < strips->count && strips->items[i].start <= l->film_seconds; i++) {
        const kr_strip *strip = &strips->items[i];
        if (strip->action == KR_NONE) {
            continue;
        }
        const kr_motion *motion = &actions->items[strip->action];
        bool is_walk = strip->distance != 0 && (motion->is_cycle || motion->states_travel);
        if (strip->verb == KR_CUE_PLAY && !is_walk && motion->feet.count == 0) {
            continue;
        }
        p.action = strip->action;
        if (!is_measured[p.action]) {
            footwork[p.action] = kr_footwork_measure(p);
            is_measured[p.action] = true;
        }
        list_strip_steps(l, p, &footwork[p.action], strip, strips->count - 1 - i);
    }
    for (size_t i = 0; i < actions->count; i++) {
        free(footwork[i].steps.items);
    }
    free(footwork);
    free(is_measured);
}

static int compare_events(const void *left, const void *right) {
    const kr_event *a = left;
    const kr_event *b = right;
    if (a->start != b->start) {
        return a->start < b->start ? -1 : 1;
    }
    if (a->kind != b->kind) {
        return a->kind < b->kind ? -1 : 1;
    }
    int order = a->actor ? strcmp(a->actor, b->actor) : 0;
    order = order != 0 ? order : strcmp(a->name, b->name);
    return order != 0 ? order : (a->end > b->end) - (a->end < b->end);
}

bool kr_rig_list_events(const kr_rig *rig, double film_seconds, kr_log *log, kr_events *events) {
    const kr_cast *cast = &rig->script->cast;
    *events = (kr_events){0};
    listing l = {events, film_seconds};
    kr_sampler sampler = {.rig = rig};
    list_cuts(&l, rig->script);
    for (size_t i = 0; i < cast->performers.count && !is_full(&l); i++) {
        const kr_performer *performer = &cast->performers.items[i];
        const kr_plan *plan = &rig->plans[i];
        if (!plan->lanes) {
            continue;
        }
        for (size_t lane = 0; lane < cast->lanes.count; lane++) {
            list_actions(&l, cast, performer->actor->name, &plan->lanes[lane]);
        }
        list_footsteps(&l, (kr_performance){&sampler, performer, plan, KR_NONE});
    }
    if (is_full(&l)) {
        kr_log_error(log, "limit", KR_NOWHERE, "the shot passes the limit of %d events",
                     KR_MAX_EVENTS);
        return false;
    }
    if (events->count > 1) {
        qsort(events->items, events->count, sizeof(kr_event), compare_events);
    }
    return true;
}
