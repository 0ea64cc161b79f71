#include "trace/attributes.h"

#include <assert.h>
#include <string.h>

// Over this step in a unit shape, its texture coordinates are taken to be linear.
#define SOLID_STEP 0x1p-9
// The least sine of the angle at which a mirror ray leaves a surface with a bent normal.
#define LEAST_RISE 0.02

static kr_affine affine_of(const float rows[3][4]) {
    kr_affine map;
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++) {
            map.linear.at[row][column] = rows[row][column];
        }
        map.translation.at[row] = rows[row][3];
    }
    return map;
}

// Takes a gradient back out of the space that `inverse` maps into.
static kr_vec3 unmap_gradient(const kr_affine *inverse, kr_vec3 gradient) {
    kr_vec3 sum = kr_vec3_splat(0);
    for (int row = 0; row < 3; row++) {
        sum = kr_vec3_add_scaled(sum, kr_mat3_row(&inverse->linear, row), gradient.at[row]);
    }
    return sum;
}

static void set_footprint(kr_trace_attributes *at, int set, const kr_trace_hit *hit) {
    for (int i = 0; i < 2; i++) {
        for (int axis = 0; axis < 2; axis++) {
            at->uvs[set].spans[i][axis] =
                (float)kr_vec3_dot(at->gradients[set][axis], hit->spans[i]);
        }
    }
}

static void repeat_first_set(kr_trace_attributes *at) {
    at->uvs[1] = at->uvs[0];
    memcpy(at->gradients[1], at->gradients[0], sizeof at->gradients[0]);
}

// `point` is in the space that `inverse` maps into. It is stretched to the scene's units, so that
// the pattern moves with its shape and has the same size on every shape.
static kr_vec3 find_noise_tint(const kr_trace_moment *moment, const kr_noise *noise,
                               const kr_trace_hit *hit, const kr_affine *inverse, kr_vec3 point) {
    double unit = moment->space.linear.at[0][0];
    kr_mat3 axes = kr_mat3_transpose(kr_affine_inverse(*inverse).linear);
    for (int axis = 0; axis < 3; axis++) {
        point.at[axis] *= unit * kr_vec3_length(kr_mat3_row(&axes, axis));
    }
    double width = sqrt(kr_vec3_length(kr_vec3_cross(hit->spans[0], hit->spans[1])));
    return kr_noise_tint(noise, point, unit * width);
}

// Returns the solid that a hit is on, and gives the map into its unit shape.
static const kr_solid *find_solid(const kr_trace_moment *moment, const kr_trace_hit *hit,
                                  kr_affine *inverse) {
    if (hit->item < moment->first_body) {
        *inverse = affine_of(moment->top.solids[hit->item].inverse);
        return &moment->top.exact_solids[hit->item];
    }
    if (hit->item >= moment->first_csg) {
        const kr_csg *csg = &moment->csgs[hit->item - moment->first_csg];
        *inverse = csg->inverses[hit->primitive];
        return &csg->leaves[hit->primitive].solid;
    }
    const kr_trace_body *body = &moment->bodies[hit->item - moment->first_body];
    *inverse = kr_affine_compose(affine_of(body->group->solids[hit->primitive].inverse),
                                 affine_of(body->inverse));
    return &body->group->exact_solids[hit->primitive];
}

static void describe_solid(const kr_trace_moment *moment, const kr_material *material,
                           const kr_trace_hit *hit, kr_trace_attributes *at) {
    kr_affine inverse;
    const kr_solid *solid = find_solid(moment, hit, &inverse);
    kr_vec3 point = kr_affine_apply(&inverse, hit->point);
    if (material->noise.size > 0) {
        at->noise_tint = find_noise_tint(moment, &material->noise, hit, &inverse, point);
    }
    if (!kr_material_has_maps(material) && material->texture == KR_NO_TEXTURE) {
        return;
    }
    kr_solid_texture_coordinates(solid, point, hit->face, at->uvs[0].middle);
    kr_vec3 gradients[2];
    for (int axis = 0; axis < 3; axis++) {
        kr_vec3 beside = point;
        beside.at[axis] += SOLID_STEP;
        float uv[2];
        kr_solid_texture_coordinates(solid, beside, hit->face, uv);
        for (int i = 0; i < 2; i++) {
            double change = uv[i] - at->uvs[0].middle[i];
            gradients[i].at[axis] = remainder(change, 1) / SOLID_STEP; // the short way round a seam
        }
    }
    for (int i = 0; i < 2; i++) {
        at->gradients[0][i] = unmap_gradient(&inverse, gradients[i]);
    }
    set_footprint(at, 0, hit);
    repeat_first_set(at);
}

// A point of a triangle.
typedef struct {
    const uint32_t *corners;
    float weights[3];
} barycentric;

static barycentric find_barycentric(const kr_trace_group *group, const kr_trace_hit *hit) {
    return (barycentric){group->mesh->triangles[group->bvh.order[hit->primitive]].corners,
                         {1 - hit->u - hit->v, hit->u, hit->v}};
}

// An attribute of every vertex: `count` floats, at the start of each `stride` bytes.
typedef struct {
    const void *first;
    size_t stride;
    int count;
} attribute;

static const float *attribute_at(attribute values, uint32_t vertex) {
    return (const float *)((const char *)values.first + vertex * values.stride);
}

static inline void interpolate(attribute values, const barycentric *place, float *result) {
    for (int i = 0; i < values.count; i++) {
        result[i] = 0;
        for (int k = 0; k < 3; k++) {
            result[i] += place->weights[k] * attribute_at(values, place->corners[k])[i];
        }
    }
}

static attribute uvs_of(const kr_mesh *mesh, int set) {
    if (set == 1 && mesh->second_uvs) {
        return (attribute){mesh->second_uvs, sizeof(float[2]), 2};
    }
    return (attribute){mesh->vertices->uv, sizeof(kr_vertex), 2};
}

static void describe_uvs(const kr_mesh *mesh, const barycentric *place, const kr_affine *inverse,
                         const kr_trace_hit *hit, kr_trace_attributes *at) {
    kr_vec3 corners[3];
    for (int k = 0; k < 3; k++) {
        corners[k] = kr_vec3_from_floats(mesh->vertices[place->corners[k]].position);
    }
    kr_vec3 to_second = kr_vec3_subtract(corners[1], corners[0]);
    kr_vec3 to_third = kr_vec3_subtract(corners[2], corners[0]);
    kr_vec3 normal = kr_vec3_cross(to_second, to_third);
    double squared = kr_vec3_dot(normal, normal);
    normal = kr_vec3_scale(normal, squared > 0 ? 1 / squared : 0);
    // The gradients of those two corners' weights.
    kr_vec3 second = unmap_gradient(inverse, kr_vec3_cross(to_third, normal));
    kr_vec3 third = unmap_gradient(inverse, kr_vec3_cross(normal, to_second));
    for (int set = 0; set < (mesh->second_uvs ? 2 : 1); set++) {
        attribute uvs = uvs_of(mesh, set);
        interpolate(uvs, place, at->uvs[set].middle);
        for (int axis = 0; axis < 2; axis++) {
            double first = attribute_at(uvs, place->corners[0])[axis];
            at->gradients[set][axis] = kr_vec3_add_scaled(
                kr_vec3_scale(second, attribute_at(uvs, place->corners[1])[axis] - first), third,
                attribute_at(uvs, place->corners[2])[axis] - first);
        }
        set_footprint(at, set, hit);
    }
    if (!mesh->second_uvs) {
        repeat_first_set(at);
    }
}

static void describe_tangent(const kr_mesh *mesh, const barycentric *place,
                             const kr_affine *inverse, kr_trace_attributes *at) {
    float own[4];
    interpolate((attribute){mesh->tangents, sizeof own, 4}, place, own);
    // The cofactors give the map out of the mesh's space, times this determinant.
    kr_vec3 rows[3];
    for (int row = 0; row < 3; row++) {
        rows[row] = kr_mat3_row(&inverse->linear, row);
    }
    double side = kr_vec3_dot(rows[0], kr_vec3_cross(rows[1], rows[2])) < 0 ? -1 : 1;
    for (int axis = 0; axis < 3; axis++) {
        kr_vec3 column = kr_vec3_cross(rows[(axis + 1) % 3], rows[(axis + 2) % 3]);
        at->tangent = kr_vec3_add_scaled(at->tangent, column, side * own[axis]);
    }
    at->handedness = own[3] < 0 ? -side : side;
}

static void describe_triangle(const kr_trace_moment *moment, const kr_material *material,
                              const kr_trace_hit *hit, kr_trace_attributes *at) {
    const kr_trace_body *body = &moment->bodies[hit->item - moment->first_body];
    const kr_mesh *mesh = body->group->mesh;
    kr_affine inverse = affine_of(body->inverse);
    barycentric place = find_barycentric(body->group, hit);
    describe_uvs(mesh, &place, &inverse, hit, at);
    if (mesh->colours) {
        at->has_colour = true;
        interpolate((attribute){mesh->colours, sizeof at->colour, 4}, &place, at->colour);
    }
    if (mesh->tangents) {
        describe_tangent(mesh, &place, &inverse, at);
    }
    if (material->noise.size > 0) {
        const kr_mesh *rest = body->group->rest ? body->group->rest->mesh : mesh;
        float point[3];
        interpolate((attribute){rest->vertices->position, sizeof(kr_vertex), 3}, &place, point);
        at->noise_tint =
            find_noise_tint(moment, &material->noise, hit, &inverse, kr_vec3_from_floats(point));
    }
}

void kr_trace_find_attributes(const kr_trace_moment *moment, const kr_material *material,
                              const kr_trace_hit *hit, kr_trace_attributes *at) {
    at->has_colour = false;
    memcpy(at->colour, (float[]){1, 1, 1, 1}, sizeof at->colour);
    at->tangent = kr_vec3_splat(0);
    at->handedness = 1;
    at->noise_tint = kr_vec3_splat(1);
    if (kr_trace_mesh_of(moment, hit->item)) {
        describe_triangle(moment, material, hit, at);
        return;
    }
    memset(at->uvs, 0, sizeof at->uvs);
    memset(at->gradients, 0, sizeof at->gradients);
    describe_solid(moment, material, hit, at);
}

void kr_trace_sample_map(const kr_trace_moment *moment, const kr_map *map,
                         const kr_trace_attributes *at, bool decoded, float rgba[4]) {
    if (!map->is_used) {
        memcpy(rgba, (float[]){1, 1, 1, 1}, sizeof(float[4]));
        return;
    }
    assert(map->uv_set < KR_UV_SETS);
    kr_footprint footprint = kr_map_transform(map, &at->uvs[map->uv_set]);
    kr_texture_sample(kr_trace_textures_get(moment->textures, map->texture, decoded), map->sampler,
                      &footprint, rgba);
}

float kr_trace_find_alpha(const kr_trace_moment *moment, const kr_material *material,
                          const kr_trace_attributes *at, float map_alpha) {
    if (material->alpha_mode == KR_ALPHA_OPAQUE) {
        return 1;
    }
    float alpha = map_alpha * at->colour[3];
    const kr_map *map = &material->maps[KR_MAP_OPACITY];
    if (map->is_used) {
        float opacity[4];
        kr_trace_sample_map(moment, map, at, false, opacity);
        alpha *= opacity[moment->snapshot->assets->textures.items[map->texture].alpha ? 3 : 1];
    }
    return (float)kr_material_cover(material, material->alpha * alpha);
}

float kr_trace_probe(const kr_trace_moment *moment, uint32_t material, const kr_trace_hit *hit,
                     float tint[3]) {
    const kr_material *source = &moment->snapshot->materials[material];
    const kr_trace_group *group = moment->bodies[hit->item - moment->first_body].group;
    barycentric place = find_barycentric(group, hit);
    kr_trace_attributes at; // maps and alpha read only what is set here
    memset(at.uvs, 0, sizeof at.uvs);
    for (int set = 0; set < KR_UV_SETS; set++) {
        interpolate(uvs_of(group->mesh, set), &place, at.uvs[set].middle);
    }
    at.colour[3] = 1;
    if (group->mesh->colours) {
        interpolate((attribute){group->mesh->colours, sizeof at.colour, 4}, &place, at.colour);
    }
    float base[4];
    kr_trace_sample_map(moment, &source->maps[KR_MAP_BASE_COLOUR], &at, true, base);
    for (int c = 0; c < 3; c++) {
        tint[c] = kr_trace_textures_encode(moment->textures, base[c]);
    }
    return kr_trace_find_alpha(moment, source, &at, base[3]);
}

// The unit vector along the part of `v` that lies in the surface; zero if there is none.
static kr_vec3 along_surface(kr_vec3 v, kr_vec3 normal) {
    return kr_vec3_unit(kr_vec3_add_scaled(v, normal, -kr_vec3_dot(v, normal)));
}

// The ways to the picture's right and to its top, which follow mirrored texture coordinates.
// Schüler, "Normal Mapping without Precomputed Tangents" (2006).
static void find_picture_axes(const kr_map *map, const kr_trace_attributes *at, kr_vec3 normal,
                              kr_vec3 axes[2]) {
    const kr_vec3 *gradients = at->gradients[map->uv_set];
    for (int axis = 0; axis < 2; axis++) {
        const float *row = map->transform[axis];
        kr_vec3 rising =
            kr_vec3_add_scaled(kr_vec3_scale(gradients[0], row[0]), gradients[1], row[1]);
        axes[axis] = along_surface(rising, normal);
    }
    axes[1] = kr_vec3_scale(axes[1], -1);
}

static kr_vec3 apply_normal_map(const kr_trace_moment *moment, const kr_map *map,
                                const kr_trace_attributes *at, kr_vec3 normal) {
    kr_vec3 axes[2];
    if (kr_vec3_largest(at->tangent) > 0) {
        axes[0] = along_surface(at->tangent, normal);
        axes[1] = kr_vec3_scale(kr_vec3_cross(normal, axes[0]), at->handedness);
    } else {
        find_picture_axes(map, at, normal, axes);
    }
    float texel[4];
    kr_trace_sample_map(moment, map, at, false, texel);
    kr_vec3 bent = kr_vec3_scale(normal, kr_max(2 * texel[2] - 1, 1e-3));
    for (int axis = 0; axis < 2; axis++) {
        bent = kr_vec3_add_scaled(bent, axes[axis], map->strength * (2 * texel[axis] - 1));
    }
    return kr_vec3_unit(bent);
}

// Blinn, "Simulation of Wrinkled Surfaces" (1978).
static kr_vec3 apply_bump_map(const kr_trace_moment *moment, const kr_map *map,
                              const kr_trace_attributes *at, kr_vec3 normal) {
    kr_vec3 axes[2];
    find_picture_axes(map, at, normal, axes);
    const kr_mipmap *mipmap = kr_trace_textures_get(moment->textures, map->texture, false);
    kr_footprint footprint = kr_map_transform(map, &at->uvs[map->uv_set]);
    int sizes[] = {mipmap->levels->width, mipmap->levels->height};
    kr_vec3 bent = normal;
    for (int axis = 0; axis < 2; axis++) {
        float heights[2][4];
        for (int side = 0; side < 2; side++) {
            kr_footprint beside = footprint;
            beside.middle[axis] += ((float)side - 0.5F) / (float)sizes[axis];
            kr_texture_sample(mipmap, map->sampler, &beside, heights[side]);
        }
        // The picture's second axis points down.
        double slope = (double)map->strength * sizes[0] * (heights[1][1] - heights[0][1]);
        bent = kr_vec3_add_scaled(bent, axes[axis], axis == 0 ? -slope : slope);
    }
    return kr_vec3_unit(bent);
}

kr_vec3 kr_trace_bend_normal(const kr_trace_moment *moment, const kr_map *normal_map,
                             const kr_map *bump_map, const kr_trace_attributes *at,
                             kr_vec3 normal) {
    if (normal_map->is_used) {
        normal = apply_normal_map(moment, normal_map, at, normal);
    }
    return bump_map->is_used ? apply_bump_map(moment, bump_map, at, normal) : normal;
}

kr_vec3 kr_trace_keep_normal_valid(kr_vec3 normal, kr_vec3 true_normal, kr_vec3 view) {
    kr_vec3 up = kr_vec3_scale(true_normal, kr_vec3_dot(true_normal, view) < 0 ? 1 : -1);
    kr_vec3 mirrored = kr_vec3_add_scaled(view, normal, -2 * kr_vec3_dot(view, normal));
    double rise = kr_vec3_dot(mirrored, up);
    if (rise >= LEAST_RISE) {
        return normal;
    }
    mirrored = kr_vec3_unit(kr_vec3_add_scaled(mirrored, up, LEAST_RISE - rise));
    kr_vec3 half = kr_vec3_unit(kr_vec3_subtract(mirrored, view));
    return kr_vec3_scale(half, kr_vec3_dot(normal, up) < 0 ? -1 : 1);
}
