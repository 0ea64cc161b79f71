#include "anim/rig.h"

static bool any_plays_channels(const kr_motions *motions, const kr_clip *clips) {
    for (size_t i = 0; i < motions->count; i++) {
        if (motions->items[i].clip != KR_NONE && clips[motions->items[i].clip].has_channels) {
            return true;
        }
    }
    return false;
}

static bool cast_plays_channels(const kr_cast *cast, const kr_clip *clips) {
    bool plays = any_plays_channels(&cast->actions, clips) ||
                 any_plays_channels(&cast->everyone.layers, clips);
    for (size_t i = 0; !plays && i < cast->actors.count; i++) {
        plays = any_plays_channels(&cast->actors.items[i].layers, clips);
    }
    return plays;
}

static kr_islands find_islands(const kr_scene *scene, const kr_cast *cast) {
    if (cast->bound_constraints.count == 0) {
        return (kr_islands){0};
    }
    kr_islands islands = {KR_NEW(uint32_t, scene->nodes.count), KR_NEW(int32_t, scene->nodes.count),
                          KR_NEW(int32_t, cast->bound_constraints.count)};
    for (uint32_t i = 1; i < scene->nodes.count; i++) {
        const kr_node *node = &scene->nodes.items[i];
        uint32_t above = islands.tops[node->parent];
        islands.tops[i] = above == 0 && node->binding.constraint_count > 0 ? i : above;
        islands.first[i] = KR_NONE;
    }
    for (size_t i = 0; i < cast->bound_constraints.count; i++) {
        int32_t *first = &islands.first[islands.tops[cast->bound_constraints.items[i].node]];
        islands.next[i] = *first;
        *first = (int32_t)i;
    }
    return islands;
}

static void gather_surfaces(kr_rig *rig) {
    const kr_cast *cast = &rig->script->cast;
    const kr_physics *physics = &rig->script->physics;
    kr_surface_gatherer *gatherer = kr_surface_gatherer_create(rig->scene, &rig->surfaces);
    for (size_t i = 0; i < cast->constraints.count; i++) {
        rig->constraints[i].ground =
            kr_surfaces_gather(gatherer, &cast->constraints.items[i].ground, KR_SURFACES_GROUND);
    }
    rig->walls = KR_NEW(const kr_surfaces *, cast->actors.count);
    for (size_t i = 0; i < cast->actors.count; i++) {
        rig->walls[i] =
            kr_surfaces_gather(gatherer, &cast->actors.items[i].walls, KR_SURFACES_WALLS);
    }
    rig->obstacles = KR_NEW(const kr_surfaces *, physics->systems.count);
    for (size_t i = 0; i < physics->systems.count; i++) {
        const kr_system *system = &physics->systems.items[i];
        rig->obstacles[i] = kr_surfaces_gather(
            gatherer, system->hits_scene ? NULL : &system->obstacles, KR_SURFACES_OBSTACLES);
    }
    kr_surface_gatherer_destroy(gatherer);
}

kr_rig kr_rig_create(const kr_scene *scene, const kr_script *script, kr_motion_settings settings) {
    const kr_cast *cast = &script->cast;
    kr_rig rig = {.scene = scene,
                  .script = script,
                  .settings = settings,
                  .clips = KR_NEW(kr_prepared_clip, scene->clips.count),
                  .plays_channels = cast_plays_channels(cast, scene->clips.items),
                  .player = kr_player_create(script, settings.spline),
                  .constraints = KR_NEW(kr_rig_constraint, cast->constraints.count),
                  .islands = find_islands(scene, cast),
                  .frame_seconds = NAN};
    for (size_t i = 0; i < scene->clips.count; i++) {
        rig.clips[i] = kr_clip_prepare(&scene->clips.items[i], &settings);
    }
    for (size_t i = 0; i < cast->constraints.count; i++) {
        const kr_point_list *path = &cast->constraints.items[i].path;
        if (path->count > 0) {
            rig.constraints[i].path = kr_path_create(path->items, path->count);
        }
    }
    gather_surfaces(&rig);
    return rig;
}

void kr_rig_release(kr_rig *rig) {
    if (!rig->scene) {
        return;
    }
    const kr_cast *cast = &rig->script->cast;
    for (size_t i = 0; i < rig->scene->clips.count; i++) {
        kr_prepared_clip_release(&rig->clips[i], &rig->scene->clips.items[i]);
    }
    for (size_t i = 0; i < cast->constraints.count; i++) {
        kr_path_release(&rig->constraints[i].path);
    }
    kr_plans_destroy(rig->plans, cast);
    kr_surface_cache_release(&rig->surfaces);
    kr_player_release(&rig->player);
    free(rig->clips);
    free(rig->constraints);
    free(rig->islands.tops);
    free(rig->islands.first);
    free(rig->islands.next);
    free(rig->walls);
    free(rig->obstacles);
    *rig = (kr_rig){0};
}

void kr_rig_reread_script(kr_rig *rig) {
    kr_player_release(&rig->player);
    rig->player = kr_player_create(rig->script, rig->settings.spline);
    rig->player.plans = rig->plans;
}
