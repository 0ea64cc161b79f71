#include "shot/subject.h"

#include "base/suggest.h"

kr_subject *kr_subjects_add(kr_subjects *subjects, kr_subject_kind kind, const char *name,
                            kr_place place) {
    KR_PUSH(*subjects, (kr_subject){.name = kr_text_format("%s", name), .place = place});
    kr_subject *subject = &KR_LAST(*subjects);
    kr_name_index_add(&subjects->by_name, subject->name, (int32_t)subjects->count - 1);
    subject->is_bound = kind == KR_SUBJECT_VARIABLE || kind == KR_SUBJECT_CAMERA;
    if (kind == KR_SUBJECT_VARIABLE) {
        subject->variable = (kr_variable_settings){
            .least = -INFINITY, .most = INFINITY, .performer = KR_NONE, .action = KR_NONE};
    } else if (kind == KR_SUBJECT_LIGHT) {
        subject->light = (kr_light_settings){0};
    } else if (kind == KR_SUBJECT_CAMERA) {
        subject->camera = (kr_camera_settings){.path_end = NAN};
    }
    return subject;
}

void kr_subjects_release(kr_subjects *subjects, kr_subject_kind kind) {
    kr_name_index_release(&subjects->by_name);
    for (size_t i = 0; i < subjects->count; i++) {
        kr_subject *subject = &subjects->items[i];
        free(subject->name);
        free(subject->channels.items);
        if (kind == KR_SUBJECT_LIGHT) {
            free(subject->light.mount.name);
        } else if (kind == KR_SUBJECT_CAMERA) {
            free(subject->camera.mount.name);
            free(subject->camera.watched.name);
            free(subject->camera.path.items);
        }
    }
    free(subjects->items);
    *subjects = (kr_subjects){0};
}

int32_t kr_subjects_find(const kr_subjects *subjects, const char *name) {
    return kr_name_index_find(&subjects->by_name, name);
}

char *kr_subjects_suggest(const kr_subjects *subjects, const char *name) {
    const char **names = KR_NEW(const char *, subjects->count + 1);
    for (size_t i = 0; i < subjects->count; i++) {
        names[i] = subjects->items[i].name;
    }
    char *hint = kr_suggest(name, names, "");
    free(names);
    return hint;
}

kr_channel kr_channel_constant(kr_property property, kr_vec3 value) {
    kr_channel channel = {.property = property, .place = KR_NOWHERE, .driver = KR_NONE};
    KR_PUSH(channel.keys, (kr_key){.at = {0, value}});
    return channel;
}

kr_value_shape kr_channel_shape(const kr_channel *channel) {
    return kr_vec3_largest(channel->axis) > 0 ? KR_ONE_NUMBER
                                              : kr_property_describe(channel->property).shape;
}

void kr_channel_release(kr_channel *channel) {
    free(channel->keys.items);
    free(channel->pivots.items);
}
