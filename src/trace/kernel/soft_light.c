// Light that is averaged over many rays: from soft lights, and ambient light past near surfaces.
#include "trace/kernel/scatter.h"

// A bounce of less weight than this gets a quarter of the rays.
#define FAINT 0.4F
// A light that adds less than this to the picture gets half of them.
#define DIM 0.2F

enum { OCCLUSION_USE = 1, FIRST_LIGHT_USE };

// A bundle first sends a light a few rays from each point, and at least this many in all. If they
// agree, it lies in no penumbra and sends no more.
enum { PROBES_A_POINT = 2, LEAST_PROBES = 120, NO_PROBES = -1 };

// The rays from one packet's points, through a disc each.
typedef struct {
    triples axis, first, second;
    floats limit;
    floats count, offset; // ring i is where (i + offset) / count of the disc's area lies within
    floats start;         // the inner ring that is taken first
    words turn;
    triples sum;
} fan;

// A batch's fans. A dome's rays are lifted from the disc onto a hemisphere.
typedef struct {
    fan packets[PACKETS];
    const interactions *from;
    ray_set set;
    bool is_dome;
    int probes; // the steps after which it stops if all rays agree; or NO_PROBES
} fan_batch;

INLINE fan open_fan(const samples *taken, uint32_t use, ints count, triples weight, triples axis,
                    floats radius) {
    shifts own = shifts_of(taken, use);
    triples first = scale(unit(perpendicular(axis)), radius);
    floats counts = to_floats(pick_int(largest_of(weight) < FAINT, (count + 3) >> 2, count));
    return (fan){axis,
                 first,
                 cross(axis, first),
                 .count = counts,
                 .offset = to_fraction(own.reach + taken->number * SILVER_STEP),
                 .start = to_floats(to_ints(
                     to_fraction((own.reach << 12) + taken->number * BRONZE_STEP) * (counts - 1))),
                 .turn = own.turn + taken->number * GOLDEN_STEP};
}

// The rim comes first, since a penumbra starts there. The other rings follow from a random one.
INLINE floats find_ring(const fan *f, int step) {
    floats inner = f->count - 1;
    floats ring = f->start + (float)(step - 1);
    return step == 0 ? inner : ring - keep(ring >= inner, inner);
}

// Traces one ray of each fan, and adds it to the sum. Returns the fans that had one left.
INLINE ray_set trace_step(whitted_state *state, fan_batch *fans, int step, triples *shares) {
    bool dome = fans->is_dome;
    rays packets[PACKETS];
    floats limits[PACKETS];
    ray_set wanted = 0;
    FOR_EACH_PACKET(p, fans->set) {
        const fan *f = &fans->packets[p];
        wanted |= set_of((float)step < f->count, p);
        floats ring = fans->probes == NO_PROBES ? splat((float)step) : find_ring(f, step);
        floats share = minimum((ring + f->offset) / f->count, splat(1));
        words turn = f->turn + (words)to_ints(ring) * GOLDEN_STEP;
        triples path = add_scaled(point_on_disc(f->first, f->second, share, turn), f->axis,
                                  dome ? square_root(1 - share) : splat(1));
        packets[p] = (rays){leave_surface(&fans->from[p], dome ? f->axis : path), path};
        limits[p] = f->limit;
    }
    wanted &= fans->set;
    if (!wanted) {
        return 0;
    }
    if (dome) {
        find_openness(&state->trace, packets, wanted, shares);
    } else {
        find_transmission(&state->trace, packets, wanted, limits, shares);
    }
    FOR_EACH_PACKET(p, wanted) {
        fans->packets[p].sum = add(fans->packets[p].sum, keep3(lanes_of(wanted, p), shares[p]));
    }
    return wanted;
}

// Leaves the mean transmission in each fan's sum.
static void trace_fans(whitted_state *state, fan_batch *fans) {
    int probes = fans->probes;
    floats least = splat(INFINITY);
    floats most = splat(0);
    int step = 0;
    for (; step != probes || largest_lane(most)[0] != smallest_lane(least)[0]; step++) {
        triples shares[PACKETS];
        ray_set traced = trace_step(state, fans, step, shares);
        if (!traced) {
            break;
        }
        FOR_EACH_PACKET(p, step < probes ? traced : 0) {
            floats total = spoil(~lanes_of(traced, p), shares[p].x + shares[p].y + shares[p].z);
            least = minimum(total, least);
            most = maximum(total, most);
        }
    }
    FOR_EACH_PACKET(p, fans->set) {
        fan *f = &fans->packets[p];
        f->sum = scale(f->sum, 1 / minimum(f->count, splat((float)step)));
    }
}

void find_soft_transmission(whitted_state *state, const shading *shaded, const interactions *from,
                            size_t light, const shadow_batch *path, const triples *direct,
                            triples *shares) {
    const kr_trace_light *source = &state->trace.moment->lights[light];
    fan_batch fans;
    fans.from = from;
    fans.set = path->set;
    fans.is_dome = false;
    // Under --soft-shadows every light is soft, so rays are saved. A course's few sphere lights get
    // all.
    bool saves = state->trace.moment->settings.softness > 0;
    ints all = splat_int(state->light_rays);
    FOR_EACH_PACKET(p, path->set) {
        ints count =
            pick_int(largest_of(direct[p]) < (saves ? DIM : -INFINITY), (all + 1) >> 1, all);
        fans.packets[p] = open_fan(&state->taken[p], FIRST_LIGHT_USE + (uint32_t)light, count,
                                   shaded->arriving->weights[p], path->packets[p].direction,
                                   source->spread + source->radius / path->distances[p]);
        fans.packets[p].limit = shadow_limit(path->distances[p]);
    }
    int probes = (LEAST_PROBES - 1) / count_of(path->set) + 1;
    fans.probes = saves ? (int)kr_max(probes, PROBES_A_POINT) : NO_PROBES;
    trace_fans(state, &fans);
    FOR_EACH_PACKET(p, path->set) {
        shares[p] = fans.packets[p].sum;
    }
}

void dim_by_occlusion(whitted_state *state, const shading *shaded, triples *ambients) {
    fan_batch fans;
    fans.from = shaded->met.at;
    fans.is_dome = true;
    ray_set set = 0;
    FOR_EACH_PACKET(p, shaded->met.set) {
        set |= set_of(largest_of(multiply(ambients[p], shaded->terms[p]->ambient)) > 0, p);
        // About the true normal, on the side that is seen, so that a facet never shades itself.
        triples up = shaded->met.at[p].clearance;
        up = unit(scale(up, flip_by(1 / largest_of(magnitudes(up)),
                                    -dot(up, shaded->arriving->packets[p].direction))));
        fans.packets[p] = open_fan(&state->taken[p], OCCLUSION_USE, splat_int(state->light_rays),
                                   shaded->arriving->weights[p], up, splat(1));
    }
    set &= shaded->met.set;
    fans.set = set;
    fans.probes = NO_PROBES;
    trace_fans(state, &fans);
    FOR_EACH_PACKET(p, set) {
        ambients[p] =
            pick3(lanes_of(set, p), multiply(ambients[p], fans.packets[p].sum), ambients[p]);
    }
}
