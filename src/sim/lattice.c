#include "sim/lattice.h"

#include "sim/collide.h"

enum { FEWEST_SUBSTEPS = 10, MOST_SUBSTEPS = 500, LINKS_A_SUBSTEP = 3 };

#define SHEAR 0.02    // a sheet's diagonal springs, against its others
#define SKIN_DRAG 0.1 // a sheet's drag along itself, against that across

static kr_vec3 place_mass(const kr_lattice *l, const kr_affine *mount, const kr_affine *end_mount,
                          size_t index) {
    size_t row = index / l->columns;
    double across = l->columns > 1 ? (double)(index % l->columns) / (double)(l->columns - 1) : 0;
    kr_vec3 from = kr_affine_apply(mount, kr_vec3_add_scaled(l->from, l->across, across));
    kr_vec3 to = kr_affine_apply(end_mount, kr_vec3_add_scaled(l->to, l->across, across));
    return kr_vec3_add_scaled(from, kr_vec3_subtract(to, from),
                              (double)row / (double)(l->rows - 1));
}

static bool is_pinned(const kr_lattice *l, size_t index) {
    size_t row = index / l->columns;
    size_t column = index % l->columns;
    return (row == 0 || (row == l->rows - 1 && l->end_mount.name)) &&
           (!l->pins_corners || column == 0 || column == l->columns - 1);
}

static kr_vec3 place_at_first(const kr_prepared_system *prepared, const kr_instant *first,
                              size_t index) {
    return place_mass(&prepared->system->lattice, &first->frames[KR_MOUNT_FRAME],
                      &first->frames[KR_END_FRAME], index);
}

kr_lattice_rest kr_lattice_measure(const kr_prepared_system *prepared, const kr_instant *first) {
    const kr_lattice *l = &prepared->system->lattice;
    kr_vec3 corner = place_at_first(prepared, first, 0);
    return (kr_lattice_rest){
        isnan(l->length) ? kr_vec3_distance(corner, place_at_first(prepared, first, l->columns))
                         : l->length / (double)(l->rows - 1),
        kr_vec3_distance(corner, place_at_first(prepared, first, l->columns > 1)),
        kr_vec3_scale(kr_vec3_subtract(l->from, l->to), 1 / (double)(l->rows - 1))};
}

kr_state kr_lattice_lay_out(const kr_prepared_system *prepared, const kr_instant *first) {
    const kr_lattice *l = &prepared->system->lattice;
    kr_state state = {0};
    for (uint32_t i = 0; i < l->rows * l->columns; i++) {
        KR_PUSH(state.particles, (kr_particle){place_at_first(prepared, first, i), .id = i});
    }
    return state;
}

kr_vec3 kr_lattice_normal(const kr_lattice *l, const kr_particle *masses, size_t index) {
    size_t row = index / l->columns;
    size_t column = index % l->columns;
    kr_vec3 along = kr_vec3_subtract(masses[index + (row + 1 < l->rows ? l->columns : 0)].position,
                                     masses[index - (row > 0 ? l->columns : 0)].position);
    kr_vec3 across = kr_vec3_subtract(masses[index + (column + 1 < l->columns)].position,
                                      masses[index - (column > 0)].position);
    return kr_vec3_unit(kr_vec3_cross(along, across));
}

// A mass within a substep.
typedef struct {
    kr_vec3 at, was;
    double inverse_mass; // 0 if it is pinned
    kr_vec3 acceleration, normal;
} point_mass;

typedef struct {
    point_mass *masses;
    double seconds;
    const kr_lattice *lattice;
} solver;

static void solve_distance(const solver *s, size_t first, size_t second, double rest,
                           double share) {
    point_mass *a = &s->masses[first];
    point_mass *b = &s->masses[second];
    kr_vec3 way = kr_vec3_subtract(b->at, a->at);
    double length = kr_vec3_length(way);
    if (length == 0) {
        return;
    }
    double opening = length - kr_vec3_dot(way, kr_vec3_subtract(b->was, a->was)) / length;
    double spring = share * s->lattice->stiffness * s->seconds * s->seconds;
    double damper = share * s->lattice->damping * s->seconds;
    double move = (spring * (length - rest) + damper * opening) /
                  (1 + (spring + damper) * (a->inverse_mass + b->inverse_mass)) / length;
    a->at = kr_vec3_add_scaled(a->at, way, move * a->inverse_mass);
    b->at = kr_vec3_add_scaled(b->at, way, -move * b->inverse_mass);
}

// A spring from the middle mass to the point halfway between its neighbours.
static void solve_bending(const solver *s, point_mass *a, point_mass *middle, point_mass *b) {
    kr_vec3 bow = kr_vec3_add_scaled(middle->at, kr_vec3_add(a->at, b->at), -0.5);
    double spring = s->lattice->bending * s->seconds * s->seconds;
    double move =
        spring / (1 + spring * (middle->inverse_mass + (a->inverse_mass + b->inverse_mass) / 4));
    middle->at = kr_vec3_add_scaled(middle->at, bow, -move * middle->inverse_mass);
    a->at = kr_vec3_add_scaled(a->at, bow, move * a->inverse_mass / 2);
    b->at = kr_vec3_add_scaled(b->at, bow, move * b->inverse_mass / 2);
}

static void solve_springs(const solver *s, const kr_lattice_rest *rest, const kr_affine *mount) {
    const kr_lattice *l = s->lattice;
    size_t width = l->columns;
    double diagonal = hypot(rest->along, rest->across);
    if (l->bending > 0 && width == 1 && !l->end_mount.name) { // a strand grows out of its joint
        point_mass root = {.at = kr_affine_apply(mount, kr_vec3_add(l->from, rest->root))};
        solve_bending(s, &root, &s->masses[0], &s->masses[1]);
    }
    for (size_t row = 0, i = 0; row < l->rows; row++) {
        for (size_t column = 0; column < width; column++, i++) {
            if (l->bending > 0 && row > 0 && row + 1 < l->rows) {
                solve_bending(s, &s->masses[i - width], &s->masses[i], &s->masses[i + width]);
            }
            if (l->bending > 0 && column > 0 && column + 1 < width) {
                solve_bending(s, &s->masses[i - 1], &s->masses[i], &s->masses[i + 1]);
            }
            if (row + 1 < l->rows && column + 1 < width) {
                solve_distance(s, i, i + width + 1, diagonal, SHEAR);
                solve_distance(s, i + 1, i + width, diagonal, SHEAR);
            }
            if (column + 1 < width) {
                solve_distance(s, i, i + 1, rest->across, 1);
            }
            if (row + 1 < l->rows) {
                solve_distance(s, i, i + width, rest->along, 1);
            }
        }
    }
}

// A sheet catches the air that meets it face on, which is what makes a flag fly.
static void predict_positions(const kr_interval *interval, const solver *s, const kr_state *state) {
    const kr_system *system = interval->prepared->system;
    double caught = -expm1(-system->drag / system->mass * s->seconds);
    double brushed = s->lattice->columns > 1 ? caught * SKIN_DRAG : caught;
    for (size_t i = 0; i < state->particles.count; i++) {
        const kr_particle *mass = &state->particles.items[i];
        point_mass *n = &s->masses[i];
        kr_vec3 air = kr_vec3_subtract(interval->wind, mass->velocity);
        kr_vec3 velocity =
            kr_vec3_add_scaled(kr_vec3_add_scaled(mass->velocity, air, brushed), n->normal,
                               kr_vec3_dot(air, n->normal) * (caught - brushed));
        n->was = mass->position;
        n->at = n->inverse_mass > 0
                    ? kr_vec3_add_scaled(n->was,
                                         kr_vec3_add_scaled(velocity, n->acceleration, s->seconds),
                                         s->seconds)
                    : place_mass(s->lattice, &interval->mounts[KR_MOUNT_FRAME][1],
                                 &interval->mounts[KR_END_FRAME][1], i);
    }
}

static void collide_and_update(kr_interval *interval, const solver *s, kr_state *state) {
    const kr_prepared_system *prepared = interval->prepared;
    const kr_lattice *l = s->lattice;
    kr_flight flight = kr_flight_make(0, s->seconds);
    for (size_t i = 0; i < state->particles.count; i++) {
        kr_particle *mass = &state->particles.items[i];
        const point_mass *n = &s->masses[i];
        size_t row = i / l->columns;
        mass->velocity = kr_vec3_scale(kr_vec3_subtract(n->at, n->was), 1 / s->seconds);
        if (n->inverse_mass > 0) {
            kr_particle_move(
                interval, flight, kr_vec3_splat(0),
                kr_ramp_read(prepared->ramp.radii, (double)row / (double)(l->rows - 1)), mass);
        } else {
            mass->position = n->at;
        }
    }
}

int kr_lattice_count_substeps(const kr_lattice *l) {
    return (int)kr_clamp((double)l->rows / LINKS_A_SUBSTEP, FEWEST_SUBSTEPS, MOST_SUBSTEPS);
}

void kr_lattice_step(kr_interval *interval, const kr_step *step, const kr_lattice_rest *rest,
                     kr_state *state) {
    const kr_system *system = interval->prepared->system;
    const kr_lattice *l = &system->lattice;
    int substeps = kr_lattice_count_substeps(l);
    solver s = {KR_NEW(point_mass, state->particles.count), step->seconds / substeps, l};
    for (int substep = 0; substep < substeps; substep++) {
        kr_interval_set(interval, step, (double)substep / substeps,
                        (double)(substep + 1) / substeps);
        for (size_t i = 0; substep == 0 && i < state->particles.count; i++) {
            s.masses[i] = (point_mass){
                .inverse_mass = is_pinned(l, i) ? 0 : 1 / system->mass,
                .acceleration = kr_forces_sum(interval, state->particles.items[i].position),
                .normal = kr_lattice_normal(l, state->particles.items, i)};
        }
        predict_positions(interval, &s, state);
        solve_springs(&s, rest, &interval->mounts[KR_MOUNT_FRAME][1]);
        collide_and_update(interval, &s, state);
    }
    free(s.masses);
}
