// Light that is averaged over many rays: from soft lights, and ambient light past near surfaces.
#include "trace/kernel/scatter.h"

// A bounce of less weight than this gets a quarter of the rays.
#define FAINT 0.4F

enum { OCCLUSION_USE = 1, FIRST_LIGHT_USE };

// The rays from one packet's points, through a disc each.
typedef struct {
    triples axis, first, second;
    floats limit;
    floats count, offset; // ray i passes the ring with (i + offset) / count of the disc's area
    words turn;
    triples sum;
} fan;

INLINE fan open_fan(const samples *taken, uint32_t use, int count, triples weight, triples axis,
                    floats radius) {
    shifts own = shifts_of(taken, use);
    triples first = scale(unit(perpendicular(axis)), radius);
    ints counts =
        pick_int(largest_of(weight) < FAINT, splat_int((count + 3) / 4), splat_int(count));
    return (fan){axis,
                 first,
                 cross(axis, first),
                 .count = to_floats(counts),
                 .offset = to_fraction(own.reach + taken->number * SILVER_STEP),
                 .turn = own.turn + taken->number * GOLDEN_STEP};
}

// Leaves the mean transmission in each fan's sum. A dome's rays are lifted from the disc onto a
// hemisphere.
INLINE void trace_fans(whitted_state *state, const interactions *from, ray_set set, fan *fans,
                       bool dome) {
    for (uint32_t i = 0;; i++) {
        rays packets[PACKETS];
        floats limits[PACKETS];
        ray_set wanted = 0;
        FOR_EACH_PACKET(p, set) {
            const fan *f = &fans[p];
            wanted |= set_of((float)i < f->count, p);
            floats share = minimum(((float)i + f->offset) / f->count, splat(1));
            triples path =
                add_scaled(point_on_disc(f->first, f->second, share, f->turn + i * GOLDEN_STEP),
                           f->axis, dome ? square_root(1 - share) : splat(1));
            packets[p] = (rays){leave_surface(&from[p], dome ? f->axis : path), path};
            limits[p] = f->limit;
        }
        wanted &= set;
        if (!wanted) {
            break;
        }
        triples shares[PACKETS];
        if (dome) {
            find_openness(&state->trace, packets, wanted, shares);
        } else {
            find_transmission(&state->trace, packets, wanted, limits, shares);
        }
        FOR_EACH_PACKET(p, wanted) {
            fans[p].sum = add(fans[p].sum, keep3(lanes_of(wanted, p), shares[p]));
        }
    }
    FOR_EACH_PACKET(p, set) {
        fans[p].sum = scale(fans[p].sum, 1 / fans[p].count);
    }
}

void find_soft_transmission(whitted_state *state, const shading *shaded, const interactions *from,
                            size_t light, const shadow_batch *path, triples *shares) {
    const kr_trace_light *source = &state->trace.moment->lights[light];
    fan fans[PACKETS];
    FOR_EACH_PACKET(p, path->set) {
        fans[p] = open_fan(&state->taken[p], FIRST_LIGHT_USE + (uint32_t)light, state->light_rays,
                           shaded->arriving->weights[p], path->packets[p].direction,
                           source->spread + source->radius / path->distances[p]);
        fans[p].limit = shadow_limit(path->distances[p]);
    }
    trace_fans(state, from, path->set, fans, false);
    FOR_EACH_PACKET(p, path->set) {
        shares[p] = fans[p].sum;
    }
}

void dim_by_occlusion(whitted_state *state, const shading *shaded, triples *ambients) {
    fan fans[PACKETS];
    ray_set set = 0;
    FOR_EACH_PACKET(p, shaded->met.set) {
        set |= set_of(largest_of(multiply(ambients[p], shaded->terms[p]->ambient)) > 0, p);
        // About the true normal, on the side that is seen, so that a facet never shades itself.
        triples up = shaded->met.at[p].clearance;
        up = unit(scale(up, flip_by(1 / largest_of(magnitudes(up)),
                                    -dot(up, shaded->arriving->packets[p].direction))));
        fans[p] = open_fan(&state->taken[p], OCCLUSION_USE, state->light_rays,
                           shaded->arriving->weights[p], up, splat(1));
    }
    set &= shaded->met.set;
    trace_fans(state, shaded->met.at, set, fans, true);
    FOR_EACH_PACKET(p, set) {
        ambients[p] = pick3(lanes_of(set, p), multiply(ambients[p], fans[p].sum), ambients[p]);
    }
}
