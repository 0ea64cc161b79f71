#include "sim/emitter.h"

#include "base/limits.h"
#include "base/random.h"
#include "sim/collide.h"

// Hysteresis: a contact ends only at this many times the contact height, so a tremble makes one.
#define RELEASE 2.0
#define SUDDEN 10.0 // a move this many times those beside it is a jump

typedef struct {
    uint64_t seed, drawn;
} dice;

static double roll(dice *d) {
    return kr_random_fraction(d->seed, d->drawn++);
}

static double roll_within(dice *d, kr_range range) {
    return range.least + (range.most - range.least) * roll(d);
}

// A unit vector, evenly among those whose cosine with the axis is from `least` to `most`.
static kr_vec3 roll_direction(dice *d, kr_vec3 axis, double least, double most) {
    double along = roll_within(d, (kr_range){least, most});
    double out = sqrt(kr_max(0, 1 - along * along));
    double angle = 2 * KR_PI * roll(d);
    kr_vec3 first = kr_vec3_upright(axis);
    return kr_vec3_add_scaled(
        kr_vec3_add_scaled(kr_vec3_scale(axis, along), first, out * cos(angle)),
        kr_vec3_cross(axis, first), out * sin(angle));
}

static kr_vec3 confine(const kr_system *system, kr_vec3 direction) {
    return kr_vec3_unit(kr_vec3_make(direction.x, direction.y, system->is_flat ? 0 : direction.z));
}

// Smoke and scenes touch with their centres.
static double radius_of(const kr_prepared_system *prepared, const kr_particle *particle,
                        double seconds) {
    kr_look_kind kind = prepared->system->look.kind;
    return kind == KR_LOOK_SMOKE || kind == KR_LOOK_SCENE
               ? 0
               : kr_ramp_read(prepared->ramp.radii, kr_particle_age(particle, seconds));
}

static kr_vec3 accelerate(const kr_interval *interval, kr_vec3 position) {
    const kr_system *system = interval->prepared->system;
    return kr_vec3_add_scaled(kr_forces_sum(interval, position), interval->wind,
                              system->drag / system->mass);
}

// `share` is of the interval.
static void give_birth(kr_interval *interval, double share, kr_state *state) {
    const kr_system *system = interval->prepared->system;
    const kr_emitter *e = &system->emitter;
    uint32_t id = state->emission.births++;
    dice d = {kr_random_bits(interval->prepared->seed, id), 0};
    kr_vec3 axis =
        e->shape == KR_EMIT_SPHERE ? roll_direction(&d, e->direction, -1, 1) : e->direction;
    kr_vec3 offset = e->shape == KR_EMIT_SPHERE ? axis : roll_direction(&d, axis, 0, 0);
    double out = e->radius * (e->shape == KR_EMIT_SPHERE ? cbrt(roll(&d)) : sqrt(roll(&d)));
    kr_vec3 local = kr_vec3_add_scaled(e->at, confine(system, offset), out);
    const kr_affine *mounts = interval->mounts[KR_MOUNT_FRAME];
    kr_affine mount = kr_affine_mix(&mounts[0], &mounts[1], share);
    kr_vec3 way =
        confine(system, kr_mat3_apply(&mount.linear, roll_direction(&d, axis, cos(e->spread), 1)));
    kr_vec3 carried =
        kr_vec3_subtract(kr_affine_apply(&mounts[1], local), kr_affine_apply(&mounts[0], local));
    kr_particle born = {kr_affine_apply(&mount, local),
                        kr_vec3_add_scaled(kr_vec3_scale(way, roll_within(&d, e->speed)), carried,
                                           e->inherit / interval->seconds),
                        interval->start + interval->seconds * share, .id = id};
    born.life = (float)roll_within(&d, e->life);
    double end = interval->start + interval->seconds;
    state->overflows |= state->particles.count == KR_MAX_PARTICLES;
    if (born.birth + born.life > end && !state->overflows) {
        kr_particle_move(
            interval, kr_flight_make(system->drag / system->mass, interval->seconds * (1 - share)),
            accelerate(interval, born.position), radius_of(interval->prepared, &born, end), &born);
        KR_PUSH(state->particles, born);
    }
}

static void burst(kr_interval *interval, double share, double count, kr_state *state) {
    for (size_t i = 0; i < (size_t)count && !state->overflows; i++) {
        give_birth(interval, share, state);
    }
}

// A fast emitter may touch and leave between two steps, so one step's fall from the ground counts.
static void burst_on_contact(kr_interval *interval, bool is_first, kr_state *state) {
    const kr_system *system = interval->prepared->system;
    const kr_emitter *e = &system->emitter;
    bool touched = state->emission.touches;
    state->emission.touches = kr_interval_finds_ground(
        interval, kr_affine_apply(&interval->mounts[KR_MOUNT_FRAME][0], e->at),
        touched ? e->contact_height * RELEASE
                : kr_max(e->contact_height, -state->emission.last_move.y),
        system->mount.node);
    if (state->emission.touches && !touched && !is_first && interval->mount_shows) {
        burst(interval, 0, e->contact_count, state);
    }
}

// Births are numbered in order of time, so a step that is cut short gives its particles the same
// numbers as the whole step would.
static void emit(kr_interval *interval, kr_state *state) {
    const kr_prepared_system *prepared = interval->prepared;
    const kr_physics *physics = &prepared->rig->script->physics;
    const kr_emitter *e = &prepared->system->emitter;
    double rate = kr_rig_read(prepared->rig, e->rate, interval->start + 0.5 / physics->rate, 0).x;
    double step = kr_step_at(physics, interval->start);
    size_t next = 0;
    while (next < e->bursts.count && (kr_step_at(physics, e->bursts.items[next].time) < step ||
                                      e->bursts.items[next].time < kr_step_time(physics, 0))) {
        next++;
    }
    double due = rate * interval->seconds;
    double paid = 0;
    while (!state->overflows) {
        double flow_share = due > 0 ? (paid + 1 - state->emission.owed) / due : (double)INFINITY;
        bool is_now =
            next < e->bursts.count && kr_step_at(physics, e->bursts.items[next].time) == step;
        double burst_share =
            is_now ? kr_max(0, e->bursts.items[next].time - interval->start) / interval->seconds
                   : (double)INFINITY;
        if (kr_min(flow_share, burst_share) > 1) {
            break;
        }
        if (burst_share <= flow_share) {
            burst(interval, burst_share, e->bursts.items[next++].count, state);
        } else {
            give_birth(interval, flow_share, state);
            paid++;
        }
    }
    state->emission.owed = kr_clamp(state->emission.owed + due - paid, 0, 1);
}

// Most particles are in open air or lie still, and those skip the search for collisions.
static bool move_simply(const kr_flight *flight, kr_vec3 acceleration, double clear, double still,
                        kr_particle *particle) {
    kr_vec3 position = particle->position;
    kr_vec3 velocity = particle->velocity;
    if (position.y <= clear) {
        return position.y == still && velocity.x == 0 && velocity.y == 0 && velocity.z == 0;
    }
    kr_flight_apply(flight, acceleration, &position, &velocity);
    if (position.y > clear) {
        particle->position = position;
        particle->velocity = velocity;
    }
    return position.y > clear;
}

static void move_all(kr_interval *interval, kr_state *state) {
    const kr_prepared_system *prepared = interval->prepared;
    const kr_system *system = prepared->system;
    kr_flight flight = kr_flight_make(system->drag / system->mass, interval->seconds);
    bool is_uniform = kr_forces_are_uniform(system);
    kr_vec3 uniform = accelerate(interval, kr_vec3_splat(0));
    double clear = system->floor + prepared->largest_radius;
    bool stays_put = is_uniform && prepared->smallest_radius == prepared->largest_radius &&
                     hypot(uniform.x, uniform.z) <= -uniform.y * system->friction && uniform.y <= 0;
    double end = interval->start + interval->seconds;
    size_t kept = 0;
    for (size_t i = 0; i < state->particles.count; i++) {
        kr_particle *particle = &state->particles.items[kept];
        *particle = state->particles.items[i];
        if (particle->birth + particle->life <= end) {
            continue;
        }
        // A force that varies is taken halfway, which keeps orbits from gaining energy.
        kr_vec3 acceleration =
            is_uniform
                ? uniform
                : accelerate(interval, kr_vec3_add_scaled(particle->position, particle->velocity,
                                                          interval->seconds / 2));
        if (interval->obstacles.count > 0 ||
            !move_simply(&flight, acceleration, clear, stays_put ? clear : (double)NAN, particle)) {
            kr_particle_move(interval, flight, acceleration, radius_of(prepared, particle, end),
                             particle);
        }
        kept +=
            fabs(particle->position.x) + fabs(particle->position.y) + fabs(particle->position.z) <
            KR_MAX_SHOT_NUMBER;
    }
    state->particles.count = kept;
}

// A joint that jumps, as at a loop's seam, has no velocity to hand on, and leaves no trail.
static kr_vec3 pass_over_jump(kr_interval *interval, kr_vec3 last_move) {
    const kr_system *system = interval->prepared->system;
    kr_affine *mounts = interval->mounts[KR_MOUNT_FRAME];
    kr_vec3 from = kr_affine_apply(&mounts[0], system->emitter.at);
    kr_vec3 move = kr_vec3_subtract(kr_affine_apply(&mounts[1], system->emitter.at), from);
    double length = kr_vec3_length(move);
    if (length > SUDDEN * kr_vec3_length(last_move)) {
        kr_affine middle = kr_rig_pose_node(interval->prepared->rig, system->mount.node,
                                            interval->start + interval->seconds / 2);
        double share =
            kr_vec3_distance(kr_affine_apply(&middle, system->emitter.at), from) / length;
        if (share < 1 / SUDDEN || share > 1 - 1 / SUDDEN) {
            mounts[0] = mounts[1] = middle;
            return last_move;
        }
    }
    return move;
}

void kr_emitter_step(kr_interval *interval, const kr_step *step, bool is_first, kr_state *state) {
    kr_interval_set(interval, step, 0, 1);
    move_all(interval, state);
    kr_vec3 move = pass_over_jump(interval, state->emission.last_move);
    if (interval->prepared->system->emitter.contact_count > 0) {
        burst_on_contact(interval, is_first, state);
    }
    if (interval->mount_shows) {
        emit(interval, state);
    }
    state->emission.last_move = move;
}

double kr_emitter_estimate_count(const kr_prepared_system *prepared, double seconds) {
    const kr_physics *physics = &prepared->rig->script->physics;
    const kr_emitter *e = &prepared->system->emitter;
    size_t steps = (size_t)kr_step_at(physics, seconds) + 1;
    double *births = KR_NEW(double, steps);
    for (size_t i = 0; i < e->bursts.count; i++) {
        double step = kr_step_at(physics, e->bursts.items[i].time);
        births[(size_t)kr_min(step, (double)steps - 1)] +=
            step < (double)steps ? e->bursts.items[i].count : 0;
    }
    size_t life = (size_t)kr_clamp(ceil(e->life.most * physics->rate), 1, (double)steps);
    double alive = 0;
    double most = 0;
    for (size_t i = 0; i < steps; i++) {
        births[i] +=
            kr_rig_read(prepared->rig, e->rate, kr_step_time(physics, i) + 0.5 / physics->rate, 0)
                .x /
            physics->rate;
        alive += births[i] - (i >= life ? births[i - life] : 0);
        most = kr_max(most, alive);
    }
    free(births);
    return most;
}
