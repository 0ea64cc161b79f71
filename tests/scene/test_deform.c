// Skins and morph targets against glTF 2.0's formulas, worked here in doubles.
#include "eval/shapes.h"
#include "scene/expand.h"
#include "support/support.h"

enum { JOINTS = 9, INFLUENCES = 8, VERTICES = 30, TARGETS = 2, ROUNDS = 40 };

// Node 1 holds the mesh, its morph targets' joints follow, and then a chain of bones.
enum { MESH_NODE = 1, FIRST_MORPH = 2, FIRST_BONE = FIRST_MORPH + TARGETS };
enum { NODES = FIRST_BONE + JOINTS };

// What the file would say.
typedef struct {
    kr_vec3 positions[VERTICES], normals[VERTICES], deltas[TARGETS][VERTICES];
    kr_influence influences[VERTICES][INFLUENCES];
    kr_affine inverse_binds[JOINTS];
    bool has_skin;
} character;

static char path[] = "model.glb";
static const kr_source source = {.path = path};

static kr_vec3 as_floats(kr_vec3 v) {
    float rounded[3];
    kr_vec3_to_floats(v, rounded);
    return kr_vec3_from_floats(rounded);
}

// Its weights do not sum to 1, and some are 0. Each three vertices are a flat triangle.
static character random_character(bool has_skin) {
    character c = {.has_skin = has_skin};
    for (int v = 0; v < VERTICES; v++) {
        c.positions[v] = random_vector(3);
        for (int t = 0; t < TARGETS; t++) {
            c.deltas[t][v] = as_floats(random_vector(1));
        }
        for (int i = 0; i < INFLUENCES; i++) {
            c.influences[v][i] = (kr_influence){(uint32_t)random_between(0, JOINTS - 0.01),
                                                (float)kr_max(0, random_between(i ? -1 : 0.1, 2))};
        }
    }
    for (int v = 0; v < VERTICES; v++) {
        const kr_vec3 *p = &c.positions[v - v % 3];
        c.normals[v] =
            kr_vec3_unit(kr_vec3_cross(kr_vec3_subtract(p[1], p[0]), kr_vec3_subtract(p[2], p[0])));
    }
    for (int j = 0; j < JOINTS; j++) {
        c.inverse_binds[j] = random_map(2);
    }
    return c;
}

static kr_prototype_mesh make_mesh(const character *c) {
    kr_prototype_mesh mesh = {0};
    for (uint32_t v = 0; v < VERTICES; v++) {
        KR_PUSH(mesh.surface.vertices, (kr_surface_vertex){.position = c->positions[v]});
        kr_vec3_to_floats(c->normals[v], KR_LAST(mesh.surface.vertices).normal);
        if (v % 3 == 0) {
            KR_PUSH(mesh.surface.triangles, (kr_triangle){{v, v + 1, v + 2}, 0});
        }
    }
    for (int t = 0; t < TARGETS; t++) {
        kr_morph_target target = {0};
        for (uint32_t v = 0; v < VERTICES; v++) {
            KR_PUSH(target, (kr_morph_delta){.vertex = v});
            kr_vec3_to_floats(c->deltas[t][v], KR_LAST(target).position);
        }
        KR_PUSH(mesh.deformer.targets, target);
    }
    mesh.deformer.influence_count = INFLUENCES;
    mesh.deformer.influences = kr_duplicate(c->influences, 1, sizeof c->influences);
    return mesh;
}

static kr_scene make_scene(const character *c) {
    kr_prototype prototype = kr_prototype_start(&source);
    KR_PUSH(prototype.materials, kr_material_default());
    kr_prototype_add_joint(&prototype, 0, kr_text_format("mesh"), kr_affine_identity());
    for (int t = 0; t < TARGETS; t++) {
        kr_prototype_add_morph(&prototype, MESH_NODE, kr_text_format("mesh.%d", t), "target", 0);
    }
    kr_skin skin = {0};
    for (uint32_t j = 0, node = 0; j < JOINTS; j++) {
        node = kr_prototype_add_joint(&prototype, node, kr_text_format("bone%u", j), random_map(1));
        KR_PUSH(skin, (kr_skin_joint){node, c->inverse_binds[j]});
    }
    KR_PUSH(prototype.skins, skin);
    KR_PUSH(prototype.meshes, make_mesh(c));
    kr_anchor anchor = {MESH_NODE, KR_NO_CSG, kr_affine_identity()};
    KR_PUSH(prototype.mesh_uses, (kr_mesh_use){0, anchor, c->has_skin ? 0 : KR_NONE, FIRST_MORPH});
    kr_scene scene = {0};
    kr_log log;
    kr_log_open(&log, collect_messages());
    assert_true(kr_scene_expand(&scene, &prototype, 1, &log));
    kr_log_close(&log);
    kr_prototype_release(&prototype);
    return scene;
}

// Every joint is stretched, may be mirrored, and hangs on `carrier`.
static void pose_at_random(kr_affine carrier, const double *weights, kr_affine *world) {
    for (int i = 0; i < NODES; i++) {
        world[i] = kr_affine_compose(carrier, random_map(5));
    }
    for (int t = 0; t < TARGETS; t++) {
        kr_affine slide = kr_affine_scaling(1, kr_vec3_make(weights[t], 0, 0));
        world[FIRST_MORPH + t] = kr_affine_compose(world[MESH_NODE], slide);
    }
}

static kr_vec3 by_the_specification(const character *c, int v, const double *weights,
                                    const kr_affine *world) {
    kr_vec3 position = c->positions[v];
    for (int t = 0; t < TARGETS; t++) {
        position = kr_vec3_add_scaled(position, c->deltas[t][v], weights[t]);
    }
    if (!c->has_skin) {
        return kr_affine_apply(&world[MESH_NODE], position);
    }
    kr_vec3 sum = kr_vec3_splat(0);
    double total = 0;
    for (int i = 0; i < INFLUENCES; i++) {
        kr_influence influence = c->influences[v][i];
        kr_vec3 in_joint = kr_affine_apply(&c->inverse_binds[influence.joint], position);
        kr_vec3 moved = kr_affine_apply(&world[FIRST_BONE + influence.joint], in_joint);
        sum = kr_vec3_add_scaled(sum, moved, influence.weight);
        total += influence.weight;
    }
    return kr_vec3_scale(sum, 1 / total);
}

static kr_snapshot draw(const kr_scene *scene, const kr_affine *world) {
    kr_snapshot snapshot = {.assets = &scene->assets, .bounds = kr_bounds_empty()};
    kr_evaluate_shapes(&snapshot, scene, world);
    return snapshot;
}

static kr_vec3 position_of(const kr_snapshot *snapshot, int vertex) {
    const kr_body *body = &snapshot->bodies.items[0];
    const float *position = kr_snapshot_mesh(snapshot, body)->vertices[vertex].position;
    return kr_affine_apply(&body->frame, kr_vec3_from_floats(position));
}

static kr_bounds measure(const kr_scene *scene, const kr_affine *world) {
    kr_bounds *by_node = kr_scene_node_bounds(scene, world);
    kr_bounds whole = kr_bounds_empty();
    for (int i = 0; i < NODES; i++) {
        whole = kr_bounds_join(whole, by_node[i]);
    }
    free(by_node);
    return whole;
}

static void check_poses(bool has_skin, kr_affine carrier, double tolerance) {
    for (int round = 0; round < ROUNDS; round++) {
        character c = random_character(has_skin);
        kr_scene scene = make_scene(&c);
        double weights[TARGETS] = {round % 2 * random_between(-1, 2), round % 3 * 0.5};
        kr_affine world[NODES];
        pose_at_random(carrier, weights, world);
        kr_snapshot snapshot = draw(&scene, world);
        kr_bounds measured = measure(&scene, world);
        kr_bounds wanted = kr_bounds_empty();
        assert_int_equal(snapshot.bodies.count, 1);
        for (int v = 0; v < VERTICES; v++) {
            kr_vec3 position = by_the_specification(&c, v, weights, world);
            assert_vec3_near(position_of(&snapshot, v), position, tolerance);
            assert_near(kr_bounds_distance(snapshot.bounds, position), 0, tolerance);
            assert_near(kr_bounds_distance(measured, position), 0, tolerance);
            wanted = kr_bounds_add(wanted, position);
        }
        if (has_skin) {
            assert_vec3_near(measured.low, wanted.low, tolerance);
            assert_vec3_near(measured.high, wanted.high, tolerance);
        }
        kr_snapshot_release(&snapshot);
        kr_scene_release(&scene);
    }
}

TEST(a_skin_takes_the_specifications_pose) {
    check_poses(true, kr_affine_identity(), 2e-5);
}

TEST(morph_targets_add_up_without_a_skin) {
    check_poses(false, kr_affine_identity(), 2e-5);
}

TEST(precision_does_not_depend_on_position_or_units) {
    check_poses(true, kr_affine_scaling(1, kr_vec3_make(5e6, 50, -4e7)), 2e-5);
    check_poses(true, kr_affine_scaling(1e-12, kr_vec3_splat(0)), 2e-17);
    check_poses(true, kr_affine_scaling(-1e15, kr_vec3_splat(0)), 2e10);
}

// With every joint moved alike, the skin moves as a rigid mesh would.
TEST(a_stretched_or_mirrored_skeleton_keeps_normals_and_winding) {
    for (int round = 0; round < ROUNDS; round++) {
        character c = random_character(true);
        kr_scene scene = make_scene(&c);
        kr_affine map = random_map(5);
        kr_affine world[NODES];
        pose_at_random(map, (double[TARGETS]){0}, world);
        for (int j = 0; j < JOINTS; j++) {
            world[FIRST_BONE + j] = kr_affine_compose(map, kr_affine_inverse(c.inverse_binds[j]));
        }
        kr_snapshot snapshot = draw(&scene, world);
        const kr_body *body = &snapshot.bodies.items[0];
        assert_true(kr_mat3_determinant(body->frame.linear) * kr_mat3_determinant(map.linear) > 0);
        kr_mat3 to_world = kr_mat3_transpose(kr_affine_inverse(body->frame).linear);
        kr_mat3 wanted = kr_mat3_transpose(kr_affine_inverse(map).linear);
        for (int v = 0; v < VERTICES; v++) {
            kr_vec3 own =
                kr_vec3_from_floats(kr_snapshot_mesh(&snapshot, body)->vertices[v].normal);
            assert_near(kr_vec3_length(own), 1, 1e-6);
            assert_vec3_near(kr_vec3_unit(kr_mat3_apply(&to_world, own)),
                             kr_vec3_unit(kr_mat3_apply(&wanted, c.normals[v])), 1e-5);
        }
        kr_snapshot_release(&snapshot);
        kr_scene_release(&scene);
    }
}

TEST(a_skeleton_that_vanishes_or_overflows_draws_nothing) {
    character c = random_character(true);
    kr_scene scene = make_scene(&c);
    const double scales[] = {0, 1e200, NAN};
    for (size_t i = 0; i < KR_COUNT(scales); i++) {
        kr_affine world[NODES];
        pose_at_random(kr_affine_identity(), (double[TARGETS]){0}, world);
        for (int j = 0; j < JOINTS; j++) {
            world[FIRST_BONE + j] = kr_affine_scaling(scales[i], kr_vec3_splat(1));
        }
        kr_snapshot snapshot = draw(&scene, world);
        assert_int_equal(snapshot.bodies.count + snapshot.deformed_meshes.count, 0);
        assert_true(kr_bounds_is_empty(measure(&scene, world)));
        kr_snapshot_release(&snapshot);
    }
    kr_scene_release(&scene);
}

RUN_TESTS(T(a_skin_takes_the_specifications_pose), T(morph_targets_add_up_without_a_skin),
          T(precision_does_not_depend_on_position_or_units),
          T(a_stretched_or_mirrored_skeleton_keeps_normals_and_winding),
          T(a_skeleton_that_vanishes_or_overflows_draws_nothing))
