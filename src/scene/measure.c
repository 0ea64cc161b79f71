// How large a module is, with its joints at rest.
#include "scene/module.h"

kr_affine *kr_module_rest_pose(const kr_module *module) {
    kr_affine *pose = KR_NEW(kr_affine, module->nodes.count);
    pose[0] = kr_affine_identity();
    for (size_t i = 1; i < module->nodes.count; i++) {
        const kr_anchor *anchor = &module->nodes.items[i].anchor;
        pose[i] = kr_affine_compose(pose[anchor->node], anchor->offset);
    }
    return pose;
}

kr_bounds kr_module_run_bounds(const kr_module *module, size_t index, const kr_affine *pose) {
    const kr_triangle_run *run = &module->runs.items[index];
    kr_affine frame = kr_affine_compose(pose[run->anchor.node], run->anchor.offset);
    kr_bounds bounds = kr_bounds_empty();
    for (size_t i = run->first; i < run->first + run->count; i++) {
        for (int k = 0; k < 3; k++) {
            kr_vec3 corner = module->vertices.items[module->triangles.items[i].corners[k]].position;
            bounds = kr_bounds_add(bounds, kr_affine_apply(&frame, corner));
        }
    }
    return bounds;
}

kr_bounds kr_module_own_bounds(const kr_module *module, const kr_affine *pose) {
    kr_bounds bounds = kr_bounds_empty();
    for (size_t i = 0; i < module->solids.count; i++) {
        const kr_module_solid *own = &module->solids.items[i];
        kr_solid solid = kr_solid_transform(&pose[own->node], own->solid);
        bounds = kr_bounds_join(bounds, kr_solid_bounds(&solid));
    }
    for (size_t i = 0; i < module->runs.count; i++) {
        bounds = kr_bounds_join(bounds, kr_module_run_bounds(module, i, pose));
    }
    return bounds;
}

static kr_bounds measure(const kr_module *modules, size_t index, kr_bounds *known, bool *is_known) {
    const kr_module *module = &modules[index];
    if (is_known[index]) {
        return known[index];
    }
    kr_affine *pose = kr_module_rest_pose(module);
    kr_bounds bounds = kr_module_own_bounds(module, pose);
    for (size_t i = 0; i < module->nodes.count; i++) {
        const kr_module_node *node = &module->nodes.items[i];
        if (node->kind == KR_NODE_INSTANCE) {
            kr_bounds inner =
                measure(modules, module->includes.items[node->include].target, known, is_known);
            if (!kr_bounds_is_empty(inner)) {
                bounds = kr_bounds_join(bounds, kr_bounds_transform(&pose[i], inner));
            }
        }
    }
    free(pose);
    is_known[index] = true;
    known[index] = bounds;
    return bounds;
}

bool kr_modules_fit_heights(kr_module *modules, size_t count, kr_log *log) {
    kr_bounds *known = KR_NEW(kr_bounds, count);
    bool *is_known = KR_NEW(bool, count);
    bool fitted = true;
    for (size_t m = 0; m < count; m++) {
        for (size_t i = 0; i < modules[m].nodes.count; i++) {
            kr_module_node *node = &modules[m].nodes.items[i];
            if (node->height == 0) {
                continue;
            }
            kr_bounds box =
                measure(modules, modules[m].includes.items[node->include].target, known, is_known);
            double scale = node->height / (box.high.y - box.low.y);
            kr_vec3 foot = kr_bounds_centre(box);
            foot.y = box.low.y;
            if (isnormal(scale) && scale > 0) {
                node->anchor.offset = kr_affine_compose(
                    node->anchor.offset, kr_affine_scaling(scale, kr_vec3_scale(foot, -scale)));
            } else {
                kr_log_error(log, "bad-value", node->place, "this model has no height to fit");
                fitted = false;
            }
        }
    }
    free(is_known);
    free(known);
    return fitted;
}
