// The upper level of the BVH, and all else that is prepared for each frame.
#include "model/light_encoding.h"
#include "trace/prepared.h"

// A highlight weaker than this is left out.
#define FAINTEST_HIGHLIGHT 1e-4

static void prepare_camera(kr_trace_moment *moment, const kr_camera *camera) {
    double pixel = 2 * kr_camera_half_height(camera) / moment->settings.height;
    moment->orthographic = camera->size > 0;
    kr_vec3_to_floats(camera->forward, moment->forward);
    kr_vec3_to_floats(kr_vec3_scale(camera->right, pixel), moment->right);
    kr_vec3_to_floats(kr_vec3_scale(camera->up, -pixel), moment->down);
    moment->pixel = (float)pixel;
    moment->has_lens = camera->aperture > 0;
    moment->focus = (float)camera->focus;
    kr_vec3_to_floats(kr_vec3_scale(camera->right, camera->aperture / 2), moment->lens_right);
    kr_vec3_to_floats(kr_vec3_scale(camera->up, -camera->aperture / 2), moment->lens_down);
}

static kr_trace_cover prepare_cover(const kr_material *source, const kr_draw_settings *settings) {
    bool is_glass = kr_material_is_glass(source);
    kr_trace_cover cover = {.alpha = (float)kr_material_cover(source, source->alpha),
                            .is_clear = is_glass,
                            .has_holes = source->alpha_mode != KR_ALPHA_OPAQUE,
                            .hides_back = (settings->cull_back_faces && !is_glass) ||
                                          kr_material_is_one_sided(source, settings->two_sided)};
    cover.is_open_behind = kr_material_is_one_sided(source, settings->two_sided);
    cover.is_mapped = cover.has_holes || (is_glass && source->maps[KR_MAP_BASE_COLOUR].is_used);
    kr_vec3_to_floats(source->transparent, cover.transmittance);
    return cover;
}

// The cosine below which a highlight is too faint to show.
static float find_least_glint(const kr_material *source, double brightest_light) {
    double peak = kr_vec3_largest(source->specular) * brightest_light;
    if (!(source->shininess > 0 && peak > FAINTEST_HIGHLIGHT)) {
        return 0;
    }
    // Rounded down to a coarse step, so that libm's last digits cannot matter.
    return (float)(floor(256 * pow(FAINTEST_HIGHLIGHT / peak, 1 / source->shininess)) / 256);
}

static void prepare_detail(kr_trace_material *material, const kr_material *source) {
    material->has_detail = kr_material_has_maps(source) || source->noise.size > 0 ||
                           source->alpha_mode != KR_ALPHA_OPAQUE;
    material->has_varied_finish = kr_material_has_varied_finish(source);
    material->bends_normal =
        source->maps[KR_MAP_NORMAL].is_used || source->maps[KR_MAP_BUMP].is_used;
    kr_vec3_to_floats(source->is_physical ? kr_srgb_encode_colour(source->base_colour)
                                          : source->diffuse,
                      material->colour);
    if (material->has_varied_finish) {
        kr_vec3_to_floats(kr_material_glass_tint(source), material->glass_tint);
        kr_vec3_to_floats(kr_material_volume_tint(source), material->volume_tint);
        material->least_glint = 0;
    }
}

static kr_trace_material prepare_material(const kr_trace_moment *moment, const kr_material *source,
                                          double brightest_light) {
    kr_trace_material material = {.shininess = (float)source->shininess,
                                  .refraction = (float)source->refraction,
                                  .least_glint = find_least_glint(source, brightest_light),
                                  .source = source};
    prepare_detail(&material, source);
    if (source->texture != KR_NO_TEXTURE) {
        material.texture = kr_trace_textures_get(moment->textures, source->texture, false);
    }
    if (source->is_unlit) {
        kr_vec3_to_floats(source->diffuse, material.emitted);
        return material;
    }
    material.is_shiny = kr_vec3_largest(source->specular) > 0;
    material.is_glass = kr_material_is_glass(source);
    material.is_two_sided = kr_material_is_two_sided(source, moment->settings.two_sided);
    kr_vec3_to_floats(source->emissive, material.emitted);
    kr_vec3_to_floats(source->ambient, material.ambient);
    kr_vec3_to_floats(source->diffuse, material.diffuse);
    kr_vec3_to_floats(source->specular, material.specular);
    kr_vec3_to_floats(source->transparent, material.transparent);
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

static void prepare_surroundings(kr_trace_moment *moment) {
    const kr_snapshot *snapshot = moment->snapshot;
    const kr_draw_settings *settings = &moment->settings;
    double unit = moment->space.linear.at[0][0];
    kr_vec3_to_floats(snapshot->background, moment->background);
    kr_vec3_to_floats(snapshot->ambient, moment->ambient);
    moment->has_zenith = snapshot->sky.has_zenith;
    kr_vec3_to_floats(snapshot->sky.zenith, moment->zenith);
    moment->panorama = snapshot->sky.picture;
    moment->sky_turn = (float)remainder(settings->sky_turn / 360, 1);
    moment->occlusion = (float)kr_min(settings->occlusion / unit, 1e6);
    if (settings->fog > 0) {
        moment->fog_density = (float)kr_min(unit / settings->fog, 1e30);
        kr_vec3_to_floats(kr_fog_colour(settings, snapshot->background), moment->fog_colour);
    }
}

static void prepare_shading(kr_trace_moment *moment) {
    const kr_snapshot *snapshot = moment->snapshot;
    moment->light_count = snapshot->light_count;
    moment->lights = KR_NEW(kr_trace_light, snapshot->light_count);
    double brightest = 0;
    for (size_t i = 0; i < snapshot->light_count; i++) {
        kr_light light = kr_light_made_round(snapshot->lights[i]);
        moment->lights[i] =
            prepare_light(kr_light_in_space(light, &moment->space), moment->settings.softness);
        brightest += peak_of(&light);
    }
    moment->materials = KR_NEW(kr_trace_material, snapshot->material_count);
    moment->covers = KR_NEW(kr_trace_cover, snapshot->material_count);
    for (size_t i = 0; i < snapshot->material_count; i++) {
        const kr_material *source = &snapshot->materials[i];
        kr_trace_material *material = &moment->materials[i];
        *material = prepare_material(moment, source, brightest);
        moment->covers[i] = prepare_cover(source, &moment->settings);
        moment->has_glass |= material->is_glass;
        moment->has_detail |= material->has_detail || material->is_two_sided;
    }
}

static void prepare_own_groups(kr_trace_moment *moment, const kr_tracer *tracer) {
    const kr_snapshot *snapshot = moment->snapshot;
    moment->own_group_count = snapshot->own_meshes.count + snapshot->deformed_meshes.count;
    kr_trace_group *group = moment->own_groups = KR_NEW(kr_trace_group, moment->own_group_count);
    for (size_t i = 0; i < snapshot->own_meshes.count; i++) {
        *group++ = kr_trace_group_from_mesh(&snapshot->own_meshes.items[i]);
    }
    for (size_t i = 0; i < snapshot->deformed_meshes.count; i++) {
        const kr_deformed_mesh *deformed = &snapshot->deformed_meshes.items[i];
        *group++ = kr_trace_group_refit(&tracer->meshes[deformed->rest], &deformed->mesh);
    }
}

static void prepare_bodies(kr_trace_moment *moment, const kr_tracer *tracer,
                           const kr_snapshot *snapshot, const kr_affine *inward,
                           kr_bvh_box *boxes) {
    prepare_own_groups(moment, tracer);
    const kr_trace_group *groups[] = {[KR_BODY_MESH] = tracer->meshes,
                                      [KR_BODY_CLUSTER] = tracer->clusters,
                                      [KR_BODY_OWN_MESH] = moment->own_groups,
                                      [KR_BODY_DEFORMED_MESH] =
                                          moment->own_groups + snapshot->own_meshes.count};
    moment->bodies = KR_NEW(kr_trace_body, snapshot->bodies.count);
    for (size_t i = 0; i < snapshot->bodies.count; i++) {
        const kr_body *body = &snapshot->bodies.items[i];
        kr_affine map = kr_affine_compose(*inward, body->frame);
        moment->bodies[i].group = &groups[body->kind][body->index];
        const kr_mesh *mesh = moment->bodies[i].group->mesh;
        moment->has_smooth_meshes |= moment->bodies[i].group->is_smooth;
        moment->has_vertex_colours |= mesh && mesh->colours;
        kr_affine_to_floats(kr_affine_inverse(map), moment->bodies[i].inverse);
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

static void prepare_csgs(kr_trace_moment *moment, const kr_snapshot *snapshot,
                         const kr_affine *inward, kr_bvh_box *boxes) {
    moment->csg_count = snapshot->csg_trees.count;
    moment->csg_node_count = snapshot->assets->csg_nodes.count;
    moment->csgs = KR_NEW(kr_csg, moment->csg_count);
    moment->small_csgs = KR_NEW(kr_trace_small_csg, moment->csg_count);
    kr_csg_scratch scratch = kr_csg_scratch_create(moment->csg_node_count, 0);
    for (size_t i = 0; i < moment->csg_count; i++) {
        kr_csg_range range = snapshot->csg_trees.items[i];
        moment->csgs[i] =
            kr_csg_prepare(snapshot->assets->csg_nodes.items,
                           &snapshot->csg_leaves.items[range.first], range.count, inward);
        boxes[i] = kr_bvh_box_around(bound_kept_leaves(&moment->csgs[i]));
        moment->small_csgs[i] = prepare_small_csg(&moment->csgs[i], &scratch);
        if (range.count > moment->most_csg_leaves) {
            moment->most_csg_leaves = range.count;
        }
    }
    kr_csg_scratch_release(&scratch);
}

kr_trace_moment *kr_trace_moment_create(const kr_tracer *tracer, const kr_snapshot *snapshot,
                                        const kr_draw_settings *settings) {
    kr_trace_moment *moment = KR_NEW(kr_trace_moment, 1);
    moment->settings = *settings;
    moment->snapshot = snapshot;
    moment->textures = tracer->textures;
    moment->space = kr_snapshot_space(snapshot);
    kr_affine inward = kr_affine_inverse(moment->space);
    kr_camera camera = kr_snapshot_camera_in_space(snapshot);
    prepare_camera(moment, &camera);
    prepare_surroundings(moment);
    prepare_shading(moment);

    moment->first_body = (uint32_t)snapshot->solids.count;
    moment->first_csg = moment->first_body + (uint32_t)snapshot->bodies.count;
    size_t item_count = moment->first_csg + snapshot->csg_trees.count;
    kr_bvh_box *boxes = KR_NEW(kr_bvh_box, item_count);
    moment->top.exact_solids =
        snapshot->solids.items; // in world space; only kind and tube are read
    moment->top.solids = kr_allocate_aligned(snapshot->solids.count, sizeof(kr_trace_solid));
    for (size_t i = 0; i < snapshot->solids.count; i++) {
        kr_solid solid = kr_solid_transform(&inward, snapshot->solids.items[i]);
        moment->top.solids[i] = kr_trace_solid_prepare(&solid, &boxes[i]);
    }
    prepare_bodies(moment, tracer, snapshot, &inward, boxes + moment->first_body);
    moment->has_detail |= moment->has_vertex_colours;
    prepare_csgs(moment, snapshot, &inward, boxes + moment->first_csg);
    moment->top.bvh = kr_bvh_build(boxes, item_count, 1);
    free(boxes);
    moment->smoke = kr_trace_cloud_create(snapshot, settings->height, false);
    moment->sparks = kr_trace_cloud_create(snapshot, settings->height, true);
    return moment;
}

void kr_trace_moment_destroy(kr_trace_moment *moment) {
    if (!moment) {
        return;
    }
    for (size_t i = 0; i < moment->own_group_count; i++) {
        kr_trace_group_release(&moment->own_groups[i]);
    }
    for (size_t i = 0; i < moment->csg_count; i++) {
        kr_csg_release(&moment->csgs[i]);
        free(moment->small_csgs[i].leaves);
    }
    kr_trace_group_release(&moment->top);
    kr_trace_cloud_release(&moment->smoke);
    kr_trace_cloud_release(&moment->sparks);
    free(moment->own_groups);
    free(moment->csgs);
    free(moment->small_csgs);
    free(moment->bodies);
    free(moment->materials);
    free(moment->covers);
    free(moment->lights);
    free(moment);
}
