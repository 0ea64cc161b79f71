// Turns a cue into strips, one at a time: the passes of an action, or the turn and the steps of a
// journey.
#ifndef KR_ACTORS_STEERING_H
#define KR_ACTORS_STEERING_H

#include "actors/pace.h"
#include "anim/lanes.h"
#include "base/log.h"

// A cue that waits in a lane, or is under way.
typedef struct {
    const kr_cue *cue;
    kr_verb verb;
    int32_t action;
    double left; // passes or steps; for a journey, NAN until it has set out
    bool has_turned;
    bool is_reversed; // it goes back by playing a forward step backwards
    double steps;     // of a whole journey
    uint32_t path;    // among the plan's
} kr_order;

// The performer that is being planned.
typedef struct {
    kr_sampler *sampler;
    const kr_performer *performer;
    kr_plan *plan;
    kr_log *log;
} kr_driver;

static inline kr_performance kr_driver_performance(const kr_driver *driver, int32_t action) {
    return (kr_performance){driver->sampler, driver->performer, driver->plan, action};
}

static inline bool kr_verb_takes_steps(kr_verb verb) {
    return verb == KR_CUE_STEP || verb == KR_CUE_BACK || verb == KR_CUE_GO || verb == KR_CUE_FOLLOW;
}

kr_order kr_order_make(const kr_driver *driver, const kr_cue *cue);
// Measures it the first time.
const kr_gait *kr_driver_gait(const kr_driver *driver, int32_t action);

// How far `next` goes straight on once `order` is done, so that the performer need not brake
// between them. It is now at `at`.
double kr_order_way_after(const kr_driver *driver, const kr_order *order, const kr_order *next,
                          kr_placement at);

// Makes the order's next strip, but for its fade and its halt. False if there is nothing to do, or
// with an error. The order is done when none of it is left.
bool kr_order_next_strip(const kr_driver *driver, kr_order *order, kr_situation situation,
                         kr_strip *strip);

#endif
