// Follows rays from the camera through mirrors and glass.
#include "base/limits.h"
#include "trace/kernel/kernel.h"

// What a packet may still spend.
typedef struct {
    triples weight; // of its colour in the sample's
    int depth;
} budget;

static triples shade_rays(tracing *state, const rays *packet, mask active, const budget *left);

static triples sample_texture(const kr_picture *texture, const surfaces *at, mask lanes) {
    float texels[3][LANES] = {{0}};
    FOR_EACH_LANE(lane, lanes) {
        float colour[3];
        kr_picture_sample(texture, at->u[lane], at->v[lane], colour);
        for (int c = 0; c < 3; c++) {
            texels[c][lane] = colour[c];
        }
    }
    return (triples){load_floats(texels[0]), load_floats(texels[1]), load_floats(texels[2])};
}

// Adds what a mirror ray or a refracted ray brings back.
INLINE triples add_bounce(tracing *state, const surfaces *at, triples direction, mask lanes,
                          const float *tint, const budget *left, triples colour) {
    budget next = {multiply(left->weight, splat3(tint)), left->depth - 1};
    lanes &= largest_of(next.weight) > (float)state->frame->settings.cutoff;
    lanes &= smallest_of(colour) < 1; // white gets no whiter
    state->ran_out_of_rays |= any(lanes & (state->rays_left == 0));
    lanes &= state->rays_left > 0;
    if (!any(lanes)) {
        return colour;
    }
    state->rays_left += lanes; // a mask's lanes are -1
    rays bounced = {leave_surface(at, direction), direction};
    triples brought = multiply(splat3(tint), shade_rays(state, &bounced, lanes, &next));
    return add(colour, keep3(lanes, brought));
}

INLINE triples shade_material(tracing *state, const surfaces *at, const triples *view, mask lanes,
                              const kr_trace_material *material, const budget *left) {
    triples colour = light_surfaces(state, at, view, lanes, material);
    if (material->texture) {
        colour = multiply(colour, sample_texture(material->texture, at, lanes));
    }
    floats approach = dot(*view, at->normal);
    mask entering = approach < 0;
    if (left->depth > 0 && material->is_shiny) {
        triples mirrored = add_scaled(*view, at->normal, -2 * approach);
        colour =
            add_bounce(state, at, mirrored, lanes & entering, material->specular, left, colour);
    }
    if (left->depth > 0 && material->is_glass) {
        floats ratio = pick(entering, splat(1 / material->refraction), splat(material->refraction));
        floats cosine_squared = 1 - ratio * ratio * (1 - approach * approach);
        floats along_normal = flip_by(square_root(cosine_squared), approach) - ratio * approach;
        triples refracted = add_scaled(scale(*view, ratio), at->normal, along_normal);
        colour = add_bounce(state, at, refracted, lanes & (cosine_squared >= 0),
                            material->transparent, left, colour);
    }
    return colour;
}

static triples shade_rays(tracing *state, const rays *packet, mask active, const budget *left) {
    const kr_trace_frame *frame = state->frame;
    triples colour = splat3(frame->background);
    hits found;
    find_nearest(state, packet, active, &found);
    mask traced = active;
    active &= found.item != NO_ITEM;
    bool sets_alpha = frame->settings.alpha && left->depth == frame->settings.depth;
    if (sets_alpha) {
        state->alpha = keep(active, splat(1));
    }
    if (any(active)) {
        surfaces at;
        describe_surfaces(frame, packet, &found, active, &at);
        do {
            int32_t material = at.material[first_lane(active)];
            mask lanes = active & (at.material == material);
            colour = pick3(lanes,
                           shade_material(state, &at, &packet->direction, lanes,
                                          &frame->materials[material], left),
                           colour);
            active &= ~lanes;
        } while (any(active));
    }
    colour = clamp_colour(colour);
    if (frame->smoke.tree.count + frame->sparks.tree.count > 0) {
        veil sprites = find_veil(frame, packet, traced, found.distance);
        colour = clamp_colour(add_scaled(sprites.added, colour, sprites.kept));
        state->alpha += sets_alpha ? (1 - state->alpha) * sprites.cover : splat(0);
    }
    return colour;
}

// Of the sample's place alone, so that noise stands still from frame to frame.
INLINE words hash_place(floats x, floats y) {
    words bits = (words)x * 0x9E3779B1U ^ (words)y;
    bits = (bits ^ bits >> 16) * 0x85EBCA6BU;
    bits = (bits ^ bits >> 13) * 0xC2B2AE35U;
    return bits ^ bits >> 16;
}

triples shade_samples(tracing *state, floats x, floats y, mask active) {
    const kr_trace_frame *frame = state->frame;
    triples aside = add_scaled(scale(splat3(frame->right), x - (float)frame->settings.width / 2),
                               splat3(frame->down), y - (float)frame->settings.height / 2);
    triples forward = splat3(frame->forward);
    rays packet = frame->orthographic ? (rays){aside, forward}
                                      : (rays){grey(splat(0)), unit(add(forward, aside))};
    budget all = {grey(splat(1)), frame->settings.depth};
    state->seeds = hash_place(x, y);
    state->rays_left = splat_int(KR_MAX_RAYS_PER_SAMPLE);
    return shade_rays(state, &packet, active, &all);
}
