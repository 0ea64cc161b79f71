// How long a film lasts if nothing says.
#include "scene/scene.h"

static void add_subject_length(const kr_script *script, const kr_subject *subject,
                               kr_length *length) {
    length->closed = kr_max(length->closed, subject->path_end);
    for (size_t i = 0; i < subject->channels.count; i++) {
        const kr_channel *channel = &script->channels.items[subject->channels.items[i]];
        if (channel->driver != KR_NONE || !channel->place.source) { // flags' tracks fit the film
            continue;
        }
        length->seconds = kr_max(length->seconds, channel->style.period);
        if (channel->style.period == 0 && channel->keys.count > 1) {
            length->closed = kr_max(length->closed, KR_LAST(channel->keys).at.time);
        }
    }
}

kr_length kr_scene_length(const kr_scene *scene) {
    const kr_script *script = &scene->script;
    kr_length length = {0, script->cuts.count > 0 ? KR_LAST(script->cuts).time : 0};
    for (int kind = 0; kind < KR_SUBJECT_KINDS; kind++) {
        for (size_t i = 0; i < script->subjects[kind].count; i++) {
            if (script->subjects[kind].items[i].is_bound) {
                add_subject_length(script, &script->subjects[kind].items[i], &length);
            }
        }
    }
    length.seconds = kr_max(length.seconds, length.closed);
    for (size_t i = 0; i < scene->nodes.count; i++) {
        kr_binding binding = scene->nodes.items[i].binding;
        if (binding.track != KR_NO_TRACK) {
            length.seconds = kr_max(length.seconds, scene->clips.items[binding.clip].duration);
        }
    }
    return length;
}
