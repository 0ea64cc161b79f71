// What a bundle meets: the nearest surfaces, or all that lies between it and a light.
// A ray's result never depends on the other rays, nor on the order in which leaves are visited.
#include "trace/kernel/csg.h"
#include "trace/kernel/torus.h"
#include "trace/kernel/walk.h"

// A mesh of this many triangles is quicker tested whole than walked.
enum { FEW_TRIANGLES = 4 };

typedef struct {
    ray_frames views[PACKETS]; // of the rays in the mesh being walked
    const floats *limits;
    floats *distances; // the same, to be shortened; NULL for shadows
    hits *found;
    triples *shares; // for shadows
    floats *gaps;    // for occlusion: the limits, which opaque surfaces shorten. Otherwise NULL
    ray_set active;
    trace_state *state;
    const kr_trace_cover *covers; // the moment's
    const kr_trace_group *group;  // being walked
    int32_t item;                 // of the top level, being tested
} search;

// Ties go to the shape that was declared first.
INLINE mask record_hits(search *s, size_t p, mask lanes, floats distance, int32_t primitive,
                        ints face) {
    hits *found = &s->found[p];
    floats best = s->distances[p];
    mask earlier =
        (s->item < found->item) | ((s->item == found->item) & (primitive < found->primitive));
    mask nearer = lanes & (distance > 0) & ((distance < best) | ((distance == best) & earlier));
    s->distances[p] = pick(nearer, distance, best);
    found->item = pick_int(nearer, splat_int(s->item), found->item);
    found->primitive = pick_int(nearer, splat_int(primitive), found->primitive);
    found->face = pick_int(nearer, face, found->face);
    return nearer;
}

INLINE const kr_trace_cover *cover_of(const search *s, uint32_t material) {
    return &s->covers[material];
}

INLINE bool hides_back_faces(const search *s, uint32_t material) {
    return cover_of(s, material)->hides_back && !s->state->sees_backs;
}

INLINE mask crosses_before_light(const search *s, size_t p, mask lanes, floats distance) {
    return lanes & (distance > 0) & (distance < s->limits[p]);
}

INLINE void stop_light(search *s, size_t p, mask crossing, floats distance) {
    if (s->gaps) {
        s->gaps[p] = pick(crossing, distance, s->gaps[p]);
    } else {
        s->active &= ~set_of(crossing, p);
    }
}

INLINE void tint_light(search *s, size_t p, mask crossing, floats distance, triples tint) {
    if (s->gaps) {
        floats far = distance * (1 / s->state->moment->occlusion);
        tint = add_scaled(tint, subtract(grey(splat(1)), tint), far * far);
    }
    s->shares[p] = pick3(crossing, multiply(s->shares[p], tint), s->shares[p]);
}

// What gets past a surface that covers only a share of each ray.
INLINE triples pass_holes(triples transmittance, floats alpha) {
    return add_scaled(grey(1 - alpha), transmittance, alpha);
}

INLINE void dim_light(search *s, size_t p, mask lanes, floats distance, uint32_t material) {
    const kr_trace_cover *cover = cover_of(s, material);
    mask crossing = crosses_before_light(s, p, lanes, distance);
    if (cover->is_clear || cover->has_holes) {
        tint_light(s, p, crossing, distance,
                   pass_holes(splat3(cover->transmittance), splat(cover->alpha)));
    } else {
        stop_light(s, p, crossing, distance);
    }
}

// Returns a triangle's alphas where the rays cross it, and gives its tints there.
static floats probe_triangle(const search *s, const triangle_test *test, mask lanes, uint32_t index,
                             uint32_t material, triples *tints) {
    floats share = 1 / (test->sides[0] + test->sides[1] + test->sides[2]);
    floats alphas = splat(0);
    *tints = grey(splat(0));
    FOR_EACH_LANE(lane, lanes) {
        kr_trace_hit hit = {(uint32_t)s->item, index, .u = test->sides[1][lane] * share[lane],
                            .v = test->sides[2][lane] * share[lane]};
        float tint[3];
        alphas[lane] = kr_trace_probe(s->state->moment, material, &hit, tint);
        set_lane(tints, lane, kr_vec3_from_floats(tint));
    }
    return alphas;
}

// The test is passed by value, so that the usual path keeps it in registers.
__attribute__((noinline)) static void dim_light_by_maps(search *s, size_t p, triangle_test test,
                                                        floats distance, uint32_t index,
                                                        uint32_t material) {
    const kr_trace_cover *cover = cover_of(s, material);
    mask crossing = crosses_before_light(s, p, test.inside & lanes_of(s->active, p), distance);
    triples tints;
    floats alphas = probe_triangle(s, &test, crossing, index, material, &tints);
    mask solid = cover->is_clear ? splat_int(0) : alphas >= 1;
    stop_light(s, p, crossing & solid, distance);
    tint_light(s, p, crossing & ~solid, distance,
               pass_holes(multiply(splat3(cover->transmittance), tints), alphas));
}

// Returns the rays that meet the triangle outside its holes, and may have no nearer hit.
__attribute__((noinline)) static mask skip_holes(const search *s, size_t p, triangle_test test,
                                                 floats distance, uint32_t index,
                                                 uint32_t material) {
    mask lanes = test.inside & (distance > 0) & (distance <= s->distances[p]);
    triples tints;
    return probe_triangle(s, &test, lanes, index, material, &tints) > 0;
}

static void meet_torus(search *s, const rays *packets, ray_set set, const kr_trace_group *group,
                       uint32_t index) {
    const kr_solid *torus = &group->exact_solids[index];
    FOR_EACH_PACKET(p, set) {
        rays local = map_rays(group->solids[index].inverse, &packets[p]);
        torus_path path;
        // The nearest hit must not depend on what has been met before it.
        floats limit = s->distances ? splat(FARTHEST) : s->limits[p];
        if (!divide_torus_path(&path, &local, (float)torus->tube, limit, lanes_of(set, p))) {
            continue;
        }
        floats distance = 0.5F * limit; // a shadow needs only the count of crossings
        if (s->distances) {
            mask lanes =
                find_torus_crossing(&path, hides_back_faces(s, torus->material), &distance);
            record_hits(s, p, lanes, distance, (int32_t)index, splat_int(KR_CURVED_FACE));
        } else if (s->gaps) {
            find_torus_crossing(&path, false, &distance);
        }
        for (int i = 0; !s->distances && i < TORUS_STRETCHES; i++) {
            dim_light(s, p, path.inside[i] ^ path.inside[i + 1], distance, torus->material);
        }
    }
}

static void meet_crossing(search *s, size_t ray, kr_crossing crossing, bool entering,
                          int32_t primitive, uint32_t material) {
    mask lanes = lane_numbers() == (int32_t)(ray % LANES);
    floats distance = splat((float)crossing.distance);
    if (!s->distances) {
        dim_light(s, ray / LANES, lanes, distance, material);
    } else if (entering || !hides_back_faces(s, material)) {
        record_hits(s, ray / LANES, lanes, distance, primitive, splat_int(crossing.face));
    }
}

// Returns the rays that it cannot decide.
static ray_set meet_small_csg(search *s, const rays *packets, ray_set set,
                              const kr_trace_small_csg *csg) {
    ray_set doubtful = 0;
    FOR_EACH_PACKET(p, set) {
        csg_chords all;
        cross_csg_leaves(csg, &packets[p], &all);
        doubtful |= set_of(find_close_crossings(&all, csg->leaf_count), p);
        for (size_t i = 0; i < 2 * csg->leaf_count; i++) {
            const chords *own = &all.leaves[i / 2];
            bool leaving = i % 2;
            floats distance = leaving ? own->out : own->in;
            mask lanes = lanes_of(set & ~doubtful, p) & (distance > 0) & (distance <= s->limits[p]);
            if (!any(lanes)) {
                continue;
            }
            mask alike;
            lanes &= crosses_whole(csg, &all, i / 2, distance, &alike);
            uint32_t material = csg->leaves[i / 2].material;
            if (!s->distances) {
                dim_light(s, p, lanes, distance, material);
                continue;
            }
            lanes &= hides_back_faces(s, material) ? (leaving ? ~alike : alike) : lanes;
            record_hits(s, p, lanes, distance, (int32_t)(i / 2),
                        (leaving ? own->out_face : own->in_face) + (~alike & FLIPPED_FACE));
        }
    }
    return set & doubtful;
}

// geom crosses a tree one ray at a time, in doubles, so that coincident faces cancel.
static void meet_csg(search *s, const rays *packets, ray_set set, const kr_csg *csg) {
    FOR_EACH_RAY(ray, set) {
        size_t count =
            kr_csg_cross(csg, get_ray(&packets[ray / LANES], ray % LANES), &s->state->csg);
        for (size_t i = 0; i < count; i++) {
            kr_csg_crossing crossing = s->state->csg.crossings[i];
            crossing.at.face += crossing.enters_leaf == crossing.enters_whole ? 0 : FLIPPED_FACE;
            meet_crossing(s, ray, crossing.at, crossing.enters_whole, (int32_t)crossing.leaf,
                          csg->leaves[crossing.leaf].solid.material);
        }
    }
}

INLINE void meet_convex(search *s, const rays *packets, ray_set set, const kr_trace_solid *solid,
                        unsigned kind, uint32_t index, bool shadow) {
    FOR_EACH_PACKET(p, set) {
        rays local = map_rays(solid->inverse, &packets[p]);
        chords inside = cross_convex(kind, &local);
        mask lanes = lanes_of(set, p) & (inside.in <= inside.out);
        if (shadow) {
            dim_light(s, p, lanes, inside.in, solid->material);
            dim_light(s, p, lanes, inside.out, solid->material);
            continue;
        }
        mask outside = inside.in > 0;
        lanes &= hides_back_faces(s, solid->material) ? outside : lanes;
        record_hits(s, p, lanes, pick(outside, inside.in, inside.out), (int32_t)index,
                    pick_int(outside, inside.in_face, inside.out_face));
    }
}

// A loop for each kind keeps the choice out of it.
INLINE void meet_solid(search *s, const rays *packets, ray_set set, const kr_trace_group *group,
                       uint32_t index, bool shadow) {
    const kr_trace_solid *solid = &group->solids[index];
    if (solid->kind == KR_SPHERE) {
        meet_convex(s, packets, set, solid, KR_SPHERE, index, shadow);
    } else if (solid->kind == KR_BOX) {
        meet_convex(s, packets, set, solid, KR_BOX, index, shadow);
    } else if (solid->kind == KR_CYLINDER) {
        meet_convex(s, packets, set, solid, KR_CYLINDER, index, shadow);
    } else if (solid->kind == KR_CONE) {
        meet_convex(s, packets, set, solid, KR_CONE, index, shadow);
    } else {
        meet_torus(s, packets, set, group, index);
    }
}

INLINE void meet_triangle(search *s, const rays *packets, ray_set set, uint32_t index,
                          bool shadow) {
    const kr_trace_triangles *leaf = &s->group->leaves[index / KR_BVH_WIDTH];
    uint32_t slot = index % KR_BVH_WIDTH;
    uint32_t material = leaf->materials[slot];
    const kr_trace_cover *cover = cover_of(s, material);
    triples corners[3];
#pragma GCC unroll 3
    for (int k = 0; k < 3; k++) {
        const float(*own)[KR_BVH_WIDTH] = leaf->corners[k];
        corners[k] = (triples){splat(own[0][slot]), splat(own[1][slot]), splat(own[2][slot])};
    }
    triples normal = cross(subtract(corners[2], corners[1]), subtract(corners[0], corners[2]));
    FOR_EACH_PACKET(p, set) {
        triangle_test test = test_triangles(corners, &s->views[p]);
        mask lanes = lanes_of(set, p) & test.inside;
        if (!any(lanes)) {
            continue;
        }
        floats facing = dot(normal, packets[p].direction);
        floats distance = dot(normal, subtract(corners[0], packets[p].origin)) / facing;
        if (shadow) {
            lanes &= cover->is_open_behind ? facing > 0 : lanes;
            lanes &=
                cover->is_clear || cover->has_holes ? claim_shared_edges(corners, &test) : lanes;
            if (cover->is_mapped) {
                test.inside = lanes;
                dim_light_by_maps(s, p, test, distance, index, material);
            } else {
                dim_light(s, p, lanes, distance, material);
            }
            continue;
        }
        lanes &= hides_back_faces(s, material) ? facing < 0 : lanes;
        if (cover->has_holes) {
            test.inside = lanes;
            lanes = skip_holes(s, p, test, distance, index, material);
        }
        mask nearer = record_hits(s, p, lanes, distance, (int32_t)index, splat_int(0));
        floats share = 1 / (test.sides[0] + test.sides[1] + test.sides[2]);
        s->found[p].u = pick(nearer, test.sides[1] * share, s->found[p].u);
        s->found[p].v = pick(nearer, test.sides[2] * share, s->found[p].v);
    }
}

// Tests each ray against all of a leaf's triangles at once. Returns a bit for each that is met.
INLINE unsigned sort_rays_to_triangles(const search *s, ray_set set, const kr_trace_triangles *leaf,
                                       child_sets *sets) {
    unsigned met = 0;
    for (size_t part = 0; part < NODE_VECTORS; part++) {
        triples corners[] = {load_corners(leaf->corners[0], part),
                             load_corners(leaf->corners[1], part),
                             load_corners(leaf->corners[2], part)};
        words low = {0};
        words high = {0};
        FOR_EACH_RAY(ray, set) {
            const ray_frames *own = &s->views[ray / LANES];
            ray_frames view = {splat_lane3(&own->origin, ray % LANES),
                               splat_lane3(&own->right, ray % LANES),
                               splat_lane3(&own->up, ray % LANES)};
            add_ray_to_sets(ray, test_triangles(corners, &view).inside, &low, &high);
        }
        sets->low[part] = low;
        sets->high[part] = high;
        met |= lane_bits((low | high) != 0) << part * LANES;
    }
    return met;
}

INLINE void meet_triangles(search *s, const rays *packets, ray_set set, kr_bvh_link leaf,
                           bool shadow) {
    if ((int)leaf.count * count_of(packets_of(set)) <= count_of(set) * NODE_VECTORS + 2) {
        for (uint32_t i = leaf.first; i < leaf.first + leaf.count; i++) {
            meet_triangle(s, packets, set, i, shadow);
        }
        return;
    }
    child_sets sets;
    FOR_EACH_BIT(
        i, sort_rays_to_triangles(s, set, &s->group->leaves[leaf.first / KR_BVH_WIDTH], &sets), 1) {
        meet_triangle(s, packets, set_of_child(&sets, i), leaf.first + (uint32_t)i, shadow);
    }
}

INLINE walk_goal goal_of(search *s, const kr_trace_triangles *leaves, bool shadow) {
    return (walk_goal){s->limits, &s->active, !shadow, s, leaves};
}

INLINE void meet_body(search *s, const rays *packets, ray_set set, bool shadow,
                      leaf_visitor *visit) {
    const kr_trace_moment *moment = s->state->moment;
    const kr_trace_body *body = &moment->bodies[(uint32_t)s->item - moment->first_body];
    s->group = body->group;
    const kr_mesh *mesh = s->group->mesh;
    rays local[PACKETS];
    FOR_EACH_PACKET(p, set) {
        local[p] = map_rays(body->inverse, &packets[p]);
        if (mesh) {
            make_ray_frames(&s->views[p], &local[p]);
        }
    }
    if (mesh && mesh->triangle_count <= FEW_TRIANGLES) {
        visit(s, local, set, (kr_bvh_link){0, (uint32_t)mesh->triangle_count});
    } else {
        walk(&s->group->bvh, local, set, goal_of(s, s->group->leaves, shadow), visit);
    }
}

typedef void body_visitor(search *s, const rays *packets, ray_set set);

INLINE void meet_item(search *s, const rays *packets, ray_set set, kr_bvh_link leaf, bool shadow,
                      body_visitor *visit_body) {
    const kr_trace_moment *moment = s->state->moment;
    uint32_t item = moment->top.bvh.order[leaf.first];
    s->item = (int32_t)item;
    if (item < moment->first_body) {
        meet_solid(s, packets, set, &moment->top, item, shadow);
    } else if (item < moment->first_csg) {
        visit_body(s, packets, set);
    } else {
        const kr_trace_small_csg *small = &moment->small_csgs[item - moment->first_csg];
        set = small->leaf_count > 0 ? meet_small_csg(s, packets, set, small) : set;
        meet_csg(s, packets, set, &moment->csgs[item - moment->first_csg]);
    }
}

INLINE void meet_group_leaf(search *s, const rays *packets, ray_set set, kr_bvh_link leaf,
                            bool shadow) {
    if (s->group->mesh) {
        meet_triangles(s, packets, set, leaf, shadow);
    } else {
        meet_solid(s, packets, set, s->group, s->group->bvh.order[leaf.first], shadow);
    }
}

// The compiler makes one copy of the code above for each kind of search.
#define DEFINE_VISITORS(kind, shadow)                                                              \
    __attribute__((noinline)) static void visit_##kind##_leaf(void *s, const rays *packets,        \
                                                              ray_set set, kr_bvh_link leaf) {     \
        meet_group_leaf(s, packets, set, leaf, shadow);                                            \
    }                                                                                              \
    __attribute__((noinline)) static void visit_##kind##_body(search *s, const rays *packets,      \
                                                              ray_set set) {                       \
        meet_body(s, packets, set, shadow, visit_##kind##_leaf);                                   \
    }                                                                                              \
    __attribute__((noinline)) static void visit_##kind##_item(void *s, const rays *packets,        \
                                                              ray_set set, kr_bvh_link leaf) {     \
        meet_item(s, packets, set, leaf, shadow, visit_##kind##_body);                             \
    }

DEFINE_VISITORS(nearest, false)
DEFINE_VISITORS(shadow, true)

ray_set find_nearest(trace_state *state, const rays *packets, ray_set set, floats *distances,
                     hits *found) {
    FOR_EACH_PACKET(p, set) {
        distances[p] = splat(FARTHEST);
        found[p] = (hits){splat_int(NO_ITEM), splat_int(0), splat_int(0), splat(0), splat(0)};
    }
    search s;
    s.limits = s.distances = distances;
    s.found = found;
    s.active = set;
    s.state = state;
    s.covers = state->moment->covers;
    walk(&state->moment->top.bvh, packets, set, goal_of(&s, NULL, false), visit_nearest_item);
    ray_set met = 0;
    FOR_EACH_PACKET(p, set) {
        met |= set_of(found[p].item != NO_ITEM, p);
    }
    return met;
}

// Returns the rays that no opaque surface stops.
static ray_set search_shadows(trace_state *state, const rays *packets, ray_set set,
                              const floats *limits, floats *gaps, triples *shares) {
    FOR_EACH_PACKET(p, set) {
        shares[p] = grey(splat(1));
    }
    search s;
    s.limits = limits;
    s.distances = NULL;
    s.gaps = gaps;
    s.shares = shares;
    s.active = set;
    s.state = state;
    s.covers = state->moment->covers;
    walk(&state->moment->top.bvh, packets, set, goal_of(&s, NULL, true), visit_shadow_item);
    return s.active;
}

void find_transmission(trace_state *state, const rays *packets, ray_set set,
                       const floats *distances, triples *shares) {
    ray_set passing = search_shadows(state, packets, set, distances, NULL, shares);
    FOR_EACH_PACKET(p, set & ~passing) {
        shares[p] = keep3(lanes_of(passing, p), shares[p]);
    }
}

void find_openness(trace_state *state, const rays *packets, ray_set set, triples *shares) {
    float reach = state->moment->occlusion;
    floats limit = minimum(splat(reach), splat(FARTHEST));
    floats gaps[PACKETS];
    for (size_t p = 0; p < PACKETS; p++) {
        gaps[p] = limit;
    }
    search_shadows(state, packets, set, gaps, gaps, shares);
    FOR_EACH_PACKET(p, set) {
        floats far = pick(gaps[p] < limit, gaps[p] * (1 / reach), splat(1));
        shares[p] = scale(shares[p], far * far);
    }
}
