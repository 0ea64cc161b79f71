#include "sim/collide.h"

enum { MOST_BOUNCES = 6 }; // in one interval; then the mass stays with what it last met

// The share of an obstacle's size that a mass keeps clear of it, for the sake of rounding.
#define SKIN 1e-9
#define FIRST_TILT 0.0015 // radians; four times as much at each try

typedef struct {
    double share; // of the way
    kr_vec3 normal;
    const kr_obstacle *obstacle; // NULL for the floor
    kr_vec3 local;               // where, in the obstacle's space
} contact;

// `gone` is the share of the interval that has passed at `from`.
static void meet_obstacle(kr_interval *interval, const kr_obstacle *obstacle, kr_vec3 from,
                          kr_vec3 to, double gone, double radius, contact *first) {
    kr_affine inverse = obstacle->from_before;
    if (obstacle->moves && gone > 0) {
        kr_affine frame = kr_affine_mix(&obstacle->before, &obstacle->after, gone);
        inverse = kr_mat3_is_singular(frame.linear) ? inverse : kr_affine_inverse(frame);
    }
    kr_ray way = {.origin = kr_affine_apply(&inverse, from)};
    way.direction = kr_vec3_subtract(kr_affine_apply(&obstacle->from_after, to), way.origin);
    kr_hit hit = {.share = first->share};
    kr_mat3 ball = kr_mat3_add_scaled((kr_mat3){0}, inverse.linear, radius);
    if (kr_collider_sweep(obstacle->collider, way, &ball, &interval->scratch, &hit)) {
        kr_mat3 for_normals = kr_mat3_transpose(inverse.linear);
        kr_bounds bounds = obstacle->collider->bounds;
        double skin = SKIN * (kr_vec3_largest(bounds.low) + kr_vec3_largest(bounds.high));
        *first = (contact){hit.share, kr_vec3_unit(kr_mat3_apply(&for_normals, hit.normal)),
                           obstacle, kr_vec3_add_scaled(hit.centre, hit.normal, skin)};
    }
}

static contact find_contact(kr_interval *interval, kr_vec3 from, kr_vec3 to, double gone,
                            double radius) {
    contact first = {.share = 1, .normal = kr_vec3_make(0, 1, 0)};
    double level = interval->prepared->system->floor + radius;
    if (to.y < level) {
        first.share = kr_max(0, (from.y - level) / (from.y - to.y));
    }
    kr_vec3 reach = kr_vec3_splat(2 * radius);
    kr_bounds region = kr_bounds_join(kr_bounds_around(from, reach), kr_bounds_around(to, reach));
    for (size_t i = 0; i < interval->obstacles.count; i++) {
        if (kr_bounds_overlap(region, interval->obstacles.items[i].bounds)) {
            meet_obstacle(interval, &interval->obstacles.items[i], from, to, gone, radius, &first);
        }
    }
    return first;
}

static kr_vec3 along_surface(kr_vec3 v, kr_vec3 normal) {
    return kr_vec3_add_scaled(v, normal, -kr_vec3_dot(v, normal));
}

// Shortens it by `amount`, but not past nothing.
static kr_vec3 brake(kr_vec3 v, double amount) {
    double length = kr_vec3_length(v);
    return kr_vec3_scale(v, length > amount ? 1 - amount / length : 0);
}

// The acceleration of a mass that lies on a surface, which carries its weight and rubs. `carried`
// is the surface's velocity.
static kr_vec3 slide(double friction, const kr_flight *flight, kr_vec3 acceleration,
                     kr_vec3 velocity, kr_vec3 normal, kr_vec3 carried) {
    kr_vec3 coasting = kr_vec3_subtract(kr_vec3_scale(velocity, flight->kept), carried);
    kr_vec3 free = kr_vec3_add_scaled(coasting, acceleration, flight->first);
    double pressure = -kr_vec3_dot(free, normal);
    if (pressure <= 0) {
        return acceleration;
    }
    kr_vec3 held = brake(along_surface(free, normal), friction * pressure);
    return kr_vec3_scale(kr_vec3_subtract(held, coasting), 1 / flight->first);
}

// The share of the flight after which the mass has come `share` of its way towards a surface, its
// speed towards it changing evenly. One that only sinks onto it keeps to its chord.
static double time_impact(double share, double speed_before, double speed_after) {
    double depth = share * (speed_before + speed_after) / 2;
    double root =
        sqrt(kr_max(0, speed_before * speed_before + 2 * (speed_after - speed_before) * depth));
    return speed_before > fabs(speed_after - speed_before)
               ? kr_clamp(2 * depth / (speed_before + root), 0, 1)
               : share;
}

typedef struct {
    kr_flight flight; // what is left of it
    kr_vec3 acceleration;
    kr_vec3 position, velocity;
} motion;

// Takes the motion to the contact, and turns it back. `earlier` counts this interval's bounces.
static void bounce(const kr_interval *interval, const contact *c, const motion *unhindered,
                   double radius, int earlier, motion *m) {
    const kr_system *system = interval->prepared->system;
    kr_vec3 carried = kr_vec3_splat(0);
    if (c->obstacle && c->obstacle->moves) {
        carried = kr_vec3_scale(kr_vec3_subtract(kr_affine_apply(&c->obstacle->after, c->local),
                                                 kr_affine_apply(&c->obstacle->before, c->local)),
                                1 / interval->seconds);
    }
    double share =
        time_impact(c->share, kr_vec3_dot(kr_vec3_subtract(carried, m->velocity), c->normal),
                    kr_vec3_dot(kr_vec3_subtract(carried, unhindered->velocity), c->normal));
    kr_flight until = kr_flight_make(m->flight.slowing, m->flight.seconds * share);
    kr_flight_apply(&until, m->acceleration, &m->position, &m->velocity);
    m->flight = kr_flight_make(m->flight.slowing, m->flight.seconds - until.seconds);
    if (c->obstacle) {
        kr_affine frame = kr_affine_mix(&c->obstacle->before, &c->obstacle->after,
                                        1 - m->flight.seconds / interval->seconds);
        m->position = kr_affine_apply(&frame, c->local);
    } else {
        m->position.y = system->floor + radius;
    }
    kr_vec3 relative = kr_vec3_subtract(m->velocity, carried);
    double impact = kr_max(0, -kr_vec3_dot(relative, c->normal));
    double rebound = system->bounce * impact;
    // A bounce that would be over within a step is dropped, or a mass would never lie still.
    double step = 1 / interval->prepared->rig->script->physics.rate;
    bool settles = rebound <= fabs(kr_vec3_dot(system->gravity, c->normal)) * step ||
                   rebound <= -kr_vec3_dot(m->acceleration, c->normal) * step;
    rebound = settles ? 0 : rebound;
    relative = brake(along_surface(relative, c->normal), system->friction * (impact + rebound));
    if (settles && earlier > 0) { // in a hollow the tangent leads straight back in
        double tilt = FIRST_TILT * (1 << 2 * (earlier - 1));
        rebound = kr_vec3_length(relative) * sin(tilt);
        relative = kr_vec3_scale(relative, cos(tilt));
    }
    m->velocity = kr_vec3_add_scaled(kr_vec3_add(carried, relative), c->normal, rebound);
    if (settles && m->flight.first > 0) {
        m->acceleration =
            slide(system->friction, &m->flight, m->acceleration, m->velocity, c->normal, carried);
    }
}

void kr_particle_move(kr_interval *interval, kr_flight flight, kr_vec3 acceleration, double radius,
                      kr_particle *particle) {
    const kr_system *system = interval->prepared->system;
    motion m = {flight, acceleration, particle->position, particle->velocity};
    double level = system->floor + radius;
    if (m.position.y <= level) {
        m.position.y = level;
        if (m.velocity.y == 0 && flight.first > 0) {
            m.acceleration = slide(system->friction, &flight, acceleration, m.velocity,
                                   kr_vec3_make(0, 1, 0), kr_vec3_splat(0));
        }
    }
    for (int bounces = 0;; bounces++) {
        motion next = m;
        kr_flight_apply(&m.flight, m.acceleration, &next.position, &next.velocity);
        contact c = {.share = 1};
        if (next.position.y < level || interval->obstacles.count > 0) {
            c = find_contact(interval, m.position, next.position,
                             1 - m.flight.seconds / interval->seconds, radius);
        }
        if (c.share >= 1) {
            m = next;
            break;
        }
        bounce(interval, &c, &next, radius, bounces, &m);
        if (bounces == MOST_BOUNCES) {
            m.position = c.obstacle ? kr_affine_apply(&c.obstacle->after, c.local) : m.position;
            break;
        }
    }
    particle->position = m.position;
    particle->velocity = m.velocity;
}

bool kr_interval_finds_ground(kr_interval *interval, kr_vec3 point, double depth, uint32_t own) {
    const kr_prepared_system *prepared = interval->prepared;
    bool found = point.y - depth <= prepared->system->floor;
    // From as far above, since a heel may sink in a little.
    kr_ray down = {kr_vec3_make(point.x, point.y + 4 * depth, point.z),
                   kr_vec3_make(0, -5 * depth, 0)};
    for (size_t i = 0; i < interval->obstacles.count && !found; i++) {
        const kr_obstacle *obstacle = &interval->obstacles.items[i];
        uint32_t node = obstacle->node;
        const kr_node *nodes = prepared->rig->scene->nodes.items;
        bool is_own = node != 0 && ((node >= own && node < nodes[own].end) ||
                                    (own >= node && own < nodes[node].end));
        found = !is_own && kr_collider_sweep(obstacle->collider,
                                             kr_ray_transform(&obstacle->from_before, down), NULL,
                                             &interval->scratch, &(kr_hit){.share = 1});
    }
    return found;
}
