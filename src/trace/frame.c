// The upper level of the BVH, and all else that is prepared for each frame.
#include "trace/prepared.h"

// A highlight weaker than this is left out.
#define FAINTEST_HIGHLIGHT 1e-4

static void prepare_camera(kr_trace_moment *frame, const kr_camera *camera) {
    double pixel = 2 * kr_camera_half_height(camera) / frame->settings.height;
    frame->orthographic = camera->size > 0;
    kr_vec3_to_floats(camera->forward, frame->forward);
    kr_vec3_to_floats(kr_vec3_scale(camera->right, pixel), frame->right);
    kr_vec3_to_floats(kr_vec3_scale(camera->up, -pixel), frame->down);
    frame->pixel = (float)pixel;
    frame->has_lens = camera->aperture > 0;
    frame->focus = (float)camera->focus;
    kr_vec3_to_floats(kr_vec3_scale(camera->right, camera->aperture / 2), frame->lens_right);
    kr_vec3_to_floats(kr_vec3_scale(camera->up, -camera->aperture / 2), frame->lens_down);
}

static kr_trace_material prepare_material(const kr_tracer *tracer, const kr_material *source,
                                          double brightest_light) {
    kr_trace_material material = {.shininess = (float)source->shininess,
                                  .refraction = (float)source->refraction,
                                  .is_shiny = kr_vec3_largest(source->specular) > 0,
                                  .is_glass = kr_material_is_glass(source)};
    double peak = kr_vec3_largest(source->specular) * brightest_light;
    // Rounded down to a coarse step, so that libm's last digits cannot matter.
    material.least_glint =
        source->shininess > 0 && peak > FAINTEST_HIGHLIGHT
            ? (float)(floor(256 * pow(FAINTEST_HIGHLIGHT / peak, 1 / source->shininess)) / 256)
            : 0;
    kr_vec3_to_floats(source->emissive, material.emitted);
    kr_vec3_to_floats(source->ambient, material.ambient);
    kr_vec3_to_floats(source->diffuse, material.diffuse);
    kr_vec3_to_floats(source->specular, material.specular);
    kr_vec3_to_floats(source->transparent, material.transparent);
    if (source->texture != KR_NO_TEXTURE) {
        material.texture = &tracer->textures[source->texture];
    }
    return material;
}

static kr_trace_light prepare_light(kr_light source, double softness) {
    kr_vec3 attenuation = source.attenuation;
    kr_trace_light light = {.kind = source.kind,
                            .cutoff_cosine = (float)cos(source.cutoff),
                            .dropoff = (float)source.dropoff,
                            .radius = (float)source.radius,
                            .spread = source.radius > 0 ? 0 : (float)tan(softness),
                            .fades =
                                attenuation.x != 1 || attenuation.y != 0 || attenuation.z != 0};
    kr_vec3_to_floats(source.ambient, light.ambient);
    kr_vec3_to_floats(source.diffuse, light.diffuse);
    kr_vec3_to_floats(source.specular, light.specular);
    kr_vec3_to_floats(source.position, light.position);
    kr_vec3_to_floats(source.direction, light.direction);
    kr_vec3_to_floats(attenuation, light.attenuation);
    return light;
}

// What the light can give at most, near by.
static double peak_of(const kr_light *light) {
    double constant = light->kind == KR_LIGHT_DIRECTIONAL ? 1 : light->attenuation.x;
    return constant > 0 ? kr_vec3_largest(light->specular) / constant : INFINITY;
}

static void prepare_shading(kr_trace_moment *frame, const kr_tracer *tracer,
                            const kr_snapshot *snapshot, const kr_affine *space) {
    kr_vec3_to_floats(snapshot->background, frame->background);
    kr_vec3_to_floats(snapshot->ambient, frame->ambient);
    frame->has_zenith = snapshot->sky.has_zenith;
    kr_vec3_to_floats(snapshot->sky.zenith, frame->zenith);
    frame->panorama = snapshot->sky.picture;
    frame->occlusion = (float)kr_min(frame->settings.occlusion / space->linear.at[0][0], 1e6);
    frame->light_count = snapshot->light_count;
    frame->lights = KR_NEW(kr_trace_light, snapshot->light_count);
    double brightest = 0;
    for (size_t i = 0; i < snapshot->light_count; i++) {
        frame->lights[i] =
            prepare_light(kr_light_in_space(snapshot->lights[i], space), frame->settings.softness);
        brightest += peak_of(&snapshot->lights[i]);
    }
    frame->materials = KR_NEW(kr_trace_material, snapshot->material_count);
    for (size_t i = 0; i < snapshot->material_count; i++) {
        frame->materials[i] = prepare_material(tracer, &snapshot->materials[i], brightest);
        frame->has_glass |= frame->materials[i].is_glass;
    }
}

static void prepare_bodies(kr_trace_moment *frame, const kr_tracer *tracer,
                           const kr_snapshot *snapshot, const kr_affine *inward,
                           kr_bvh_box *boxes) {
    frame->own_group_count = snapshot->own_meshes.count;
    frame->own_groups = KR_NEW(kr_trace_group, frame->own_group_count);
    for (size_t i = 0; i < frame->own_group_count; i++) {
        frame->own_groups[i] = kr_trace_group_from_mesh(&snapshot->own_meshes.items[i]);
    }
    const kr_trace_group *groups[] = {[KR_BODY_MESH] = tracer->meshes,
                                      [KR_BODY_CLUSTER] = tracer->clusters,
                                      [KR_BODY_OWN_MESH] = frame->own_groups};
    frame->bodies = KR_NEW(kr_trace_body, snapshot->bodies.count);
    for (size_t i = 0; i < snapshot->bodies.count; i++) {
        const kr_body *body = &snapshot->bodies.items[i];
        kr_affine map = kr_affine_compose(*inward, body->frame);
        frame->bodies[i].group = &groups[body->kind][body->index];
        kr_affine_to_floats(kr_affine_inverse(map), frame->bodies[i].inverse);
        boxes[i] =
            kr_bvh_box_around(kr_bounds_transform(&map, kr_snapshot_body_bounds(snapshot, body)));
    }
}

// What is only subtracted adds nothing to a tree's size.
static kr_bounds bound_kept_leaves(const kr_csg *csg) {
    kr_bounds bounds = kr_bounds_empty();
    for (size_t i = 0; i < csg->leaf_count; i++) {
        if (!kr_csg_is_subtracted(csg->nodes, csg->leaves[i].parent)) {
            bounds = kr_bounds_join(bounds, kr_solid_bounds(&csg->leaves[i].solid));
        }
    }
    return kr_bounds_is_empty(bounds) ? csg->bounds : bounds;
}

static kr_trace_small_csg prepare_small_csg(const kr_csg *csg, kr_csg_scratch *scratch) {
    bool small = csg->leaf_count <= KR_TRACE_SMALL_CSG;
    for (size_t i = 0; small && i < csg->leaf_count; i++) {
        small = csg->leaves[i].solid.kind != KR_TORUS;
    }
    if (!small) {
        return (kr_trace_small_csg){0};
    }
    kr_trace_small_csg prepared = {KR_NEW(kr_trace_solid, csg->leaf_count), csg->leaf_count,
                                   .size = (float)kr_bounds_radius(csg->bounds)};
    for (size_t i = 0; i < csg->leaf_count; i++) {
        kr_bvh_box unused;
        prepared.leaves[i] = kr_trace_solid_prepare(&csg->leaves[i].solid, &unused);
    }
    kr_csg_tabulate(csg, scratch, prepared.inside);
    return prepared;
}

static void prepare_csgs(kr_trace_moment *frame, const kr_snapshot *snapshot,
                         const kr_affine *inward, kr_bvh_box *boxes) {
    frame->csg_count = snapshot->csg_trees.count;
    frame->csg_node_count = snapshot->assets->csg_nodes.count;
    frame->csgs = KR_NEW(kr_csg, frame->csg_count);
    frame->small_csgs = KR_NEW(kr_trace_small_csg, frame->csg_count);
    kr_csg_scratch scratch = kr_csg_scratch_create(frame->csg_node_count, 0);
    for (size_t i = 0; i < frame->csg_count; i++) {
        kr_csg_range range = snapshot->csg_trees.items[i];
        frame->csgs[i] =
            kr_csg_prepare(snapshot->assets->csg_nodes.items,
                           &snapshot->csg_leaves.items[range.first], range.count, inward);
        boxes[i] = kr_bvh_box_around(bound_kept_leaves(&frame->csgs[i]));
        frame->small_csgs[i] = prepare_small_csg(&frame->csgs[i], &scratch);
        if (range.count > frame->most_csg_leaves) {
            frame->most_csg_leaves = range.count;
        }
    }
    kr_csg_scratch_release(&scratch);
}

kr_trace_moment *kr_trace_moment_create(const kr_tracer *tracer, const kr_snapshot *snapshot,
                                        const kr_draw_settings *settings) {
    kr_trace_moment *frame = KR_NEW(kr_trace_moment, 1);
    frame->settings = *settings;
    kr_affine space = kr_snapshot_space(snapshot);
    kr_affine inward = kr_affine_inverse(space);
    kr_camera camera = kr_snapshot_camera_in_space(snapshot);
    prepare_camera(frame, &camera);
    prepare_shading(frame, tracer, snapshot, &space);

    frame->first_body = (uint32_t)snapshot->solids.count;
    frame->first_csg = frame->first_body + (uint32_t)snapshot->bodies.count;
    size_t item_count = frame->first_csg + snapshot->csg_trees.count;
    kr_bvh_box *boxes = KR_NEW(kr_bvh_box, item_count);
    frame->top.exact_solids = snapshot->solids.items; // read only for what no map changes
    frame->top.solids = kr_allocate_aligned(snapshot->solids.count, sizeof(kr_trace_solid));
    for (size_t i = 0; i < snapshot->solids.count; i++) {
        kr_solid solid = kr_solid_transform(&inward, snapshot->solids.items[i]);
        frame->top.solids[i] = kr_trace_solid_prepare(&solid, &boxes[i]);
    }
    prepare_bodies(frame, tracer, snapshot, &inward, boxes + frame->first_body);
    prepare_csgs(frame, snapshot, &inward, boxes + frame->first_csg);
    frame->top.bvh = kr_bvh_build(boxes, item_count, 1);
    free(boxes);
    frame->smoke = kr_trace_cloud_create(snapshot, settings->height, false);
    frame->sparks = kr_trace_cloud_create(snapshot, settings->height, true);
    return frame;
}

void kr_trace_moment_destroy(kr_trace_moment *frame) {
    if (!frame) {
        return;
    }
    for (size_t i = 0; i < frame->own_group_count; i++) {
        kr_trace_group_release(&frame->own_groups[i]);
    }
    for (size_t i = 0; i < frame->csg_count; i++) {
        kr_csg_release(&frame->csgs[i]);
        free(frame->small_csgs[i].leaves);
    }
    kr_trace_group_release(&frame->top);
    kr_trace_cloud_release(&frame->smoke);
    kr_trace_cloud_release(&frame->sparks);
    free(frame->own_groups);
    free(frame->csgs);
    free(frame->small_csgs);
    free(frame->bodies);
    free(frame->materials);
    free(frame->lights);
    free(frame);
}
