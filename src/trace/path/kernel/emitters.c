// Glowing shapes as lights. A triangle is sampled by area. A solid is sampled in the space where it
// is a unit shape: a box by the area of the faces that are seen, and any other by direction, within
// the cone about its bounding ball.
#include "trace/path/kernel/kernel.h"

#include "trace/kernel/shapes.h"
#include "trace/kernel/torus.h"

// Each lane's kr_path_emitter.
typedef struct {
    triples origin, first, second;
    ints kind, item, primitive;
    rows own;
} emitters;

INLINE emitters load_emitters(const kr_path_moment *moment, ints indices) {
    rows own = find_rows(moment->emitters, sizeof(kr_path_emitter), indices);
    columns origin = COLUMNS(&own, kr_path_emitter, origin);
    columns first = COLUMNS(&own, kr_path_emitter, first);
    columns second = COLUMNS(&own, kr_path_emitter, second);
    return (emitters){origin.xyz,    first.xyz,      second.xyz, (ints)origin.w,
                      (ints)first.w, (ints)second.w, own};
}

INLINE floats triangle_pdf(const emitters *e, triples direction, floats distance) {
    return 2 * distance * distance / magnitude(dot(cross(e->first, e->second), direction));
}

// The square is folded into the triangle with little distortion (Heitz 2019).
INLINE void sample_triangles(const emitters *e, triples from, fractions random, hits *found,
                             light_sample *sample) {
    floats half = 0.5F * minimum(random.u, random.v);
    found->u = random.u - half;
    found->v = random.v - half;
    triples path =
        subtract(add_scaled(add_scaled(e->origin, e->first, found->u), e->second, found->v), from);
    sample->distance = square_root(dot(path, path));
    sample->direction = scale(path, 1 / sample->distance);
    sample->pdf = triangle_pdf(e, sample->direction, sample->distance);
}

// Solids, as a point sees them.
typedef struct {
    basis axes, inverse; // the second has the rows of the map into the unit shape
    floats tube;
    triples from;    // in the unit shape's space
    floats cone;     // one minus the cosine of its half angle
    floats density;  // see solid_pdf
    triples heights; // of the point above a box's faces; 0 for those that it does not see
    mask by_faces;
} solid_views;

INLINE triples into_basis(const basis *b, triples v) {
    return (triples){dot(b->x, v), dot(b->y, v), dot(b->z, v)};
}

INLINE solid_views view_solids(const emitters *e, triples from) {
    columns third = COLUMNS(&e->own, kr_path_emitter, third);
    triples across = cross(e->second, third.xyz);
    floats shrink = 1 / dot(e->first, across);
    solid_views s = {{e->first, e->second, third.xyz},
                     {scale(across, shrink), scale(cross(third.xyz, e->first), shrink),
                      scale(cross(e->first, e->second), shrink)},
                     .tube = third.w};
    s.from = into_basis(&s.inverse, subtract(from, e->origin));
    mask is_round = (e->kind == KR_SPHERE) | (e->kind == KR_TORUS);
    floats radius_squared = pick(is_round, splat(1), pick(e->kind == KR_BOX, splat(3), splat(2)));
    floats sine_squared = radius_squared / dot(s.from, s.from);
    s.cone = pick(sine_squared < 1, sine_squared / (1 + square_root(1 - sine_squared)), splat(2));
    s.heights = maximum3(subtract(magnitudes(s.from), grey(splat(1))), grey(splat(0)));
    floats height = s.heights.x + s.heights.y + s.heights.z;
    s.by_faces = (e->kind == KR_BOX) & (height > 0);
    s.density = magnitude(shrink) / pick(s.by_faces, 4 * height, 2 / INVERSE_PI * s.cone);
    return s;
}

// Of a direction that meets the solid at `distance`, and along which a unit of the shape's own
// space is `length` long.
INLINE floats solid_pdf(const solid_views *s, floats length, floats distance) {
    floats cubed = pick(s->by_faces, distance, length);
    return s->density * cubed * cubed * cubed;
}

// A face is chosen by the point's height above it, which is in proportion to how large it looks.
INLINE triples aim_at_faces(const solid_views *s, fractions random) {
    triples h = s->heights;
    floats along = random.u * (h.x + h.y + h.z);
    mask on_x = along < h.x;
    mask on_y = ~on_x & (along < h.x + h.y);
    floats start = keep(~on_x, h.x + keep(~on_y, h.y));
    floats a = 2 * stretch(along, start, pick(on_x, h.x, pick(on_y, h.y, h.z))) - 1;
    floats b = 2 * random.v - 1;
    triples side = {flip_by(splat(1), s->from.x), flip_by(splat(1), s->from.y),
                    flip_by(splat(1), s->from.z)};
    triples point = pick3(on_x, (triples){side.x, a, b},
                          pick3(on_y, (triples){a, side.y, b}, (triples){a, b, side.z}));
    return unit(subtract(point, s->from));
}

// Where the rays first cross their tori, or NaN.
static floats cross_tori(const rays *local, floats tubes, mask lanes) {
    floats distances = splat(NAN);
    while (any(lanes)) {
        float tube = tubes[first_lane(lanes)];
        mask alike = lanes & (tubes == tube);
        torus_path path;
        if (divide_torus_path(&path, local, tube, splat(1e30F), alike)) {
            floats distance;
            mask met = find_torus_crossing(&path, false, &distance);
            distances = pick(alike & met, distance, distances);
        }
        lanes &= ~alike;
    }
    return distances;
}

// Where the rays first cross their unit shapes, or NaN.
INLINE floats cross_solids(const rays *local, ints kinds, floats tubes, mask lanes, ints *faces) {
    floats distances = cross_tori(local, tubes, lanes & (kinds == KR_TORUS));
    *faces = splat_int(KR_CURVED_FACE);
    for (int32_t kind = 0; kind < KR_TORUS; kind++) {
        mask alike = lanes & (kinds == kind);
        if (any(alike)) {
            chords inside = cross_convex((unsigned)kind, local);
            alike &= (inside.in <= inside.out) & (inside.out > 0);
            distances = pick(alike, pick(inside.in > 0, inside.in, inside.out), distances);
            *faces =
                pick_int(alike, pick_int(inside.in > 0, inside.in_face, inside.out_face), *faces);
        }
    }
    return distances;
}

static void sample_solids(const emitters *e, const triples *from, fractions random, mask lanes,
                          hits *found, light_sample *sample) {
    solid_views s = view_solids(e, *from);
    basis frame = basis_about(unit(subtract(grey(splat(1e-9F)), s.from)));
    floats drop = random.u * s.cone;
    triples way = scale(circle_point(random.v), square_root(drop * (2 - drop)));
    way.z = 1 - drop;
    rays local = {s.from, out_of_basis(&frame, way)};
    if (any(lanes & s.by_faces)) {
        local.direction = pick3(s.by_faces, aim_at_faces(&s, random), local.direction);
    }
    floats distance = cross_solids(&local, e->kind, s.tube, lanes, &found->face);
    triples direction = out_of_basis(&s.axes, local.direction);
    floats length = square_root(dot(direction, direction));
    sample->direction = pick3(lanes, scale(direction, 1 / length), sample->direction);
    sample->distance = pick(lanes, distance * length, sample->distance);
    sample->pdf = pick(lanes, solid_pdf(&s, length, distance * length), sample->pdf);
}

void sample_emitters(const kr_path_moment *moment, const light_query *query, mask lanes,
                     light_sample *sample) {
    const triples *from = &query->from;
    fractions random = query->random;
    emitters e = load_emitters(moment, query->light);
    hits found = {.item = e.item, .primitive = e.primitive};
    sample_triangles(&e, *from, random, &found, sample);
    mask are_solids = lanes & (e.kind != KR_PATH_TRIANGLE);
    if (any(are_solids)) {
        sample_solids(&e, from, random, are_solids, &found, sample);
    }
    sample->pdf = minimum(sample->pdf * query->chance, splat(UNMATCHED_PDF / 2));
    lanes &= (sample->distance > 0) & (sample->pdf > 0);
    columns radiance = COLUMNS(&e.own, kr_path_emitter, radiance);
    triples point = add_scaled(*from, sample->direction, sample->distance);
    triples share = find_emission(moment, &found, &point, (ints)radiance.w, lanes);
    sample->light = keep3(lanes, scale(multiply(radiance.xyz, share), 1 / sample->pdf));
    // The shadow ray must not meet the emitter, even where it grazes a ball.
    sample->distance = sample->distance * (1 - 0x1p-9F) - 0x1p-17F * largest_of(magnitudes(point));
}

// Returns the emitters' count if the shape is none of them.
static size_t find_emitter(const kr_path_moment *moment, uint32_t item, uint32_t primitive) {
    size_t count = moment->emitter_tree.count;
    size_t first = 0;
    uint64_t key = kr_path_emitter_key(item, primitive);
    for (size_t left = count; left > 1; left -= left / 2) {
        first += moment->emitter_keys[first + left / 2] > key ? 0 : left / 2;
    }
    return moment->emitter_keys[first] == key ? first : count;
}

floats find_emitter_pdf(const path_state *state, size_t p, mask lanes) {
    const kr_path_moment *moment = state->moment;
    const kr_light_tree *tree = &moment->emitter_tree;
    const path_bundle *bundle = &state->bundle;
    const paths *own = &bundle->paths[p];
    ints indices = splat_int(0);
    ints leaves = splat_int(0);
    FOR_EACH_LANE(lane, lanes) {
        size_t index = find_emitter(moment, (uint32_t)bundle->found[p].item[lane],
                                    (uint32_t)bundle->found[p].primitive[lane]);
        if (index < tree->count) {
            indices[lane] = (int32_t)index;
            leaves[lane] = (int32_t)tree->leaves[index];
        }
    }
    emitters e = load_emitters(moment, indices);
    triples direction = bundle->packets[p].direction;
    triples from = point_at(&bundle->packets[p], -own->gap);
    floats distance = own->gap + bundle->distances[p];
    floats pdf = triangle_pdf(&e, direction, distance);
    mask are_solids = lanes & (e.kind != KR_PATH_TRIANGLE);
    if (any(are_solids)) {
        solid_views s = view_solids(&e, from);
        floats length = inverse_length(into_basis(&s.inverse, direction));
        pdf = pick(are_solids, solid_pdf(&s, length, distance), pdf);
    }
    pdf = minimum(pdf * find_light_chance(tree, &from, &own->normal, leaves),
                  splat(UNMATCHED_PDF / 2));
    return keep(leaves > 0, pdf);
}
