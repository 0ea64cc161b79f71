#include "shot/script_bind.h"

#include "base/limits.h"
#include "base/suggest.h"
#include "shot/cast_bind.h"
#include "shot/constraint_bind.h"
#include "shot/physics_bind.h"

#include <string.h>

static int compare_channels(const void *a, const void *b) {
    return (*(const uint32_t *)a > *(const uint32_t *)b) -
           (*(const uint32_t *)a < *(const uint32_t *)b);
}

// A new subject with the tracks of both, in the order written. The second's "visible" wins.
static int32_t join_subjects(kr_script *script, int32_t first, int32_t second) {
    kr_subjects *joints = &script->subjects[KR_SUBJECT_JOINT];
    kr_subject parts[] = {joints->items[first], joints->items[second]};
    kr_subject *both = kr_script_add_subject(script, KR_SUBJECT_JOINT, "", parts[1].place);
    both->is_bound = true;
    for (size_t part = 0; part < KR_COUNT(parts); part++) {
        if (kr_subject_find_channel(script, &parts[part], KR_VISIBLE) != KR_NONE) {
            kr_subject_drop(script, both, KR_VISIBLE);
        }
        for (size_t i = 0; i < parts[part].channels.count; i++) {
            KR_PUSH(both->channels, parts[part].channels.items[i]);
        }
    }
    if (both->channels.count > 1) {
        qsort(both->channels.items, both->channels.count, sizeof(uint32_t), compare_channels);
    }
    return (int32_t)joints->count - 1;
}

static void bind_selected_joints(kr_scene *scene, kr_script *script, int32_t subject) {
    kr_subjects *joints = &script->subjects[KR_SUBJECT_JOINT];
    kr_node_list found =
        kr_scene_select(scene, joints->items[subject].name, 0, (uint32_t)scene->nodes.count);
    joints->items[subject].is_bound = found.count > 0;
    int32_t earlier = KR_NONE;
    int32_t joined = subject;
    for (size_t i = 0; i < found.count; i++) {
        int32_t *own = &scene->nodes.items[found.items[i]].binding.subject;
        if (*own != earlier) {
            earlier = *own;
            joined = earlier == KR_NONE ? subject : join_subjects(script, earlier, subject);
        }
        *own = joined;
    }
    free(found.items);
}

static void warn_of_idle_weights(const kr_scene *scene, const kr_script *script, kr_log *log) {
    const kr_subjects *joints = &script->subjects[KR_SUBJECT_JOINT];
    bool *has_morph = KR_NEW(bool, joints->count);
    for (size_t i = 0; i < scene->nodes.count; i++) {
        const kr_node *node = &scene->nodes.items[i];
        if (node->binding.subject != KR_NONE && kr_node_morph(node)) {
            has_morph[node->binding.subject] = true;
        }
    }
    for (size_t i = 0; i < joints->count; i++) {
        const kr_subject *joint = &joints->items[i];
        int32_t weight = kr_subject_find_channel(script, joint, KR_MORPH_WEIGHT);
        if (weight != KR_NONE && joint->is_bound && !has_morph[i] && !kr_is_selector(joint->name)) {
            kr_log_warning(log, "idle-track", script->channels.items[weight].place,
                           "'%s' is no morph target, so its weight does nothing", joint->name);
        }
    }
    free(has_morph);
}

static void bind_joints(kr_scene *scene, kr_script *script, kr_log *log) {
    kr_subjects *joints = &script->subjects[KR_SUBJECT_JOINT];
    for (size_t i = 0; i < scene->nodes.count; i++) {
        if (scene->nodes.items[i].binding.subject != KR_NONE) {
            joints->items[scene->nodes.items[i].binding.subject].is_bound = true;
        }
    }
    for (int32_t i = 0; i < (int32_t)joints->count; i++) {
        if (!joints->items[i].is_bound && kr_is_selector(joints->items[i].name)) {
            bind_selected_joints(scene, script, i);
        }
        if (!joints->items[i].is_bound) {
            kr_scene_warn_of_missing_joint(scene, &joints->items[i], log);
        }
    }
}

// SIZE_MAX if the name is no number.
static size_t read_index(const char *name) {
    size_t digits = strspn(name, "0123456789");
    return digits > 0 && digits < 10 && !name[digits] ? strtoul(name, NULL, 10) : SIZE_MAX;
}

static bool light_has(kr_light_kind kind, kr_property property) {
    switch (property) {
    case KR_POSITION:
    case KR_ATTENUATION:
        return kind != KR_LIGHT_DIRECTIONAL;
    case KR_DIRECTION:
        return kind != KR_LIGHT_POINT;
    case KR_RADIUS:
        return kind == KR_LIGHT_POINT || kind == KR_LIGHT_SPOT;
    case KR_CUTOFF:
    case KR_DROPOFF:
        return kind == KR_LIGHT_SPOT;
    case KR_WIDTH:
    case KR_HEIGHT:
        return kind == KR_LIGHT_RECTANGLE;
    default:
        return true;
    }
}

static void warn_of_idle_tracks(const kr_script *script, const kr_subject *light,
                                kr_light_kind kind, kr_log *log) {
    for (size_t i = 0; i < light->channels.count; i++) {
        const kr_channel *channel = &script->channels.items[light->channels.items[i]];
        if (!light_has(kind, channel->property)) {
            kr_log_warning(log, "idle-track", channel->place,
                           "this kind of light has no %s, so the track does nothing",
                           kr_property_name(channel->property));
        } else if (channel->property == KR_DIRECTION && channel->keys.count == 1 &&
                   kr_vec3_largest(channel->keys.items[0].at.value) == 0) {
            kr_log_warning(log, "zero-direction", channel->place,
                           "the light's direction is zero, so it shines on nothing");
        }
    }
}

static kr_light make_light(kr_light_kind kind) {
    double side = kind == KR_LIGHT_RECTANGLE ? 1 : 0;
    return (kr_light){.kind = kind,
                      .diffuse = kr_vec3_splat(1),
                      .specular = kr_vec3_splat(1),
                      .direction = kr_vec3_make(0, -1, 0),
                      .attenuation = kr_vec3_make(1, 0, 0),
                      .cutoff = kr_radians(30),
                      .width = side,
                      .height = side};
}

static void report_missing_light(const kr_subject *light, size_t own_count, kr_log *log) {
    if (light->place.source) {
        kr_log_warning(log, "idle-track", light->place,
                       "the scene has no light '%s', so these tracks do nothing; it has %zu, "
                       "numbered from 0, and a new one needs a \"type\"",
                       light->name, own_count);
    } else {
        kr_log_error(log, "unknown-name", KR_NOWHERE,
                     "--set: there is no light '%s'; the scene has %zu, numbered from 0",
                     light->name, own_count);
    }
}

static void bind_lights(kr_scene *scene, kr_script *script, kr_log *log) {
    kr_subjects *lights = &script->subjects[KR_SUBJECT_LIGHT];
    size_t own_count = scene->setting.lights.count;
    for (uint32_t i = 0; i < lights->count; i++) {
        kr_subject *subject = &lights->items[i];
        bool is_new = subject->light.is_new;
        size_t index = is_new ? scene->setting.lights.count : read_index(subject->name);
        if (is_new && index == KR_MAX_LIGHTS) {
            kr_log_error(log, "limit", subject->place, "the scene passes the limit of %d lights",
                         KR_MAX_LIGHTS);
            return;
        }
        if (is_new) {
            KR_PUSH(scene->setting.lights, make_light(subject->light.kind));
        } else if (index >= own_count) {
            report_missing_light(subject, own_count, log);
            continue;
        }
        subject->is_bound = true;
        warn_of_idle_tracks(script, subject, scene->setting.lights.items[index].kind, log);
        KR_PUSH(script->keyed_lights, (kr_keyed){(uint32_t)index, i});
        kr_scene_link_joint(scene, &subject->light.mount, log);
    }
}

static char *suggest_material(const kr_scene *scene, const char *name, const kr_log *log) {
    KR_ARRAY(const char *) names = {0};
    bool may_show = log->warnings + log->errors < KR_MOST_OF_A_KIND;
    for (size_t i = 0; may_show && i < scene->material_names.count; i++) {
        if (scene->material_names.items[i]) {
            KR_PUSH(names, scene->material_names.items[i]);
        }
    }
    KR_PUSH(names, NULL);
    char *hint = kr_suggest(name, names.items, "");
    free(names.items);
    return hint;
}

static void report_missing_material(const kr_scene *scene, const kr_subject *material,
                                    kr_log *log) {
    char *hint = suggest_material(scene, material->name, log);
    if (material->place.source) {
        kr_log_warning(log, "idle-track", material->place,
                       "the scene has no material '%s', so these tracks do nothing%s",
                       material->name, hint);
    } else {
        kr_log_error(log, "unknown-name", KR_NOWHERE, "--set: the scene has no material '%s'%s",
                     material->name, hint);
    }
    free(hint);
}

// A name means every material with that !text!, in any file. A number counts in the top-level file.
static void bind_materials(const kr_scene *scene, kr_script *script, kr_log *log) {
    kr_subjects *materials = &script->subjects[KR_SUBJECT_MATERIAL];
    for (uint32_t i = 0; i < materials->count; i++) {
        kr_subject *material = &materials->items[i];
        size_t before = script->keyed_materials.count;
        size_t number = read_index(material->name);
        if (number < scene->materials.count - scene->first_own_material) {
            KR_PUSH(script->keyed_materials,
                    (kr_keyed){(uint32_t)(scene->first_own_material + number), i});
        }
        kr_named_list named = kr_scene_find_materials(scene, material->name);
        for (size_t m = 0; m < named.count; m++) {
            KR_PUSH(script->keyed_materials, (kr_keyed){(uint32_t)named.items[m].value, i});
        }
        material->is_bound = script->keyed_materials.count > before;
        if (!material->is_bound) {
            report_missing_material(scene, material, log);
        }
    }
}

bool kr_script_bind(kr_scene *scene, kr_script *script, kr_log *log) {
    size_t errors = log->errors;
    bind_joints(scene, script, log);
    warn_of_idle_weights(scene, script, log);
    kr_script_bind_cast(scene, script, log);
    kr_script_bind_constraints(scene, script, log);
    kr_script_bind_physics(scene, script, log);
    bind_lights(scene, script, log);
    bind_materials(scene, script, log);
    kr_subjects *cameras = &script->subjects[KR_SUBJECT_CAMERA];
    for (size_t i = 0; i < cameras->count; i++) {
        kr_scene_link_joint(scene, &cameras->items[i].camera.mount, log);
        kr_scene_link_joint(scene, &cameras->items[i].camera.watched, log);
    }
    return log->errors == errors;
}

// If it names a joint that has keys, a later file has taken that joint and all its others.
static void warn_of_idle_clip(const kr_scene *scene, const kr_clip *clip, kr_log *log) {
    for (size_t i = 0; i < clip->track_count; i++) {
        uint32_t node = kr_scene_find_joint(scene, clip->tracks[i].name);
        kr_binding binding = scene->nodes.items[node].binding;
        if (binding.track == KR_NO_TRACK) {
            continue;
        }
        const kr_source *other = scene->clips.items[binding.clip].place.source;
        kr_log_warning(log, "layer-hides-all", clip->place,
                       "these keys move no joint of the scene, since %s takes the joints that they "
                       "name; to play it over them, give it a #START or fewer joints",
                       other ? other->path : "another file");
        return;
    }
    kr_log_warning(log, "unused-keys", clip->place, "these keys move no joint of the scene");
}

void kr_scene_warn_of_idle_clips(const kr_scene *scene, const kr_script *script,
                                 const uint32_t *given, size_t count, kr_log *log) {
    bool *used = KR_NEW(bool, scene->clips.count);
    for (size_t i = 0; i < scene->nodes.count; i++) {
        kr_binding binding = scene->nodes.items[i].binding;
        used[binding.clip] |= binding.track != KR_NO_TRACK;
    }
    for (size_t i = 0; i < script->cast.timed_tracks.count; i++) {
        used[script->cast.timed_tracks.items[i].clip] = true;
    }
    for (size_t i = 0; i < count; i++) {
        if (!used[given[i]]) {
            warn_of_idle_clip(scene, &scene->clips.items[given[i]], log);
        }
    }
    free(used);
}
