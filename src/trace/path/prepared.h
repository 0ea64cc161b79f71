// What the path tracer's kernel reads beside the geometry: materials and lights in linear light, in
// the working space. The kernel loads these structs four floats at a time, a lane from each.
#ifndef KR_TRACE_PATH_PREPARED_H
#define KR_TRACE_PATH_PREPARED_H

#include "trace/path/tracer.h"
#include "trace/prepared.h"

// Without a count of samples, each pixel gets the first of these, and then as many again while its
// block is noisy: up to the second, or to the count of moments if that is more.
enum { KR_PATH_LEAST_SAMPLES = 8, KR_PATH_MOST_SAMPLES = 64 };

// Materials

enum {
    KR_PATH_HAS_MAPS = 1,       // or anything else that varies over a surface
    KR_PATH_IS_THIN = 2,        // light goes through it unbent
    KR_PATH_IS_WINDOW = 4,      // and so evenly that every shadow ray may too
    KR_PATH_IS_PHONG = 8,       // lamps give it Phong's highlight, in place of its own
    KR_PATH_IS_EMITTER = 16,    // its shapes are sampled as lights
    KR_PATH_IS_FRONT_ONLY = 32, // its back is not seen through its front
    KR_PATH_ABSORBS = 64
};

typedef struct {
    float colour[3], metalness;
    float emission[3], roughness;
    float reflectance[3], grazing_reflectance; // of a non-metal: head on, and at the rim
    float transmission, alpha, clearcoat;
    uint32_t flags;
    float tint[3], ior;            // of light that goes through
    float highlight[3], shininess; // Phong's: a level, and its exponent
    float absorption[3];           // halvings of light in a unit of distance inside
    float clearcoat_roughness;
    float gain; // above 1 where Phong's terms give back more light than arrives
    float unused[3];
} kr_path_material;

// The share of light that a GGX surface reflects at its first bounce is reflectance * scale +
// grazing reflectance * bias (Karis 2013). Each entry also holds those of the next cosine.
enum { KR_GGX_TABLE_SIZE = 32 };

typedef struct {
    float entries[KR_GGX_TABLE_SIZE][KR_GGX_TABLE_SIZE][4]; // [roughness][square root of cosine]
} kr_ggx_table;

// Lights

// A lamp's level is its colour times its cone, over its attenuation. A physical lamp's level is the
// radiance of a white surface that faces it. For Phong's, see kr_lamp_curve.
typedef struct {
    float position[3], radius;
    float direction[3], spread; // the spread is a radius, as a share of the distance
    float colour[3];
    float highlight;           // the share of the colour that makes Phong's highlights
    float specular[3], unused; // their own colour, for a lamp that shares the curve
    float attenuation[3], dropoff;
    float outer_cosine, edge_sharpness;
    float others; // the level that the scene's other steady lamps add to this one's
    uint32_t is_phong;
    float half_width[3], area; // of a rectangle; otherwise 0
    float half_height[3];
    uint32_t is_directional;
} kr_path_lamp;

// Phong's formula adds levels as a screen shows them, and the level v is about the light
// f(v) = (3 v^2 + v^3) / 4. So where lamps add the level x to the ambient a, each gives its own
// level times trim * (f(a + x) - f(a)) / x.
typedef struct {
    float ambient[3];
    float trim[3]; // leaves room for the sky's light
} kr_lamp_curve;

enum { KR_PATH_TRIANGLE = KR_SOLID_KINDS };

// A glowing triangle, with its first corner and two edges, or a solid, with its middle and axes.
typedef struct {
    float origin[3];
    uint32_t kind; // a kr_solid_kind, or KR_PATH_TRIANGLE
    float first[3];
    uint32_t item; // as in a hit
    float second[3];
    uint32_t primitive;
    float third[3], tube;
    float radiance[3];
    uint32_t material;
} kr_path_emitter;

static inline uint64_t kr_path_emitter_key(uint32_t item, uint32_t primitive) {
    return (uint64_t)item << 32 | primitive;
}

// Lights within a ball. At the distance d they give about steady + power / (d^2 + softening).
typedef struct {
    float centre[3], radius;
    float power, softening, steady;
    uint32_t light; // of a leaf
} kr_light_node;

// A binary tree, stored as a heap: node 1 is the root, and the last `count` nodes are the leaves.
typedef struct {
    kr_light_node *nodes;
    uint32_t *leaves; // each light's node
    size_t count;
} kr_light_tree;

// A direction towards a panorama, drawn beforehand.
typedef struct {
    float direction[3], pdf;
    float radiance[3], unused;
} kr_sky_sample;

enum { KR_SKY_SAMPLE_ROWS = 64, KR_SKY_SAMPLE_COLUMNS = 64 };

typedef struct {
    kr_plane texels; // three channels
    bool owns_texels;
    kr_plane pdfs;          // for each unit of solid angle, in cells of texels
    kr_sky_sample *samples; // by rows. NULL, like the pdfs, if no part is brighter than the rest
    kr_vec3 mean;           // of the upper half
} kr_panorama;

typedef struct {
    float horizon[3], zenith[3]; // as a screen shows them
    float background[3];         // the horizon, in linear light
    float plain[3];              // what rays see if there is no gradient or panorama
    bool has_zenith;
    const kr_panorama *panorama; // may be NULL
    bool samples_panorama;       // with shadow rays
    bool hides_panorama;         // from the camera
    float turn[2];               // a cosine and a sine
    float diffuse_gain;          // of what lights a surface, against what a mirror shows
    float ambient[3];            // light from all round, which only diffuse surfaces get
    float indoor[3];             // likewise, from a surface that hides the sky
} kr_path_sky;

// Up to this many lamps are each sampled at every bounce. More are chosen from a tree.
enum { KR_PATH_FEW_LAMPS = 6 };

typedef struct {
    kr_trace_moment *geometry; // lamps shine straight through its glass
    kr_trace_moment sealed;    // borrows the same, but only windows let shadow rays through
    kr_path_material *materials;
    kr_path_lamp *lamps;
    size_t lamp_count;
    kr_lamp_curve lamp_curve;
    kr_light_tree lamp_tree; // empty if they are few
    kr_path_emitter *emitters;
    uint64_t *emitter_keys; // as many, in rising order
    kr_light_tree emitter_tree;
    kr_path_sky sky;
    bool adds_levels;  // it has ambient light, or Phong's mirrors or glass
    float ambient[3];  // Phong's, in linear light
    float bounce_gain; // of light that comes by way of a diffuse bounce
    float fog_colour[3];
    float white; // the light that the exposure shows as 1
} kr_path_moment;

struct kr_path_exposure {
    kr_draw_settings settings;
    const kr_ggx_table *ggx;
    kr_path_moment *moments;
    size_t count;
};

// phong.c. A scene's lights as they are in linear light.
typedef struct {
    kr_vec3 shown_ambient; // the scene's and its lamps', as Phong's formula adds them
    kr_vec3 shaded;        // the light that this gives a typical white surface
    kr_vec3 fill;          // the light that reaches an open surface from all round
    kr_vec3 ambient;       // the part of that which the sky does not give
    kr_vec3 indoor;        // what a black surface gives in place of the fill that it hides
    double ambient_ratio;  // of the materials' ambient colours to their diffuse ones
    double sky_gain, bounce_gain;
    double sky_level, lit_level; // of the sky, and of a typical white surface that is lit
    double steady_level;         // that the lamps which do not fade give a typical lit surface
    kr_lamp_curve curve;
} kr_light_balance;

// `sky` is its mean radiance. The balance may dim it, unless it is a panorama.
kr_light_balance kr_phong_balance(const kr_snapshot *snapshot, kr_vec3 sky, bool is_panorama);
kr_path_material kr_phong_to_physical(const kr_material *material, const kr_light_balance *balance);
// For a physical material: its glow adds to Phong's ambient light as a level does.
void kr_phong_match_glow(const kr_material *material, const kr_light_balance *balance,
                         kr_path_material *physical);
// Sets the lamp's colours and highlight, and what the other lamps add.
void kr_phong_set_strength(const kr_light *light, const kr_light_balance *balance,
                           kr_path_lamp *lamp);

// materials.c. It also sets what the geometry's shadow rays go through, and makes `sealed`.
void kr_path_prepare_materials(kr_path_moment *moment, const kr_snapshot *snapshot,
                               const kr_light_balance *balance);

// lamps.c
void kr_path_prepare_lamps(kr_path_moment *moment, const kr_snapshot *snapshot,
                           const kr_light_balance *balance);

// emitters.c. The materials come first.
void kr_path_prepare_emitters(kr_path_moment *moment, const kr_snapshot *snapshot, size_t most);

// light_tree.c. It reorders the leaves.
kr_light_tree kr_light_tree_build(kr_light_node *leaves, size_t count);
void kr_light_tree_release(kr_light_tree *tree);

// panorama.c. The first borrows the sky's linear texels, if it has them.
kr_panorama kr_panorama_from_sky(const kr_sky *sky);
kr_panorama kr_panorama_of_studio(void);
void kr_panorama_release(kr_panorama *panorama);

// One source, built for each instruction set.
typedef void kr_path_kernel(const kr_path_exposure *exposure, kr_rectangle tile, kr_frame *frame);
kr_path_kernel kr_kernel_path_tile_baseline, kr_kernel_path_tile_avx2;
// Whether any of a few thousand trial paths gets light from the panorama.
bool kr_kernel_finds_sky_baseline(const kr_path_exposure *exposure);
bool kr_kernel_finds_sky_avx2(const kr_path_exposure *exposure);
void kr_kernel_tabulate_ggx_baseline(kr_ggx_table *table);
void kr_kernel_tabulate_ggx_avx2(kr_ggx_table *table);

#endif
