// Prepares a file's skin weights and morph targets for deforming, once for all instances.
#include "scene/deform.h"

static int compare_heaviest_first(const void *left, const void *right) {
    const kr_influence *a = left;
    const kr_influence *b = right;
    if (a->weight != b->weight) {
        return a->weight > b->weight ? -1 : 1;
    }
    return (a->joint > b->joint) - (a->joint < b->joint);
}

// Returns how many influences it keeps. A vertex with no weight at all goes with the first joint.
static uint32_t normalise(const kr_influence *given, size_t count, kr_influence *kept) {
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += kr_max(0, given[i].weight);
    }
    uint32_t kept_count = 0;
    for (size_t i = 0; i < count; i++) {
        if (given[i].weight > 0) {
            kept[kept_count++] = (kr_influence){given[i].joint, (float)(given[i].weight / sum)};
        }
    }
    if (kept_count == 0) {
        kept[kept_count++] = (kr_influence){0, 1};
    }
    qsort(kept, kept_count, sizeof *kept, compare_heaviest_first);
    return kept_count;
}

static void find_used_joints(kr_deformable *deformable, size_t influence_count) {
    uint32_t last = 0;
    for (size_t i = 0; i < influence_count; i++) {
        last = deformable->influences[i].joint > last ? deformable->influences[i].joint : last;
    }
    double *sums = KR_NEW(double, (size_t)last + 1);
    for (size_t i = 0; i < influence_count; i++) {
        kr_influence influence = deformable->influences[i];
        sums[influence.joint] += kr_max(influence.weight, 1e-30);
    }
    for (uint32_t joint = 0; joint <= last; joint++) {
        if (sums[joint] > 0) {
            KR_PUSH(deformable->used_joints, joint);
        }
        if (sums[joint] > sums[deformable->main_joint]) {
            deformable->main_joint = joint;
        }
    }
    free(sums);
}

static void copy_influences(kr_deformable *deformable, const kr_deformer *deformer,
                            size_t vertex_count, const uint32_t *old_indices) {
    size_t width = deformer->influence_count;
    uint32_t *starts = KR_NEW(uint32_t, vertex_count + 1);
    kr_influence *kept = KR_NEW(kr_influence, vertex_count * width);
    for (size_t i = 0; i < vertex_count; i++) {
        const kr_influence *given = &deformer->influences[old_indices[i] * width];
        starts[i + 1] = starts[i] + normalise(given, width, &kept[starts[i]]);
    }
    deformable->starts = starts;
    deformable->influences = kr_reallocate(kept, starts[vertex_count], sizeof *kept);
    find_used_joints(deformable, starts[vertex_count]);
}

static kr_morph_target copy_target(const kr_morph_target *given, const kr_mesh *mesh, double unit,
                                   const uint32_t *new_indices) {
    kr_morph_target target = {0};
    for (size_t i = 0; i < given->count; i++) {
        kr_morph_delta delta = {.vertex = new_indices[given->items[i].vertex]};
        if (delta.vertex == UINT32_MAX) {
            continue;
        }
        kr_vec3 move = kr_vec3_from_floats(given->items[i].position);
        kr_vec3 turn = kr_vec3_from_floats(given->items[i].normal);
        bool is_flat =
            kr_vec3_largest(kr_vec3_from_floats(mesh->vertices[delta.vertex].normal)) == 0;
        if (kr_vec3_largest(move) > 0 || kr_vec3_largest(turn) > 0) {
            kr_vec3_to_floats(kr_vec3_scale(move, 1 / unit), delta.position);
            kr_vec3_to_floats(kr_vec3_scale(turn, !is_flat), delta.normal);
            KR_PUSH(target, delta);
        }
    }
    return target;
}

kr_deformable *kr_deformable_create(const kr_deformer *deformer, const kr_assets *assets,
                                    const kr_body *body, const uint32_t *old_indices,
                                    const uint32_t *new_indices) {
    const kr_mesh *mesh = &assets->meshes.items[body->index];
    kr_deformable *deformable = KR_NEW(kr_deformable, 1);
    deformable->to_file = body->frame;
    if (deformer->influence_count > 0) {
        copy_influences(deformable, deformer, mesh->vertex_count, old_indices);
    }
    for (size_t i = 0; i < deformer->targets.count; i++) {
        KR_PUSH(deformable->targets, copy_target(&deformer->targets.items[i], mesh,
                                                 body->frame.linear.at[0][0], new_indices));
    }
    return deformable;
}

void kr_deformable_destroy(kr_deformable *deformable) {
    for (size_t i = 0; i < deformable->targets.count; i++) {
        free(deformable->targets.items[i].items);
    }
    free(deformable->targets.items);
    free(deformable->used_joints.items);
    free(deformable->influences);
    free(deformable->starts);
    free(deformable);
}
