#include "anim/rig.h"

static kr_rig_clip encode_clip(const kr_clip *clip, const kr_motion_settings *settings) {
    size_t count = clip->key_count;
    kr_rig_clip encoded = {.times = KR_NEW(double, count),
                           .keys = KR_NEW(kr_factored_key, count * clip->track_count)};
    kr_curve_space_evenly(encoded.times, count, clip->duration, settings->wrap);
    encoded.curve =
        (kr_curve){encoded.times, count, clip->duration, settings->spline, settings->wrap};
    for (size_t track = 0; track < clip->track_count; track++) {
        kr_factor_encode(settings, kr_clip_key(clip, track, 0), clip->track_count, count,
                         &encoded.keys[track * count]);
    }
    return encoded;
}

kr_rig kr_rig_create(const kr_scene *scene, kr_motion_settings settings) {
    kr_rig rig = {scene, settings, KR_NEW(kr_rig_clip, scene->clips.count),
                  kr_player_create(&scene->script, settings.spline)};
    for (size_t i = 0; i < scene->clips.count; i++) {
        rig.clips[i] = encode_clip(&scene->clips.items[i], &settings);
    }
    return rig;
}

void kr_rig_release(kr_rig *rig) {
    for (size_t i = 0; rig->clips && i < rig->scene->clips.count; i++) {
        free(rig->clips[i].times);
        free(rig->clips[i].keys);
    }
    free(rig->clips);
    kr_player_release(&rig->player);
    *rig = (kr_rig){0};
}

void kr_rig_reread_script(kr_rig *rig) {
    kr_player_release(&rig->player);
    rig->player = kr_player_create(&rig->scene->script, rig->settings.spline);
}

static const kr_subject *tracks_of(const kr_rig *rig, kr_binding binding) {
    return &rig->scene->script.subjects[KR_SUBJECT_JOINT].items[binding.subject];
}

kr_affine kr_rig_sample(const kr_rig *rig, kr_binding binding, double seconds) {
    kr_affine key = kr_affine_identity();
    if (binding.track != KR_NO_TRACK) {
        const kr_rig_clip *clip = &rig->clips[binding.clip];
        kr_span span = kr_curve_span(&clip->curve, seconds);
        key = kr_factor_blend(&rig->settings,
                              &clip->keys[(size_t)binding.track * clip->curve.key_count], &span);
    }
    return binding.subject == KR_NONE
               ? key
               : kr_player_move_joint(&rig->player, tracks_of(rig, binding), seconds, key);
}

static kr_affine place_in_parent(const kr_rig *rig, const kr_node *node, double seconds) {
    return kr_binding_moves(node->binding)
               ? kr_affine_compose(node->offset, kr_rig_sample(rig, node->binding, seconds))
               : node->offset;
}

kr_affine kr_rig_pose_node(const kr_rig *rig, uint32_t node, double seconds) {
    kr_affine world = kr_affine_identity();
    for (; node != 0; node = rig->scene->nodes.items[node].parent) {
        world =
            kr_affine_compose(place_in_parent(rig, &rig->scene->nodes.items[node], seconds), world);
    }
    return world;
}

bool *kr_rig_find_hidden(const kr_rig *rig, double seconds) {
    bool *hidden = KR_NEW(bool, rig->scene->nodes.count);
    for (size_t i = 1; i < rig->scene->nodes.count; i++) {
        const kr_node *node = &rig->scene->nodes.items[i];
        hidden[i] = hidden[node->parent] ||
                    (node->binding.subject != KR_NONE &&
                     !kr_player_shows_joint(&rig->player, tracks_of(rig, node->binding), seconds));
    }
    return hidden;
}

kr_affine *kr_rig_pose(const kr_rig *rig, double seconds) {
    const kr_scene *scene = rig->scene;
    kr_affine *world = KR_NEW(kr_affine, scene->nodes.count);
    world[0] = kr_affine_identity();
    for (size_t i = 1; i < scene->nodes.count; i++) {
        const kr_node *node = &scene->nodes.items[i];
        world[i] = kr_affine_compose(world[node->parent], place_in_parent(rig, node, seconds));
    }
    return world;
}
