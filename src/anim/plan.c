#include "anim/plan.h"

// A cubic Hermite curve with the strip's two slopes.
double kr_strip_progress(const kr_strip *strip, double seconds) {
    double s = kr_clamp((kr_min(seconds, strip->end) - strip->start) / strip->length, 0, 1);
    if (kr_min(seconds, strip->end) >= strip->start + strip->length) {
        return 1;
    }
    return kr_smoothstep(s) + s * (1 - s) * (strip->slopes[0] * (1 - s) - strip->slopes[1] * s);
}

double kr_strip_phase(const kr_strip *strip, double seconds, bool runs_on) {
    double beyond =
        runs_on ? kr_max(0, seconds - strip->end) / strip->length * strip->slopes[1] : 0;
    return strip->phase + strip->passes * (kr_strip_progress(strip, seconds) + beyond);
}

int32_t kr_strips_find(const kr_strips *strips, double seconds) {
    size_t low = 0;
    size_t high = strips->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (strips->items[middle].start <= kr_max(0, seconds)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return (int32_t)low - 1;
}

double kr_plan_distance(const kr_plan *plan, double seconds) {
    int32_t index = kr_strips_find(&plan->lanes[KR_MAIN_LANE], seconds);
    const kr_strip *strip = index == KR_NONE ? NULL : &plan->lanes[KR_MAIN_LANE].items[index];
    return strip ? strip->odometer +
                       strip->distance * kr_strip_progress(strip, kr_min(seconds, strip->halt))
                 : 0;
}

double kr_strips_age(const kr_strips *strips, int32_t action, double seconds, double otherwise) {
    for (int32_t i = kr_strips_find(strips, seconds); i != KR_NONE; i = strips->items[i].under) {
        if (strips->items[i].action == action) {
            return seconds - strips->items[i].cued;
        }
    }
    return otherwise;
}

void kr_plan_clear(kr_plan *plan, const kr_cast *cast) {
    for (size_t lane = 0; plan->lanes && lane < cast->lanes.count; lane++) {
        free(plan->lanes[lane].items);
        plan->lanes[lane] = (kr_strips){0};
    }
    for (; plan->paths.count > 0; plan->paths.count--) {
        kr_path_release(&KR_LAST(plan->paths));
    }
}

void kr_plans_destroy(kr_plan *plans, const kr_cast *cast) {
    for (size_t i = 0; plans && i < cast->performers.count; i++) {
        kr_plan_clear(&plans[i], cast);
        free(plans[i].paths.items);
        free(plans[i].lanes);
        free(plans[i].gaits);
        free(plans[i].stance);
    }
    free(plans);
}
