// Follows rays from the camera through mirrors and glass.
#include "base/limits.h"
#include "trace/kernel/scatter.h"

static void shade_wave(tracing *state, const wave *arriving, triples *colours);

INLINE void paint_lanes(paints *paint, const kr_trace_material *material, mask lanes, bool first) {
#define PAINT(field)                                                                               \
    paint->field =                                                                                 \
        first ? splat3(material->field) : pick3(lanes, splat3(material->field), paint->field)
    PAINT(emitted);
    PAINT(ambient);
    PAINT(diffuse);
    PAINT(specular);
    PAINT(transparent);
#undef PAINT
#define PAINT(field)                                                                               \
    paint->field =                                                                                 \
        first ? splat(material->field) : pick(lanes, splat(material->field), paint->field)
    PAINT(shininess);
    PAINT(least_glint);
    PAINT(refraction);
#undef PAINT
    paint->any_shiny = material->is_shiny || (!first && paint->any_shiny);
    paint->any_glass = material->is_glass || (!first && paint->any_glass);
    paint->any_texture = material->texture || (!first && paint->any_texture);
}

// Neighbouring packets of one material share their paint.
INLINE void find_paints(const kr_trace_moment *frame, landing *landed, paints *store) {
    int32_t shared = -1;
    FOR_EACH_PACKET(p, landed->set) {
        mask left = lanes_of(landed->set, p);
        ints materials = landed->at[p].material;
        if (!any(left & (materials != shared))) {
            landed->paint[p] = store - 1;
            continue;
        }
        shared = materials[first_lane(left)];
        paint_lanes(store, &frame->materials[shared], left, true);
        for (left &= materials != shared; any(left); shared = -1) {
            int32_t next = materials[first_lane(left)];
            paint_lanes(store, &frame->materials[next], materials == next, false);
            left &= materials != next;
        }
        landed->paint[p] = store++;
    }
}

// Returns the lanes that have a mirror ray, or a refracted one.
INLINE mask find_bounce(triples view, triples normal, const paints *paint, bool through,
                        triples *direction) {
    floats facing = dot(view, normal);
    mask entering = facing < 0;
    if (!through) {
        *direction = add_scaled(view, normal, -2 * facing);
        return entering;
    }
    floats ratio = pick(entering, 1 / paint->refraction, paint->refraction);
    floats cosine_squared = 1 - ratio * ratio * (1 - facing * facing);
    floats along_normal = flip_by(square_root(cosine_squared), facing) - ratio * facing;
    *direction = add_scaled(scale(view, ratio), normal, along_normal);
    return cosine_squared >= 0;
}

// Adds what the mirror rays bring back, or the refracted rays.
INLINE void add_bounce(tracing *state, const wave *arriving, const floats *distances,
                       const landing *landed, bool through, triples *colours) {
    wave next;
    ray_set set = 0;
    ray_set starved = 0;
    float cutoff = (float)state->frame->settings.cutoff;
    FOR_EACH_PACKET(p, landed->set) {
        const paints *paint = landed->paint[p];
        if (!(through ? paint->any_glass : paint->any_shiny)) {
            continue;
        }
        triples direction;
        mask lanes = lanes_of(landed->set, p) & find_bounce(arriving->packets[p].direction,
                                                            landed->at[p].normal, paint, through,
                                                            &direction);
        next.weights[p] =
            multiply(arriving->weights[p], through ? paint->transparent : paint->specular);
        lanes &= largest_of(next.weights[p]) > cutoff;
        lanes &= smallest_of(colours[p]) < 1; // white gets no whiter
        ints *rays_left = &state->taken[p].rays_left;
        starved |= set_of(lanes & (*rays_left == 0), p);
        lanes &= *rays_left > 0;
        *rays_left += lanes; // a mask's lanes are -1
        set |= set_of(lanes, p);
        next.packets[p] = (rays){leave_surface(&landed->at[p], direction), direction};
        next.travelled[p] = arriving->travelled[p] + distances[p];
    }
    state->ran_out_of_rays |= starved != 0;
    if (!set) {
        return;
    }
    next.set = set;
    next.depth = arriving->depth - 1;
    triples brought[PACKETS];
    shade_wave(state, &next, brought);
    FOR_EACH_PACKET(p, set) {
        triples tint = through ? landed->paint[p]->transparent : landed->paint[p]->specular;
        colours[p] = add(colours[p], keep3(lanes_of(set, p), multiply(tint, brought[p])));
    }
}

static void shade_surfaces(tracing *state, const wave *arriving, const floats *distances,
                           const hits *found, ray_set met, triples *colours) {
    const kr_trace_moment *frame = state->frame;
    landing landed;
    landed.set = met;
    describe_surfaces(frame, arriving->packets, distances, found, &landed);
    paints store[PACKETS];
    find_paints(frame, &landed, store);
    light_surfaces(state, arriving, &landed, colours);
    FOR_EACH_PACKET(p, met) {
        if (landed.paint[p]->any_texture) {
            floats width = state->footprint * frame->pixel *
                           (frame->orthographic ? splat(1) : arriving->travelled[p] + distances[p]);
            colours[p] =
                multiply(colours[p], sample_textures(frame, &arriving->packets[p].direction, width,
                                                     &found[p], &landed.at[p], lanes_of(met, p)));
        }
    }
    if (arriving->depth > 0) {
        add_bounce(state, arriving, distances, &landed, false, colours);
    }
    if (arriving->depth > 0 && frame->has_glass) {
        add_bounce(state, arriving, distances, &landed, true, colours);
    }
}

static void shade_wave(tracing *state, const wave *arriving, triples *colours) {
    const kr_trace_moment *frame = state->frame;
    floats distances[PACKETS];
    hits found[PACKETS];
    ray_set met = find_nearest(state, arriving->packets, arriving->set, distances, found);
    if (met) {
        shade_surfaces(state, arriving, distances, found, met, colours);
    }
    bool sets_alpha = frame->settings.alpha && arriving->depth == frame->settings.depth;
    bool has_sky = (frame->has_zenith || frame->panorama) && !sets_alpha;
    FOR_EACH_PACKET(p, arriving->set) {
        mask hit = lanes_of(met, p);
        triples behind = has_sky && any(~hit)
                             ? sample_sky(frame, &arriving->packets[p].direction, ~hit)
                             : splat3(frame->background);
        colours[p] = clamp_colour(any(hit) ? pick3(hit, colours[p], behind) : behind);
        if (sets_alpha) {
            state->taken[p].alpha = keep(hit, splat(1));
        }
    }
    if (frame->smoke.count + frame->sparks.count > 0) {
        add_sprites(frame, arriving, distances, colours, sets_alpha ? state->taken : NULL);
    }
}

INLINE rays aim_rays(const kr_trace_moment *frame, const samples *taken) {
    triples aside =
        add_scaled(scale(splat3(frame->right), taken->x - (float)frame->settings.width / 2),
                   splat3(frame->down), taken->y - (float)frame->settings.height / 2);
    triples forward = splat3(frame->forward);
    rays packet =
        frame->orthographic ? (rays){aside, forward} : (rays){grey(splat(0)), add(forward, aside)};
    if (frame->has_lens) {
        shifts own = shifts_of(taken, 0);
        triples on_lens =
            point_on_disc(splat3(frame->lens_right), splat3(frame->lens_down),
                          to_fraction(own.reach + taken->number * PLASTIC_SQUARED_STEP),
                          own.turn + taken->number * PLASTIC_STEP);
        packet = (rays){add(packet.origin, on_lens),
                        add_scaled(packet.direction, on_lens, splat(-1 / frame->focus))};
    }
    if (frame->has_lens || !frame->orthographic) {
        packet.direction = unit(packet.direction);
    }
    return packet;
}

void shade_samples(tracing *state, ray_set set, triples *colours) {
    wave first;
    first.set = set;
    first.depth = state->frame->settings.depth;
    FOR_EACH_PACKET(p, set) {
        first.packets[p] = aim_rays(state->frame, &state->taken[p]);
        first.weights[p] = grey(splat(1));
        first.travelled[p] = splat(0);
        state->taken[p].rays_left = splat_int(KR_MAX_RAYS_PER_SAMPLE);
    }
    shade_wave(state, &first, colours);
}
