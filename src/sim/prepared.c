#include "sim/prepared.h"

#include "base/random.h"

static kr_vec3 mix(kr_vec3 a, kr_vec3 b, double share) {
    return kr_vec3_add_scaled(a, kr_vec3_subtract(b, a), kr_clamp(share, 0, 1));
}

// A spark cools from white through orange to red. Smoke thickens quickly, and thins as it spreads.
static void set_usual_look(kr_look_kind kind, int index, kr_ramp *ramp) {
    static const double radii[] = {
        [KR_LOOK_SPHERE] = 0.02, [KR_LOOK_SPARK] = 0.005, [KR_LOOK_SMOKE] = 0.06,
        [KR_LOOK_SCENE] = 1,     [KR_LOOK_STRAND] = 0.02, [KR_LOOK_CLOTH] = 0.01};
    double age = (double)index / KR_RAMP_STEPS;
    ramp->colours[index] = kr_vec3_splat(0.8);
    ramp->radii[index] = radii[kind];
    ramp->opacities[index] = 1;
    if (kind == KR_LOOK_SPARK) {
        kr_vec3 orange = kr_vec3_make(2.2, 0.9, 0.18);
        ramp->colours[index] =
            age < 0.35 ? mix(kr_vec3_make(3, 2.4, 1.3), orange, age / 0.35)
                       : mix(orange, kr_vec3_make(1.2, 0.15, 0.02), (age - 0.35) / 0.65);
        ramp->opacities[index] = kr_min(1, 3 * (1 - age));
    } else if (kind == KR_LOOK_SMOKE) {
        ramp->radii[index] *= 1 + 5 * age;
        ramp->opacities[index] = 0.3 * kr_min(1, 12 * age) * (1 - age) * (1 - age);
    }
}

static void fill_ramp(const kr_rig *rig, const kr_look *look, kr_ramp *ramp) {
    for (int i = 0; i <= KR_RAMP_STEPS; i++) {
        double share = (double)i / KR_RAMP_STEPS;
        set_usual_look(look->kind, i, ramp);
        ramp->colours[i] =
            look->colour == KR_NONE ? ramp->colours[i] : kr_rig_read(rig, look->colour, share, 0);
        ramp->radii[i] = kr_rig_read(rig, look->radius, share, ramp->radii[i]).x;
        ramp->opacities[i] = kr_rig_read(rig, look->opacity, share, ramp->opacities[i]).x;
    }
}

kr_prepared_system kr_system_prepare(const kr_rig *rig, const kr_system *system) {
    kr_prepared_system prepared = {rig, system, rig->script->physics.seed,
                                   .surfaces =
                                       rig->obstacles[system - rig->script->physics.systems.items]};
    for (const char *at = system->name; *at; at++) { // so adding an emitter changes no other
        prepared.seed = kr_random_bits(prepared.seed, (unsigned char)*at);
    }
    KR_PUSH(prepared.nodes, system->mount.node);
    KR_PUSH(prepared.nodes,
            (system->lattice.end_mount.name ? system->lattice.end_mount : system->mount).node);
    for (size_t i = 0; i < system->attractors.count; i++) {
        KR_PUSH(prepared.nodes, system->attractors.items[i].mount.node);
    }
    for (size_t i = 0; i < prepared.surfaces->nodes.count; i++) {
        KR_PUSH(prepared.nodes, prepared.surfaces->nodes.items[i]);
    }
    fill_ramp(rig, &system->look, &prepared.ramp);
    prepared.smallest_radius = INFINITY;
    for (int i = 0; i <= KR_RAMP_STEPS; i++) {
        prepared.smallest_radius = kr_min(prepared.smallest_radius, prepared.ramp.radii[i]);
        prepared.largest_radius = kr_max(prepared.largest_radius, prepared.ramp.radii[i]);
    }
    return prepared;
}

void kr_prepared_system_release(kr_prepared_system *prepared) {
    free(prepared->nodes.items);
}

kr_vec3 kr_ramp_colour(const kr_ramp *ramp, double share) {
    int index = (int)kr_min(share * KR_RAMP_STEPS, KR_RAMP_STEPS - 1);
    return mix(ramp->colours[index], ramp->colours[index + 1], share * KR_RAMP_STEPS - index);
}

static double count_warm_up_steps(const kr_physics *physics) {
    return ceil(physics->warm_up * physics->rate);
}

double kr_step_time(const kr_physics *physics, size_t step) {
    return ((double)step - count_warm_up_steps(physics)) / physics->rate;
}

double kr_step_at(const kr_physics *physics, double seconds) {
    return kr_max(0, floor(seconds * physics->rate + 1e-6) + count_warm_up_steps(physics));
}
