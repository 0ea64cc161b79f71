#include "eval/particles.h"

#include "base/random.h"
#include "eval/shapes.h"
#include "eval/strands.h"

enum { SHADES = 32 }; // materials along a ramp

#define SMOKE_LIGHT 0.7 // the share of a light that smoke sends towards the eye

typedef struct {
    kr_snapshot *snapshot;
    const kr_prepared_system *prepared;
    const kr_state *state;
    double seconds;
} system_instant;

static kr_shades add_materials(kr_snapshot *snapshot, const kr_prepared_system *prepared) {
    const kr_look *look = &prepared->system->look;
    if (look->material_name.name) {
        return (kr_shades){look->material_index, 1};
    }
    kr_shades shades = {(uint32_t)snapshot->material_count, SHADES};
    snapshot->material_count += SHADES;
    snapshot->materials =
        kr_reallocate(snapshot->materials, snapshot->material_count, sizeof(kr_material));
    for (uint32_t i = 0; i < SHADES; i++) {
        double share = (i + 0.5) / SHADES;
        double opacity = kr_ramp_read(prepared->ramp.opacities, share);
        kr_vec3 colour = kr_vec3_scale(kr_ramp_colour(&prepared->ramp, share), opacity);
        snapshot->materials[shades.first + i] =
            (kr_material){.ambient = colour,
                          .diffuse = colour,
                          .transparent = kr_vec3_splat(1 - opacity),
                          .shininess = 1,
                          .refraction = 1,
                          .texture = KR_NO_TEXTURE};
        snapshot->film_has_glass |= opacity < 1;
    }
    return shades;
}

static void add_spheres(const system_instant *s, kr_shades shades) {
    for (size_t i = 0; i < s->state->particles.count; i++) {
        const kr_particle *particle = &s->state->particles.items[i];
        double age = kr_particle_age(particle, s->seconds);
        double radius = kr_ramp_read(s->prepared->ramp.radii, age);
        if (radius > 1e-12) {
            KR_PUSH(s->snapshot->solids,
                    (kr_solid){kr_affine_scaling(radius, particle->position), KR_SPHERE,
                               .material = kr_shade_at(shades, age)});
            s->snapshot->bounds = kr_bounds_join(
                s->snapshot->bounds, kr_bounds_around(particle->position, kr_vec3_splat(radius)));
        }
    }
}

// Smoke has no surface to shade, so it takes the light that reaches it, shadows aside.
static kr_vec3 gather_light(const kr_snapshot *snapshot, kr_vec3 point) {
    kr_vec3 sum = snapshot->ambient;
    for (size_t i = 0; i < snapshot->light_count; i++) {
        kr_light round = kr_light_made_round(snapshot->lights[i]);
        const kr_light *light = &round;
        kr_vec3 way = kr_vec3_subtract(point, light->position);
        double distance = kr_vec3_length(way);
        double strength =
            light->kind == KR_LIGHT_DIRECTIONAL
                ? 1
                : 1 / kr_max(1e-9, kr_vec3_dot(light->attenuation,
                                               kr_vec3_make(1, distance, distance * distance)));
        // A spot gets a soft edge, or puffs would blink as they cross it.
        if (light->kind == KR_LIGHT_SPOT) {
            double angle = acos(kr_clamp(kr_vec3_dot(kr_vec3_unit(way), light->direction), -1, 1));
            strength *= pow(kr_max(0, cos(angle)), light->dropoff) *
                        kr_clamp(3 * (1 - angle / light->cutoff) + 0.5, 0, 1);
        }
        sum = kr_vec3_add_scaled(
            sum, kr_vec3_add_scaled(light->ambient, light->diffuse, SMOKE_LIGHT), strength);
    }
    return sum;
}

// No two are quite alike: sparks differ in brightness, and puffs in size and shade.
static void add_sprites(const system_instant *s) {
    const kr_prepared_system *prepared = s->prepared;
    bool glows = prepared->system->look.kind == KR_LOOK_SPARK;
    for (size_t i = 0; i < s->state->particles.count; i++) {
        const kr_particle *particle = &s->state->particles.items[i];
        uint64_t seed = kr_random_bits(~prepared->seed, particle->id);
        double age = kr_particle_age(particle, s->seconds);
        double radius = kr_ramp_read(prepared->ramp.radii, age) *
                        (glows ? 1 : 0.75 + 0.5 * kr_random_fraction(seed, 0));
        double streak =
            glows ? kr_min(prepared->system->look.streak, s->seconds - particle->birth) : 0;
        kr_sprite sprite = {
            particle->position, kr_vec3_add_scaled(particle->position, particle->velocity, -streak),
            (float)radius,      .opacity = (float)kr_ramp_read(prepared->ramp.opacities, age),
            .glows = glows,     .seed = (uint32_t)seed};
        kr_vec3 colour = kr_vec3_scale(kr_ramp_colour(&prepared->ramp, age),
                                       1 - (glows ? 0.5 : 0.25) * kr_random_fraction(seed, 1));
        kr_vec3 light = glows ? kr_vec3_splat(1) : gather_light(s->snapshot, particle->position);
        for (int c = 0; c < 3; c++) {
            sprite.colour[c] = (float)(colour.at[c] * kr_min(light.at[c], 2));
        }
        if (sprite.radius > 0 && sprite.opacity > 0) {
            KR_PUSH(s->snapshot->sprites, sprite);
            kr_vec3 reach = kr_vec3_splat(radius);
            s->snapshot->bounds = kr_bounds_join(
                s->snapshot->bounds, kr_bounds_join(kr_bounds_around(sprite.head, reach),
                                                    kr_bounds_around(sprite.tail, reach)));
        }
    }
}

// With +z along its flight, and upright; or if it is flat, turned about z with +x along it.
static kr_affine orient(const kr_particle *particle, double scale, bool is_flat) {
    kr_vec3 ahead = kr_vec3_length(particle->velocity) > 1e-9 ? kr_vec3_unit(particle->velocity)
                                                              : kr_vec3_make(0, 0, 1);
    kr_vec3 up = kr_vec3_upright(ahead);
    kr_vec3 axes[] = {kr_vec3_cross(up, ahead), up, ahead};
    if (is_flat) {
        double angle = atan2(ahead.y, ahead.x);
        axes[0] = kr_vec3_make(cos(angle), sin(angle), 0);
        axes[1] = kr_vec3_make(-sin(angle), cos(angle), 0);
        axes[2] = kr_vec3_make(0, 0, 1);
    }
    kr_affine to_world = {.translation = particle->position};
    for (int entry = 0; entry < 9; entry++) {
        to_world.linear.at[entry / 3][entry % 3] = scale * axes[entry % 3].at[entry / 3];
    }
    return to_world;
}

static void add_scenes(const system_instant *s, const kr_affine *world) {
    const kr_system *system = s->prepared->system;
    kr_copyable_part part = kr_copyable_part_create(s->snapshot, s->prepared->rig->scene,
                                                    system->look.scene_node, world);
    for (size_t i = 0; i < s->state->particles.count; i++) {
        const kr_particle *particle = &s->state->particles.items[i];
        double scale = kr_ramp_read(s->prepared->ramp.radii, kr_particle_age(particle, s->seconds));
        kr_copyable_part_add(s->snapshot, &part, orient(particle, scale, system->is_flat));
    }
    kr_copyable_part_release(&part);
}

void kr_evaluate_system(kr_snapshot *snapshot, const kr_recording *recording,
                        const kr_affine *world, double seconds) {
    const kr_prepared_system *prepared = &recording->prepared;
    kr_state state = kr_recording_recall(recording, seconds);
    system_instant s = {snapshot, prepared, &state, seconds};
    kr_look_kind kind = prepared->system->look.kind;
    if (kind == KR_LOOK_SPARK || kind == KR_LOOK_SMOKE) {
        add_sprites(&s);
    } else if (kind == KR_LOOK_SCENE) {
        add_scenes(&s, world);
    } else if (kind == KR_LOOK_SPHERE) {
        add_spheres(&s, add_materials(snapshot, prepared));
    } else {
        kr_shades shades = add_materials(snapshot, prepared);
        if (kr_rig_shows(prepared->rig, prepared->system->mount.node, seconds)) {
            kr_evaluate_lattice(snapshot, prepared, state.particles.items, shades);
        }
    }
    free(state.particles.items);
}
