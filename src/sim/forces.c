#include "sim/forces.h"

#include "base/random.h"

enum { OCTAVES = 3 };

// Like the sine of that many turns, at a fraction of the cost.
static double wave(double turns) {
    double x = 2 * (turns - floor(turns)) - 1;
    return 4 * x * (1 - fabs(x));
}

// No component depends on its own coordinate, so the field swirls and never gathers or thins.
static kr_vec3 turbulence(const kr_interval *interval, kr_vec3 position) {
    const kr_system *system = interval->prepared->system;
    kr_vec3 at = kr_vec3_scale(position, 0.5 / system->eddy_size);
    double drift =
        interval->start * system->eddy_rate + kr_random_fraction(interval->prepared->seed, 0) * 100;
    kr_vec3 sum = kr_vec3_splat(0);
    double weight = 0.6;
    for (int octave = 0; octave < OCTAVES; octave++) {
        for (int axis = 0; axis < 3; axis++) {
            double u = at.at[(axis + 1) % 3];
            double v = at.at[(axis + 2) % 3];
            double phase = drift * (0.71 + 0.23 * axis) + 0.37 * octave;
            sum.at[axis] += weight * (wave(0.9 * u + 0.4 * v + phase) +
                                      wave(0.95 * v - 0.3 * u - 1.31 * phase));
        }
        at = kr_vec3_scale(at, 2.13);
        drift *= 1.6;
        weight *= 0.6;
    }
    return kr_vec3_scale(sum, system->turbulence);
}

kr_vec3 kr_forces_sum(const kr_interval *interval, kr_vec3 position) {
    const kr_system *system = interval->prepared->system;
    kr_vec3 force = system->turbulence > 0 ? turbulence(interval, position) : kr_vec3_splat(0);
    for (size_t i = 0; i < system->attractors.count; i++) {
        const kr_attractor *attractor = &system->attractors.items[i];
        kr_vec3 way = kr_vec3_subtract(interval->attractors[i], position);
        double softened = sqrt(kr_vec3_dot(way, way) + attractor->radius * attractor->radius);
        double pull = attractor->strength / softened;
        for (int power = 0; power < attractor->falloff; power++) {
            pull /= softened;
        }
        force = kr_vec3_add_scaled(force, way, pull);
    }
    force.z = system->is_flat ? 0 : force.z;
    return kr_vec3_add_scaled(system->gravity, force, 1 / system->mass);
}

kr_flight kr_flight_make(double slowing, double seconds) {
    double x = slowing * seconds;
    if (x < 1e-3) { // the closed forms would cancel
        double second = seconds * seconds * (0.5 - x / 6 * (1 - x / 4 * (1 - x / 5)));
        double first = seconds - slowing * second;
        return (kr_flight){seconds, slowing, 1 - slowing * first, first, second};
    }
    double kept = exp(-x);
    double first = (1 - kept) / slowing;
    return (kr_flight){seconds, slowing, kept, first, (seconds - first) / slowing};
}
