#include "sim/cost.h"

#include "sim/emitter.h"

#define WORTH_A_NOTE 10.0 // seconds

// Seconds for one point in one substep, or one particle in one step, on the benchmark's machine.
#define CHAIN_POINT 45e-9
#define SHEET_POINT 90e-9
#define PARTICLE 20e-9
#define TURBULENCE 150e-9 // more, for a particle
#define OBSTACLES 90e-9   // likewise

static double count_points(const kr_lattice *lattice) {
    return (double)(lattice->rows * lattice->columns);
}

static double estimate_system(const kr_prepared_system *prepared, double seconds) {
    const kr_system *system = prepared->system;
    double steps = kr_step_at(&prepared->rig->script->physics, seconds);
    if (system->is_lattice) {
        const kr_lattice *lattice = &system->lattice;
        return steps * kr_lattice_count_substeps(lattice) * count_points(lattice) *
               (lattice->columns > 1 ? SHEET_POINT : CHAIN_POINT);
    }
    // As if the most that live at once lived throughout, or for as long as bursts alone can last.
    double each = PARTICLE + (system->turbulence > 0 ? TURBULENCE : 0) +
                  (prepared->surfaces->nodes.count > 0 ? OBSTACLES : 0);
    if (system->emitter.rate == KR_NONE && system->emitter.contact_count == 0) {
        double lives = (double)system->emitter.bursts.count * system->emitter.life.most;
        steps = kr_min(steps, lives * prepared->rig->script->physics.rate);
    }
    return steps * kr_emitter_estimate_count(prepared, seconds) * each;
}

double kr_bake_estimate_seconds(const kr_bake *bake, double seconds) {
    double total = 0;
    for (size_t i = 0; i < bake->count; i++) {
        total += estimate_system(&bake->systems[i].prepared, seconds);
    }
    return total;
}

static const kr_prepared_system *find_costliest(const kr_bake *bake, double seconds) {
    const kr_prepared_system *costliest = &bake->systems[0].prepared;
    double most = 0;
    for (size_t i = 0; i < bake->count; i++) {
        double own = estimate_system(&bake->systems[i].prepared, seconds);
        if (own > most) {
            most = own;
            costliest = &bake->systems[i].prepared;
        }
    }
    return costliest;
}

void kr_bake_note_cost(const kr_bake *bake, double seconds, kr_log *log) {
    double total = kr_bake_estimate_seconds(bake, seconds);
    if (total < WORTH_A_NOTE) {
        return;
    }
    const kr_prepared_system *costliest = find_costliest(bake, seconds);
    const kr_physics *physics = &costliest->rig->script->physics;
    const char *cure = costliest->system->is_lattice ? "fewer \"links\"" : "fewer particles";
    if (physics->warm_up > seconds) {
        cure = "a shorter \"warm_up\"";
    }
    bool is_minutes = total >= 120;
    kr_log_note(log, "slow-simulation", costliest->system->place,
                "the simulation takes about %.0f %s of processor time, most of it for "
                "'%s'; %s would be quicker, and --bake keeps the result",
                is_minutes ? total / 60 : total, is_minutes ? "minutes" : "seconds",
                costliest->system->name, cure);
}
