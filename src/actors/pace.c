#include "actors/pace.h"

#define STEPS_TO_FULL_PACE 3.0
#define LEAST_MEAN_PACE 0.5

void kr_pace_step(const kr_actor *actor, double steps_left, kr_situation s, kr_strip *strip) {
    double slowest = actor->slowest;
    double range = actor->fastest - slowest;
    double waiting = steps_left + s.steps_waiting;
    double first = s.before && s.before->last_pace > 0 ? s.before->last_pace : slowest;
    double last =
        kr_min(slowest + range * kr_min(1, waiting / STEPS_TO_FULL_PACE), first + range / 2);
    last = s.way_after > 0 ? kr_max(last, kr_min(1, slowest + range)) : last;
    double mean = kr_max((first + last) / 2, kr_min(LEAST_MEAN_PACE, slowest + range));
    strip->length /= mean;
    strip->slopes[0] = first / mean;
    strip->slopes[1] = last / mean;
    strip->last_pace = last;
}

double kr_pace_vehicle(const kr_actor *actor, double way, kr_situation s, kr_strip *strip) {
    double rate = 2 * actor->acceleration;
    double first = s.now == 0 ? actor->start_speed : 0;
    if (s.before) {
        first = s.before->last_pace * actor->speed;
    }
    double arrival =
        kr_min(actor->speed, sqrt(rate * (s.way_after + s.steps_waiting * actor->speed)));
    double peak = kr_min(actor->speed, sqrt((rate * way + first * first + arrival * arrival) / 2));
    double cruise = way - kr_max(0, first * first - arrival * arrival) / rate;
    double last = first;
    double distance = cruise;
    if (first < peak * (1 - 1e-6)) {
        distance = kr_min(way, (peak * peak - first * first) / rate);
        last = sqrt(first * first + rate * distance);
    } else if (cruise <= 1e-6 * way) {
        distance = way;
        last = arrival;
    }
    strip->length = 2 * distance / (first + last);
    strip->slopes[0] = 2 * first / (first + last);
    strip->slopes[1] = 2 - strip->slopes[0];
    strip->last_pace = last / actor->speed;
    return distance > way * (1 - 1e-9) ? way : distance;
}
