// Follows a batch of paths from the camera (Kajiya 1986). At each surface a path samples the lights
// and then bounces, and what both ways can find is weighed between them (Veach and Guibas 1995).
#include "trace/path/kernel/kernel.h"

// A path goes through at most this many windows and holes, beside its bounces.
enum { MOST_PASSES = 64 };

// The denoiser's guides are taken through surfaces smoother than this.
#define MIRROR_ROUGHNESS 0.15F
// A lobe at least this rough shows no picture of what it reflects.
#define DIFFUSING_ROUGHNESS 0.5F
// After a rough bounce, reflections are made rough too, up to this. Else a sun would leave specks
// by way of every polished thing (Kaplanyan and Dachsbacher 2013).
#define MOST_ROUGHENING 0.4F

// Indices of records, with room to fill up a last packet.
typedef struct {
    int32_t items[BATCH + LANES];
    size_t count;
} queue;

INLINE void enqueue(queue *q, ints records, mask lanes) {
    size_t count = q->count;
#pragma GCC unroll 8
    for (int lane = 0; lane < LANES; lane++) {
        q->items[count] = records[lane];
        count += (size_t)(lanes[lane] & 1);
    }
    q->count = count;
}

// Returns the set of the bundle that starts at `first`. Its idle lanes get the spare record.
INLINE ray_set take_bundle(queue *q, size_t first) {
    if (q->count - first >= BUNDLE) {
        return UINT64_MAX;
    }
    ints spare = splat_int(BATCH);
    memcpy(&q->items[q->count], &spare, sizeof spare);
    return ((ray_set)1 << (q->count - first)) - 1;
}

INLINE ints records_at(const queue *q, size_t first) {
    ints records;
    memcpy(&records, &q->items[first], sizeof records);
    return records;
}

INLINE rows rows_of(const path_state *state, ints records) {
    return find_rows(state->records, sizeof(path_record), records);
}

// Rays that go the same way visit a tree's children in the same order, so they share a bundle
// better. They are sorted by the quarter of a cube's face that they point at.
static void sort_by_direction(const path_state *state, queue *waiting) {
    enum { BINS = 24 };
    if (waiting->count <= BUNDLE) {
        return;
    }
    queue unsorted = *waiting;
    queue bins;
    ints spare = splat_int(BATCH);
    memcpy(&unsorted.items[unsorted.count], &spare, sizeof spare);
    for (size_t first = 0; first < unsorted.count; first += LANES) {
        rows own = rows_of(state, records_at(&unsorted, first));
        triples d = COLUMNS(&own, path_record, direction).xyz;
        triples size = magnitudes(d);
        ints axis = pick_int(size.z > maximum(size.x, size.y), splat_int(2), -(size.y > size.x));
        ints octant = ((d.x < 0) & 1) | ((d.z < 0) & 2) | ((d.y < 0) & 4);
        ints bin = 3 * (octant ^ octant >> 1) + axis;
        memcpy(&bins.items[first], &bin, sizeof bin);
    }
    int32_t starts[BINS + 1] = {0};
    for (size_t i = 0; i < unsorted.count; i++) {
        starts[bins.items[i] + 1]++;
    }
    for (int bin = 1; bin < BINS; bin++) {
        starts[bin] += starts[bin - 1];
    }
    for (size_t i = 0; i < unsorted.count; i++) {
        waiting->items[starts[bins.items[i]]++] = unsorted.items[i];
    }
}

// Notes in their records what the paths' rays meet, and sorts them by whether they meet anything.
static void intersect(path_state *state, queue *waiting, queue *met, queue *missed) {
    path_bundle *bundle = &state->bundle;
    state->trace.sees_backs = state->step > 0;
    if (state->step > 0) {
        sort_by_direction(state, waiting);
    }
    for (size_t first = 0; first < waiting->count; first += BUNDLE) {
        ray_set set = take_bundle(waiting, first);
        FOR_EACH_PACKET(p, set) {
            rows own = rows_of(state, records_at(waiting, first + p * LANES));
            bundle->packets[p] = (rays){COLUMNS(&own, path_record, origin).xyz,
                                        COLUMNS(&own, path_record, direction).xyz};
        }
        ray_set hit =
            find_nearest(&state->trace, bundle->packets, set, bundle->distances, bundle->found);
        FOR_EACH_PACKET(p, set) {
            ints records = records_at(waiting, first + p * LANES);
            rows own = rows_of(state, records);
            const hits *found = &bundle->found[p];
            triples where = {bundle->distances[p], (floats)found->item, (floats)found->primitive};
            write_columns(&own, offsetof(path_record, distance), where, (floats)found->face);
            write_columns(&own, offsetof(path_record, u), (triples){found->u, found->v, splat(0)},
                          splat(0));
            enqueue(met, records, lanes_of(set & hit, p));
            enqueue(missed, records, lanes_of(set & ~hit, p));
        }
    }
}

INLINE path_levels load_levels(const path_state *state, ints records) {
    if (state->step == 0) {
        return (path_levels){.chance = splat(1)};
    }
    rows own = find_rows(state->levels, sizeof(level_record), records);
    columns shown = COLUMNS(&own, level_record, shown);
    return (path_levels){shown.xyz, shown.w, COLUMNS(&own, level_record, contact).xyz};
}

static void load_bundle(path_state *state, queue *waiting, size_t first) {
    path_bundle *bundle = &state->bundle;
    bundle->set = take_bundle(waiting, first);
    FOR_EACH_PACKET(p, bundle->set) {
        ints records = records_at(waiting, first + p * LANES);
        rows own = rows_of(state, records);
        columns origin = COLUMNS(&own, path_record, origin);
        columns direction = COLUMNS(&own, path_record, direction);
        bundle->packets[p] = (rays){origin.xyz, direction.xyz};
        columns where = COLUMNS(&own, path_record, distance);
        triples uv = COLUMNS(&own, path_record, u).xyz;
        bundle->distances[p] = where.xyz.x;
        bundle->found[p] = (hits){(ints)where.xyz.y, (ints)where.xyz.z, (ints)where.w, uv.x, uv.y};
        columns throughput = COLUMNS(&own, path_record, throughput);
        columns light = COLUMNS(&own, path_record, light);
        columns normal = COLUMNS(&own, path_record, normal);
        columns rest = COLUMNS(&own, path_record, reversed_index);
        bundle->paths[p] = (paths){.throughput = throughput.xyz,
                                   .light = light.xyz,
                                   .clear = light.w,
                                   .pdf = origin.w,
                                   .gap = direction.w,
                                   .normal = normal.xyz,
                                   .travelled = normal.w + where.xyz.x,
                                   .least_roughness = throughput.w,
                                   .points = {(words)rest.xyz.x, (words)rest.xyz.y},
                                   .flags = (ints)rest.xyz.z,
                                   .medium = (ints)rest.w,
                                   .records = records};
        if (state->moment->adds_levels) {
            bundle->paths[p].levels = load_levels(state, records);
        }
    }
}

INLINE void store_paths(const path_state *state, const paths *own, const rays *packet) {
    rows to = rows_of(state, own->records);
    write_columns(&to, offsetof(path_record, origin), packet->origin, own->pdf);
    write_columns(&to, offsetof(path_record, direction), packet->direction, own->gap);
    write_columns(&to, offsetof(path_record, throughput), own->throughput, own->least_roughness);
    write_columns(&to, offsetof(path_record, light), own->light, own->clear);
    write_columns(&to, offsetof(path_record, normal), own->normal, own->travelled);
    triples rest = {(floats)own->points.reversed_index, (floats)own->points.seed,
                    (floats)own->flags};
    write_columns(&to, offsetof(path_record, reversed_index), rest, (floats)own->medium);
    if (state->moment->adds_levels) {
        to = find_rows(state->levels, sizeof(level_record), own->records);
        write_columns(&to, offsetof(level_record, shown), own->levels.shown, own->levels.chance);
        write_columns(&to, offsetof(level_record, contact), own->levels.contact, splat(0));
    }
}

// Smoke and sparks show where the picture does. They light nothing.
static void cross_sprites(path_state *state) {
    path_bundle *bundle = &state->bundle;
    ray_set set = 0;
    FOR_EACH_PACKET(p, bundle->set) {
        set |= set_of(~has(bundle->paths[p].flags, IS_DIFFUSED), p);
    }
    set &= bundle->set;
    veils found[PACKETS];
    gather_sprites(state->moment->geometry, bundle->packets, set, bundle->distances, found);
    FOR_EACH_PACKET(p, set) {
        paths *own = &bundle->paths[p];
        mask lanes = lanes_of(set, p);
        floats hidden = 1 - found[p].kept;
        triples smoke = scale(found[p].smoke, 1 / maximum(hidden, splat(1e-6F)));
        // A spark adds its level to what is behind it, and so adds more light than it would show
        // alone.
        triples core = clamp_colour(found[p].sparks);
        triples sparks =
            multiply(found[p].sparks, add_scaled(grey(splat(0.4F)), core, splat(0.6F)));
        triples added = add_scaled(sparks, decode_colour(smoke), hidden);
        add_light(state, own, lanes, multiply(own->throughput, added), splat_int(0));
        own->throughput = pick3(lanes, scale(own->throughput, found[p].kept), own->throughput);
        own->clear = pick(lanes, own->clear * (1 - largest_of(core)), own->clear);
    }
}

// What happens to light along the bundle's rays, whether or not they meet a surface.
static void cross_space(path_state *state) {
    const kr_trace_moment *geometry = state->moment->geometry;
    if (geometry->smoke.count + geometry->sparks.count > 0) {
        cross_sprites(state);
    }
    if (state->step > 0) {
        add_rectangles(state);
    }
}

// What happens to it on the way from a surface: in fog, and inside coloured glass.
INLINE void cross_medium(const path_state *state, paths *own, floats distance, mask lanes) {
    const kr_path_moment *moment = state->moment;
    mask inside = lanes & (own->medium >= 0);
    if (any(inside)) {
        rows media = find_rows(moment->materials, sizeof(kr_path_material), own->medium & inside);
        triples lost = scale(COLUMNS(&media, kr_path_material, absorption).xyz, -distance);
        triples kept = {power_of_two(lost.x), power_of_two(lost.y), power_of_two(lost.z)};
        own->throughput = pick3(inside, multiply(own->throughput, kept), own->throughput);
    }
    if (moment->geometry->fog_density > 0) {
        floats kept = pick(has(own->flags, IS_DIFFUSED), splat(1),
                           power_of_two(-distance * moment->geometry->fog_density));
        own->light =
            add_scaled(own->light, multiply(own->throughput, splat3(moment->fog_colour)), 1 - kept);
        own->throughput = scale(own->throughput, kept);
    }
}

// What the surface gives of itself, and what it takes from a path that is about to scatter there.
INLINE void add_emission(path_state *state, size_t p, mask lanes) {
    const kr_path_moment *moment = state->moment;
    paths *own = &state->bundle.paths[p];
    const surfaces *at = &state->bundle.surfaces[p];
    triples radiance = at->emission;
    mask sampled = lanes & has(at->flags, KR_PATH_IS_EMITTER) & (own->pdf < UNMATCHED_PDF);
    if (moment->emitter_tree.count > 0 && any(sampled)) {
        floats weight = mis_weight(own->pdf, find_emitter_pdf(state, p, sampled));
        radiance = pick3(sampled, scale(radiance, weight), radiance);
    }
    mask gets_ambient = lanes & has(own->flags, GETS_AMBIENT);
    triples absorbed = add_scaled(grey(splat(1)), at->colour, splat(-moment->bounce_gain));
    triples ambient = scale(multiply(splat3(moment->sky.indoor), absorbed), 1 - at->transmission);
    floats hidden = moment->adds_levels && any(gets_ambient)
                        ? occlude_ambient(state, p, gets_ambient)
                        : splat(0);
    radiance = add_scaled(radiance, keep3(gets_ambient, ambient), 1 - hidden);
    add_light(state, own, lanes, multiply(own->throughput, radiance),
              own->flags & BOUNCE_COUNT & has(own->flags, IS_DIFFUSED));
    // Bounces that stand beside ambient light are hidden with it, or they would refill every
    // corner.
    floats gain = moment->bounce_gain - 0.8F * (1 - moment->bounce_gain) * hidden;
    gain += (1 - gain) * at->transmission;
    // Between two mirrors, a surface that gives more than it gets would make light without end.
    mask is_shown = lanes & ~has(own->flags, IS_DIFFUSED) & ((own->flags & BOUNCE_COUNT) < 3) &
                    (largest_of(own->throughput) < 4);
    gain = pick(gets_ambient, gain, pick(is_shown, at->gain, splat(1)));
    own->throughput = scale(own->throughput, gain);
}

INLINE void record_sightings(path_state *state, size_t p, mask lanes) {
    path_bundle *bundle = &state->bundle;
    paths *own = &bundle->paths[p];
    const surfaces *at = &bundle->surfaces[p];
    if (!any(lanes & has(own->flags, NEEDS_GUIDE | NEEDS_PASSES))) {
        return;
    }
    triples opaque = add_scaled(at->colour, at->reflectance, 1 - at->metalness);
    triples albedo = blend(opaque, at->tint, at->transmission * (1 - at->metalness));
    albedo = pick3(at->transmission > 0, albedo, opaque);
    mask is_mirror = (at->roughness < MIRROR_ROUGHNESS) & ~bundle->bsdfs[p].is_visibly_diffuse &
                     (largest_of(at->emission) < 0.1F * state->moment->white);
    record_guide(state, own, lanes & ~is_mirror, albedo, at->normal, own->travelled);
    mask is_first = lanes & has(own->flags, NEEDS_PASSES);
    if (any(is_first)) {
        rows to = find_rows(state->passes, sizeof(sighting),
                            pick_int(is_first, own->records, splat_int(BATCH)));
        floats depth = dot(bundle->met.at[p].point, splat3(state->moment->geometry->forward));
        triples shown = pick3(largest_of(albedo) > 0, albedo, at->emission);
        shown = pick3(at->transmission > 0, shown,
                      pick3(largest_of(at->colour) > 0, at->colour, shown));
        write_columns(&to, offsetof(sighting, albedo), clamp_colour(shown), depth);
        write_columns(&to, offsetof(sighting, normal), at->normal,
                      to_floats(bundle->met.at[p].material + 1));
        own->flags &= ~(is_first & NEEDS_PASSES);
    }
}

// Returns the lanes whose paths go through as if the surface were not there. `choice` is renewed.
INLINE mask find_holes(const paths *own, const surfaces *at, floats *choice) {
    mask is_hole = *choice >= at->alpha;
    *choice = stretch(*choice, splat(0), at->alpha);
    return is_hole | (has(at->flags, KR_PATH_IS_FRONT_ONLY) & ~at->is_front &
                      has(own->flags, SEES_THROUGH) & ~has(own->flags, IS_DIFFUSED));
}

INLINE ints flag_bounce(ints flags, const bounce *next) {
    flags = (flags + 1) & ~GETS_AMBIENT & ~(SEES_THROUGH & ~next->goes_through);
    mask diffuses = (next->roughness >= DIFFUSING_ROUGHNESS) & ~next->is_glass;
    return flags | (IS_DIFFUSED & diffuses) | (GETS_AMBIENT & diffuses);
}

INLINE void follow_bounce(const path_state *state, size_t p, const bounce *next, mask turns,
                          paths *own) {
    const bsdf *b = &state->bundle.bsdfs[p];
    scattering scattered;
    evaluate_bsdf(b, &next->direction, &scattered);
    floats pdf = maximum(keep(next->was_turned_back, next->lobe_pdf), scattered.pdf);
    own->pdf = pick(turns, minimum(pdf, splat(UNMATCHED_PDF / 2)), own->pdf);
    own->normal = pick3(turns, facing_of(b), own->normal);
    own->flags = pick_int(turns, flag_bounce(own->flags, next), own->flags);
    floats roughening = minimum(0.8F * next->roughness, splat(MOST_ROUGHENING));
    own->least_roughness = maximum(keep(turns, roughening), own->least_roughness);
}

// Russian roulette: returns the lanes that go on, and gives them the weight of those that end. A
// path that still shows a picture is ended only when it is faint. Its levels note this chance, and
// that of the lobe that it has just chosen.
INLINE mask survive(const kr_path_moment *moment, paths *own, floats fraction, floats lobe_chance) {
    floats weight = largest_of(own->throughput);
    floats chance = pick(has(own->flags, IS_DIFFUSED), 1.15F * square_root(weight), 16 * weight);
    chance = minimum(chance, splat(1));
    own->throughput = scale(own->throughput, 1 / chance);
    if (moment->adds_levels) {
        own->levels.chance *= chance * lobe_chance;
        own->levels.contact = scale(own->levels.contact, 1 / (chance * lobe_chance));
    }
    return (fraction < chance) & (weight > 0) & (weight < 1e30F);
}

// Returns the lanes that go on, from the surface or through a hole in it.
INLINE mask scatter(path_state *state, size_t p, mask scatters, mask is_hole, fractions choices) {
    path_bundle *bundle = &state->bundle;
    paths *own = &bundle->paths[p];
    const surfaces *at = &bundle->surfaces[p];
    const bsdf *b = &bundle->bsdfs[p];
    bounce next;
    sample_bsdf(b, draw(&own->points, state->step, FOR_BOUNCE), choices.u, &next);
    mask goes_through = scatters & next.goes_through;
    mask is_straight = b->any_glass ? goes_through & b->is_straight : splat_int(0);
    mask turns = scatters & ~is_straight;
    follow_bounce(state, p, &next, turns, own);
    own->gap = keep(~turns, own->gap + bundle->distances[p]);
    own->pdf =
        pick(is_straight & ~has(at->flags, KR_PATH_IS_WINDOW), splat(UNMATCHED_PDF), own->pdf);
    mask enters = at->is_front & has(at->flags, KR_PATH_ABSORBS);
    mask changes_medium = goes_through & has(at->flags, KR_PATH_ABSORBS);
    own->medium = pick_int(changes_medium, bundle->met.at[p].material | ~enters, own->medium);
    own->throughput = pick3(scatters, multiply(own->throughput, next.weight), own->throughput);
    triples direction = pick3(turns, next.direction, bundle->packets[p].direction);
    bundle->packets[p] = (rays){leave_surface(&bundle->met.at[p], direction), direction};
    return (scatters | is_hole) &
           survive(state->moment, own, choices.v, pick(scatters, next.chance, splat(1)));
}

static void shade(path_state *state, queue *next) {
    path_bundle *bundle = &state->bundle;
    bundle->met.set = bundle->set;
    describe_surfaces(state->moment->geometry, bundle->packets, bundle->distances, bundle->found,
                      &bundle->met);
    FOR_EACH_PACKET(p, bundle->set) {
        find_surfaces(state, p);
    }
    floats lobe_choices[PACKETS];
    floats survivals[PACKETS];
    triples earlier[PACKETS]; // the paths' light before these surfaces
    ray_set holes = 0;
    ray_set scattering_set = 0;
    FOR_EACH_PACKET(p, bundle->set) {
        paths *own = &bundle->paths[p];
        mask lanes = lanes_of(bundle->set, p);
        fractions choices = draw(&own->points, state->step, FOR_CHOICES);
        mask is_hole = lanes & find_holes(own, &bundle->surfaces[p], &choices.u);
        lobe_choices[p] = choices.u;
        survivals[p] = choices.v;
        cross_medium(state, own, bundle->distances[p], lanes);
        lanes &= ~is_hole;
        earlier[p] = own->light;
        add_emission(state, p, lanes);
        triples view = negate(bundle->packets[p].direction);
        prepare_bsdf(&bundle->bsdfs[p], state->exposure->ggx, &bundle->surfaces[p], &view,
                     own->least_roughness, lanes);
        record_sightings(state, p, lanes);
        holes |= set_of(is_hole, p);
        scattering_set |=
            set_of(lanes & ((own->flags & BOUNCE_COUNT) <= state->exposure->settings.depth), p);
    }
    add_direct_light(state, scattering_set, survivals);
    FOR_EACH_PACKET(p, bundle->set) {
        paths *own = &bundle->paths[p];
        if (state->moment->adds_levels) {
            triples direct = subtract(own->light, earlier[p]);
            add_surface_level(state, p, lanes_of(bundle->set & ~holes, p), &direct);
        }
        mask goes_on = scatter(state, p, lanes_of(scattering_set, p), lanes_of(holes, p),
                               (fractions){lobe_choices[p], survivals[p]});
        store_paths(state, own, &bundle->packets[p]);
        enqueue(next, own->records, goes_on);
    }
}

// Only the paths that escape keep a share of the backdrop.
static void escape(path_state *state) {
    add_sky(state);
    FOR_EACH_PACKET(p, state->bundle.set) {
        const paths *own = &state->bundle.paths[p];
        rows to = rows_of(state, own->records);
        write_columns(&to, offsetof(path_record, light), own->light, own->clear);
    }
}

void trace_batch(path_state *state, size_t count) {
    queue waiting;
    queue met;
    queue missed;
    for (waiting.count = 0; waiting.count < count; waiting.count++) {
        waiting.items[waiting.count] = (int32_t)waiting.count;
    }
    int most_steps = state->exposure->settings.depth + 2 + MOST_PASSES;
    for (state->step = 0; waiting.count > 0 && state->step < most_steps; state->step++) {
        met.count = missed.count = 0;
        intersect(state, &waiting, &met, &missed);
        waiting.count = 0;
        for (size_t first = 0; first < missed.count; first += BUNDLE) {
            load_bundle(state, &missed, first);
            cross_space(state);
            escape(state);
        }
        for (size_t first = 0; first < met.count; first += BUNDLE) {
            load_bundle(state, &met, first);
            cross_space(state);
            shade(state, &waiting);
        }
    }
}
