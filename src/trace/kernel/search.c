// What a packet meets: the nearest surfaces, or all that lies between it and a light.
// A lane's result never depends on the other lanes, nor on the order in which leaves are visited.
#include "trace/kernel/shapes.h"
#include "trace/kernel/walk.h"

// A mesh of this many triangles is quicker tested whole than walked.
enum { FEW_TRIANGLES = 4 };

typedef struct {
    hits found; // for shadows, only the distance counts
    triples transmission;
    mask active;
    tracing *state;
    const kr_trace_group *group; // being walked
    int32_t item;                // of the top level, being tested
} search;

// Ties go to the shape that was declared first.
INLINE mask record_hits(search *s, mask lanes, floats distance, int32_t primitive, ints face) {
    hits *found = &s->found;
    mask earlier =
        (s->item < found->item) | ((s->item == found->item) & (primitive < found->primitive));
    mask nearer = lanes & (distance > 0) &
                  ((distance < found->distance) | ((distance == found->distance) & earlier));
    found->distance = pick(nearer, distance, found->distance);
    found->item = pick_int(nearer, splat_int(s->item), found->item);
    found->primitive = pick_int(nearer, splat_int(primitive), found->primitive);
    found->face = pick_int(nearer, face, found->face);
    return nearer;
}

INLINE void dim_light(search *s, mask lanes, floats distance, uint32_t material_index) {
    mask crossing = lanes & (distance > 0) & (distance < s->found.distance);
    const kr_trace_material *material = &s->state->frame->materials[material_index];
    if (material->is_glass) {
        triples dimmed = multiply(s->transmission, splat3(material->transparent));
        s->transmission = pick3(crossing, dimmed, s->transmission);
    } else {
        s->active &= ~crossing;
    }
}

INLINE bool hides_back_faces(const search *s, uint32_t material) {
    const kr_trace_frame *frame = s->state->frame;
    return frame->settings.cull_back_faces && !frame->materials[material].is_glass;
}

// For the shapes that geom crosses one lane at a time.
static void meet_crossing(search *s, unsigned lane, kr_crossing crossing, bool entering,
                          int32_t primitive, uint32_t material, bool shadow) {
    mask lanes = lane_numbers() == (int32_t)lane;
    if (shadow) {
        dim_light(s, lanes, splat((float)crossing.distance), material);
    } else if (entering || !hides_back_faces(s, material)) {
        record_hits(s, lanes, splat((float)crossing.distance), primitive, splat_int(crossing.face));
    }
}

static void meet_torus(search *s, const rays *local, mask lanes, const kr_solid *torus,
                       int32_t primitive, bool shadow) {
    FOR_EACH_LANE(lane, lanes) {
        kr_crossing crossings[KR_MOST_CROSSINGS];
        int count = kr_solid_cross(torus, get_ray(local, lane), crossings);
        for (int i = 0; i < count; i++) {
            meet_crossing(s, lane, crossings[i], i % 2 == 0, primitive, torus->material, shadow);
        }
    }
}

static void meet_csg(search *s, const rays *packet, mask lanes, const kr_csg *csg, bool shadow) {
    FOR_EACH_LANE(lane, lanes) {
        size_t count = kr_csg_cross(csg, get_ray(packet, lane), &s->state->csg);
        for (size_t i = 0; i < count; i++) {
            kr_csg_crossing crossing = s->state->csg.crossings[i];
            crossing.at.face += crossing.enters_leaf == crossing.enters_whole ? 0 : FLIPPED_FACE;
            meet_crossing(s, lane, crossing.at, crossing.enters_whole, (int32_t)crossing.leaf,
                          csg->leaves[crossing.leaf].solid.material, shadow);
        }
    }
}

INLINE void meet_solid(search *s, const rays *packet, mask lanes, const kr_trace_group *group,
                       uint32_t index, bool shadow) {
    const kr_trace_solid *solid = &group->solids[index];
    rays local = map_rays(solid->inverse, packet);
    if (solid->kind == KR_TORUS) {
        rays copy = local; // so that `local` can stay in registers
        meet_torus(s, &copy, lanes, &group->exact_solids[index], (int32_t)index, shadow);
        return;
    }
    chords inside = cross_convex(solid->kind, &local);
    lanes &= (inside.in <= inside.out) & (inside.out > 0);
    if (!any(lanes)) {
        return;
    }
    if (shadow) {
        dim_light(s, lanes, inside.in, solid->material);
        dim_light(s, lanes, inside.out, solid->material);
        return;
    }
    mask outside = inside.in > 0;
    lanes &= hides_back_faces(s, solid->material) ? outside : lanes;
    record_hits(s, lanes, pick(outside, inside.in, inside.out), (int32_t)index,
                pick_int(outside, inside.in_face, inside.out_face));
}

INLINE void meet_triangle(search *s, const rays *packet, mask lanes, uint32_t index, bool shadow) {
    const kr_trace_group *group = s->group;
    const kr_trace_triangle *triangle = &group->triangles[index];
    triangle_test test = test_triangle(triangle, packet);
    lanes &= test.inside;
    if (!any(lanes)) {
        return;
    }
    triples normal = cross(test.edges[0], test.edges[1]);
    floats approach = dot(normal, packet->direction);
    floats distance =
        dot(normal, subtract(splat3(triangle->corners[0]), packet->origin)) / approach;
    if (shadow) {
        if (s->state->frame->materials[triangle->material].is_glass) {
            lanes &= claim_shared_edges(&test);
        }
        dim_light(s, lanes, distance, triangle->material);
        return;
    }
    lanes &= hides_back_faces(s, triangle->material) ? approach < 0 : lanes;
    floats total = test.sides[0] + test.sides[1] + test.sides[2];
    mask nearer = record_hits(s, lanes & (total != 0), distance, (int32_t)index, splat_int(0));
    floats share = 1 / total;
    s->found.u = pick(nearer, test.sides[1] * share, s->found.u);
    s->found.v = pick(nearer, test.sides[2] * share, s->found.v);
}

INLINE void meet_group_leaf(search *s, const rays *packet, mask lanes, kr_bvh_link leaf,
                            bool shadow) {
    if (!s->group->mesh) {
        meet_solid(s, packet, lanes, s->group, s->group->tree.bvh.order[leaf.first], shadow);
        return;
    }
    for (uint32_t i = leaf.first; i < leaf.first + leaf.count; i++) {
        meet_triangle(s, packet, lanes, i, shadow);
    }
}

INLINE walk_goal goal_of(search *s, bool shadow) {
    return (walk_goal){&s->found.distance, &s->active, !shadow, s};
}

INLINE void meet_body(search *s, const rays *packet, mask lanes, bool shadow, leaf_visitor *visit) {
    const kr_trace_frame *frame = s->state->frame;
    const kr_trace_body *body = &frame->bodies[(uint32_t)s->item - frame->first_body];
    rays local = map_rays(body->inverse, packet);
    s->group = body->group;
    if (s->group->mesh && s->group->tree.count <= FEW_TRIANGLES) {
        visit(s, &local, lanes, (kr_bvh_link){0, (uint32_t)s->group->tree.count});
    } else {
        walk(&s->group->tree, &local, lanes & finite_rays(&local), goal_of(s, shadow), visit);
    }
}

typedef void body_visitor(search *s, const rays *packet, mask lanes);

INLINE void meet_item(search *s, const rays *packet, mask lanes, kr_bvh_link leaf, bool shadow,
                      body_visitor *visit_body) {
    const kr_trace_frame *frame = s->state->frame;
    uint32_t item = frame->top.tree.bvh.order[leaf.first];
    s->item = (int32_t)item;
    if (item < frame->first_body) {
        meet_solid(s, packet, lanes, &frame->top, item, shadow);
    } else if (item < frame->first_csg) {
        visit_body(s, packet, lanes);
    } else {
        meet_csg(s, packet, lanes, &frame->csgs[item - frame->first_csg], shadow);
    }
}

// The compiler makes one copy of the code above for each kind of search.
#define DEFINE_VISITORS(kind, shadow)                                                              \
    static void visit_##kind##_leaf(void *s, const rays *packet, mask lanes, kr_bvh_link leaf) {   \
        meet_group_leaf(s, packet, lanes, leaf, shadow);                                           \
    }                                                                                              \
    __attribute__((noinline)) static void visit_##kind##_body(search *s, const rays *packet,       \
                                                              mask lanes) {                        \
        meet_body(s, packet, lanes, shadow, visit_##kind##_leaf);                                  \
    }                                                                                              \
    static void visit_##kind##_item(void *s, const rays *packet, mask lanes, kr_bvh_link leaf) {   \
        meet_item(s, packet, lanes, leaf, shadow, visit_##kind##_body);                            \
    }

DEFINE_VISITORS(nearest, false)
DEFINE_VISITORS(shadow, true)

void find_nearest(tracing *state, const rays *packet, mask active, hits *found) {
    search s;
    s.found =
        (hits){splat(FARTHEST), splat_int(NO_ITEM), splat_int(0), splat_int(0), splat(0), splat(0)};
    s.active = active & finite_rays(packet);
    s.state = state;
    walk(&state->frame->top.tree, packet, s.active, goal_of(&s, false), visit_nearest_item);
    *found = s.found;
}

triples find_transmission(tracing *state, const rays *packet, mask active, floats distance) {
    search s;
    s.found.distance = minimum(distance, splat(FARTHEST));
    s.transmission = grey(splat(1));
    s.active = active & finite_rays(packet);
    s.state = state;
    walk(&state->frame->top.tree, packet, s.active, goal_of(&s, true), visit_shadow_item);
    return keep3(s.active, s.transmission);
}
