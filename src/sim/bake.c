#include "sim/bake.h"

#include "base/limits.h"
#include "sim/emitter.h"

// A spring's step costs far more than a particle's, and its record far less.
enum { LATTICE_SPACING = 2, EMITTER_SPACING = 4, FEWEST_RECORDS = 4, MOST_RECORDS = 4096 };

// Of all systems together. Past it, every other record is dropped.
#define MOST_BYTES 384e6

static const kr_physics *physics_of(const kr_recording *recording) {
    return &recording->prepared.rig->script->physics;
}

kr_bake kr_bake_create(const kr_rig *rig) {
    const kr_physics *physics = &rig->script->physics;
    kr_bake bake = {KR_NEW(kr_recording, physics->systems.count), physics->systems.count};
    for (size_t i = 0; i < bake.count; i++) {
        kr_recording *recording = &bake.systems[i];
        recording->prepared = kr_system_prepare(rig, &physics->systems.items[i]);
        KR_PUSH(recording->records, (kr_state){0});
        kr_recording_clear(recording);
        if (physics->systems.items[i].is_lattice) {
            kr_instant first = kr_instant_pose(&recording->prepared, kr_step_time(physics, 0));
            recording->rest = kr_lattice_measure(&recording->prepared, &first);
            recording->records.items[0] = kr_lattice_lay_out(&recording->prepared, &first);
            free(first.frames);
        }
    }
    return bake;
}

void kr_recording_clear(kr_recording *recording) {
    for (; recording->records.count > 1; recording->records.count--) {
        free(KR_LAST(recording->records).particles.items);
    }
    recording->spacing = recording->prepared.system->is_lattice ? LATTICE_SPACING : EMITTER_SPACING;
}

void kr_bake_release(kr_bake *bake) {
    for (size_t i = 0; i < bake->count; i++) {
        kr_recording *recording = &bake->systems[i];
        kr_recording_clear(recording);
        free(recording->records.items[0].particles.items);
        free(recording->records.items);
        kr_prepared_system_release(&recording->prepared);
    }
    free(bake->systems);
    *bake = (kr_bake){0};
}

bool kr_bake_check(const kr_bake *bake, double seconds, kr_log *log) {
    size_t errors = log->errors;
    double alive = 0;
    for (size_t i = 0; i < bake->count && log->errors == errors; i++) {
        const kr_prepared_system *prepared = &bake->systems[i].prepared;
        kr_place place = prepared->system->place;
        double steps = kr_step_at(physics_of(&bake->systems[i]), seconds);
        if (steps > KR_MAX_STEPS) {
            kr_log_error(log, "limit", place,
                         "simulating up to %g s takes %.0f steps, past the limit of %d", seconds,
                         steps, KR_MAX_STEPS);
            break;
        }
        alive += prepared->system->is_lattice ? 0 : kr_emitter_estimate_count(prepared, seconds);
        if (alive > KR_MAX_PARTICLES) {
            kr_log_error(
                log, "limit", place,
                "with this emitter up to %.0f particles would live at once, past the limit of %d",
                alive, KR_MAX_PARTICLES);
        } else if (prepared->system->is_lattice && !(bake->systems[i].rest.along > 0)) {
            kr_log_error(
                log, "syntax", place,
                "these springs start with both ends in one place, so they need a \"length\"");
        } else if (prepared->surfaces->overflows) {
            kr_log_error(log, "limit", place,
                         "what this collides with passes the limit of %d shapes",
                         KR_MAX_COLLIDING_SHAPES);
        }
    }
    return log->errors == errors;
}

// From the start of step `first` to `seconds`.
static void advance(const kr_recording *recording, size_t first, double seconds, kr_state *state) {
    const kr_physics *physics = physics_of(recording);
    const kr_prepared_system *prepared = &recording->prepared;
    double sliver = 1e-6 / physics->rate; // as kr_step_at rounds
    if (seconds - kr_step_time(physics, first) <= sliver) {
        return;
    }
    kr_interval interval = kr_interval_create(prepared);
    kr_instant before = kr_instant_pose(prepared, kr_step_time(physics, first));
    for (size_t index = first; seconds - kr_step_time(physics, index) > sliver; index++) {
        double start = kr_step_time(physics, index);
        double end = kr_step_time(physics, index + 1);
        end = end - seconds <= sliver ? end : seconds;
        kr_instant after = kr_instant_pose(prepared, end);
        kr_step step = {start, end - start, &before, &after};
        if (prepared->system->is_lattice) {
            kr_lattice_step(&interval, &step, &recording->rest, state);
        } else {
            kr_emitter_step(&interval, &step, index == 0, state);
        }
        free(before.frames);
        before = after;
    }
    free(before.frames);
    kr_interval_release(&interval);
}

static double count_bytes(const kr_recording *recording) {
    size_t particles = 0;
    for (size_t i = 0; i < recording->records.count; i++) {
        particles += recording->records.items[i].particles.count;
    }
    return (double)particles * sizeof(kr_particle);
}

static void thin(kr_recording *recording) {
    kr_state *records = recording->records.items;
    for (size_t i = 1; i < recording->records.count; i++) {
        if (i % 2) {
            free(records[i].particles.items);
        } else {
            records[i / 2] = records[i];
        }
    }
    recording->records.count = (recording->records.count + 1) / 2;
    recording->spacing *= 2;
}

bool kr_bake_extend(kr_bake *bake, size_t system, double seconds) {
    kr_recording *recording = &bake->systems[system];
    const kr_physics *physics = physics_of(recording);
    size_t count = recording->records.count;
    if ((double)(count * recording->spacing) > kr_step_at(physics, seconds)) {
        return false;
    }
    // Only where the last record would stay, so that no step is taken twice.
    if (count % 2 && count > FEWEST_RECORDS &&
        (count > MOST_RECORDS || count_bytes(recording) > MOST_BYTES / (double)bake->count)) {
        thin(recording);
        return true;
    }
    kr_state state = kr_state_copy(&KR_LAST(recording->records));
    advance(recording, (count - 1) * recording->spacing,
            kr_step_time(physics, count * recording->spacing), &state);
    KR_PUSH(recording->records, kr_state_copy(&state)); // without its spare room
    free(state.particles.items);
    return true;
}

kr_state kr_recording_recall(const kr_recording *recording, double seconds) {
    size_t step = (size_t)kr_min(KR_MAX_STEPS, kr_step_at(physics_of(recording), seconds));
    size_t index = step / recording->spacing;
    index = index < recording->records.count ? index : recording->records.count - 1;
    kr_state state = kr_state_copy(&recording->records.items[index]);
    advance(recording, index * recording->spacing, seconds, &state);
    return state;
}
