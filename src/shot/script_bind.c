#include "shot/script_bind.h"

#include "base/limits.h"
#include "base/suggest.h"
#include "scene/select.h"

#include <string.h>
#include <strings.h>

bool kr_scene_link_joint(const kr_scene *scene, kr_joint_link *link, kr_log *log) {
    kr_node_list found = link->name ? kr_scene_select_some(scene, link, log) : (kr_node_list){0};
    link->node = found.count > 0 ? found.items[0] : 0;
    free(found.items);
    return link->node != 0 || !link->name;
}

void kr_scene_warn_of_missing_joint(const kr_scene *scene, const kr_subject *joint, kr_log *log) {
    bool may_show = log->warnings + log->errors < KR_MOST_OF_A_KIND;
    char *hint = may_show ? kr_scene_suggest_joint(scene, joint->name) : NULL;
    if (joint->place.source) {
        kr_log_warning(log, "idle-track", joint->place,
                       "the scene has no joint '%s', so these tracks do nothing%s", joint->name,
                       hint ? hint : "");
    } else {
        kr_log_error(log, "unknown-name", KR_NOWHERE, "--set: the scene has no joint '%s'%s",
                     joint->name, hint ? hint : "");
    }
    free(hint);
}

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

static void bind_joints(kr_scene *scene, kr_script *script, kr_log *log) {
    kr_subjects *joints = &script->subjects[KR_SUBJECT_JOINT];
    for (size_t i = 0; i < scene->nodes.count; i++) {
        if (scene->nodes.items[i].binding.subject != KR_NONE) {
            joints->items[scene->nodes.items[i].binding.subject].is_bound = true;
        }
    }
    for (int32_t i = 0; i < (int32_t)joints->count; i++) {
        if (!joints->items[i].is_bound && strpbrk(joints->items[i].name, "/[")) {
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

static void warn_of_idle_tracks(const kr_script *script, const kr_subject *light,
                                kr_light_kind kind, kr_log *log) {
    static const unsigned idle[] = {
        [KR_LIGHT_DIRECTIONAL] = 1U << KR_POSITION | 1U << KR_ATTENUATION | 1U << KR_RADIUS |
                                 1U << KR_CUTOFF | 1U << KR_DROPOFF,
        [KR_LIGHT_POINT] = 1U << KR_DIRECTION | 1U << KR_CUTOFF | 1U << KR_DROPOFF,
        [KR_LIGHT_SPOT] = 0};
    for (size_t i = 0; i < light->channels.count; i++) {
        const kr_channel *channel = &script->channels.items[light->channels.items[i]];
        if (idle[kind] & 1U << channel->property) {
            kr_log_warning(log, "idle-track", channel->place,
                           "this kind of light has no %s, so the track does nothing",
                           kr_properties[channel->property].name);
        } else if (channel->property == KR_DIRECTION && channel->keys.count == 1 &&
                   kr_vec3_largest(channel->keys.items[0].at.value) == 0) {
            kr_log_warning(log, "zero-direction", channel->place,
                           "the light's direction is zero, so it shines on nothing");
        }
    }
}

static void bind_lights(kr_scene *scene, kr_script *script, kr_log *log) {
    kr_subjects *lights = &script->subjects[KR_SUBJECT_LIGHT];
    size_t own_count = scene->setting.lights.count;
    for (uint32_t i = 0; i < lights->count; i++) {
        kr_subject *light = &lights->items[i];
        size_t index = light->is_new_light ? scene->setting.lights.count : read_index(light->name);
        if (light->is_new_light && index == KR_MAX_LIGHTS) {
            kr_log_error(log, "limit", light->place, "the scene passes the limit of %d lights",
                         KR_MAX_LIGHTS);
            return;
        }
        if (light->is_new_light) {
            kr_vec3 white = kr_vec3_splat(1);
            KR_PUSH(scene->setting.lights, (kr_light){.kind = light->light_kind,
                                                      .diffuse = white,
                                                      .specular = white,
                                                      .direction = kr_vec3_make(0, -1, 0),
                                                      .attenuation = kr_vec3_make(1, 0, 0),
                                                      .cutoff = kr_radians(30)});
        } else if (index >= own_count) {
            kr_log_warning(log, "idle-track", light->place,
                           "the scene has no light '%s', so these tracks do nothing; it has %zu, "
                           "numbered from 0, and a new one needs a \"type\"",
                           light->name, own_count);
            continue;
        }
        light->is_bound = true;
        warn_of_idle_tracks(script, light, scene->setting.lights.items[index].kind, log);
        KR_PUSH(script->keyed_lights, (kr_keyed){(uint32_t)index, i});
        kr_scene_link_joint(scene, &light->mount, log);
    }
}

static void warn_of_missing_material(const kr_scene *scene, const kr_subject *material,
                                     kr_log *log) {
    KR_ARRAY(const char *) names = {0};
    for (size_t i = 0; i < scene->material_names.count; i++) {
        if (scene->material_names.items[i]) {
            KR_PUSH(names, scene->material_names.items[i]);
        }
    }
    KR_PUSH(names, NULL);
    char *hint = kr_suggest(material->name, names.items, "");
    kr_log_warning(log, "idle-track", material->place,
                   "the scene has no material '%s', so these tracks do nothing%s", material->name,
                   hint);
    free(hint);
    free(names.items);
}

// A name means every material with that !text!, in any file. A number counts in the top-level file.
static void bind_materials(kr_scene *scene, kr_script *script, kr_log *log) {
    kr_subjects *materials = &script->subjects[KR_SUBJECT_MATERIAL];
    for (uint32_t i = 0; i < materials->count; i++) {
        kr_subject *material = &materials->items[i];
        size_t number = read_index(material->name);
        for (uint32_t m = 0; m < scene->materials.count; m++) {
            const char *name = scene->material_names.items[m];
            bool numbered =
                m >= scene->first_own_material && m - scene->first_own_material == number;
            if (numbered || (name && strcasecmp(name, material->name) == 0)) {
                material->is_bound = true;
                KR_PUSH(script->keyed_materials, (kr_keyed){m, i});
            }
        }
        if (!material->is_bound) {
            warn_of_missing_material(scene, material, log);
        }
    }
}

bool kr_script_bind(kr_scene *scene, kr_script *script, kr_log *log) {
    size_t errors = log->errors;
    bind_joints(scene, script, log);
    kr_script_bind_cast(scene, script, log);
    kr_script_bind_constraints(scene, script, log);
    kr_script_bind_physics(scene, script, log);
    bind_lights(scene, script, log);
    bind_materials(scene, script, log);
    kr_subjects *cameras = &script->subjects[KR_SUBJECT_CAMERA];
    for (size_t i = 0; i < cameras->count; i++) {
        kr_scene_link_joint(scene, &cameras->items[i].mount, log);
        kr_scene_link_joint(scene, &cameras->items[i].watched, log);
    }
    return log->errors == errors;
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
            kr_log_warning(log, "unused-keys", scene->clips.items[given[i]].place,
                           "these keys move no joint of the scene");
        }
    }
    free(used);
}
