#include "export/setting.h"

#include "export/document.h"
#include "model/material_properties.h"

enum { CHANGE_SAMPLES = 16 }; // times at which the film is compared with its first frame

#define NARROW_VIEW 0.02 // radians; it stands in for an orthographic view

typedef struct {
    kr_dialect dialect;
    const kr_snapshot *snapshot;
    kr_place place;
    kr_log *log;
    kr_text text;
} setting_writer;

kr_camera kr_export_camera(const kr_snapshot *snapshot) {
    kr_camera camera = snapshot->camera;
    if (camera.size > 0) {
        kr_vec3 centre = kr_bounds_is_empty(snapshot->bounds) ? camera.position
                                                              : kr_bounds_centre(snapshot->bounds);
        double depth = kr_vec3_dot(kr_vec3_subtract(centre, camera.position), camera.forward);
        double distance = kr_max(depth, camera.size / 2 / tan(NARROW_VIEW / 2));
        camera.position = kr_vec3_add_scaled(camera.position, camera.forward, depth - distance);
        camera.field_of_view = 2 * atan(camera.size / 2 / distance);
    }
    return camera;
}

static void write_camera(setting_writer *writer) {
    kr_camera camera = kr_export_camera(writer->snapshot);
    kr_text_append(&writer->text, "#camera");
    kr_export_append_vector(&writer->text, camera.position);
    kr_export_append_vector(&writer->text, camera.forward);
    kr_export_append_vector(&writer->text, camera.up);
    kr_export_append_number(&writer->text, camera.field_of_view);
    if (camera.size > 0) {
        kr_log_warning(
            writer->log, "left-out", writer->place,
            "the courses have no orthographic camera, so a distant one stands in for it");
    }
    if (camera.aperture > 0) {
        kr_log_warning(writer->log, "left-out", writer->place,
                       "the courses' camera has no lens, so depth of field is left out");
    }
}

static void write_light(setting_writer *writer, const kr_light *light) {
    static const char *const directives[] = {"#light_dir", "#light_point", "#light_spot"};
    kr_text *text = &writer->text;
    bool is_ball =
        light->kind == KR_LIGHT_POINT && light->radius > 0 && writer->dialect == KR_DIALECT_C;
    kr_text_append(text, "\n%s", is_ball ? "#light_sphere" : directives[light->kind]);
    if (writer->dialect != KR_DIALECT_A) {
        kr_export_append_vector(text, light->ambient);
    }
    kr_export_append_vector(text, light->diffuse);
    if (writer->dialect != KR_DIALECT_A) {
        kr_export_append_vector(text, light->specular);
    }
    if (light->kind != KR_LIGHT_DIRECTIONAL) {
        kr_export_append_vector(text, light->position);
    }
    if (is_ball) {
        kr_export_append_number(text, light->radius);
    }
    if (light->kind != KR_LIGHT_POINT) {
        kr_export_append_vector(text, light->direction);
    }
    if (light->kind != KR_LIGHT_DIRECTIONAL) {
        kr_export_append_vector(text, light->attenuation);
    }
    if (light->kind == KR_LIGHT_SPOT) {
        kr_export_append_numbers(text, (double[]){light->cutoff, light->dropoff}, 2);
    }
}

// Dialects B and C have ambient light only as a part of each light. A sun's reaches everywhere.
static void write_three_colour_lights(setting_writer *writer) {
    kr_vec3 ambient = writer->snapshot->ambient;
    for (size_t i = 0; i < writer->snapshot->light_count; i++) {
        kr_light light = kr_light_made_round(writer->snapshot->lights[i]);
        if (light.kind == KR_LIGHT_DIRECTIONAL) {
            light.ambient = kr_vec3_add(light.ambient, ambient);
            ambient = kr_vec3_splat(0);
        }
        write_light(writer, &light);
    }
    if (kr_vec3_largest(ambient) > 0) {
        write_light(writer, &(kr_light){.kind = KR_LIGHT_DIRECTIONAL,
                                        .ambient = ambient,
                                        .direction = kr_vec3_make(0, -1, 0)});
    }
}

// The share of a light that reaches the middle of the scene, but for a spot's cone.
static double attenuate(const kr_light *light, kr_bounds bounds) {
    if (light->kind == KR_LIGHT_DIRECTIONAL || kr_bounds_is_empty(bounds)) {
        return 1;
    }
    double s = kr_vec3_distance(light->position, kr_bounds_centre(bounds));
    double divisor = kr_vec3_dot(light->attenuation, kr_vec3_make(1, s, s * s));
    return divisor > 0 ? 1 / divisor : 1;
}

static bool has_shine(const kr_snapshot *snapshot) {
    bool shines = false;
    for (size_t i = 0; i < snapshot->material_count; i++) {
        shines |= kr_vec3_largest(snapshot->materials[i].specular) > 0;
    }
    return shines;
}

static void write_one_colour_lights(setting_writer *writer) {
    const kr_snapshot *snapshot = writer->snapshot;
    kr_vec3 ambient = snapshot->ambient;
    bool ambient_varies = false;
    bool highlights_differ = false;
    for (size_t i = 0; i < snapshot->light_count; i++) {
        const kr_light *light = &snapshot->lights[i];
        bool fades = light->kind != KR_LIGHT_DIRECTIONAL &&
                     (light->kind != KR_LIGHT_POINT || light->attenuation.y != 0 ||
                      light->attenuation.z != 0);
        ambient = kr_vec3_add_scaled(ambient, light->ambient, attenuate(light, snapshot->bounds));
        ambient_varies |= fades && kr_vec3_largest(light->ambient) > 0;
        highlights_differ |= kr_vec3_distance(light->diffuse, light->specular) > 0;
    }
    kr_text_append(&writer->text, "\n#ambient");
    kr_export_append_vector(&writer->text, ambient);
    kr_text_append(&writer->text, "\n#light_num %zu", snapshot->light_count);
    for (size_t i = 0; i < snapshot->light_count; i++) {
        kr_light light = kr_light_made_round(snapshot->lights[i]);
        write_light(writer, &light);
    }
    if (ambient_varies || (highlights_differ && has_shine(snapshot))) {
        kr_log_warning(
            writer->log, "left-out", writer->place,
            "a light of dialect A has one colour, so %s will differ; --dialect b has three",
            ambient_varies ? "the ambient light" : "highlights");
    }
}

static void warn_of_soft_lights(const setting_writer *writer) {
    bool loses_size = false;
    for (size_t i = 0; i < writer->snapshot->light_count; i++) {
        kr_light light = kr_light_made_round(writer->snapshot->lights[i]);
        loses_size |=
            light.radius > 0 && (light.kind != KR_LIGHT_POINT || writer->dialect != KR_DIALECT_C);
    }
    if (loses_size) {
        kr_log_warning(
            writer->log, "left-out", writer->place,
            "only a point light of dialect C has a size, so the others' shadows are hard");
    }
}

static bool differ(kr_vec3 a, kr_vec3 b) {
    return kr_vec3_distance(a, b) > 1e-9 * kr_vec3_length(a);
}

static bool cameras_differ(const kr_camera *a, const kr_camera *b) {
    return differ(a->position, b->position) || differ(a->forward, b->forward) ||
           differ(a->up, b->up) || a->field_of_view != b->field_of_view || a->size != b->size;
}

static bool lights_differ(const kr_snapshot *first, const kr_snapshot *later) {
    bool any = false;
    for (size_t i = 0; i < first->light_count; i++) {
        const kr_light *a = &first->lights[i];
        const kr_light *b = &later->lights[i];
        any |= differ(a->position, b->position) || differ(a->direction, b->direction) ||
               differ(a->ambient, b->ambient) || differ(a->diffuse, b->diffuse) ||
               differ(a->specular, b->specular) || differ(a->attenuation, b->attenuation) ||
               a->cutoff != b->cutoff || a->dropoff != b->dropoff;
    }
    return any;
}

static bool materials_differ(const kr_rig *rig, const kr_snapshot *first,
                             const kr_snapshot *later) {
    bool any = false;
    for (size_t i = 0; i < rig->script->keyed_materials.count; i++) {
        uint32_t index = rig->script->keyed_materials.items[i].index;
        for (size_t row = 0; row < KR_MATERIAL_PROPERTY_COUNT; row++) {
            const kr_material_property *property = &kr_material_properties[row];
            any |= differ(kr_material_get(&first->materials[index], property),
                          kr_material_get(&later->materials[index], property));
        }
    }
    return any;
}

static void warn_of_changes(const setting_writer *writer, const kr_export_request *request) {
    const kr_snapshot *first = writer->snapshot;
    bool changes[3] = {false};
    for (int i = 1; i <= CHANGE_SAMPLES && request->seconds > 0; i++) {
        // Uneven times, so that no cycle is always met at its start.
        double seconds = request->seconds * pow((double)i / CHANGE_SAMPLES, 1.1);
        kr_snapshot later = kr_evaluate(request->evaluator, seconds);
        changes[0] |= cameras_differ(&first->camera, &later.camera);
        changes[1] |= lights_differ(first, &later);
        changes[2] |= materials_differ(request->evaluator->rig, first, &later);
        kr_snapshot_release(&later);
    }
    static const char *const subjects[] = {"the camera stays as it is",
                                           "the lights stay as they are",
                                           "the materials stay as they are"};
    for (size_t i = 0; i < KR_COUNT(subjects); i++) {
        if (changes[i]) {
            kr_log_warning(writer->log, "left-out", writer->place,
                           "the courses animate only joints, so %s in the first frame",
                           subjects[i]);
        }
    }
}

char *kr_export_setting(const kr_export_request *request, kr_dialect dialect,
                        const kr_snapshot *first) {
    setting_writer writer = {.dialect = dialect,
                             .snapshot = first,
                             .place = request->evaluator->rig->scene->nodes.items[0].place,
                             .log = request->log};
    write_camera(&writer);
    if (dialect != KR_DIALECT_C) {
        kr_text_append(&writer.text, "\n#background");
        // It would shine through the sky shell.
        kr_export_append_vector(&writer.text,
                                kr_export_has_sky(first) ? kr_vec3_splat(0) : first->background);
    }
    if (dialect == KR_DIALECT_A) {
        write_one_colour_lights(&writer);
    } else {
        write_three_colour_lights(&writer);
    }
    warn_of_soft_lights(&writer);
    warn_of_changes(&writer, request);
    return kr_text_take(&writer.text);
}
