// Finds what a point of the picture shows, by tracing a picture of one pixel.
#include "eval/shapes.h"
#include "preview/answers.h"
#include "report/json_tree.h"

// Of the nodes whose bounds hold the point, this many are traced, the smallest first.
enum { MOST_CANDIDATES = 32 };

// A share of the distance, far above the rounding of the tracer's floats.
#define TOLERANCE 1e-4

typedef struct {
    const kr_tracer *tracer;
    const kr_scene *scene;
    kr_snapshot snapshot; // whose camera looks straight at the point
    kr_draw_settings settings;
} picker;

typedef struct {
    double distance; // 0 for none
    size_t material;
} hit;

static kr_camera aim_at(kr_camera camera, double aspect, double x, double y) {
    double height = 2 * kr_camera_half_height(&camera);
    kr_vec3 offset = kr_vec3_add_scaled(kr_vec3_scale(camera.right, (x - 0.5) * height * aspect),
                                        camera.up, (0.5 - y) * height);
    if (camera.size > 0) {
        return kr_camera_make(kr_vec3_add(camera.position, offset), camera.forward, camera.up,
                              1e-3);
    }
    return kr_camera_make(camera.position, kr_vec3_add(camera.forward, offset), camera.up, 1e-3);
}

static hit trace(const picker *p, const kr_snapshot *snapshot) {
    kr_frame frame = {.picture = kr_picture_create(1, 1)};
    kr_frame_add_passes(&frame, p->settings.passes);
    kr_trace_moment *moment = kr_trace_moment_create(p->tracer, snapshot, &p->settings);
    kr_trace_passes(moment, (kr_rectangle){0, 0, 1, 1}, &frame);
    kr_trace_moment_destroy(moment);
    float id = frame.passes[KR_PASS_ID].values[0];
    hit found = {frame.passes[KR_PASS_DEPTH].values[0], id > 0 ? (size_t)id - 1 : 0};
    kr_frame_release(&frame);
    return found;
}

// Of the shapes on that node alone. The others are hidden, as by a scale of zero.
static double trace_node(const picker *p, const kr_affine *world, uint32_t node) {
    kr_affine *alone = KR_NEW(kr_affine, p->scene->nodes.count);
    alone[node] = world[node];
    kr_snapshot snapshot = {.assets = p->snapshot.assets,
                            .materials = p->snapshot.materials,
                            .material_count = p->snapshot.material_count,
                            .camera = p->snapshot.camera,
                            .bounds = kr_bounds_empty()};
    kr_evaluate_shapes(&snapshot, p->scene, alone);
    double distance = trace(p, &snapshot).distance;
    snapshot.materials = NULL;
    kr_snapshot_release(&snapshot);
    free(alone);
    return distance;
}

static bool holds(kr_bounds bounds, kr_vec3 point, double slack) {
    bool is_inside = true;
    for (int axis = 0; axis < 3; axis++) {
        is_inside &= point.at[axis] >= bounds.low.at[axis] - slack &&
                     point.at[axis] <= bounds.high.at[axis] + slack;
    }
    return is_inside;
}

// Takes the smallest bounds that hold the point out of the running. -1 if there are none.
static int64_t take_smallest(const picker *p, kr_bounds *bounds, kr_vec3 point, double slack) {
    int64_t best = -1;
    for (uint32_t node = 0; node < p->scene->own_node_count; node++) {
        if (holds(bounds[node], point, slack) &&
            (best < 0 || kr_bounds_radius(bounds[node]) < kr_bounds_radius(bounds[best]))) {
            best = node;
        }
    }
    if (best >= 0) {
        bounds[best] = kr_bounds_empty();
    }
    return best;
}

// A skin cannot be traced a bone at a time, so it gets the smallest bone whose bounds hold the
// point.
static uint32_t find_node(const picker *p, const kr_affine *world, kr_vec3 point, double distance) {
    kr_bounds *bounds = kr_scene_node_bounds(p->scene, world);
    int64_t bone = -1;
    int64_t node = take_smallest(p, bounds, point, TOLERANCE * distance);
    for (int tried = 1; node >= 0; tried++) {
        if (fabs(trace_node(p, world, (uint32_t)node) - distance) <= TOLERANCE * distance) {
            break;
        }
        if (bone < 0 && p->scene->nodes.items[node].shape_count == 0) {
            bone = node;
        }
        node = tried < MOST_CANDIDATES ? take_smallest(p, bounds, point, TOLERANCE * distance) : -1;
    }
    free(bounds);
    node = node < 0 ? bone : node;
    return node < 0 ? 0 : (uint32_t)node;
}

// The nearest joint at or above the node, or NULL.
static const char *name_joint(const kr_scene *scene, uint32_t node) {
    while (node != 0 && scene->nodes.items[node].kind != KR_NODE_JOINT) {
        node = scene->nodes.items[node].parent;
    }
    return node == 0 ? NULL : scene->nodes.items[node].name;
}

static void describe_hit(const picker *p, hit found, const kr_affine *world, cJSON *root) {
    const kr_camera *camera = &p->snapshot.camera;
    kr_vec3 point = kr_vec3_add_scaled(camera->position, camera->forward, found.distance);
    kr_json_add(root, "point", kr_json_from_vector(point));
    kr_json_add_text(root, "joint",
                     name_joint(p->scene, find_node(p, world, point, found.distance)));
    const kr_text_list *names = &p->scene->material_names;
    kr_json_add_text(root, "material",
                     found.material < names->count ? names->items[found.material] : NULL);
    if (found.material >= p->scene->first_own_material) {
        kr_json_add_count(root, "material_number", found.material - p->scene->first_own_material);
    }
}

cJSON *kr_answer_pick(kr_session *session, const kr_query *query) {
    const kr_shot *shot = session->project->shot;
    const kr_draw_settings *draw = &shot->options->draw;
    if (!session->tracer) {
        session->tracer = kr_tracer_create(&shot->scene.assets);
    }
    kr_evaluator evaluator = kr_query_evaluator(session, query);
    evaluator.bake = NULL; // particles have no joints, and may not be simulated this far
    picker p = {session->tracer,
                &shot->scene,
                kr_evaluate(&evaluator, query->seconds),
                {.width = 1,
                 .height = 1,
                 .samples = 1,
                 .light_samples = 1,
                 .moments = 1,
                 .cull_back_faces = draw->cull_back_faces,
                 .passes = 1U << KR_PASS_DEPTH | 1U << KR_PASS_ID}};
    p.snapshot.camera =
        aim_at(p.snapshot.camera, kr_options_aspect(shot->options), query->x, query->y);
    cJSON *root = kr_require_memory(cJSON_CreateObject());
    hit found = trace(&p, &p.snapshot);
    if (found.distance > 0) {
        kr_affine *world = kr_rig_pose(evaluator.rig, query->seconds);
        describe_hit(&p, found, world, root);
        free(world);
    }
    kr_snapshot_release(&p.snapshot);
    return root;
}
