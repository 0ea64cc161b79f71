#include "scene/expand.h"

#include "base/limits.h"
#include "scene/model_meshes.h"
#include "scene/repaint.h"
#include "scene/rigid.h"

// Doubles, since twenty lines can ask for more instances than an integer holds.
typedef struct {
    double uses;
    double uses_in_csg; // there, clusters do not serve: every solid is a leaf
    kr_rigid_parts parts;
    const char **names;      // by node
    const kr_rest **rests;   // likewise
    uint32_t first_material; // among the scene's
    bool told_of_triangles;
} prototype_plan;

typedef struct {
    kr_scene *scene;
    kr_prototype *prototypes;
    prototype_plan *plans;
    size_t count;
    kr_log *log;
    kr_repainter repainter;
} expansion;

static void count_uses(expansion *e) {
    e->plans[e->count - 1].uses = 1;
    for (size_t m = e->count; m-- > 0;) {
        const kr_prototype *prototype = &e->prototypes[m];
        for (size_t i = 0; i < prototype->nodes.count; i++) {
            const kr_prototype_node *node = &prototype->nodes.items[i];
            if (node->kind == KR_NODE_INSTANCE) {
                prototype_plan *target = &e->plans[prototype->includes.items[node->include].target];
                target->uses += e->plans[m].uses;
                target->uses_in_csg +=
                    node->anchor.csg == KR_NO_CSG ? e->plans[m].uses_in_csg : e->plans[m].uses;
            }
        }
    }
}

// A texture that was lost leaves its material plain.
static void renumber_textures(kr_material *material, const kr_prototype *prototype,
                              size_t first_own) {
    int32_t *indices[KR_MOST_MATERIAL_TEXTURES];
    size_t count = kr_material_textures(material, indices);
    for (size_t i = 0; i < count; i++) {
        size_t own = (size_t)*indices[i];
        *indices[i] = (int32_t)(own < prototype->textures.count
                                    ? prototype->textures.items[own].target
                                    : first_own + own - prototype->textures.count);
    }
    for (size_t i = 0; i < KR_MAP_COUNT; i++) {
        material->maps[i].is_used &= material->maps[i].texture != KR_NO_TEXTURE;
    }
}

static void adopt_materials(kr_scene *scene, kr_prototype *prototype) {
    size_t first_own_texture = scene->texture_files.count;
    for (size_t i = 0; i < prototype->own_textures.count; i++) {
        KR_PUSH(scene->texture_files, prototype->own_textures.items[i]);
    }
    prototype->own_textures.count = 0;
    for (size_t i = 0; i < prototype->materials.count; i++) {
        const char *name =
            i < prototype->material_names.count ? prototype->material_names.items[i] : NULL;
        KR_PUSH(scene->material_names, name ? kr_text_format("%s", name) : NULL);
        if (name) {
            kr_name_index_add(&scene->material_index, KR_LAST(scene->material_names),
                              (int32_t)scene->materials.count);
        }
        KR_PUSH(scene->materials, prototype->materials.items[i]);
        renumber_textures(&KR_LAST(scene->materials), prototype, first_own_texture);
    }
}

static void renumber_materials(kr_prototype *prototype, uint32_t first) {
    for (size_t i = 0; i < prototype->solids.count; i++) {
        prototype->solids.items[i].solid.material += first;
    }
    for (size_t i = 0; i < prototype->triangles.count; i++) {
        prototype->triangles.items[i].material += first;
    }
    for (size_t m = 0; m < prototype->meshes.count; m++) {
        kr_surface *surface = &prototype->meshes.items[m].surface;
        for (size_t i = 0; i < surface->triangles.count; i++) {
            surface->triangles.items[i].material += first;
        }
    }
}

static void plan_prototype(kr_scene *scene, kr_prototype *prototype, prototype_plan *plan) {
    plan->first_material = (uint32_t)scene->materials.count;
    scene->first_own_material = plan->first_material; // the top-level file comes last
    adopt_materials(scene, prototype);
    renumber_materials(prototype, plan->first_material);
    plan->parts = kr_rigid_gather(prototype, plan->uses, &scene->assets);
    kr_model_meshes_gather(prototype, scene, &plan->parts);
    plan->names = KR_NEW(const char *, prototype->nodes.count);
    plan->rests = KR_NEW(const kr_rest *, prototype->nodes.count);
    for (size_t i = 0; i < prototype->nodes.count; i++) {
        plan->rests[i] = prototype->nodes.items[i].rest;
        if (plan->rests[i]) {
            KR_PUSH(scene->rests, prototype->nodes.items[i].rest);
            prototype->nodes.items[i].rest = NULL;
        }
        plan->names[i] = prototype->nodes.items[i].name;
        KR_PUSH(scene->names, prototype->nodes.items[i].name);
        prototype->nodes.items[i].name = NULL;
    }
}

static bool within_limit(const expansion *e, size_t prototype, double count, int limit,
                         const char *what) {
    double uses = e->plans[prototype].uses;
    if (count > limit) {
        kr_log_error(e->log, "limit", (kr_place){e->prototypes[prototype].source, KR_WHOLE_FILE},
                     "with this file drawn %.0f time%s, the scene passes the limit of %d %s", uses,
                     kr_plural(uses > 1 ? 2 : 1), limit, what);
    }
    return count <= limit;
}

static double count_deformed_triangles(const kr_assets *assets, const kr_rigid_parts *parts) {
    double count = 0;
    for (size_t i = 0; i < parts->bodies.count; i++) {
        const kr_scene_body *own = &parts->bodies.items[i];
        if (own->deformation) {
            count += (double)assets->meshes.items[own->body.index].triangle_count;
        }
    }
    return count;
}

// Counted before anything is expanded, so that the refusal is quick.
static bool within_limits(const expansion *e) {
    double nodes = 0;
    double pieces = 0;
    double shapes = 0;
    double deformed = 0;
    for (size_t m = e->count; m-- > 0;) {
        const kr_prototype *prototype = &e->prototypes[m];
        const prototype_plan *plan = &e->plans[m];
        size_t loose = plan->parts.loose.count;
        size_t own = prototype->csg_nodes.count + plan->parts.bodies.count + loose;
        nodes += plan->uses * (double)(prototype->nodes.count - 1);
        pieces += plan->uses * (double)own +
                  plan->uses_in_csg * (double)(prototype->solids.count - loose);
        shapes +=
            plan->uses * (double)(prototype->solids.count + kr_prototype_triangle_count(prototype));
        deformed += plan->uses * count_deformed_triangles(&e->scene->assets, &plan->parts);
        if (!within_limit(e, m, deformed, KR_MAX_DEFORMED_TRIANGLES, "deforming triangles") ||
            !within_limit(e, m, nodes, KR_MAX_PARTS, "instances and joints") ||
            !within_limit(e, m, pieces, KR_MAX_PIECES, "separately moving parts") ||
            !within_limit(e, m, shapes, KR_MAX_SHAPES, "shapes")) {
            return false;
        }
    }
    return true;
}

// One instance of a prototype, as it is being copied into the scene.
typedef struct {
    size_t prototype;
    uint32_t *nodes;  // the scene's node for each of the prototype's
    int32_t csg;      // the scene's CSG node that the whole instance is part of
    int32_t csg_base; // the scene's index of the prototype's first CSG node
    int32_t paint;    // the scene's material that all its shapes take, or KR_NONE
    int32_t clip;     // the scene's clip that it plays in place of its own, or KR_NONE
} instance;

static int32_t scene_csg(const instance *in, int32_t own) {
    return own == KR_NO_CSG ? in->csg : in->csg_base + own;
}

static void copy_csg_nodes(kr_scene *scene, const kr_prototype *prototype, const instance *in) {
    for (size_t i = 0; i < prototype->csg_nodes.count; i++) {
        kr_csg_node node = prototype->csg_nodes.items[i];
        node.parent = scene_csg(in, node.parent);
        KR_PUSH(scene->csg_roots, node.parent == KR_NO_CSG ? (int32_t)scene->csg_roots.count
                                                           : scene->csg_roots.items[node.parent]);
        KR_PUSH(scene->assets.csg_nodes, node);
    }
}

static bool is_cut(const kr_scene *scene, int32_t csg) {
    // Nothing but unions between here and the root leaves a shape whole.
    for (; csg != KR_NO_CSG; csg = scene->assets.csg_nodes.items[csg].parent) {
        if (scene->assets.csg_nodes.items[csg].is_cutting) {
            return true;
        }
    }
    return false;
}

static void warn_of_cut_triangles(expansion *e, const instance *in) {
    const kr_prototype *prototype = &e->prototypes[in->prototype];
    prototype_plan *plan = &e->plans[in->prototype];
    for (size_t i = 0; i < prototype->runs.count && !plan->told_of_triangles; i++) {
        if (is_cut(e->scene, scene_csg(in, prototype->runs.items[i].anchor.csg))) {
            kr_log_warning(e->log, "triangles-in-csg", prototype->runs.items[i].place,
                           "triangles have no inside, so an intersection or difference neither "
                           "cuts them nor cuts with them; they are drawn whole");
            plan->told_of_triangles = true;
        }
    }
}

static void copy_shapes(expansion *e, const instance *in) {
    const kr_prototype *prototype = &e->prototypes[in->prototype];
    const kr_rigid_parts *parts = &e->plans[in->prototype].parts;
    bool all_loose = in->csg != KR_NO_CSG;
    for (size_t i = 0; i < (all_loose ? prototype->solids.count : parts->loose.count); i++) {
        kr_prototype_solid solid = prototype->solids.items[all_loose ? i : parts->loose.items[i]];
        solid.node = in->nodes[solid.node];
        solid.csg = scene_csg(in, solid.csg);
        solid.solid.material = in->paint == KR_NONE ? solid.solid.material : (uint32_t)in->paint;
        KR_PUSH(e->scene->solids, solid);
    }
    for (size_t i = 0; i < parts->bodies.count; i++) {
        kr_scene_body body = parts->bodies.items[i];
        body.node = in->nodes[body.node];
        body.model_root = in->nodes[0];
        if (all_loose && body.body.kind != KR_BODY_MESH) {
            continue;
        }
        if (in->paint != KR_NONE) {
            body.body =
                kr_repaint(&e->repainter, &e->scene->assets, body.body, (uint32_t)in->paint);
        }
        KR_PUSH(e->scene->bodies, body);
    }
    if (all_loose || prototype->csg_nodes.count > 0) {
        warn_of_cut_triangles(e, in);
    }
}

// Its first instance takes them. Only the top-level file's lights shine.
static void copy_cameras_and_lights(expansion *e, const instance *in) {
    kr_scene *scene = e->scene;
    kr_prototype *prototype = &e->prototypes[in->prototype];
    for (size_t i = 0; i < prototype->cameras.count; i++) {
        KR_PUSH(scene->cameras, prototype->cameras.items[i]);
        KR_LAST(scene->cameras).node = in->nodes[KR_LAST(scene->cameras).node];
    }
    prototype->cameras.count = 0;
    for (size_t i = 0; in->prototype == e->count - 1 && i < prototype->lights.count; i++) {
        const kr_mounted_light *own = &prototype->lights.items[i];
        KR_PUSH(scene->light_mounts,
                (kr_light_mount){(uint32_t)scene->setting.lights.count, in->nodes[own->node]});
        KR_PUSH(scene->setting.lights, own->light);
    }
}

static void copy_node(expansion *e, const instance *in, size_t index) {
    kr_scene *scene = e->scene;
    const prototype_plan *plan = &e->plans[in->prototype];
    const kr_prototype_node *own = &e->prototypes[in->prototype].nodes.items[index];
    uint32_t parent = in->nodes[own->anchor.node];
    kr_node node = {.kind = own->kind,
                    .name = plan->names[index],
                    .place = own->place,
                    .parent = parent,
                    .offset = own->anchor.offset,
                    .binding = own->binding,
                    .flattened = scene->nodes.items[parent].flattened ||
                                 kr_mat3_is_singular(own->anchor.offset.linear),
                    .shape_count = plan->parts.shape_counts[index],
                    .rest = plan->rests[index]};
    if (in->clip != KR_NONE && node.kind == KR_NODE_JOINT) {
        node.binding.track = kr_clip_find_track(&scene->clips.items[in->clip], node.name, false);
        node.binding.clip = node.binding.track == KR_NO_TRACK ? 0 : (uint32_t)in->clip;
    }
    in->nodes[index] = (uint32_t)scene->nodes.count;
    KR_PUSH(scene->nodes, node);
}

// The paint that is given nearest to a shape wins.
static instance inner_instance(const expansion *e, const instance *outer,
                               const kr_prototype_node *node) {
    uint32_t paint = e->plans[outer->prototype].first_material + node->paint;
    return (instance){.prototype =
                          e->prototypes[outer->prototype].includes.items[node->include].target,
                      .csg = scene_csg(outer, node->anchor.csg),
                      .paint = node->is_painted ? (int32_t)paint : outer->paint,
                      .clip = node->has_clip ? node->clip : KR_NONE};
}

// The scene's last node is the one that stands for this instance.
static void copy_instance(expansion *e, instance in) {
    kr_scene *scene = e->scene;
    const kr_prototype *prototype = &e->prototypes[in.prototype];
    in.nodes = KR_NEW(uint32_t, prototype->nodes.count);
    in.csg_base = (int32_t)scene->assets.csg_nodes.count;
    copy_csg_nodes(scene, prototype, &in);
    in.nodes[0] = (uint32_t)scene->nodes.count - 1;
    KR_LAST(scene->nodes).name = prototype->source->path;
    KR_LAST(scene->nodes).shape_count = e->plans[in.prototype].parts.shape_counts[0];
    for (size_t i = 1; i < prototype->nodes.count; i++) {
        copy_node(e, &in, i);
        if (prototype->nodes.items[i].kind == KR_NODE_INSTANCE) {
            copy_instance(e, inner_instance(e, &in, &prototype->nodes.items[i]));
        }
    }
    copy_shapes(e, &in);
    copy_cameras_and_lights(e, &in);
    free(in.nodes);
}

// A stable counting sort, with the solids outside CSG first.
static void group_csg_leaves(kr_scene *scene) {
    size_t *starts = KR_NEW(size_t, scene->csg_roots.count + 2);
    size_t *groups = KR_NEW(size_t, scene->solids.count);
    for (size_t i = 0; i < scene->solids.count; i++) {
        int32_t csg = scene->solids.items[i].csg;
        groups[i] = csg == KR_NO_CSG ? 0 : (size_t)scene->csg_roots.items[csg] + 1;
        starts[groups[i] + 1]++;
    }
    for (size_t i = 1; i <= scene->csg_roots.count; i++) {
        starts[i] += starts[i - 1];
    }
    kr_prototype_solid *sorted = KR_NEW(kr_prototype_solid, scene->solids.count);
    for (size_t i = 0; i < scene->solids.count; i++) {
        sorted[starts[groups[i]]++] = scene->solids.items[i];
    }
    free(scene->solids.items);
    scene->solids.items = sorted;
    scene->solids.capacity = scene->solids.count;
    free(groups);
    free(starts);
}

static void count_shapes(const expansion *e, kr_shape_counts *counts) {
    for (size_t m = 0; m < e->count; m++) {
        size_t uses = (size_t)e->plans[m].uses;
        counts->triangles += uses * kr_prototype_triangle_count(&e->prototypes[m]);
        for (size_t i = 0; i < e->prototypes[m].solids.count; i++) {
            counts->solids[e->prototypes[m].solids.items[i].solid.kind] += uses;
        }
    }
}

static void find_subtree_ends(kr_scene *scene) {
    for (uint32_t i = (uint32_t)scene->nodes.count; i-- > 0;) {
        kr_node *node = &scene->nodes.items[i];
        kr_node *parent = &scene->nodes.items[node->parent];
        node->end = node->end ? node->end : i + 1;
        parent->end = parent->end ? parent->end : node->end;
    }
}

static void index_joints(kr_scene *scene) {
    for (uint32_t i = 1; i < scene->nodes.count; i++) {
        const kr_node *node = &scene->nodes.items[i];
        if (node->kind == KR_NODE_JOINT) {
            kr_joint_index_add(&scene->joint_index, node->name, i);
        }
        if (kr_node_morph(node)) {
            kr_joint_index_add(&scene->joint_index, kr_node_morph(node), i);
        }
    }
}

static void add_file(expansion *e, size_t index) {
    kr_prototype *prototype = &e->prototypes[index];
    kr_scene_file file = {.source = prototype->source,
                          .instance_count = (size_t)e->plans[index].uses,
                          .shape_count =
                              prototype->solids.count + kr_prototype_triangle_count(prototype),
                          .usage = prototype->usage};
    prototype->usage = (kr_usage){0};
    for (size_t i = 0; i < prototype->nodes.count; i++) {
        file.joint_count += prototype->nodes.items[i].kind == KR_NODE_JOINT;
    }
    for (size_t i = 0; i < prototype->includes.count; i++) {
        KR_PUSH(file.includes, prototype->includes.items[i].target);
    }
    for (size_t i = 0; i < prototype->fonts.count; i++) {
        KR_PUSH(e->scene->fonts, prototype->fonts.items[i]);
    }
    prototype->fonts.count = 0;
    KR_PUSH(e->scene->files, file);
}

static bool build_scene(expansion *e) {
    kr_scene *scene = e->scene;
    kr_prototype *top = &e->prototypes[e->count - 1];
    kr_place whole = {top->source, KR_WHOLE_FILE};
    scene->setting = top->setting;
    top->setting = (kr_setting){0};
    KR_PUSH(scene->nodes, (kr_node){.kind = KR_NODE_ROOT,
                                    .place = whole,
                                    .offset = kr_affine_identity(),
                                    .binding = KR_UNBOUND});
    copy_instance(
        e,
        (instance){.prototype = e->count - 1, .csg = KR_NO_CSG, .paint = KR_NONE, .clip = KR_NONE});
    find_subtree_ends(scene);
    group_csg_leaves(scene);
    index_joints(scene);
    count_shapes(e, &scene->counts);
    for (size_t m = 0; m < e->count; m++) {
        add_file(e, m);
    }
    if (e->repainter.overflows) {
        kr_log_error(e->log, "limit", whole,
                     "the models' shapes times their paints pass the limit of %d",
                     KR_MAX_REPAINTED_SHAPES);
        return false;
    }
    if (scene->light_mounts.count > 0 && scene->setting.lights.count > KR_MAX_LIGHTS) {
        kr_log_error(e->log, "limit", whole, "the scene passes the limit of %d lights",
                     KR_MAX_LIGHTS);
        return false;
    }
    return true;
}

bool kr_scene_expand(kr_scene *scene, kr_prototype *prototypes, size_t prototype_count,
                     kr_log *log) {
    if (!kr_prototypes_fit_heights(prototypes, prototype_count, log)) {
        return false;
    }
    expansion e = {scene,           prototypes, KR_NEW(prototype_plan, prototype_count),
                   prototype_count, log,        {0}};
    count_uses(&e);
    for (size_t m = 0; m < prototype_count; m++) {
        if (e.plans[m].uses > 0) {
            plan_prototype(scene, &prototypes[m], &e.plans[m]);
        }
    }
    bool fits = within_limits(&e) && build_scene(&e);
    kr_repainter_release(&e.repainter);
    for (size_t m = 0; m < prototype_count; m++) {
        kr_rigid_release(&e.plans[m].parts);
        free(e.plans[m].names);
        free(e.plans[m].rests);
    }
    free(e.plans);
    return fits;
}
