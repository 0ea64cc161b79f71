// What a surface is made of: Phong's terms, which `ray` and `gl` light with, and beside them the
// physical values of glTF 2.0, which `path` does. Colours are red, green and blue, nominally 0..1.
#ifndef KR_MODEL_MATERIAL_H
#define KR_MODEL_MATERIAL_H

#include "math/vector.h"

#include <stddef.h>
#include <stdint.h>

enum { KR_NO_TEXTURE = -1, KR_UV_SETS = 2 };

// Each map multiplies the value that it is named for, and uses glTF's channels.
typedef enum {
    KR_MAP_BASE_COLOUR,     // sRGB, and alpha. It also tints ambient, diffuse and transparent
    KR_MAP_OPACITY,         // multiplies alpha: by the picture's alpha, or its grey if it has none
    KR_MAP_METAL_ROUGH,     // green is roughness, and blue metalness
    KR_MAP_GLOSSINESS,      // alpha: it multiplies 1 - roughness
    KR_MAP_NORMAL,          // in tangent space; green points to the picture's top
    KR_MAP_BUMP,            // heights, as grey levels
    KR_MAP_OCCLUSION,       // red: the share of ambient light that arrives
    KR_MAP_EMISSION,        // sRGB. It also multiplies `emissive`
    KR_MAP_TRANSMISSION,    // red
    KR_MAP_THICKNESS,       // green
    KR_MAP_SPECULAR,        // alpha
    KR_MAP_SPECULAR_COLOUR, // sRGB
    KR_MAP_CLEARCOAT,       // red
    KR_MAP_CLEARCOAT_ROUGHNESS, // green
    KR_MAP_CLEARCOAT_NORMAL,
    KR_MAP_COUNT
} kr_map_kind;

typedef enum { KR_TEXTURE_REPEAT, KR_TEXTURE_CLAMP, KR_TEXTURE_MIRROR } kr_texture_wrap;

// How a texture is read beyond its edges and between its texels. A zeroed one repeats and filters.
typedef struct {
    uint8_t wrap[2]; // a kr_texture_wrap for u, and one for v
    bool is_nearest; // magnified texels stay square
} kr_texture_sampler;

// A texture, and how it lies on a surface. A zeroed one is no map.
typedef struct {
    bool is_used;
    uint8_t uv_set; // below KR_UV_SETS
    kr_texture_sampler sampler;
    int32_t texture;
    // Two rows, from (u, v, 1) to the picture, in which (0, 0) is the top left corner.
    float transform[2][3];
    // A normal map's scale, an occlusion map's strength, or the height of a bump map's white as a
    // share of the picture's width. Other maps ignore it.
    float strength;
} kr_map;

// With the first UV set, no transform and a strength of 1, repeating and filtered.
kr_map kr_map_make(int32_t texture);

typedef enum {
    KR_ALPHA_OPAQUE, // alpha is ignored
    KR_ALPHA_MASK,   // the surface is absent where alpha is below the cutoff
    KR_ALPHA_BLEND   // alpha is the share of light, and of shadow rays, that the surface stops
} kr_alpha_mode;

typedef enum {
    KR_SIDES_COURSE, // both sides are seen, and light falls only where the normal points
    KR_SIDES_FRONT,  // from behind, a triangle is not seen, and stops no light
    KR_SIDES_BOTH    // each side is lit as a front is
} kr_sides;

// Fractal noise in a shape's own space, which mixes a second colour into the surface's own.
typedef struct {
    double size; // of its largest blotches, in the scene's units; 0 for no noise
    double octaves;
    kr_vec3 tint; // as a screen shows it. It multiplies the colour where the noise is at its peak
} kr_noise;

// A zeroed one needs `refraction` and `texture` to be valid; start from kr_material_default.
typedef struct {
    // Phong's terms, as a screen shows them.
    kr_vec3 emissive, ambient, diffuse;
    kr_vec3 specular;    // weighs both the highlight and the mirror ray
    kr_vec3 transparent; // weighs the refracted ray, and light that passes through
    double shininess;
    double refraction; // the index of refraction, above 0
    int32_t texture;   // the courses' texture, which multiplies the lit colour; or KR_NO_TEXTURE

    // Physical values, in linear light. Without `is_physical`, `path` works them out from Phong's.
    bool is_physical;
    kr_vec3 base_colour;
    double metalness, roughness;
    kr_vec3 emission;
    double emission_strength;
    double transmission, ior;
    double thickness;            // 0 for a thin wall, through which light goes unbent
    kr_vec3 attenuation_colour;  // what white light becomes inside, after `attenuation_distance`
    double attenuation_distance; // in the scene's units; 0 if nothing is absorbed
    double specular_strength;
    kr_vec3 specular_colour;
    double clearcoat, clearcoat_roughness;

    // For every renderer, physical or not.
    bool is_unlit; // it shows `diffuse`, or `base_colour`, whatever the light
    kr_sides sides;
    kr_alpha_mode alpha_mode;
    double alpha, alpha_cutoff; // alpha is multiplied by the base colour map's and the vertices'
    kr_noise noise;
    kr_map maps[KR_MAP_COUNT];
} kr_material;

// Opaque, with no texture or map. Its Phong terms are black; its physical values, which are not
// yet in force, are those of a white, rough non-metal.
kr_material kr_material_default(void);

// Sets Phong's terms to look like the physical values, and sets `is_physical`.
void kr_material_derive_phong(kr_material *material);

// Phong's specular term is also a mirror's weight, so a highlight on a non-metal must stay faint.
#define KR_MOST_SHINE 0.12
// A smooth metal keeps half its colour as diffuse, or it would be black with nothing to reflect.
#define KR_MOST_MIRRORING 0.5
// The shares of its light that polished and rough glass scatter. Phong's glass has no Fresnel
// reflection and no blur, so without these it would vanish against a plain background.
#define KR_LEAST_HAZE 0.05
#define KR_MOST_HAZE 0.4

// How kr_material_derive_phong weighs a colour. Renderers work it out again under maps.
typedef struct {
    double body, mirroring, clear; // the colour's weights in diffuse, specular and transparent
    double haze;                   // the weight of the glass's tint in diffuse
    kr_vec3 shine;                 // added to specular
    double shininess;
} kr_phong_weights;

kr_phong_weights kr_material_finish(const kr_material *material, double metalness, double roughness,
                                    double transmission);
// The share of KR_MOST_SHINE that it has when it is polished.
kr_vec3 kr_material_own_shine(const kr_material *material);
// The share of light that one surface of the material's glass lets through, as a screen shows it.
kr_vec3 kr_material_glass_tint(const kr_material *material);
// A further share, which a solid's full thickness leaves. A thickness map gives its exponent.
kr_vec3 kr_material_volume_tint(const kr_material *material);
// Whether maps vary the physical values that Phong's terms come from.
bool kr_material_has_varied_finish(const kr_material *material);

bool kr_material_has_maps(const kr_material *material);
// The share of light that the surface stops where its alpha is this, by its alpha mode.
double kr_material_cover(const kr_material *material, double alpha);

enum { KR_MOST_MATERIAL_TEXTURES = KR_MAP_COUNT + 1 };

// Points at each texture index that the material uses, and returns how many there are.
size_t kr_material_textures(kr_material *material, int32_t *indices[KR_MOST_MATERIAL_TEXTURES]);

static inline bool kr_material_is_glass(const kr_material *material) {
    kr_vec3 t = material->transparent;
    return t.x > 0 || t.y > 0 || t.z > 0;
}

// Refraction tells inside from outside by the normal, so it needs both sides as they are.
static inline bool kr_material_bends_light(const kr_material *material) {
    return kr_material_is_glass(material) && material->refraction != 1;
}

// Whether its back is hidden. `none` is for settings that make every material two-sided.
static inline bool kr_material_is_one_sided(const kr_material *material, bool none) {
    return !none && material->sides == KR_SIDES_FRONT && !kr_material_bends_light(material);
}

// Whether its back is lit as a front. `all` is for settings that ask that of every material.
static inline bool kr_material_is_two_sided(const kr_material *material, bool all) {
    return (all || material->sides == KR_SIDES_BOTH) && !kr_material_bends_light(material);
}

static inline bool kr_material_is_see_through(const kr_material *material) {
    return kr_material_is_glass(material) || material->alpha_mode == KR_ALPHA_BLEND;
}

// What the material shows with no light but the scene's ambient.
static inline kr_vec3 kr_material_glow(const kr_material *material, kr_vec3 ambient) {
    kr_vec3 own = material->ambient;
    return kr_vec3_add(material->emissive,
                       kr_vec3_make(own.x * ambient.x, own.y * ambient.y, own.z * ambient.z));
}

#endif
