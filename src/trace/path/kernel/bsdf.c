// glTF's material: a clear coat over a mix of metal, glass and a diffuse base under a reflection.
// No lobe gains or loses light. A reflection gets back what masking takes from it (Turquin 2019),
// the layers beneath get what it leaves, and glass turns back the rays that masking would stop.
#include "trace/path/kernel/kernel.h"

#define COAT_REFLECTANCE 0.04F
// A lamp with no area shows in a mirror as if that had this alpha.
#define HIGHLIGHT_ALPHA 0.025F
// Thin glass with less alpha than this does not blur.
#define STRAIGHT_ALPHA 1e-3F

enum { TABLE_LAST = KR_GGX_TABLE_SIZE - 1 };

void KERNEL(tabulate_ggx)(kr_ggx_table *table) {
    enum { POINTS = 256 };
    for (int cell = 0; cell < KR_GGX_TABLE_SIZE * KR_GGX_TABLE_SIZE; cell += LANES) {
        int row = cell / KR_GGX_TABLE_SIZE;
        int first = cell % KR_GGX_TABLE_SIZE;
        floats root = maximum(to_floats(lane_numbers() + first) / (float)TABLE_LAST, splat(0.01F));
        triples view = {square_root(1 - root * root * root * root), splat(0), root * root};
        floats alpha = alpha_of(splat((float)row / TABLE_LAST));
        floats view_root = smith_root(view.z, alpha);
        floats all = splat(0);
        floats bias = splat(0);
        for (uint32_t i = 0; i < POINTS; i++) {
            triples on_circle =
                circle_point(fraction_of(reverse_bits((words){0} + i)) + 0.5F / POINTS);
            triples facet = sample_facet(view, alpha, on_circle, splat(((float)i + 0.5F) / POINTS));
            floats cosine = maximum(2 * dot(view, facet) * facet.z - view.z, splat(0));
            floats share = lit_share(view.z, view_root, cosine, alpha) / (float)POINTS;
            all += share;
            bias += share * schlick_weight(dot(view, facet));
        }
        for (int lane = 0; lane < LANES; lane++) {
            float own[] = {all[lane] - bias[lane], bias[lane]};
            memcpy(table->entries[row][first + lane], own, sizeof own);
            if (first + lane > 0) {
                memcpy(&table->entries[row][first + lane - 1][2], own, sizeof own);
            }
        }
    }
}

// See kr_ggx_table.
typedef struct {
    floats scale, bias;
} ggx_albedo;

INLINE ggx_albedo look_up_albedo(const kr_ggx_table *table, floats cosine, floats roughness) {
    const float last = TABLE_LAST - 1e-3F;
    floats x = clamp_unit(square_root(cosine)) * last;
    floats y = clamp_unit(roughness) * last;
    ints column = to_ints(x);
    ints row = to_ints(y);
    rows cells = find_rows(table, sizeof(float[4]), row * KR_GGX_TABLE_SIZE + column);
    columns smoother = read_columns(&cells, 0);
    columns rougher = read_columns(&cells, sizeof table->entries[0]);
    triples first = blend(smoother.xyz, rougher.xyz, y - to_floats(row));
    floats fourth = smoother.w + (rougher.w - smoother.w) * (y - to_floats(row));
    x -= to_floats(column);
    return (ggx_albedo){first.x + (first.z - first.x) * x, first.y + (fourth - first.y) * x};
}

// Turns a shading normal that faces away from the viewer just so far that it does not. A flat
// surface keeps its own, or a lake would mirror the wrong things near the horizon.
INLINE triples turn_to_view(const bsdf *b, triples normal) {
    triples view = b->view;
    floats least_cosine = maximum(minimum(dot(b->true_normal, view), splat(0.02F)), splat(1e-4F));
    floats lack = least_cosine - dot(normal, view);
    return any(lack > 0) ? pick3(lack > 0, unit(add_scaled(normal, view, lack)), normal) : normal;
}

INLINE ggx_albedo shape_reflection(reflection *r, const kr_ggx_table *ggx, triples view,
                                   floats roughness) {
    r->alpha = alpha_of(roughness);
    r->view_root = smith_root(r->view_cosine = dot(r->normal, view), r->alpha);
    return look_up_albedo(ggx, r->view_cosine, roughness);
}

// Returns the share of light that gets past the coat.
INLINE floats prepare_coat(bsdf *b, const kr_ggx_table *ggx, floats least_roughness) {
    const surfaces *at = b->at;
    b->coat.normal = turn_to_view(b, at->coat_normal);
    ggx_albedo albedo =
        shape_reflection(&b->coat, ggx, b->view, maximum(at->clearcoat_roughness, least_roughness));
    b->coat.head_on = grey(at->clearcoat * COAT_REFLECTANCE);
    b->coat.grazing = grey(at->clearcoat);
    b->coat.chance =
        keep(at->clearcoat > 0, at->clearcoat * (COAT_REFLECTANCE * albedo.scale + albedo.bias));
    return 1 - b->coat.chance;
}

// `weight` is the share of the light that meets the opaque part. Returns the share of a non-metal's
// that reaches its diffuse base.
INLINE floats prepare_specular(bsdf *b, const kr_ggx_table *ggx, floats least_roughness,
                               floats metal, floats other, mask lanes) {
    const surfaces *at = b->at;
    reflection *r = &b->specular;
    ggx_albedo albedo = shape_reflection(r, ggx, b->view, maximum(at->roughness, least_roughness));
    floats lost = 1 / (albedo.scale + albedo.bias) - 1;
    triples metal_gain = scale(add_scaled(grey(splat(1)), at->colour, lost), metal);
    floats peak = largest_of(at->reflectance);
    floats gain = 1 + peak * lost;
    r->head_on =
        keep3(lanes, add_scaled(multiply(at->colour, metal_gain), at->reflectance, gain * other));
    // Phong's mirrors keep their tint at the rim.
    triples rim = pick3(has(at->flags, KR_PATH_IS_PHONG),
                        scale(at->reflectance, 1 / maximum(peak, splat(1e-20F))), grey(splat(1)));
    r->grazing = keep3(lanes, add_scaled(metal_gain, rim, at->grazing_reflectance * gain * other));
    r->chance = keep(lanes, mean_of(r->head_on) * albedo.scale + mean_of(r->grazing) * albedo.bias);
    return 1 - keep(lanes, gain * (peak * albedo.scale + at->grazing_reflectance * albedo.bias));
}

INLINE void prepare_glass(bsdf *b) {
    const surfaces *at = b->at;
    b->is_thin = has(at->flags, KR_PATH_IS_THIN);
    b->eta = pick(at->is_front | b->is_thin, at->ior, 1 / at->ior);
    b->glass_alpha = alpha_of(at->roughness);
    b->is_straight = b->is_thin & ((b->glass_alpha < STRAIGHT_ALPHA) | (at->ior < 1.001F));
}

// A lobe is chosen by its share of the light. One of Phong's shows by its level, so that even a
// faint one must be chosen often.
INLINE void share_out_chances(bsdf *b) {
    b->diffuse_chance = mean_of(b->diffuse);
    b->glass_chance = b->glass_weight;
    b->is_visibly_diffuse =
        3 * b->diffuse_chance >= b->specular.chance + b->coat.chance + b->glass_chance;
    mask is_phong = has(b->at->flags, KR_PATH_IS_PHONG);
    if (any(is_phong)) {
        b->diffuse_chance = pick(is_phong, square_root(b->diffuse_chance), b->diffuse_chance);
        b->specular.chance = pick(is_phong, square_root(b->specular.chance), b->specular.chance);
        b->glass_chance = pick(is_phong, square_root(b->glass_chance), b->glass_chance);
    }
    floats sum = b->diffuse_chance + b->specular.chance + b->coat.chance + b->glass_chance;
    floats share = 1 / maximum(sum, splat(1e-20F));
    b->diffuse_chance *= share;
    b->specular.chance *= share;
    b->coat.chance *= share;
    b->glass_chance *= share;
}

void prepare_bsdf(bsdf *b, const kr_ggx_table *ggx, const surfaces *at, const triples *view,
                  floats least_roughness, mask lanes) {
    b->at = at;
    b->view = *view;
    b->true_normal = at->true_normal;
    b->specular.normal = turn_to_view(b, at->normal);
    b->specular.chance = b->coat.chance = splat(0);
    b->any_coat = any(lanes & (at->clearcoat > 0));
    floats uncoated = b->any_coat ? prepare_coat(b, ggx, least_roughness) : splat(1);
    floats metal = uncoated * at->metalness;
    b->glass_weight = (uncoated - metal) * at->transmission;
    floats other = uncoated - metal - b->glass_weight;
    mask shines = (metal > 0) | ((other > 0) & (at->grazing_reflectance > 0));
    b->any_specular = any(lanes & shines);
    if (b->any_specular) {
        other *= prepare_specular(b, ggx, least_roughness, metal, other, shines);
    }
    b->diffuse = scale(at->colour, maximum(other, splat(0)));
    b->any_glass = any(lanes & (b->glass_weight > 0));
    if (b->any_glass) {
        prepare_glass(b);
    }
    share_out_chances(b);
}

INLINE void add_scattering(scattering *sum, mask lanes, triples value, floats pdf) {
    sum->value = add(sum->value, keep3(lanes, value));
    sum->pdf += keep(lanes, pdf);
}

// Of the direction that `facet` mirrors the view into.
INLINE floats mirror_pdf(triples normal, triples facet, floats view_cosine, floats alpha) {
    return facet_density(normal, facet, alpha) /
           (2 * (view_cosine + smith_root(view_cosine, alpha)));
}

INLINE void add_reflection(scattering *sum, const reflection *r, triples direction, triples facet,
                           floats least_alpha, mask lanes) {
    floats cosine = dot(r->normal, direction);
    floats alpha = maximum(r->alpha, least_alpha);
    floats pdf = mirror_pdf(r->normal, facet, r->view_cosine, alpha);
    triples colour = blend(r->head_on, r->grazing, schlick_weight(dot(facet, direction)));
    add_scattering(sum, lanes & (cosine > 0) & (r->chance > 0),
                   scale(colour, pdf * lit_share(r->view_cosine, r->view_root, cosine, alpha)),
                   pdf * r->chance);
}

// For light that a facet sends along `direction`: `through` the surface, or else by reflection.
// Light through a thin wall is its reflection, mirrored in the wall.
static void add_glass_lobe(scattering *sum, const bsdf *b, const triples *way, mask through,
                           floats least_alpha, mask lanes) {
    triples normal = b->specular.normal;
    triples direction = *way;
    mask bent = through & ~b->is_thin;
    triples mirrored = add_scaled(direction, normal, keep(through, -2 * dot(normal, direction)));
    triples facet = add(b->view, pick3(bent, scale(direction, b->eta), mirrored));
    floats length_squared = dot(facet, facet);
    facet = scale(facet, flip_by(1 / square_root(length_squared), dot(facet, normal)));
    floats near = dot(b->view, facet);
    floats far = -dot(direction, facet);
    floats unused;
    floats reflected = fresnel(near, b->eta, &unused);
    floats pdf =
        mirror_pdf(normal, facet, dot(normal, b->view), maximum(b->glass_alpha, least_alpha));
    pdf *= pick(bent, 4 * near * far * b->eta * b->eta / length_squared, splat(1));
    pdf *= pick(through, 1 - reflected, reflected);
    lanes &=
        (b->glass_weight > 0) & (near > 0) & ~(bent & (far <= 0)) & ~(through & b->is_straight);
    add_scattering(sum, lanes,
                   scale(pick3(through, b->at->tint, grey(splat(1))), pdf * b->glass_weight),
                   pdf * b->glass_chance);
}

// A ray may also have come this way because it was turned back.
INLINE void add_glass(scattering *sum, const bsdf *b, triples direction, floats least_alpha,
                      mask lanes) {
    floats cosine = dot(b->specular.normal, direction);
    add_glass_lobe(sum, b, &direction, cosine < 0, least_alpha, lanes);
    lanes &= (b->glass_weight > 0) & (b->glass_alpha > HIGHLIGHT_ALPHA);
    if (any(lanes)) {
        triples mirrored = add_scaled(direction, b->specular.normal, -2 * cosine);
        add_glass_lobe(sum, b, &mirrored, cosine < 0, least_alpha, lanes);
    }
}

// `glossy` and `glassy` are the lanes in which the specular lobe and the glass count.
INLINE scattering add_lobes(const bsdf *b, triples direction, floats least_alpha, mask glossy,
                            mask glassy) {
    floats cosine = maximum(dot(b->specular.normal, direction), splat(0)) * INVERSE_PI;
    scattering sum = {scale(b->diffuse, cosine), b->diffuse_chance * cosine};
    if (b->any_specular || b->any_coat) {
        triples facet = unit(add(b->view, direction));
        if (b->any_specular) {
            add_reflection(&sum, &b->specular, direction, facet, least_alpha, glossy);
        }
        if (b->any_coat) {
            add_reflection(&sum, &b->coat, direction, facet, least_alpha, splat_int(-1));
        }
    }
    if (b->any_glass) {
        add_glass(&sum, b, direction, least_alpha, glassy);
    }
    return sum;
}

// Light may not leak through a surface because its shading normal leans.
INLINE mask is_on_one_side(const bsdf *b, triples direction) {
    return ~((dot(b->true_normal, direction) > 0) ^ (dot(b->specular.normal, direction) > 0));
}

void evaluate_bsdf(const bsdf *b, const triples *direction, scattering *result) {
    *result = add_lobes(b, *direction, splat(0), splat_int(-1), splat_int(-1));
    result->value = keep3(is_on_one_side(b, *direction), result->value);
}

INLINE mask faces_lamp(const bsdf *b, const light_sample *lamp) {
    return is_on_one_side(b, lamp->shading_direction) | is_buried(b, lamp->shading_direction);
}

void evaluate_for_lamp(const bsdf *b, const light_sample *lamp, mask is_diffused,
                       scattering *result) {
    const surfaces *at = b->at;
    floats cosine = dot(b->specular.normal, lamp->shading_direction);
    mask is_phong = has(at->flags, KR_PATH_IS_PHONG);
    mask is_outside = has(at->flags, KR_PATH_IS_THIN) | ~(at->is_front ^ (cosine > 0));
    *result = add_lobes(b, lamp->shading_direction, splat(HIGHLIGHT_ALPHA), ~is_phong,
                        is_outside & ~is_diffused & ~is_phong);
    result->value = keep3(faces_lamp(b, lamp), result->value);
}

triples find_glint(const bsdf *b, const light_sample *lamp, mask is_diffused) {
    const surfaces *at = b->at;
    triples normal = b->specular.normal;
    floats cosine = dot(normal, lamp->shading_direction);
    floats glint = 2 * dot(b->view, normal) * cosine - dot(b->view, lamp->shading_direction);
    // It would leave specks where it is not seen directly.
    mask glints = has(at->flags, KR_PATH_IS_PHONG) & ~is_diffused & (cosine > 0) &
                  (at->shininess > 0) & (glint > 0);
    if (!any(glints)) {
        return grey(splat(0));
    }
    floats fade = minimum(16 * cosine, splat(1)); // no hard edge where the lamp sets
    return keep3(glints & faces_lamp(b, lamp),
                 scale(at->highlight, power(glint, at->shininess) * fade));
}

// The lobe that each lane samples. A lane that has chosen no other is diffuse.
typedef struct {
    mask is_specular, is_coat, is_glass;
    floats chance;
    triples normal;
    floats alpha;
} lobe_choice;

INLINE lobe_choice choose_lobe(const bsdf *b, floats *fraction) {
    floats coat_start = b->specular.chance;
    floats glass_start = coat_start + b->coat.chance;
    floats diffuse_start = glass_start + b->glass_chance;
    lobe_choice c = {*fraction < coat_start,
                     (*fraction >= coat_start) & (*fraction < glass_start),
                     (*fraction >= glass_start) & (*fraction < diffuse_start),
                     b->diffuse_chance,
                     b->specular.normal,
                     splat(1)};
    floats start = diffuse_start;
    if (b->any_specular) {
        start = keep(~c.is_specular, start);
        c.chance = pick(c.is_specular, b->specular.chance, c.chance);
        c.alpha = pick(c.is_specular, b->specular.alpha, c.alpha);
    }
    if (b->any_coat) {
        start = pick(c.is_coat, coat_start, start);
        c.chance = pick(c.is_coat, b->coat.chance, c.chance);
        c.alpha = pick(c.is_coat, b->coat.alpha, c.alpha);
        c.normal = pick3(c.is_coat, b->coat.normal, c.normal);
    }
    if (b->any_glass) {
        start = pick(c.is_glass, glass_start, start);
        c.chance = pick(c.is_glass, b->glass_chance, c.chance);
        c.alpha = pick(c.is_glass, b->glass_alpha, c.alpha);
    }
    c.chance = maximum(c.chance, splat(1e-20F));
    *fraction = stretch(*fraction, start, c.chance);
    return c;
}

INLINE triples weigh_reflection(const reflection *r, triples direction, floats facet_cosine) {
    floats cosine = maximum(dot(r->normal, direction), splat(0));
    return scale(blend(r->head_on, r->grazing, schlick_weight(facet_cosine)),
                 lit_share(r->view_cosine, r->view_root, cosine, r->alpha));
}

// The bounce holds the reflection in `facet` so far.
INLINE void pass_glass(const bsdf *b, triples facet, floats choice, bounce *out) {
    floats near = dot(b->view, facet);
    floats far;
    mask through = out->is_glass & (choice >= fresnel(near, b->eta, &far));
    floats ratio = 1 / b->eta;
    triples normal = b->specular.normal;
    triples bent = add_scaled(scale(b->view, -ratio), facet, ratio * near - far);
    triples unbent = add_scaled(out->direction, normal, -2 * dot(out->direction, normal));
    unbent = pick3(b->is_straight, negate(b->view), unbent);
    out->direction = pick3(through, pick3(b->is_thin, unbent, bent), out->direction);
    out->weight =
        pick3(out->is_glass, scale(pick3(through, b->at->tint, grey(splat(1))), b->glass_weight),
              out->weight);
    out->goes_through = through;
    out->roughness = keep(~(through & b->is_straight), out->roughness);
}

INLINE void bounce_off_facet(const bsdf *b, const lobe_choice *c, triples facet, floats choice,
                             bounce *out) {
    floats cosine = dot(b->view, facet);
    triples mirrored = subtract(scale(facet, 2 * cosine), b->view);
    out->direction = pick3(out->is_diffuse, out->direction, mirrored);
    out->roughness = square_root(c->alpha);
    out->lobe_pdf =
        keep(~out->is_diffuse & (c->alpha <= HIGHLIGHT_ALPHA),
             c->chance * mirror_pdf(c->normal, facet, dot(c->normal, b->view), c->alpha));
    if (b->any_specular) {
        out->weight =
            pick3(c->is_specular, weigh_reflection(&b->specular, mirrored, cosine), out->weight);
    }
    if (b->any_coat) {
        out->weight = pick3(c->is_coat, weigh_reflection(&b->coat, mirrored, cosine), out->weight);
    }
    if (b->any_glass) {
        pass_glass(b, facet, choice, out);
    }
}

void sample_bsdf(const bsdf *b, fractions random, floats choice, bounce *result) {
    lobe_choice c = choose_lobe(b, &random.u);
    basis frame = basis_about(c.normal);
    triples on_circle = circle_point(random.v);
    triples lifted = scale(on_circle, square_root(random.u));
    lifted.z = square_root(1 - random.u);
    bounce out = {out_of_basis(&frame, lifted),
                  b->diffuse,
                  splat(1),
                  c.chance,
                  .is_diffuse = ~(c.is_specular | c.is_coat | c.is_glass),
                  .is_glass = c.is_glass};
    if (b->any_specular || b->any_coat || b->any_glass) {
        triples view = {dot(b->view, frame.x), dot(b->view, frame.y), dot(b->view, frame.z)};
        triples facet = out_of_basis(&frame, sample_facet(view, c.alpha, on_circle, random.u));
        bounce_off_facet(b, &c, facet, choice, &out);
    }
    out.weight = scale(out.weight, 1 / c.chance);
    // A ray on the wrong side of the true surface is mirrored in it, so that no light is lost.
    floats rise = dot(out.direction, b->true_normal);
    out.was_turned_back = (rise < 0) ^ out.goes_through;
    out.direction =
        unit(add_scaled(out.direction, b->true_normal, keep(out.was_turned_back, -2 * rise)));
    *result = out;
}
