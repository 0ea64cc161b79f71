#include "anim/plan.h"

void kr_plan_clear(kr_plan *plan, const kr_cast *cast) {
    for (size_t lane = 0; plan->lanes && lane < cast->lanes.count; lane++) {
        free(plan->lanes[lane].items);
        plan->lanes[lane] = (kr_takes){0};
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
