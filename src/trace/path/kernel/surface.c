// From hits to materials, with their maps.
#include "trace/path/kernel/kernel.h"

#include "model/light_encoding.h"

// One lane's hit, for reading its maps.
typedef struct {
    const kr_trace_moment *geometry;
    const kr_material *material;
    kr_trace_attributes at;
} map_reader;

INLINE void start_reading(map_reader *reader, const kr_trace_moment *geometry, int32_t material,
                          const kr_trace_hit *hit) {
    reader->geometry = geometry;
    reader->material = &geometry->snapshot->materials[material];
    kr_trace_find_attributes(geometry, reader->material, hit, &reader->at);
}

INLINE four_floats read_texture(const map_reader *reader, const kr_map *map, bool is_colour) {
    float rgba[4] = {1, 1, 1, 1};
    if (map->is_used) {
        kr_trace_sample_map(reader->geometry, map, &reader->at, is_colour, rgba);
    }
    return (four_floats){rgba[0], rgba[1], rgba[2], rgba[3]};
}

INLINE four_floats read_map(const map_reader *reader, kr_map_kind kind) {
    bool is_colour =
        kind == KR_MAP_BASE_COLOUR || kind == KR_MAP_EMISSION || kind == KR_MAP_SPECULAR_COLOUR;
    return read_texture(reader, &reader->material->maps[kind], is_colour);
}

// What multiplies the surface's colours, and the share of light that it stops.
typedef struct {
    four_floats colour, emission;
    float alpha;
} tints;

static tints read_tints(const map_reader *reader) {
    const kr_material *material = reader->material;
    const kr_trace_attributes *at = &reader->at;
    four_floats base = read_map(reader, KR_MAP_BASE_COLOUR);
    tints found = {base * (four_floats){at->colour[0], at->colour[1], at->colour[2], 1},
                   read_map(reader, KR_MAP_EMISSION),
                   kr_trace_find_alpha(reader->geometry, material, at, base[3])};
    if (material->noise.size > 0) {
        triples shown = grey(splat(0));
        shown.x =
            (floats){(float)at->noise_tint.x, (float)at->noise_tint.y, (float)at->noise_tint.z};
        floats light = decode_level(shown.x);
        found.colour *= (four_floats){light[0], light[1], light[2], 1};
    }
    // An unlit surface's glow is its colour, and so is that which stands for Phong's ambient term.
    if (material->is_unlit ||
        (!material->is_physical && kr_vec3_largest(material->emissive) == 0)) {
        found.emission = found.colour;
    }
    if (material->texture != KR_NO_TEXTURE) {
        kr_map map = kr_map_make(material->texture);
        four_floats texel = read_texture(reader, &map, true);
        found.colour *= texel;
        found.emission *= texel;
    }
    return found;
}

INLINE void multiply_lane(triples *colour, unsigned lane, four_floats factor) {
    colour->x[lane] *= factor[0];
    colour->y[lane] *= factor[1];
    colour->z[lane] *= factor[2];
}

static void apply_finish(surfaces *s, unsigned lane, const map_reader *reader) {
    four_floats metal_rough = read_map(reader, KR_MAP_METAL_ROUGH);
    s->roughness[lane] *= metal_rough[1];
    s->metalness[lane] *= metal_rough[2];
    if (reader->material->maps[KR_MAP_GLOSSINESS].is_used) {
        s->roughness[lane] = 1 - (1 - s->roughness[lane]) * read_map(reader, KR_MAP_GLOSSINESS)[3];
    }
    float strength = read_map(reader, KR_MAP_SPECULAR)[3];
    multiply_lane(&s->reflectance, lane, read_map(reader, KR_MAP_SPECULAR_COLOUR) * strength);
    s->grazing_reflectance[lane] *= strength;
    s->transmission[lane] *= read_map(reader, KR_MAP_TRANSMISSION)[0];
    s->clearcoat[lane] *= read_map(reader, KR_MAP_CLEARCOAT)[0];
    s->clearcoat_roughness[lane] *= read_map(reader, KR_MAP_CLEARCOAT_ROUGHNESS)[1];
}

// The normals are still on the surface's front.
static void bend_normal(triples *normal, unsigned lane, const map_reader *reader,
                        const kr_map *normal_map, const kr_map *bump_map, kr_ray ray) {
    if (!normal_map->is_used && !bump_map->is_used) {
        return;
    }
    kr_vec3 bent = kr_trace_bend_normal(reader->geometry, normal_map, bump_map, &reader->at,
                                        get_lane(normal, lane));
    set_lane(normal, lane, kr_trace_keep_normal_valid(bent, ray.origin, ray.direction));
}

static void apply_maps(path_state *state, size_t p, mask lanes) {
    path_bundle *bundle = &state->bundle;
    const kr_trace_moment *geometry = state->moment->geometry;
    const paths *own = &bundle->paths[p];
    surfaces *s = &bundle->surfaces[p];
    // A path that has been scattered needs no detail.
    floats width =
        state->footprint * geometry->pixel * (geometry->orthographic ? splat(1) : own->travelled) +
        0.25F * own->least_roughness * own->least_roughness * bundle->distances[p];
    spots covered = find_spots(bundle->packets[p].direction, width, &bundle->met.at[p]);
    FOR_EACH_LANE(lane, lanes) {
        kr_trace_hit hit = get_hit(&bundle->found[p], &covered, lane);
        map_reader reader;
        start_reading(&reader, geometry, bundle->met.at[p].material[lane], &hit);
        const kr_material *material = reader.material;
        tints found = read_tints(&reader);
        multiply_lane(&s->colour, lane, found.colour);
        multiply_lane(&s->emission, lane, found.emission);
        if (material->is_physical) {
            four_floats c = found.colour;
            four_floats half = {sqrtf(c[0]), sqrtf(c[1]), sqrtf(c[2]), 1};
            multiply_lane(&s->tint, lane, material->thickness > 0 ? half : c);
            apply_finish(s, lane, &reader);
        }
        // Traversal has cut a mesh's holes already, and more sharply than a filtered alpha would.
        bool is_cut = material->alpha_mode == KR_ALPHA_MASK && kr_trace_mesh_of(geometry, hit.item);
        s->alpha[lane] = is_cut ? 1 : found.alpha;
        kr_ray sides = {get_lane(&s->true_normal, lane),
                        get_lane(&bundle->packets[p].direction, lane)};
        const kr_map *maps = material->maps;
        bend_normal(&s->normal, lane, &reader, &maps[KR_MAP_NORMAL], &maps[KR_MAP_BUMP], sides);
        bend_normal(&s->coat_normal, lane, &reader, &maps[KR_MAP_CLEARCOAT_NORMAL], &(kr_map){0},
                    sides);
    }
}

INLINE mask find_mapped(const kr_trace_moment *geometry, const hits *found, ints flags,
                        mask lanes) {
    mask mapped = lanes & has(flags, KR_PATH_HAS_MAPS);
    if (geometry->has_vertex_colours) {
        FOR_EACH_LANE(lane, lanes & ~mapped) {
            const kr_mesh *mesh = kr_trace_mesh_of(geometry, (uint32_t)found->item[lane]);
            mapped[lane] = mesh && mesh->colours ? -1 : 0;
        }
    }
    return mapped;
}

INLINE void load_materials(surfaces *s, const rows *own, mask lanes) {
    columns c = COLUMNS(own, kr_path_material, colour);
    s->colour = c.xyz;
    s->metalness = c.w;
    c = COLUMNS(own, kr_path_material, emission);
    s->emission = c.xyz;
    s->roughness = c.w;
    c = COLUMNS(own, kr_path_material, reflectance);
    s->reflectance = c.xyz;
    s->grazing_reflectance = c.w;
    c = COLUMNS(own, kr_path_material, transmission);
    s->transmission = c.xyz.x;
    s->alpha = c.xyz.y;
    s->clearcoat = c.xyz.z;
    s->flags = (ints)c.w;
    c = any(lanes & (s->transmission > 0)) ? COLUMNS(own, kr_path_material, tint) : (columns){0};
    s->tint = c.xyz;
    s->ior = c.w;
    bool any_phong = any(lanes & has(s->flags, KR_PATH_IS_PHONG));
    s->gain = any_phong ? COLUMNS(own, kr_path_material, gain).xyz.x : splat(1);
    c = any_phong ? COLUMNS(own, kr_path_material, highlight) : (columns){0};
    s->highlight = c.xyz;
    s->shininess = c.w;
    s->clearcoat_roughness =
        any(lanes & (s->clearcoat > 0)) ? COLUMNS(own, kr_path_material, absorption).w : splat(0);
}

INLINE triples flip3_by(triples a, floats signs) {
    return (triples){flip_by(a.x, signs), flip_by(a.y, signs), flip_by(a.z, signs)};
}

// Phong's formula mirrors nothing inside glass, and a diffuse term there would turn it to milk.
INLINE void clear_insides(surfaces *s, mask lanes) {
    lanes &= ~s->is_front & (s->transmission > 0) &
             ((s->flags & (KR_PATH_IS_PHONG | KR_PATH_IS_THIN)) == KR_PATH_IS_PHONG);
    if (any(lanes)) {
        s->tint =
            pick3(lanes, scale(s->tint, minimum(s->gain * s->transmission, splat(1))), s->tint);
        s->gain = pick(lanes, splat(1), s->gain);
        s->transmission = pick(lanes, splat(1), s->transmission);
        s->highlight = keep3(~lanes, s->highlight);
    }
}

void find_surfaces(path_state *state, size_t p) {
    path_bundle *bundle = &state->bundle;
    const interactions *at = &bundle->met.at[p];
    surfaces *s = &bundle->surfaces[p];
    mask lanes = lanes_of(bundle->set, p);
    rows own = find_rows(state->moment->materials, sizeof(kr_path_material), at->material & lanes);
    load_materials(s, &own, lanes);
    // The normals say which side is the front, since a course's triangles may be wound either way.
    triples true_normal = true_normal_of(at);
    s->true_normal = flip3_by(true_normal, dot(true_normal, at->normal));
    s->normal = s->coat_normal = at->normal;
    mask mapped = find_mapped(state->moment->geometry, &bundle->found[p], s->flags, lanes);
    if (any(mapped)) {
        apply_maps(state, p, mapped);
    }
    floats facing = -dot(s->true_normal, bundle->packets[p].direction);
    s->is_front = (ints)facing >= 0;
    s->true_normal = flip3_by(s->true_normal, facing);
    s->normal = flip3_by(s->normal, facing);
    s->coat_normal = flip3_by(s->coat_normal, facing);
    s->smooth_normal = flip3_by(at->normal, facing);
    clear_insides(s, lanes);
}

triples find_emission(const kr_path_moment *moment, const hits *found, const triples *point,
                      ints materials, mask lanes) {
    rows own = find_rows(moment->materials, sizeof(kr_path_material), materials);
    columns c = COLUMNS(&own, kr_path_material, transmission);
    mask mapped = lanes & has((ints)c.w, KR_PATH_HAS_MAPS);
    triples share = grey(pick(mapped, splat(1), c.xyz.y));
    if (!any(mapped)) {
        return share;
    }
    spots covered = {.point = *point};
    FOR_EACH_LANE(lane, mapped) {
        kr_trace_hit hit = get_hit(found, &covered, lane);
        map_reader reader;
        start_reading(&reader, moment->geometry, materials[lane], &hit);
        tints tint = read_tints(&reader);
        multiply_lane(&share, lane, tint.emission * tint.alpha);
    }
    return share;
}
