// The extra pictures of a frame, from one ray through each pixel's centre.
#include "model/light_encoding.h"
#include "trace/kernel/camera.h"
#include "trace/kernel/whitted.h"
#include "trace/phong.h"

// A bundle is a square of pixels.
enum { BLOCK = 8 };

typedef struct {
    kr_vec3 normal;
    kr_vec3 albedo;
    double depth, id;
} pass_values;

static void store(const kr_frame *frame, int x, int y, const pass_values *values) {
    const double *sources[KR_PASS_COUNT] = {[KR_PASS_DEPTH] = &values->depth,
                                            [KR_PASS_NORMAL] = values->normal.at,
                                            [KR_PASS_ALBEDO] = values->albedo.at,
                                            [KR_PASS_ID] = &values->id};
    for (int pass = 0; pass < KR_PASS_COUNT; pass++) {
        const kr_plane *plane = &frame->passes[pass];
        for (int c = 0; plane->values && c < plane->channels; c++) {
            kr_plane_at(plane, x, y)[c] = (float)sources[pass][c];
        }
    }
}

static void describe_packet(const kr_trace_moment *moment, const rays *packet, floats distance,
                            const hits *found, const interactions *at, mask lanes,
                            pass_values *values) {
    floats width = moment->pixel * (moment->orthographic ? splat(1) : distance);
    spots covered = find_spots(packet->direction, width, at);
    triples texels = sample_textures(moment, &packet->direction, width, found, at, lanes);
    floats depth = dot(at->point, splat3(moment->forward));
    mask behind =
        flip_by(dot(at->clearance, packet->direction), dot(at->clearance, at->normal)) > 0;
    FOR_EACH_LANE(lane, lanes) {
        uint32_t index = (uint32_t)at->material[lane];
        const kr_trace_material *material = &moment->materials[index];
        kr_trace_hit hit = get_hit(found, &covered, lane);
        kr_phong_point point = kr_phong_at(moment, index, &hit, get_lane(&at->normal, lane));
        pass_values *own = &values[lane];
        own->normal = kr_vec3_scale(point.normal, behind[lane] && material->is_two_sided ? -1 : 1);
        own->depth = depth[lane] * moment->space.linear.at[0][0];
        own->id = index + 1;
        for (int c = 0; c < 3; c++) {
            double tint = point.tint.at[c] * get_lane(&texels, lane).at[c];
            own->albedo.at[c] = kr_srgb_decode(kr_clamp(material->colour[c] * tint, 0, 1));
        }
    }
}

static void draw_block(trace_state *state, kr_rectangle block, const kr_frame *frame) {
    rays packets[PACKETS];
    ray_set set = 0;
    for (size_t p = 0; p < PACKETS; p++) {
        ints number = lane_numbers() + (int32_t)(p * LANES);
        set |= set_of((number % BLOCK < block.width) & (number / BLOCK < block.height), p);
        packets[p] = aim_rays(state->moment, to_floats(block.x + number % BLOCK) + 0.5F,
                              to_floats(block.y + number / BLOCK) + 0.5F, NULL);
    }
    floats distances[PACKETS];
    hits found[PACKETS];
    interaction_batch met;
    met.set = find_nearest(state, packets, set, distances, found);
    describe_surfaces(state->moment, packets, distances, found, &met);
    pass_values values[BUNDLE] = {0};
    FOR_EACH_PACKET(p, met.set) {
        describe_packet(state->moment, &packets[p], distances[p], &found[p], &met.at[p],
                        lanes_of(met.set, p), &values[p * LANES]);
    }
    FOR_EACH_RAY(ray, set) {
        store(frame, block.x + (int)ray % BLOCK, block.y + (int)ray / BLOCK, &values[ray]);
    }
}

void KERNEL(draw_passes)(const kr_trace_moment *moment, kr_rectangle tile, const kr_frame *frame) {
    trace_state state = {
        moment, .csg = kr_csg_scratch_create(moment->csg_node_count, moment->most_csg_leaves)};
    for (int y = 0; y < tile.height; y += BLOCK) {
        for (int x = 0; x < tile.width; x += BLOCK) {
            kr_rectangle block = {tile.x + x, tile.y + y, tile.width - x, tile.height - y};
            draw_block(&state, block, frame);
        }
    }
    kr_csg_scratch_release(&state.csg);
}
