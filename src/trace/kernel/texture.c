// The courses' textures, averaged over what a sample covers, and the sky.
#include "trace/kernel/whitted.h"

// Texture coordinates, and how they change over the length and the width of a sample's footprint.
typedef struct {
    floats u, v;
} coordinates;

typedef struct {
    coordinates middle, spans[2];
} footprints;

// As kr_solid_texture_coordinates, on a curved face.
INLINE coordinates map_curved_face(const kr_solid *solid, triples p) {
    floats from_axis = square_root(p.x * p.x + p.z * p.z);
    floats v = (1 - p.y) * 0.5F;
    if (solid->kind == KR_SPHERE) {
        v = 2 * turns_towards(from_axis, p.y);
    } else if (solid->kind == KR_TORUS) {
        v = 0.5F - turns_towards(p.y, from_axis - (float)(1 - solid->tube));
    }
    return (coordinates){0.5F + turns_towards(p.x, p.z), v};
}

static coordinates map_solid(const kr_solid *solid, triples point, int face) {
    if (face == KR_CURVED_FACE) {
        return map_curved_face(solid, point);
    }
    // A flat face's coordinates are linear in the point.
    float origin[2];
    kr_solid_texture_coordinates(solid, kr_vec3_splat(0), face, origin);
    coordinates mapped = {splat(origin[0]), splat(origin[1])};
    floats along[] = {point.x, point.y, point.z};
    for (int axis = 0; axis < 3; axis++) {
        float end[2];
        kr_solid_texture_coordinates(solid, kr_vec3_make(axis == 0, axis == 1, axis == 2), face,
                                     end);
        mapped.u += along[axis] * (end[0] - origin[0]);
        mapped.v += along[axis] * (end[1] - origin[1]);
    }
    return mapped;
}

// The short way round a seam.
INLINE floats unwrap(floats change) {
    return change - keep(change > 0.5F, splat(1)) + keep(change < -0.5F, splat(1));
}

INLINE spots map_spots(const float map[3][4], const spots *s) {
    return (spots){map_point(map, s->point),
                   {map_direction(map, s->spans[0]), map_direction(map, s->spans[1])}};
}

static footprints cover_solid(const kr_solid *solid, const float inverse[3][4],
                              const spots *outside, int face) {
    spots s = map_spots(inverse, outside);
    footprints f = {.middle = map_solid(solid, s.point, face)};
    for (int i = 0; i < 2; i++) {
        coordinates end = map_solid(solid, add(s.point, s.spans[i]), face);
        f.spans[i] = (coordinates){end.u - f.middle.u, end.v - f.middle.v};
        if (face == KR_CURVED_FACE) {
            f.spans[i] = (coordinates){unwrap(f.spans[i].u), unwrap(f.spans[i].v)};
        }
    }
    return f;
}

static footprints cover_triangle(const kr_trace_group *group, size_t index, const hits *found,
                                 const spots *s) {
    const kr_triangle *triangle = &group->mesh->triangles[group->bvh.order[index]];
    const kr_vertex *a = &group->mesh->vertices[triangle->corners[0]];
    const kr_vertex *b = &group->mesh->vertices[triangle->corners[1]];
    const kr_vertex *c = &group->mesh->vertices[triangle->corners[2]];
    floats w = 1 - found->u - found->v;
    footprints f = {.middle = {w * a->uv[0] + found->u * b->uv[0] + found->v * c->uv[0],
                               w * a->uv[1] + found->u * b->uv[1] + found->v * c->uv[1]}};
    triples to_b = subtract(splat3(b->position), splat3(a->position));
    triples to_c = subtract(splat3(c->position), splat3(a->position));
    triples normal = cross(to_b, to_c);
    normal = scale(normal, 1 / dot(normal, normal));
    for (int i = 0; i < 2; i++) {
        floats of_b = dot(cross(s->spans[i], to_c), normal);
        floats of_c = dot(cross(to_b, s->spans[i]), normal);
        f.spans[i] = (coordinates){of_b * (b->uv[0] - a->uv[0]) + of_c * (c->uv[0] - a->uv[0]),
                                   of_b * (b->uv[1] - a->uv[1]) + of_c * (c->uv[1] - a->uv[1])};
    }
    return f;
}

// For the primitive that one lane meets.
static footprints cover_primitive(const kr_trace_moment *moment, const hits *found, int lane,
                                  spots s) {
    uint32_t item = (uint32_t)found->item[lane];
    size_t index = (size_t)found->primitive[lane];
    int face = found->face[lane] % FLIPPED_FACE;
    const kr_trace_group *group = &moment->top;
    if (item >= moment->first_csg) {
        const kr_csg *csg = &moment->csgs[item - moment->first_csg];
        float inverse[3][4];
        kr_affine_to_floats(csg->inverses[index], inverse);
        return cover_solid(&csg->leaves[index].solid, inverse, &s, face);
    }
    if (item >= moment->first_body) {
        const kr_trace_body *body = &moment->bodies[item - moment->first_body];
        s = map_spots(body->inverse, &s);
        group = body->group;
    }
    return group->mesh
               ? cover_triangle(group, index, found, &s)
               : cover_solid(&group->exact_solids[index], group->solids[index].inverse, &s, face);
}

triples sample_textures(const kr_trace_moment *moment, const triples *view, floats width,
                        const hits *found, const interactions *at, mask active) {
    spots s = find_spots(*view, width, at);
    float colours[LANES][4];
    const float *rows[LANES];
    for (int lane = 0; lane < LANES; lane++) {
        static const float white[] = {1, 1, 1, 1};
        rows[lane] = white;
    }
    while (any(active)) {
        int leader = first_lane(active);
        mask lanes = active & (found->item == found->item[leader]) &
                     (found->primitive == found->primitive[leader]) &
                     (found->face == found->face[leader]);
        active &= ~lanes;
        const kr_mipmap *texture = moment->materials[at->material[leader]].texture;
        if (!texture) {
            continue;
        }
        footprints f = cover_primitive(moment, found, leader, s);
        FOR_EACH_LANE(lane, lanes) {
            kr_footprint own = {{f.middle.u[lane], f.middle.v[lane]},
                                {{f.spans[0].u[lane], f.spans[0].v[lane]},
                                 {f.spans[1].u[lane], f.spans[1].v[lane]}}};
            kr_mipmap_sample(texture, &own, colours[lane]);
            rows[lane] = colours[lane];
        }
    }
    return gather3(rows, 0);
}

static triples sample_panorama(const kr_picture *picture, float turn, triples d, mask active) {
    floats u = 0.5F + turns_towards(d.x, -d.z) + turn;
    floats v = 2 * turns_towards(square_root(d.x * d.x + d.z * d.z), d.y);
    float margin = 0.5F / (float)picture->height; // the poles do not wrap round
    v = minimum(maximum(v, splat(margin)), splat(1 - margin));
    float colours[LANES][4] = {{0}};
    const float *rows[LANES];
    for (int lane = 0; lane < LANES; lane++) {
        rows[lane] = colours[lane];
    }
    FOR_EACH_LANE(lane, active) {
        kr_picture_sample(picture, u[lane], v[lane], colours[lane]);
    }
    return gather3(rows, 0);
}

triples sample_sky(const kr_trace_moment *moment, const triples *direction, mask active) {
    if (moment->panorama) {
        return sample_panorama(moment->panorama, moment->sky_turn, *direction, active);
    }
    floats low = 1 - clamp_unit(direction->y);
    triples zenith = splat3(moment->zenith);
    return add_scaled(zenith, subtract(splat3(moment->background), zenith), low * low * low);
}
