// Cameras, and the lights of KHR_lights_punctual. Both look along their node's -z.
#include "base/limits.h"
#include "import/gltf/reader.h"
#include "model/light_encoding.h"

// The caller frees it.
static char *name_of(const cJSON *json, const kr_gltf_node *node) {
    const char *name = cJSON_GetStringValue(kr_json_member(json, "name"));
    return name && *name ? kr_gltf_name(json, "", 0) : kr_text_format("%s", node->name);
}

// The frame's size decides the aspect ratio, and nothing is clipped by distance.
static void read_camera(kr_gltf_reader *reader, const cJSON *json, const kr_gltf_node *node) {
    static const char *const types[] = {"perspective", "orthographic", NULL};
    const kr_gltf *gltf = &reader->gltf;
    int type = kr_gltf_choice(gltf, json, "type", types);
    const cJSON *lens = kr_gltf_object(gltf, json, types[type]);
    bool is_perspective = type == 0;
    double angle = is_perspective ? kr_gltf_number(gltf, lens, "yfov", 0) : KR_PI / 4;
    double size = is_perspective ? 0 : 2 * fabs(kr_gltf_number(gltf, lens, "ymag", 0));
    char *name = name_of(json, node);
    if (!(angle > 0 && angle < KR_PI && (is_perspective || size > 0))) {
        kr_import_leave_out(gltf->import, "the camera '%s', which has no valid view", name);
        free(name);
        return;
    }
    kr_camera camera =
        kr_camera_make(kr_vec3_splat(0), kr_vec3_make(0, 0, -1), kr_vec3_make(0, 1, 0), angle);
    camera.size = size;
    KR_PUSH(reader->prototype->cameras, (kr_mounted_camera){name, node->joint, camera});
}

// A white matte surface sends back 1 / pi of the light that it gets. Phong's terms stop at white,
// so a lamp is as bright as it can be up to where the inverse square law takes over.
static void set_phong_terms(kr_light *light, kr_vec3 colour, double intensity) {
    double brightness = intensity / KR_PI;
    if (light->kind == KR_LIGHT_DIRECTIONAL || brightness < 1 / KR_MAX_MAGNITUDE) {
        colour = kr_vec3_scale(colour, kr_min(1, brightness));
    } else {
        light->attenuation.z = 1 / brightness;
    }
    light->diffuse = light->specular = kr_srgb_encode_colour(colour);
}

static void set_cone(const kr_gltf *gltf, const cJSON *spot, kr_light *light) {
    const double least_angle = 1e-3;
    double outer = kr_gltf_number(gltf, spot, "outerConeAngle", KR_PI / 4);
    light->cutoff = kr_clamp(outer, least_angle, KR_PI / 2);
    light->inner_cutoff =
        kr_clamp(kr_gltf_number(gltf, spot, "innerConeAngle", 0), 0, light->cutoff);
    // A spot that fades from its axis is half as bright midway, and a hard one does not fade.
    double softness = 1 - light->inner_cutoff / light->cutoff;
    light->dropoff = softness * log(0.5) / log(cos((light->inner_cutoff + light->cutoff) / 2));
}

static void read_light(kr_gltf_reader *reader, const cJSON *json, const kr_gltf_node *node) {
    static const char *const types[] = {"directional", "point", "spot", NULL};
    static const kr_light_kind kinds[] = {KR_LIGHT_DIRECTIONAL, KR_LIGHT_POINT, KR_LIGHT_SPOT};
    const kr_gltf *gltf = &reader->gltf;
    if (reader->prototype->lights.count >= KR_MAX_LIGHTS / 2) {
        kr_import_leave_out(gltf->import, "all lights after the first %d", KR_MAX_LIGHTS / 2);
        return;
    }
    kr_vec3 colour = kr_gltf_colour(gltf, json, "color", 1, 1);
    double intensity = kr_max(0, kr_gltf_number(gltf, json, "intensity", 1));
    kr_light light = {.kind = kinds[kr_gltf_choice(gltf, json, "type", types)],
                      .direction = kr_vec3_make(0, 0, -1),
                      .attenuation = kr_vec3_make(1, 0, 0),
                      .is_physical = true,
                      .intensity = kr_vec3_scale(colour, intensity)};
    set_phong_terms(&light, colour, intensity);
    if (light.kind == KR_LIGHT_SPOT) {
        set_cone(gltf, kr_gltf_object(gltf, json, "spot"), &light);
    }
    if (light.kind != KR_LIGHT_DIRECTIONAL && kr_gltf_number(gltf, json, "range", 0) > 0) {
        kr_import_leave_out(gltf->import, "the ranges of lights");
    }
    KR_PUSH(reader->prototype->lights, (kr_mounted_light){name_of(json, node), node->joint, light});
}

void kr_gltf_read_mounts(kr_gltf_reader *reader, size_t node) {
    kr_gltf *gltf = &reader->gltf;
    const cJSON *json = gltf->lists[KR_GLTF_NODES].items[node];
    const cJSON *camera = kr_gltf_item(gltf, KR_GLTF_CAMERAS, kr_json_member(json, "camera"));
    const cJSON *lighting = kr_gltf_extension(gltf, json, "KHR_lights_punctual");
    const cJSON *light = kr_gltf_item(gltf, KR_GLTF_LIGHTS, kr_json_member(lighting, "light"));
    if (camera) {
        read_camera(reader, camera, &reader->nodes[node]);
    }
    if (light) {
        read_light(reader, light, &reader->nodes[node]);
    }
}
