// From hits to what shading needs: point, normal, material and texture coordinates.
#include "trace/kernel/kernel.h"

// The error in a hit point, as a share of the numbers that went into it: the ray's, and the
// shape's along its normal. There is no absolute epsilon, so a scene's units never matter.
#define RAY_ERROR 0x1p-18F
#define SHAPE_ERROR 0x1p-20F

// One primitive's surface, in the space that it lies in. Normals have any length.
typedef struct {
    triples normal, true_normal;
    floats size; // of the primitive along the true normal, times that normal's length
    uint32_t material;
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

static void map_solid(const kr_solid *solid, kr_vec3 point, int face, unsigned lane,
                      surfaces *out) {
    float uv[2];
    kr_solid_texture_coordinates(solid, point, face, uv);
    out->u[lane] = uv[0];
    out->v[lane] = uv[1];
}

INLINE patch describe_solid(const kr_trace_frame *frame, const kr_trace_group *group, size_t index,
                            triples point, const hits *found, mask lanes, surfaces *out) {
    const kr_trace_solid *solid = &group->solids[index];
    const kr_solid *exact = &group->exact_solids[index];
    triples local = map_point(solid->inverse, point);
    if (frame->materials[solid->material].texture) {
        triples copy = local;
        FOR_EACH_LANE(lane, lanes) {
            map_solid(exact, get_lane(&copy, lane), found->face[lane], lane, out);
        }
    }
    triples normal =
        unmap_normal(solid->inverse, unit_shape_normal(exact, solid->kind, local, found->face));
    floats size = dot(magnitudes(normal), add(splat3(solid->reach), magnitudes(point)));
    return (patch){normal, normal, size, solid->material};
}

INLINE patch describe_triangle(const kr_trace_frame *frame, const kr_trace_group *group,
                               size_t index, const hits *found, mask lanes, surfaces *out) {
    const kr_triangle *triangle = &group->mesh->triangles[group->tree.bvh.order[index]];
    const kr_vertex *a = &group->mesh->vertices[triangle->corners[0]];
    const kr_vertex *b = &group->mesh->vertices[triangle->corners[1]];
    const kr_vertex *c = &group->mesh->vertices[triangle->corners[2]];
    floats u = found->u;
    floats v = found->v;
    floats w = 1 - u - v;
    if (frame->materials[triangle->material].texture) {
        out->u = pick(lanes, w * a->uv[0] + u * b->uv[0] + v * c->uv[0], out->u);
        out->v = pick(lanes, w * a->uv[1] + u * b->uv[1] + v * c->uv[1], out->v);
    }
    triples pa = splat3(a->position);
    triples pb = splat3(b->position);
    triples pc = splat3(c->position);
    triples face = cross(subtract(pb, pa), subtract(pc, pa));
    face = scale(face, 1 / largest_of(magnitudes(face))); // a tiny one would vanish when squared
    triples blend = add_scaled(add_scaled(scale(splat3(a->normal), w), splat3(b->normal), u),
                               splat3(c->normal), v);
    triples extent = add(add(magnitudes(pa), magnitudes(pb)), magnitudes(pc));
    return (patch){pick3(dot(blend, blend) > 1e-12F, blend, face), face,
                   dot(magnitudes(face), extent), triangle->material};
}

INLINE patch describe_body(const kr_trace_frame *frame, const kr_trace_body *body, size_t primitive,
                           const hits *found, mask lanes, surfaces *out) {
    patch p = body->group->mesh
                  ? describe_triangle(frame, body->group, primitive, found, lanes, out)
                  : describe_solid(frame, body->group, primitive,
                                   map_point(body->inverse, out->point), found, lanes, out);
    p.normal = unmap_normal(body->inverse, p.normal);
    p.true_normal = unmap_normal(body->inverse, p.true_normal);
    return p;
}

static patch describe_csg(const kr_trace_frame *frame, const kr_csg *csg, size_t leaf,
                          const hits *found, mask lanes, surfaces *out) {
    const kr_solid *solid = &csg->leaves[leaf].solid;
    kr_mat3 unmap = kr_mat3_transpose(csg->inverses[leaf].linear);
    triples normal = grey(splat(1));
    FOR_EACH_LANE(lane, lanes) {
        int face = found->face[lane] % FLIPPED_FACE;
        kr_vec3 local = kr_affine_apply(&csg->inverses[leaf], get_lane(&out->point, lane));
        kr_vec3 outward = kr_vec3_unit(kr_mat3_apply(&unmap, kr_solid_normal(solid, local, face)));
        set_lane(&normal, lane, kr_vec3_scale(outward, found->face[lane] == face ? 1 : -1));
        if (frame->materials[solid->material].texture) {
            map_solid(solid, local, face, lane, out);
        }
    }
    return (patch){normal, normal, splat(0), solid->material}; // crossed in doubles
}

void describe_surfaces(const kr_trace_frame *frame, const rays *packet, const hits *found,
                       mask active, surfaces *described) {
    described->point = point_at(packet, found->distance);
    described->u = described->v = splat(0);
    triples normal = grey(splat(1));
    triples true_normal = normal;
    floats size = splat(0);
    ints material = splat_int(0);
    while (any(active)) {
        int leader = first_lane(active);
        uint32_t item = (uint32_t)found->item[leader];
        size_t primitive = (size_t)found->primitive[leader];
        mask lanes =
            active & (found->item == (int32_t)item) & (found->primitive == (int32_t)primitive);
        patch p;
        if (item < frame->first_body) {
            p = describe_solid(frame, &frame->top, item, described->point, found, lanes, described);
        } else if (item < frame->first_csg) {
            p = describe_body(frame, &frame->bodies[item - frame->first_body], primitive, found,
                              lanes, described);
        } else {
            p = describe_csg(frame, &frame->csgs[item - frame->first_csg], primitive, found, lanes,
                             described);
        }
        normal = pick3(lanes, p.normal, normal);
        true_normal = pick3(lanes, p.true_normal, true_normal);
        size = pick(lanes, p.size, size);
        material = pick_int(lanes, splat_int((int32_t)p.material), material);
        active &= ~lanes;
    }
    floats shrink = inverse_length(true_normal);
    floats error = RAY_ERROR * (largest_of(magnitudes(described->point)) + found->distance) +
                   SHAPE_ERROR * size * shrink;
    described->normal = unit(normal);
    described->clearance = scale(true_normal, shrink * error);
    described->material = material;
}
