#include "eval/appearance.h"

typedef struct {
    const kr_player *player;
    const kr_subject *subject;
    double seconds;
} tracks;

static tracks tracks_of(const kr_rig *rig, kr_subject_kind kind, kr_keyed keyed, double seconds) {
    return (tracks){&rig->player, &rig->script->subjects[kind].items[keyed.subject], seconds};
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
        evaluate_light(t, &world[t.subject->mount.node], light);
        if (hidden[t.subject->mount.node]) {
            light->ambient = light->diffuse = light->specular = kr_vec3_splat(0);
        }
    }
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
        kr_material *material = &snapshot->materials[keyed.index];
        tracks t = tracks_of(rig, KR_SUBJECT_MATERIAL, keyed, seconds);
        set(t, KR_COLOUR, &material->ambient);
        set(t, KR_COLOUR, &material->diffuse);
        set(t, KR_AMBIENT, &material->ambient);
        set(t, KR_DIFFUSE, &material->diffuse);
        set(t, KR_SPECULAR, &material->specular);
        set(t, KR_EMISSIVE, &material->emissive);
        set(t, KR_TRANSPARENT, &material->transparent);
        snapshot->film_has_glass |=
            kr_subject_find_channel(rig->script, t.subject, KR_TRANSPARENT) != KR_NONE;
    }
}
