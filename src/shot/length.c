#include "shot/length.h"

static void add_subject_length(const kr_script *script, const kr_subject *subject,
                               kr_length *length) {
    for (size_t i = 0; i < subject->channels.count; i++) {
        const kr_channel *channel = &script->channels.items[subject->channels.items[i]];
        if (channel->driver != KR_NONE || !channel->place.source) { // flags' tracks fit the film
            continue;
        }
        length->seconds =
            kr_max(length->seconds, kr_max(channel->style.period, channel->cycle_seconds));
        length->is_endless |= kr_vec3_largest(channel->spin) > 0;
        if (channel->style.period == 0 && channel->keys.count > 1) {
            length->closed = kr_max(length->closed, KR_LAST(channel->keys).at.time);
        }
    }
}

static void add_layer_length(const kr_motion *layer, double offset, kr_length *length) {
    double pass = kr_motion_pass_seconds(layer);
    if (isnan(layer->start)) {
        length->seconds = kr_max(length->seconds, pass);
    } else {
        length->closed = kr_max(length->closed, layer->start + pass * layer->repeats - offset);
    }
}

static void add_cast_length(const kr_scene *scene, const kr_script *script, kr_length *length) {
    const kr_cast *cast = &script->cast;
    for (size_t i = 0; i < cast->timed_tracks.count; i++) {
        kr_motion layer =
            kr_motion_of_timed_clip(scene->clips.items, cast->timed_tracks.items[i].clip);
        add_layer_length(&layer, 0, length);
    }
    for (size_t p = 0; p < cast->performers.count; p++) {
        const kr_performer *performer = &cast->performers.items[p];
        for (size_t i = 0; i < performer->actor->layers.count; i++) {
            add_layer_length(&performer->actor->layers.items[i], performer->offset, length);
        }
    }
    for (size_t i = 0; i < cast->constraints.count; i++) {
        const kr_constraint *constraint = &cast->constraints.items[i];
        uint32_t channels[] = {(uint32_t)constraint->along, (uint32_t)constraint->point};
        for (size_t c = 0; c < KR_COUNT(channels); c++) {
            kr_subject tracks = {.channels = {&channels[c], channels[c] != (uint32_t)KR_NONE, 1}};
            add_subject_length(script, &tracks, length);
        }
    }
}

kr_length kr_script_length(const kr_scene *scene, const kr_script *script) {
    kr_length length = {.is_endless = script->physics.systems.count > 0};
    for (size_t i = 0; i < script->cuts.count; i++) {
        if (!script->cuts.items[i].is_from_event) { // those fit the film
            length.closed = script->cuts.items[i].time;
        }
    }
    add_cast_length(scene, script, &length);
    for (int kind = 0; kind < KR_SUBJECT_KINDS; kind++) {
        for (size_t i = 0; i < script->subjects[kind].count; i++) {
            if (script->subjects[kind].items[i].is_bound) {
                add_subject_length(script, &script->subjects[kind].items[i], &length);
            }
        }
    }
    const kr_subjects *cameras = &script->subjects[KR_SUBJECT_CAMERA];
    for (size_t i = 0; i < cameras->count; i++) {
        length.closed = kr_max(length.closed, cameras->items[i].camera.path_end);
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
