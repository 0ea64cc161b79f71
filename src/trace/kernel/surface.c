// From hits to surface interactions: point, normal and material.
#include "trace/kernel/kernel.h"

// The error in a hit point, as a share of the numbers that went into it: the ray's, and the
// shape's along its normal. There is no absolute epsilon, so a scene's units never matter.
#define RAY_ERROR 0x1p-18F
#define SHAPE_ERROR 0x1p-20F

// One primitive's surface, in the space that it lies in. Normals have any length.
typedef struct {
    triples normal, true_normal;
    floats size; // of the primitive along the true normal, times that normal's length
    ints material;
} patch;

INLINE triples unit_shape_normal(const kr_solid *exact, unsigned kind, triples p, ints face) {
    if (kind == KR_SPHERE) {
        return p;
    }
    floats sign = pick((face & 1) != 0, splat(1), splat(-1));
    ints axis = face >> 1;
    triples flat = {keep(axis == 0, sign), keep(axis == 1, sign), keep(axis == 2, sign)};
    if (kind == KR_BOX) {
        return flat;
    }
    triples curved = {p.x, splat(0), p.z};
    if (kind != KR_CYLINDER) {
        floats from_axis = maximum(square_root(p.x * p.x + p.z * p.z), splat(1e-10F));
        curved = kind == KR_CONE ? (triples){p.x, from_axis * 0.5F, p.z}
                                 : add_scaled(p, curved, (float)(exact->tube - 1) / from_axis);
    }
    return pick3(face == KR_CURVED_FACE, curved, flat);
}

INLINE patch describe_solid(const kr_trace_group *group, size_t index, triples point, ints face) {
    const kr_trace_solid *solid = &group->solids[index];
    triples local = map_point(solid->inverse, point);
    triples normal = unmap_normal(
        solid->inverse, unit_shape_normal(&group->exact_solids[index], solid->kind, local, face));
    floats size = dot(magnitudes(normal), add(splat3(solid->reach), magnitudes(point)));
    return (patch){normal, normal, size, splat_int((int32_t)solid->material)};
}

INLINE patch pick_patch(mask first, patch a, patch b) {
    return (patch){pick3(first, a.normal, b.normal), pick3(first, a.true_normal, b.true_normal),
                   pick(first, a.size, b.size), pick_int(first, a.material, b.material)};
}

INLINE patch describe_cluster(const kr_trace_group *group, triples point, const hits *found,
                              mask active) {
    patch all =
        describe_solid(group, (size_t)found->primitive[first_lane(active)], point, found->face);
    active &= found->primitive != found->primitive[first_lane(active)];
    while (any(active)) {
        int32_t index = found->primitive[first_lane(active)];
        mask lanes = found->primitive == index;
        all = pick_patch(lanes, describe_solid(group, (size_t)index, point, found->face), all);
        active &= ~lanes;
    }
    return all;
}

// What does not change over a triangle.
typedef struct {
    triples normals[3], face;
    floats size;
    ints material;
} facet;

INLINE void measure_facet(facet *f, const triples points[3]) {
    triples face = cross(subtract(points[1], points[0]), subtract(points[2], points[0]));
    f->face = scale(face, 1 / largest_of(magnitudes(face))); // a tiny one would vanish when squared
    triples extent = add(add(magnitudes(points[0]), magnitudes(points[1])), magnitudes(points[2]));
    f->size = dot(magnitudes(f->face), extent);
}

INLINE triples blend_normals(const facet *f, const hits *found) {
    triples blend = scale(f->normals[0], 1 - found->u - found->v);
    blend = add_scaled(add_scaled(blend, f->normals[1], found->u), f->normals[2], found->v);
    return pick3(dot(blend, blend) > 1e-12F, blend, f->face);
}

INLINE void load_facet(facet *f, const kr_trace_group *group, int32_t index) {
    const kr_triangle *triangle = &group->mesh->triangles[group->bvh.order[index]];
    triples points[3];
#pragma GCC unroll 3
    for (int k = 0; k < 3; k++) {
        points[k] = splat3(group->mesh->vertices[triangle->corners[k]].position);
        f->normals[k] = splat3(group->mesh->vertices[triangle->corners[k]].normal);
    }
    f->material = splat_int((int32_t)triangle->material);
    measure_facet(f, points);
}

INLINE patch describe_triangles(const kr_trace_group *group, const hits *found, mask lanes) {
    const kr_mesh *mesh = group->mesh;
    int32_t first = found->primitive[first_lane(lanes)];
    facet f;
    if (!any(lanes & (found->primitive != first))) {
        load_facet(&f, group, first);
        return (patch){blend_normals(&f, found), f.face, f.size, f.material};
    }
    triples points[3];
    ints primitives = pick_int(lanes, found->primitive, splat_int(first));
    const float *rows[3][LANES];
    ints material = {0};
#pragma GCC unroll 8
    for (int lane = 0; lane < LANES; lane++) {
        const kr_triangle *triangle = &mesh->triangles[group->bvh.order[primitives[lane]]];
        material[lane] = (int32_t)triangle->material;
        for (int k = 0; k < 3; k++) {
            rows[k][lane] = (const float *)&mesh->vertices[triangle->corners[k]];
        }
    }
#pragma GCC unroll 3
    for (int k = 0; k < 3; k++) {
        points[k] = gather3(rows[k], offsetof(kr_vertex, position) / sizeof(float));
        f.normals[k] = gather3(rows[k], offsetof(kr_vertex, normal) / sizeof(float));
    }
    measure_facet(&f, points);
    return (patch){blend_normals(&f, found), f.face, f.size, material};
}

INLINE patch describe_body(const kr_trace_body *body, triples point, const hits *found,
                           mask lanes) {
    patch p = body->group->mesh
                  ? describe_triangles(body->group, found, lanes)
                  : describe_cluster(body->group, map_point(body->inverse, point), found, lanes);
    p.normal = unmap_normal(body->inverse, p.normal);
    p.true_normal = unmap_normal(body->inverse, p.true_normal);
    return p;
}

static patch describe_csg(const kr_trace_moment *moment, size_t index, const triples *point,
                          const hits *found, mask lanes) {
    const kr_csg *csg = &moment->csgs[index];
    const kr_trace_small_csg *small = &moment->small_csgs[index];
    patch p = {.normal = grey(splat(1))};
    triples reach = grey(splat(0)); // none if it is crossed in doubles
    FOR_EACH_LANE(lane, lanes) {
        const kr_solid *solid = &csg->leaves[found->primitive[lane]].solid;
        const kr_affine *inverse = &csg->inverses[found->primitive[lane]];
        kr_mat3 unmap = kr_mat3_transpose(inverse->linear);
        int face = found->face[lane] % FLIPPED_FACE;
        kr_vec3 local = kr_affine_apply(inverse, get_lane(point, lane));
        kr_vec3 outward = kr_vec3_unit(kr_mat3_apply(&unmap, kr_solid_normal(solid, local, face)));
        set_lane(&p.normal, lane, kr_vec3_scale(outward, found->face[lane] == face ? 1 : -1));
        p.material[lane] = (int32_t)solid->material;
        if (small->leaf_count > 0) {
            set_lane(&reach, lane,
                     kr_vec3_from_floats(small->leaves[found->primitive[lane]].reach));
        }
    }
    p.size = dot(magnitudes(p.normal), add(reach, magnitudes(*point)));
    p.true_normal = p.normal;
    return p;
}

INLINE patch describe_packet(const kr_trace_moment *moment, triples point, const hits *found,
                             mask active) {
    patch all = {point, point, splat(0), splat_int(0)}; // the first item replaces it
    for (bool first = true; any(active); first = false) {
        uint32_t item = (uint32_t)found->item[first_lane(active)];
        mask lanes = active & (found->item == (int32_t)item);
        patch p;
        if (item < moment->first_body) {
            p = describe_solid(&moment->top, item, point, found->face);
        } else if (item < moment->first_csg) {
            p = describe_body(&moment->bodies[item - moment->first_body], point, found, lanes);
        } else {
            triples copy = point; // so that the point can stay in registers
            p = describe_csg(moment, item - moment->first_csg, &copy, found, lanes);
        }
        all = first ? p : pick_patch(lanes, p, all);
        active &= ~lanes;
    }
    return all;
}

// `shrink` is one over the length of the true normal, which the clearance holds so far.
INLINE void finish_surfaces(interactions *at, floats distance, floats size, floats shrink) {
    floats error =
        RAY_ERROR * (largest_of(magnitudes(at->point)) + distance) + SHAPE_ERROR * size * shrink;
    at->normal = unit(at->normal);
    at->clearance = scale(at->clearance, shrink * error);
}

// A floor or a wall often fills a bundle. This gives the same bits as the general way, sooner.
INLINE bool describe_one_triangle(const kr_trace_moment *moment, const rays *packets,
                                  const floats *distances, const hits *found,
                                  interaction_batch *shaded) {
    uint32_t item = (uint32_t)found->item[0];
    if (item < moment->first_body || item >= moment->first_csg) {
        return false;
    }
    const kr_trace_body *body = &moment->bodies[item - moment->first_body];
    ints differing = splat_int(0);
    for (size_t p = 0; p < PACKETS; p++) {
        differing |= (found[p].item ^ (int32_t)item) | (found[p].primitive ^ found->primitive[0]);
    }
    if (!body->group->mesh || any(differing != 0)) {
        return false;
    }
    shaded->may_be_smooth = body->group->is_smooth;
    facet f;
    load_facet(&f, body->group, found->primitive[0]);
    triples true_normal = unmap_normal(body->inverse, f.face);
    floats shrink = inverse_length(true_normal);
    for (size_t p = 0; p < PACKETS; p++) {
        interactions *at = &shaded->at[p];
        at->point = point_at(&packets[p], distances[p]);
        at->normal = unmap_normal(body->inverse, blend_normals(&f, &found[p]));
        at->clearance = true_normal;
        at->material = f.material;
    }
    for (size_t p = 0; p < PACKETS; p++) {
        finish_surfaces(&shaded->at[p], distances[p], f.size, shrink);
    }
    return true;
}

void describe_surfaces(const kr_trace_moment *moment, const rays *packets, const floats *distances,
                       const hits *found, interaction_batch *shaded) {
    if (shaded->set == UINT64_MAX &&
        describe_one_triangle(moment, packets, distances, found, shaded)) {
        return;
    }
    floats sizes[PACKETS];
    shaded->may_be_smooth = moment->has_smooth_meshes;
    FOR_EACH_PACKET(p, shaded->set) {
        interactions *at = &shaded->at[p];
        at->point = point_at(&packets[p], distances[p]);
        patch all = describe_packet(moment, at->point, &found[p], lanes_of(shaded->set, p));
        at->normal = all.normal;
        at->clearance = all.true_normal;
        at->material = all.material;
        sizes[p] = all.size;
    }
    FOR_EACH_PACKET(p, shaded->set) { // on its own, so that the slow roots overlap
        interactions *at = &shaded->at[p];
        finish_surfaces(at, distances[p], sizes[p], inverse_length(at->clearance));
    }
}

void step_through_facets(trace_state *state, const hits *starts, const interaction_batch *met,
                         ray_set buried, shadow_batch *path, interactions *from) {
    memcpy(from, met->at, sizeof met->at);
    floats distances[PACKETS];
    hits found[PACKETS];
    interaction_batch exits;
    bool saw_backs = state->sees_backs;
    state->sees_backs = true;
    exits.set = find_nearest(state, path->packets, buried, distances, found);
    state->sees_backs = saw_backs;
    describe_surfaces(state->moment, path->packets, distances, found, &exits);
    FOR_EACH_PACKET(p, exits.set) {
        const interactions *exit = &exits.at[p];
        triples direction = path->packets[p].direction;
        mask lanes = lanes_of(exits.set, p) & (found[p].item == starts[p].item) &
                     (distances[p] < path->distances[p]) & (dot(exit->normal, direction) > 0);
        from[p].point = pick3(lanes, exit->point, from[p].point);
        from[p].clearance = pick3(lanes, exit->clearance, from[p].clearance);
        path->packets[p].origin = leave_surface(&from[p], direction);
        path->distances[p] -= keep(lanes, distances[p]);
    }
}
