// Linear blend skinning: Magnenat-Thalmann, Laperriere and Thalmann, "Joint-dependent local
// deformations for hand animation and object grasping", 1988.
#include "scene/deform.h"

#include "base/limits.h"

#include <float.h>
#include <string.h>

// x, y, z, and a fourth number that is always 0. Each is rounded alike on every instruction set.
typedef float vector __attribute__((vector_size(16)));
typedef int32_t vector_mask __attribute__((vector_size(16)));

// An affine map. The last column is its translation.
typedef struct {
    vector columns[4];
} matrix;

typedef struct {
    vector low, high;
} box;

static const box no_box = {{INFINITY, INFINITY, INFINITY, 0}, {-INFINITY, -INFINITY, -INFINITY, 0}};

static inline vector load(const float from[3]) {
    return (vector){from[0], from[1], from[2], 0};
}

static inline void store(vector v, float to[3]) {
    memcpy(to, &v, 3 * sizeof(float));
}

static inline vector choose(vector_mask mask, vector a, vector b) {
    return (vector)((mask & (vector_mask)a) | (~mask & (vector_mask)b));
}

static inline void enclose(box *around, vector point) {
    around->low = choose(around->low < point, around->low, point);
    around->high = choose(around->high > point, around->high, point);
}

static kr_bounds bounds_of(box around) {
    return (kr_bounds){kr_vec3_make(around.low[0], around.low[1], around.low[2]),
                       kr_vec3_make(around.high[0], around.high[1], around.high[2])};
}

static inline vector yzx(vector v) {
    return __builtin_shufflevector(v, v, 1, 2, 0, 3);
}

static inline vector cross(vector a, vector b) {
    return yzx(a * yzx(b) - yzx(a) * b);
}

// Zero stays zero, which for a normal means the face's own.
static inline vector unit(vector v) {
    vector squares = v * v;
    float square = squares[0] + squares[1] + squares[2];
    return square >= FLT_MIN && square <= FLT_MAX ? v * (1 / sqrtf(square)) : (vector){0};
}

static inline vector apply_linear(const matrix *m, const float v[3]) {
    return m->columns[0] * v[0] + m->columns[1] * v[1] + m->columns[2] * v[2];
}

// By the cofactors, which keep a normal square to a stretched surface.
static inline vector apply_to_normal(const matrix *m, const float n[3]) {
    const vector *c = m->columns;
    return cross(c[0], c[1] * n[2] - c[2] * n[1]) + cross(c[1], c[2]) * n[0];
}

static inline matrix blend(const kr_deformable *deformable, const matrix *palette, size_t vertex) {
    const kr_influence *next = &deformable->influences[deformable->starts[vertex]];
    const kr_influence *end = &deformable->influences[deformable->starts[vertex + 1]];
    const vector *own = palette[next->joint].columns;
    float weight = next->weight;
    matrix sum = {{own[0] * weight, own[1] * weight, own[2] * weight, own[3] * weight}};
    while (++next < end) {
        own = palette[next->joint].columns;
        weight = next->weight;
        sum.columns[0] += own[0] * weight;
        sum.columns[1] += own[1] * weight;
        sum.columns[2] += own[2] * weight;
        sum.columns[3] += own[3] * weight;
    }
    return sum;
}

// The target's joint lies that far along the x axis of the mesh's node.
static float morph_weight(const kr_deformation *deformation, const kr_affine *world,
                          size_t target) {
    const kr_affine *parent = &world[deformation->node];
    kr_vec3 axis = kr_mat3_apply(&parent->linear, kr_vec3_make(1, 0, 0));
    kr_vec3 offset =
        kr_vec3_subtract(world[deformation->first_morph + target].translation, parent->translation);
    double weight = kr_vec3_dot(offset, axis) / kr_vec3_dot(axis, axis);
    return fabs(weight) > 1e-9 ? (float)kr_clamp(weight, -1e9, 1e9) : 0;
}

static bool is_morphed(const kr_deformation *deformation, const kr_affine *world) {
    for (size_t i = 0; deformation->first_morph && i < deformation->deformable->targets.count;
         i++) {
        if (morph_weight(deformation, world, i) != 0) {
            return true;
        }
    }
    return false;
}

bool kr_deformation_is_idle(const kr_deformation *deformation, const kr_affine *world) {
    return !deformation->joints && !is_morphed(deformation, world);
}

// Leaves the normals at any length.
static void morph(const kr_deformation *deformation, const kr_affine *world, const kr_mesh *rest,
                  kr_vertex *vertices) {
    memcpy(vertices, rest->vertices, rest->vertex_count * sizeof *vertices);
    for (size_t t = 0; deformation->first_morph && t < deformation->deformable->targets.count;
         t++) {
        const kr_morph_target *target = &deformation->deformable->targets.items[t];
        float weight = morph_weight(deformation, world, t);
        for (size_t i = 0; weight != 0 && i < target->count; i++) {
            const kr_morph_delta *delta = &target->items[i];
            kr_vertex *vertex = &vertices[delta->vertex];
            store(load(vertex->position) + load(delta->position) * weight, vertex->position);
            store(load(vertex->normal) + load(delta->normal) * weight, vertex->normal);
        }
    }
}

// Each used joint's map from the asset's space to the world. The caller frees them.
static kr_affine *find_joint_maps(const kr_deformation *deformation, const kr_affine *world) {
    const kr_deformable *deformable = deformation->deformable;
    kr_affine *maps = kr_reallocate(NULL, deformation->joint_count, sizeof *maps);
    for (size_t i = 0; i < deformable->used_joints.count; i++) {
        uint32_t index = deformable->used_joints.items[i];
        const kr_skin_joint *joint = &deformation->joints[index];
        maps[index] = kr_affine_compose(kr_affine_compose(world[joint->node], joint->inverse_bind),
                                        deformable->to_file);
    }
    return maps;
}

// Floats keep their precision in a space about the mesh, wherever it is. Under a mirrored skeleton
// the space is mirrored too, so that within it the triangles keep their winding.
static bool choose_space(const kr_deformable *deformable, const kr_affine *maps,
                         kr_affine *to_world) {
    const kr_affine *main = &maps[deformable->main_joint];
    kr_bounds around = kr_bounds_empty();
    for (size_t i = 0; i < deformable->used_joints.count; i++) {
        const kr_affine *map = &maps[deformable->used_joints.items[i]];
        if (!kr_affine_is_within(map, KR_MAX_MAGNITUDE)) {
            return false;
        }
        kr_vec3 reach = kr_vec3_splat(kr_mat3_norm(map->linear));
        if (reach.x > 0) {
            around = kr_bounds_join(around, kr_bounds_around(map->translation, reach));
        }
    }
    if (kr_bounds_is_empty(around)) {
        return false;
    }
    *to_world = kr_bounds_working_space(around, main->translation);
    if (kr_mat3_determinant(main->linear) < 0) {
        to_world->linear.at[0][0] *= -1;
    }
    return true;
}

static matrix to_space(const kr_affine *map, const kr_affine *to_world) {
    matrix result = {0};
    for (int row = 0; row < 3; row++) {
        double scale = 1 / to_world->linear.at[row][row];
        for (int column = 0; column < 3; column++) {
            result.columns[column][row] = (float)(map->linear.at[row][column] * scale);
        }
        result.columns[3][row] =
            (float)((map->translation.at[row] - to_world->translation.at[row]) * scale);
    }
    return result;
}

// The joints' maps into the space that it chooses, or NULL. The caller frees them.
static matrix *make_palette(const kr_deformation *deformation, const kr_affine *world,
                            kr_affine *to_world) {
    const kr_deformable *deformable = deformation->deformable;
    kr_affine *maps = find_joint_maps(deformation, world);
    matrix *palette = NULL;
    if (choose_space(deformable, maps, to_world)) {
        palette = kr_allocate_aligned(deformation->joint_count, sizeof *palette);
        for (size_t i = 0; i < deformable->used_joints.count; i++) {
            uint32_t joint = deformable->used_joints.items[i];
            palette[joint] = to_space(&maps[joint], to_world);
        }
    }
    free(maps);
    return palette;
}

// `from` may be the vertices of `posed`.
static box skin(const kr_deformable *deformable, const matrix *palette, const kr_mesh *rest,
                const kr_vertex *from, kr_mesh *posed) {
    box around = no_box;
    for (size_t i = 0; i < rest->vertex_count; i++) {
        matrix map = blend(deformable, palette, i);
        vector position = apply_linear(&map, from[i].position) + map.columns[3];
        vector normal = unit(apply_to_normal(&map, from[i].normal));
        kr_vertex *to = &posed->vertices[i];
        store(position, to->position);
        store(normal, to->normal);
        memcpy(to->uv, rest->vertices[i].uv, sizeof to->uv);
        enclose(&around, position);
        if (rest->tangents) {
            store(unit(apply_linear(&map, rest->tangents[i])), posed->tangents[i]);
            posed->tangents[i][3] = rest->tangents[i][3];
        }
    }
    return around;
}

static box finish_unskinned(const kr_mesh *rest, kr_mesh *posed) {
    box around = no_box;
    for (size_t i = 0; i < rest->vertex_count; i++) {
        kr_vertex *vertex = &posed->vertices[i];
        store(unit(load(vertex->normal)), vertex->normal);
        enclose(&around, load(vertex->position));
    }
    if (rest->tangents) {
        memcpy(posed->tangents, rest->tangents, rest->vertex_count * sizeof *rest->tangents);
    }
    return around;
}

static kr_affine unskinned_to_world(const kr_deformation *deformation, const kr_affine *world) {
    return kr_affine_compose(kr_affine_compose(world[deformation->node], deformation->offset),
                             deformation->deformable->to_file);
}

// Vast morph targets can overflow a float.
static bool is_finite(const kr_mesh *mesh) {
    vector sum = {0};
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        vector position = load(mesh->vertices[i].position);
        sum += position * position;
    }
    return isfinite(sum[0] + sum[1] + sum[2]);
}

bool kr_deform(const kr_deformation *deformation, const kr_affine *world, const kr_mesh *rest,
               kr_mesh *posed, kr_affine *to_world) {
    const kr_vertex *from = rest->vertices;
    if (!deformation->joints || is_morphed(deformation, world)) {
        morph(deformation, world, rest, posed->vertices);
        from = posed->vertices;
        if (!is_finite(posed)) {
            return false;
        }
    }
    if (deformation->joints) {
        matrix *palette = make_palette(deformation, world, to_world);
        if (!palette) {
            return false;
        }
        posed->bounds = bounds_of(skin(deformation->deformable, palette, rest, from, posed));
        free(palette);
    } else {
        posed->bounds = bounds_of(finish_unskinned(rest, posed));
        *to_world = unskinned_to_world(deformation, world);
    }
    return kr_bounds_radius(kr_bounds_transform(to_world, posed->bounds)) <= KR_MAX_MAGNITUDE;
}

static void add_skinned_bounds(const kr_deformation *deformation, const kr_affine *world,
                               const kr_mesh *mesh, size_t step, kr_bounds *bounds) {
    const kr_deformable *deformable = deformation->deformable;
    kr_affine to_world;
    matrix *palette = make_palette(deformation, world, &to_world);
    if (!palette) {
        return;
    }
    box *boxes = kr_allocate_aligned(deformation->joint_count, sizeof *boxes);
    for (size_t i = 0; i < deformation->joint_count; i++) {
        boxes[i] = no_box;
    }
    for (size_t i = 0; i < mesh->vertex_count; i += step) {
        matrix map = blend(deformable, palette, i);
        enclose(&boxes[deformable->influences[deformable->starts[i]].joint],
                apply_linear(&map, mesh->vertices[i].position) + map.columns[3]);
    }
    for (size_t i = 0; i < deformation->joint_count; i++) {
        kr_bounds *own = &bounds[deformation->joints[i].node];
        *own = kr_bounds_join(*own, kr_bounds_transform(&to_world, bounds_of(boxes[i])));
    }
    free(boxes);
    free(palette);
}

void kr_deformation_add_bounds(const kr_deformation *deformation, const kr_affine *world,
                               const kr_mesh *rest, size_t step, kr_bounds *bounds) {
    kr_mesh morphed = *rest;
    if (is_morphed(deformation, world)) {
        morphed.vertices = kr_reallocate(NULL, rest->vertex_count, sizeof(kr_vertex));
        morph(deformation, world, rest, morphed.vertices);
    }
    bool is_sound = morphed.vertices == rest->vertices || is_finite(&morphed);
    if (is_sound && deformation->joints) {
        add_skinned_bounds(deformation, world, &morphed, step, bounds);
    } else if (is_sound) {
        box around = no_box;
        for (size_t i = 0; i < rest->vertex_count; i++) {
            enclose(&around, load(morphed.vertices[i].position));
        }
        kr_affine to_world = unskinned_to_world(deformation, world);
        bounds[deformation->node] = kr_bounds_join(
            bounds[deformation->node], kr_bounds_transform(&to_world, bounds_of(around)));
    }
    if (morphed.vertices != rest->vertices) {
        free(morphed.vertices);
    }
}
