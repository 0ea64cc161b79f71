#include "scene/expand.h"

#include "base/limits.h"
#include "scene/rigid.h"

// Doubles, since twenty lines can ask for more instances than an integer holds.
typedef struct {
    double uses;
    double uses_in_csg; // there, clusters do not serve: every solid is a leaf
    kr_rigid_parts parts;
    const char **names;    // by node
    const kr_rest **rests; // likewise
    bool told_of_triangles;
} module_plan;

typedef struct {
    kr_scene *scene;
    kr_module *modules;
    module_plan *plans;
    size_t count;
    kr_log *log;
} expansion;

static void count_uses(expansion *e) {
    e->plans[e->count - 1].uses = 1;
    for (size_t m = e->count; m-- > 0;) {
        const kr_module *module = &e->modules[m];
        for (size_t i = 0; i < module->nodes.count; i++) {
            const kr_module_node *node = &module->nodes.items[i];
            if (node->kind == KR_NODE_INSTANCE) {
                module_plan *target = &e->plans[module->includes.items[node->include].target];
                target->uses += e->plans[m].uses;
                target->uses_in_csg +=
                    node->anchor.csg == KR_NO_CSG ? e->plans[m].uses_in_csg : e->plans[m].uses;
            }
        }
    }
}

static void adopt_materials(kr_scene *scene, kr_module *module) {
    uint32_t base = (uint32_t)scene->materials.count;
    scene->first_own_material = base; // the top-level file comes last
    size_t first_own_texture = scene->texture_files.count;
    for (size_t i = 0; i < module->own_textures.count; i++) {
        KR_PUSH(scene->texture_files, module->own_textures.items[i]);
    }
    module->own_textures.count = 0;
    for (size_t i = 0; i < module->materials.count; i++) {
        const char *name =
            i < module->material_names.count ? module->material_names.items[i] : NULL;
        KR_PUSH(scene->material_names, name ? kr_text_format("%s", name) : NULL);
        kr_material material = module->materials.items[i];
        if (material.texture != KR_NO_TEXTURE) {
            size_t own = (size_t)material.texture;
            material.texture = (int32_t)(own < module->textures.count
                                             ? module->textures.items[own].target
                                             : first_own_texture + own - module->textures.count);
        }
        KR_PUSH(scene->materials, material);
    }
    for (size_t i = 0; i < module->solids.count; i++) {
        module->solids.items[i].solid.material += base;
    }
    for (size_t i = 0; i < module->triangles.count; i++) {
        module->triangles.items[i].material += base;
    }
}

static void plan_module(kr_scene *scene, kr_module *module, module_plan *plan) {
    adopt_materials(scene, module);
    plan->parts = kr_rigid_gather(module, plan->uses, &scene->assets);
    plan->names = KR_NEW(const char *, module->nodes.count);
    plan->rests = KR_NEW(const kr_rest *, module->nodes.count);
    for (size_t i = 0; i < module->nodes.count; i++) {
        plan->rests[i] = module->nodes.items[i].rest;
        if (plan->rests[i]) {
            KR_PUSH(scene->rests, module->nodes.items[i].rest);
            module->nodes.items[i].rest = NULL;
        }
        plan->names[i] = module->nodes.items[i].name;
        KR_PUSH(scene->names, module->nodes.items[i].name);
        module->nodes.items[i].name = NULL;
    }
}

// Counted before anything is expanded, so that the refusal is quick.
static bool within_limits(const expansion *e) {
    double parts = 0;
    double shapes = 0;
    for (size_t m = e->count; m-- > 0;) {
        const kr_module *module = &e->modules[m];
        const module_plan *plan = &e->plans[m];
        size_t loose = plan->parts.loose.count;
        size_t own = module->nodes.count - 1 + module->csg_nodes.count + plan->parts.bodies.count;
        parts += plan->uses * (double)(own + loose) +
                 plan->uses_in_csg * (double)(module->solids.count - loose);
        shapes += plan->uses * (double)(module->solids.count + module->triangles.count);
        if (parts > KR_MAX_PARTS || shapes > KR_MAX_SHAPES) {
            bool many_parts = parts > KR_MAX_PARTS;
            kr_log_error(e->log, "limit", (kr_place){module->source, KR_WHOLE_FILE},
                         "with this file drawn %.0f time%s, the scene passes the limit of %d %s",
                         plan->uses, kr_plural(plan->uses > 1 ? 2 : 1),
                         many_parts ? KR_MAX_PARTS : KR_MAX_SHAPES,
                         many_parts ? "instances, joints and moving parts" : "shapes");
            return false;
        }
    }
    return true;
}

// One instance of a module, as it is being copied into the scene.
typedef struct {
    size_t module;
    uint32_t *nodes;  // the scene's node for each of the module's
    int32_t csg;      // the scene's CSG node that the whole instance is part of
    int32_t csg_base; // the scene's index of the module's first CSG node
} instance;

static int32_t scene_csg(const instance *in, int32_t own) {
    return own == KR_NO_CSG ? in->csg : in->csg_base + own;
}

static void copy_csg_nodes(kr_scene *scene, const kr_module *module, const instance *in) {
    for (size_t i = 0; i < module->csg_nodes.count; i++) {
        kr_csg_node node = module->csg_nodes.items[i];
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
    const kr_module *module = &e->modules[in->module];
    module_plan *plan = &e->plans[in->module];
    for (size_t i = 0; i < module->runs.count && !plan->told_of_triangles; i++) {
        if (is_cut(e->scene, scene_csg(in, module->runs.items[i].anchor.csg))) {
            kr_log_warning(e->log, "triangles-in-csg", module->runs.items[i].place,
                           "triangles have no inside, so an intersection or difference neither "
                           "cuts them nor cuts with them; they are drawn whole");
            plan->told_of_triangles = true;
        }
    }
}

static void copy_shapes(expansion *e, const instance *in) {
    const kr_module *module = &e->modules[in->module];
    const kr_rigid_parts *parts = &e->plans[in->module].parts;
    bool all_loose = in->csg != KR_NO_CSG;
    for (size_t i = 0; i < (all_loose ? module->solids.count : parts->loose.count); i++) {
        kr_module_solid solid = module->solids.items[all_loose ? i : parts->loose.items[i]];
        solid.node = in->nodes[solid.node];
        solid.csg = scene_csg(in, solid.csg);
        KR_PUSH(e->scene->solids, solid);
    }
    for (size_t i = 0; i < parts->bodies.count; i++) {
        kr_scene_body body = parts->bodies.items[i];
        body.node = in->nodes[body.node];
        if (!all_loose || body.body.kind == KR_BODY_MESH) {
            KR_PUSH(e->scene->bodies, body);
        }
    }
    if (all_loose || module->csg_nodes.count > 0) {
        warn_of_cut_triangles(e, in);
    }
}

// The scene's last node is the one that stands for this instance.
static void copy_instance(expansion *e, size_t index, int32_t csg) {
    kr_scene *scene = e->scene;
    const kr_module *module = &e->modules[index];
    const module_plan *plan = &e->plans[index];
    instance in = {index, KR_NEW(uint32_t, module->nodes.count), csg,
                   (int32_t)scene->assets.csg_nodes.count};
    copy_csg_nodes(scene, module, &in);
    in.nodes[0] = (uint32_t)scene->nodes.count - 1;
    KR_LAST(scene->nodes).name = module->source->path;
    KR_LAST(scene->nodes).shape_count = plan->parts.shape_counts[0];
    for (size_t i = 1; i < module->nodes.count; i++) {
        const kr_module_node *own = &module->nodes.items[i];
        uint32_t parent = in.nodes[own->anchor.node];
        in.nodes[i] = (uint32_t)scene->nodes.count;
        KR_PUSH(scene->nodes, (kr_node){.kind = own->kind,
                                        .name = plan->names[i],
                                        .rest = plan->rests[i],
                                        .place = own->place,
                                        .parent = parent,
                                        .offset = own->anchor.offset,
                                        .binding = own->binding,
                                        .flattened = scene->nodes.items[parent].flattened ||
                                                     kr_mat3_is_singular(own->anchor.offset.linear),
                                        .shape_count = plan->parts.shape_counts[i]});
        if (own->kind == KR_NODE_INSTANCE) {
            copy_instance(e, module->includes.items[own->include].target,
                          scene_csg(&in, own->anchor.csg));
        }
    }
    copy_shapes(e, &in);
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
    kr_module_solid *sorted = KR_NEW(kr_module_solid, scene->solids.count);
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
        counts->triangles += uses * e->modules[m].triangles.count;
        for (size_t i = 0; i < e->modules[m].solids.count; i++) {
            counts->solids[e->modules[m].solids.items[i].solid.kind] += uses;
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

bool kr_scene_expand(kr_scene *scene, kr_module *modules, size_t module_count, kr_log *log) {
    if (!kr_modules_fit_heights(modules, module_count, log)) {
        return false;
    }
    expansion e = {scene, modules, KR_NEW(module_plan, module_count), module_count, log};
    count_uses(&e);
    for (size_t m = 0; m < module_count; m++) {
        if (e.plans[m].uses > 0) {
            plan_module(scene, &modules[m], &e.plans[m]);
        }
    }
    bool fits = within_limits(&e);
    if (fits) {
        kr_module *top = &modules[module_count - 1];
        scene->setting = top->setting;
        top->setting = (kr_setting){0};
        KR_PUSH(scene->nodes, (kr_node){.kind = KR_NODE_ROOT,
                                        .place = {top->source, KR_WHOLE_FILE},
                                        .offset = kr_affine_identity(),
                                        .binding = KR_UNBOUND});
        copy_instance(&e, module_count - 1, KR_NO_CSG);
        find_subtree_ends(scene);
        group_csg_leaves(scene);
        count_shapes(&e, &scene->counts);
    }
    for (size_t m = 0; m < module_count; m++) {
        kr_rigid_release(&e.plans[m].parts);
        free(e.plans[m].names);
        free(e.plans[m].rests);
    }
    free(e.plans);
    return fits;
}
