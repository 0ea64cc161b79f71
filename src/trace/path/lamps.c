#include "trace/path/prepared.h"

// The apparent radius, in radians, of lamps that neither the scene nor the settings give a size.
// A spot is often there for the shape of its shadow, so it is smaller.
#define DEFAULT_SOFTNESS 0.022
#define DEFAULT_SPOT_SOFTNESS 0.005
// A spot of Phong's fades over this share of its cutoff, on each side of it.
#define SPOT_EDGE 0.04

// A studio's lights come first in a snapshot, before any that a shot adds.
enum { STUDIO_LIGHTS = 3 };

static void set_cone(kr_path_lamp *lamp, const kr_light *light) {
    if (light->kind == KR_LIGHT_RECTANGLE) {
        kr_vec3 half_edges[2];
        kr_light_half_edges(light, half_edges);
        kr_vec3_to_floats(half_edges[0], lamp->half_width);
        kr_vec3_to_floats(half_edges[1], lamp->half_height);
        lamp->area = (float)kr_max(light->width * light->height, 1e-20);
        lamp->radius = lamp->spread = 0;
    }
    if (light->kind == KR_LIGHT_SPOT) {
        double inner = light->is_physical ? light->inner_cutoff : (1 - SPOT_EDGE) * light->cutoff;
        double outer = kr_min(light->cutoff * (light->is_physical ? 1 : 1 + SPOT_EDGE), KR_PI);
        lamp->outer_cosine = (float)cos(outer);
        lamp->edge_sharpness = (float)(1 / kr_max(cos(inner) - cos(outer), 1e-5));
        lamp->dropoff = light->is_physical ? 0 : (float)light->dropoff;
    }
}

// `light` is in the working space, one unit of which is `unit` of the scene's.
static kr_path_lamp prepare_lamp(const kr_light *light, double unit, double softness,
                                 const kr_light_balance *balance) {
    bool is_directional = light->kind == KR_LIGHT_DIRECTIONAL;
    kr_path_lamp lamp = {.radius = is_directional ? 0 : (float)light->radius,
                         .spread = light->radius > 0 && !is_directional ? 0 : (float)tan(softness),
                         .attenuation = {1, 0, 0},
                         .outer_cosine = -2,
                         .edge_sharpness = 1,
                         .is_directional = is_directional};
    kr_vec3_to_floats(light->direction, lamp.direction);
    if (!is_directional) {
        kr_vec3_to_floats(light->position, lamp.position);
        kr_vec3_to_floats(light->is_physical ? kr_vec3_make(0, 0, unit * unit) : light->attenuation,
                          lamp.attenuation);
    }
    set_cone(&lamp, light);
    if (light->is_physical) {
        kr_vec3_to_floats(kr_vec3_scale(light->intensity, 1 / KR_PI), lamp.colour);
        lamp.highlight = 1;
    } else {
        kr_phong_set_strength(light, balance, &lamp);
    }
    return lamp;
}

static kr_light_node bound_lamp(const kr_path_lamp *lamp, size_t index) {
    enum { BEYOND_ALL = 4 };
    const float *k = lamp->attenuation;
    float strength = lamp->colour[0] + lamp->colour[1] + lamp->colour[2];
    kr_light_node node = {{lamp->position[0], lamp->position[1], lamp->position[2]},
                          lamp->is_directional ? BEYOND_ALL : lamp->radius + sqrtf(lamp->area),
                          .light = (uint32_t)index};
    // Linear attenuation is taken for the quadratic one that agrees with it a little way off.
    float quadratic = k[2] + 8 * k[1];
    if (quadratic > 0) {
        node.power = strength / quadratic;
        node.softening = k[0] / quadratic;
    } else {
        node.steady = strength / fmaxf(k[0], 1e-6F);
    }
    return node;
}

void kr_path_prepare_lamps(kr_path_moment *moment, const kr_snapshot *snapshot,
                           const kr_light_balance *balance) {
    kr_affine space = kr_snapshot_space(snapshot);
    double softness = moment->geometry->settings.softness;
    size_t first = snapshot->has_studio_lights ? STUDIO_LIGHTS : 0;
    moment->lamp_count = snapshot->light_count > first ? snapshot->light_count - first : 0;
    moment->lamps = KR_NEW(kr_path_lamp, moment->lamp_count);
    moment->lamp_curve = balance->curve;
    for (size_t i = 0; i < moment->lamp_count; i++) {
        kr_light light = kr_light_in_space(snapshot->lights[first + i], &space);
        double usual = light.kind == KR_LIGHT_SPOT ? DEFAULT_SPOT_SOFTNESS : DEFAULT_SOFTNESS;
        moment->lamps[i] =
            prepare_lamp(&light, space.linear.at[0][0], softness > 0 ? softness : usual, balance);
    }
    if (moment->lamp_count <= KR_PATH_FEW_LAMPS) {
        return;
    }
    kr_light_node *leaves = KR_NEW(kr_light_node, moment->lamp_count);
    for (size_t i = 0; i < moment->lamp_count; i++) {
        leaves[i] = bound_lamp(&moment->lamps[i], i);
    }
    moment->lamp_tree = kr_light_tree_build(leaves, moment->lamp_count);
    free(leaves);
}
