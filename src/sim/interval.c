#include "sim/interval.h"

static size_t first_collider_frame(const kr_prepared_system *prepared) {
    return KR_FIRST_ATTRACTOR_FRAME + prepared->system->attractors.count;
}

kr_instant kr_instant_pose(const kr_prepared_system *prepared, double seconds) {
    kr_instant instant = {KR_NEW(kr_affine, prepared->nodes.count),
                          kr_rig_shows(prepared->rig, prepared->system->mount.node, seconds)};
    kr_rig_pose_nodes(prepared->rig, prepared->nodes.items, prepared->nodes.count, seconds,
                      instant.frames);
    for (size_t i = first_collider_frame(prepared); i < prepared->nodes.count; i++) {
        instant.frames[i] = kr_rig_shows(prepared->rig, prepared->nodes.items[i], seconds)
                                ? instant.frames[i]
                                : (kr_affine){0};
    }
    return instant;
}

kr_interval kr_interval_create(const kr_prepared_system *prepared) {
    return (kr_interval){
        prepared, .attractors = KR_NEW(kr_vec3, prepared->system->attractors.count),
        .scratch = kr_surfaces_make_scratch(prepared->surfaces, prepared->rig->scene)};
}

void kr_interval_release(kr_interval *interval) {
    free(interval->attractors);
    free(interval->obstacles.items);
    kr_csg_scratch_release(&interval->scratch);
}

kr_affine kr_affine_mix(const kr_affine *a, const kr_affine *b, double share) {
    if (share == 1) {
        return *b;
    }
    return (kr_affine){
        kr_mat3_add_scaled(a->linear, kr_mat3_add_scaled(b->linear, a->linear, -1), share),
        kr_vec3_add_scaled(a->translation, kr_vec3_subtract(b->translation, a->translation),
                           share)};
}

static void add_obstacle(kr_interval *interval, size_t index, kr_affine before, kr_affine after) {
    const kr_surfaces *surfaces = interval->prepared->surfaces;
    const kr_collider *collider = surfaces->colliders.items[index];
    if (kr_mat3_is_singular(before.linear) || kr_mat3_is_singular(after.linear) ||
        kr_bounds_is_empty(collider->bounds)) {
        return;
    }
    bool moves = kr_mat3_norm(kr_mat3_add_scaled(after.linear, before.linear, -1)) > 0 ||
                 kr_vec3_distance(after.translation, before.translation) > 0;
    KR_PUSH(interval->obstacles,
            (kr_obstacle){collider, surfaces->nodes.items[index], before, after,
                          kr_affine_inverse(before), kr_affine_inverse(after), moves,
                          kr_bounds_join(kr_bounds_transform(&before, collider->bounds),
                                         kr_bounds_transform(&after, collider->bounds))});
}

void kr_interval_set(kr_interval *interval, const kr_step *step, double first, double last) {
    const kr_prepared_system *prepared = interval->prepared;
    const kr_system *system = prepared->system;
    const kr_affine *before = step->before->frames;
    const kr_affine *after = step->after->frames;
    interval->start = step->start + step->seconds * first;
    interval->seconds = step->seconds * (last - first);
    interval->mount_shows = step->before->mount_shows;
    double middle = interval->start + interval->seconds / 2;
    interval->wind = kr_rig_read(prepared->rig, system->wind, middle, 0);
    for (int i = KR_MOUNT_FRAME; i <= KR_END_FRAME; i++) {
        interval->mounts[i][0] = kr_affine_mix(&before[i], &after[i], first);
        interval->mounts[i][1] = kr_affine_mix(&before[i], &after[i], last);
    }
    for (size_t i = 0; i < system->attractors.count; i++) {
        size_t frame = KR_FIRST_ATTRACTOR_FRAME + i;
        kr_affine mount = kr_affine_mix(&before[frame], &after[frame], (first + last) / 2);
        interval->attractors[i] = kr_affine_apply(
            &mount, kr_rig_read(prepared->rig, system->attractors.items[i].point, middle, 0));
    }
    interval->obstacles.count = 0;
    for (size_t i = 0; i < prepared->surfaces->nodes.count; i++) {
        size_t frame = first_collider_frame(prepared) + i;
        if (kr_mat3_norm(before[frame].linear) > 0 && kr_mat3_norm(after[frame].linear) > 0) {
            add_obstacle(interval, i, kr_affine_mix(&before[frame], &after[frame], first),
                         kr_affine_mix(&before[frame], &after[frame], last));
        }
    }
}
