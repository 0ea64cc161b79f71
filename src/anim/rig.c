#include "anim/rig.h"

static kr_rig_clip encode_clip(const kr_clip *clip, const kr_motion_settings *settings) {
    if (clip->has_channels) {
        return (kr_rig_clip){0};
    }
    size_t count = clip->key_count;
    kr_rig_clip encoded = {.times = KR_NEW(double, 2 * count),
                           .keys = KR_NEW(kr_factored_key, count * clip->track_count)};
    for (kr_wrap wrap = KR_WRAP_LOOP; wrap <= KR_WRAP_CLAMP; wrap++) {
        double *times = &encoded.times[wrap * count];
        kr_curve_space_evenly(times, count, clip->duration, wrap);
        encoded.curves[wrap] = (kr_curve){times, count, clip->duration, settings->spline, wrap};
    }
    for (size_t track = 0; track < clip->track_count; track++) {
        kr_factor_encode(settings, kr_clip_key(clip, track, 0), clip->track_count, count,
                         &encoded.keys[track * count]);
    }
    return encoded;
}

kr_rig kr_rig_create(const kr_scene *scene, const kr_script *script, kr_motion_settings settings) {
    const kr_cast *cast = &script->cast;
    kr_rig rig = {scene,
                  script,
                  settings,
                  KR_NEW(kr_rig_clip, scene->clips.count),
                  kr_player_create(script, settings.spline),
                  KR_NEW(kr_rig_constraint, cast->constraints.count),
                  KR_NEW(kr_surfaces, cast->actors.count),
                  .plans = NULL};
    for (size_t i = 0; i < scene->clips.count; i++) {
        rig.clips[i] = encode_clip(&scene->clips.items[i], &settings);
    }
    for (size_t i = 0; i < cast->constraints.count; i++) {
        const kr_constraint *constraint = &cast->constraints.items[i];
        rig.constraints[i].ground =
            kr_surfaces_gather(scene, &constraint->ground, KR_SURFACES_EXACT);
        if (constraint->path.count > 0) {
            rig.constraints[i].path =
                kr_path_create(constraint->path.items, constraint->path.count);
        }
    }
    for (size_t i = 0; i < cast->actors.count; i++) {
        rig.walls[i] = kr_surfaces_gather(scene, &cast->actors.items[i].walls, KR_SURFACES_FACETED);
    }
    return rig;
}

void kr_rig_release(kr_rig *rig) {
    if (!rig->scene) {
        return;
    }
    const kr_cast *cast = &rig->script->cast;
    for (size_t i = 0; i < rig->scene->clips.count; i++) {
        free(rig->clips[i].times);
        free(rig->clips[i].keys);
    }
    for (size_t i = 0; i < cast->constraints.count; i++) {
        kr_surfaces_release(&rig->constraints[i].ground);
        kr_path_release(&rig->constraints[i].path);
    }
    for (size_t i = 0; i < cast->actors.count; i++) {
        kr_surfaces_release(&rig->walls[i]);
    }
    kr_plans_destroy(rig->plans, cast);
    free(rig->clips);
    free(rig->constraints);
    free(rig->walls);
    kr_player_release(&rig->player);
    *rig = (kr_rig){0};
}

void kr_rig_reread_script(kr_rig *rig) {
    kr_player_release(&rig->player);
    rig->player = kr_player_create(rig->script, rig->settings.spline);
    rig->player.plans = rig->plans;
}
