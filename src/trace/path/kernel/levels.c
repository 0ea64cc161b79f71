// Phong's formula adds levels, and a screen shows about the square root of light. So two terms a
// and b together give (a + b)^2, of which a path finds a^2 + b^2. This file deals with the 2ab:
// between a surface and what it mirrors or lets through, and between ambient light and lamps.
#include "trace/path/kernel/kernel.h"

// A sum of levels rolls off from here, towards 1. Phong's would clip to a flat white.
#define KNEE 0.7F
// Without a distance in the settings, shapes hide ambient light within this share of the height
// that the picture has where they stand.
#define OCCLUSION_SHARE 0.25F

// Levels are added over this many bounces. In a hall of mirrors they would only add up to white.
enum { MOST_BOUNCES = 4 };

INLINE floats roll_off(floats level) {
    const float room = 1 - KNEE;
    return pick(level > KNEE, 1 - room * room / (level - KNEE + room), level);
}

// It keeps most of the hue, and pales only enough to show where the sum is brightest.
INLINE triples fit_below_white(triples level) {
    floats peak = maximum(largest_of(level), splat(KNEE));
    triples pale = {roll_off(level.x), roll_off(level.y), roll_off(level.z)};
    return blend(scale(level, roll_off(peak) / peak), pale, splat(0.35F));
}

// `light` is times the throughput. Adds what its level gains from those before it, and returns the
// level of them all.
static triples add_level(const path_state *state, paths *own, mask lanes, const triples *light) {
    const path_levels *levels = &own->levels;
    triples alone = maximum3(scale(*light, levels->chance), grey(splat(0)));
    triples apart = add(multiply(levels->shown, levels->shown), alone);
    triples sum = fit_below_white(add(levels->shown, root_of(alone)));
    triples together = maximum3(multiply(sum, sum), apart);
    lanes &= (largest_of(levels->shown) > 0) & ((own->flags & BOUNCE_COUNT) <= MOST_BOUNCES);
    add_light(state, own, lanes, scale(subtract(together, apart), 1 / levels->chance),
              splat_int(0));
    return root_of(together);
}

void add_surface_level(path_state *state, size_t p, mask lanes, const triples *direct) {
    paths *own = &state->bundle.paths[p];
    mask is_seen = lanes & ~has(own->flags, IS_DIFFUSED);
    own->levels.contact = keep3(~lanes, own->levels.contact);
    if (!any(is_seen)) {
        return;
    }
    triples ambient = multiply(multiply(own->throughput, state->bundle.bsdfs[p].diffuse),
                               splat3(state->moment->ambient));
    triples all = add(*direct, ambient);
    triples shown = add_level(state, own, is_seen, &all);
    mask is_phong = has(state->bundle.surfaces[p].flags, KR_PATH_IS_PHONG);
    own->levels.shown = pick3(is_seen & is_phong, shown, own->levels.shown);
    triples shared = scale(subtract(root_of(multiply(ambient, all)), ambient), splat(2));
    own->levels.contact = pick3(is_seen, shared, own->levels.contact);
}

void add_sky_level(const path_state *state, paths *own, mask lanes, const triples *light) {
    lanes &= ~has(own->flags, IS_DIFFUSED);
    if (any(lanes)) {
        (void)add_level(state, own, lanes, light);
    }
}

// As in `ray`, a surface hides less ambient light the farther it is (Zhukov et al. 1998).
floats occlude_ambient(path_state *state, size_t p, mask lanes) {
    const kr_trace_moment *geometry = state->moment->geometry;
    paths *own = &state->bundle.paths[p];
    floats distance = own->gap + state->bundle.distances[p];
    floats reach = splat(geometry->occlusion);
    if (geometry->occlusion == 0) {
        reach = OCCLUSION_SHARE * geometry->pixel * (float)geometry->settings.height *
                (geometry->orthographic ? splat(1) : own->travelled - distance);
    }
    floats near = distance / maximum(reach, splat(1e-20F));
    floats hidden = keep(lanes, clamp_unit(1 - near * near));
    triples lost =
        scale(own->levels.contact, hidden * (1 - state->bundle.surfaces[p].transmission));
    own->light = pick3(lanes, maximum3(subtract(own->light, lost), grey(splat(0))), own->light);
    return hidden;
}
