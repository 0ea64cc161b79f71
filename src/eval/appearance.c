#include "eval/appearance.h"

#include "model/light_encoding.h"

typedef struct {
    const kr_player *player;
    const kr_subject *subject;
    double seconds;
} tracks;

static tracks tracks_of(const kr_rig *rig, kr_subject_kind kind, kr_keyed keyed, double seconds) {
    return (tracks){&rig->player, &rig->script->subjects[kind].items[keyed.subject], seconds};
}

static bool is_keyed(tracks t, kr_property property) {
    return kr_subject_find_channel(t.player->script, t.subject, property) != KR_NONE;
}

static void set(tracks t, kr_property property, kr_vec3 *value) {
    *value = kr_player_property(t.player, t.subject, property, t.seconds, *value);
}

// `unit` is what the track's 1 stands for.
static void set_number(tracks t, kr_property property, double unit, double *value) {
    *value = unit * kr_player_property(t.player, t.subject, property, t.seconds,
                                       kr_vec3_splat(*value / unit))
                        .x;
}

static void evaluate_light(tracks t, const kr_affine *mount, kr_light *light) {
    if (is_keyed(t, KR_COLOUR) || is_keyed(t, KR_DIFFUSE) || is_keyed(t, KR_ATTENUATION)) {
        light->is_physical = false; // so that `path` follows the tracks too
    }
    set(t, KR_COLOUR, &light->diffuse);
    set(t, KR_COLOUR, &light->specular);
    set(t, KR_AMBIENT, &light->ambient);
    set(t, KR_DIFFUSE, &light->diffuse);
    set(t, KR_SPECULAR, &light->specular);
    set(t, KR_POSITION, &light->position);
    set(t, KR_DIRECTION, &light->direction);
    set_number(t, KR_CUTOFF, kr_radians(1), &light->cutoff);
    set_number(t, KR_DROPOFF, 1, &light->dropoff);
    if (light->kind != KR_LIGHT_DIRECTIONAL) {
        set(t, KR_ATTENUATION, &light->attenuation);
        set_number(t, KR_RADIUS, 1, &light->radius);
    }
    if (light->kind == KR_LIGHT_RECTANGLE) {
        set_number(t, KR_WIDTH, 1, &light->width);
        set_number(t, KR_HEIGHT, 1, &light->height);
    }
    if (kr_vec3_largest(light->attenuation) == 0) {
        light->attenuation.x = 1;
    }
    light->position = kr_affine_apply(mount, light->position);
    light->direction = kr_vec3_unit(kr_mat3_apply(&mount->linear, light->direction));
}

void kr_evaluate_lights(kr_snapshot *snapshot, const kr_rig *rig, const kr_affine *world,
                        const bool *hidden, double seconds) {
    const kr_scene *scene = rig->scene;
    snapshot->light_count = scene->setting.lights.count;
    snapshot->lights =
        kr_duplicate(scene->setting.lights.items, snapshot->light_count, sizeof(kr_light));
    for (size_t i = 0; i < rig->script->keyed_lights.count; i++) {
        kr_keyed keyed = rig->script->keyed_lights.items[i];
        tracks t = tracks_of(rig, KR_SUBJECT_LIGHT, keyed, seconds);
        kr_light *light = &snapshot->lights[keyed.index];
        evaluate_light(t, &world[t.subject->light.mount.node], light);
        if (hidden[t.subject->light.mount.node]) {
            light->intensity = light->ambient = light->diffuse = light->specular = kr_vec3_splat(0);
        }
    }
}

// Returns whether any of the group's properties is keyed.
static bool set_group(tracks t, kr_material_group group, kr_material *material) {
    bool any = false;
    for (size_t row = 0; row < KR_MATERIAL_PROPERTY_COUNT; row++) {
        const kr_material_property *property = &kr_material_properties[row];
        if (property->group == group && is_keyed(t, kr_property_of_material(row))) {
            kr_vec3 value = kr_material_get(material, property);
            set(t, kr_property_of_material(row), &value);
            kr_material_set(material, property, value);
            any = true;
        }
    }
    return any;
}

// `path` reads a physical material's own values, so Phong's tracks must reach those, or else set
// them aside.
static void follow_phong_tracks(tracks t, kr_material *material) {
    if (is_keyed(t, KR_EMISSIVE)) {
        material->emission = kr_srgb_decode_colour(material->emissive);
        material->emission_strength = 1;
    }
    if (is_keyed(t, KR_DIFFUSE)) {
        kr_material_set(material, kr_material_property_find("base_colour"), material->diffuse);
    }
    if (is_keyed(t, KR_SPECULAR) || is_keyed(t, KR_TRANSPARENT)) {
        material->is_physical = false;
    }
}

// Physical values come first, since Phong's terms are derived from them.
static void evaluate_material(tracks t, kr_material *material) {
    kr_vec3 colour = material->diffuse;
    set(t, KR_COLOUR, &colour);
    if (is_keyed(t, KR_COLOUR) || !material->is_physical) {
        kr_material_set(material, kr_material_property_find("base_colour"), colour);
    }
    if (!material->is_physical) { // so that a track of roughness, say, keeps the glow
        material->emission = kr_srgb_decode_colour(material->emissive);
    }
    if (set_group(t, KR_MATERIAL_PHYSICAL, material)) {
        kr_material_derive_phong(material);
    } else if (is_keyed(t, KR_COLOUR)) {
        material->ambient = material->diffuse = colour;
    }
    if (set_group(t, KR_MATERIAL_PHONG, material)) {
        follow_phong_tracks(t, material);
    }
    set_group(t, KR_MATERIAL_COMMON, material);
}

// At any time.
static bool may_be_see_through(tracks t) {
    static const char *const names[] = {"transparent", "transmission", "metalness", "alpha"};
    bool any = false;
    for (size_t i = 0; i < KR_COUNT(names); i++) {
        any |= is_keyed(t, kr_property_find(KR_SUBJECT_MATERIAL, names[i]));
    }
    return any;
}

void kr_evaluate_materials(kr_snapshot *snapshot, const kr_rig *rig, double seconds) {
    const kr_scene *scene = rig->scene;
    snapshot->material_count = scene->materials.count;
    snapshot->materials =
        kr_duplicate(scene->materials.items, snapshot->material_count, sizeof(kr_material));
    for (size_t i = 0; i < scene->materials.count; i++) {
        snapshot->film_has_glass |= kr_material_is_see_through(&scene->materials.items[i]);
    }
    for (size_t i = 0; i < rig->script->keyed_materials.count; i++) {
        kr_keyed keyed = rig->script->keyed_materials.items[i];
        tracks t = tracks_of(rig, KR_SUBJECT_MATERIAL, keyed, seconds);
        evaluate_material(t, &snapshot->materials[keyed.index]);
        snapshot->film_has_glass |= may_be_see_through(t);
    }
}
