// What the kernels read: a snapshot in floats, in its working space, under a two-level BVH.
#ifndef KR_TRACE_PREPARED_H
#define KR_TRACE_PREPARED_H

#include "snapshot/sprites.h"
#include "trace/textures.h"
#include "trace/tracer.h"

typedef struct {
    float inverse[3][4]; // into the unit shape
    float reach[3];      // half the size of its bounds, which rounding errors grow with
    uint32_t material : 29;
    uint32_t kind : 3;
} kr_trace_solid;

// A leaf of a mesh's tree, laid out like a node's boxes. Slots that it does not use hold NaN.
typedef struct {
    float corners[3][3][KR_BVH_WIDTH]; // [corner][axis][triangle]
    uint32_t materials[KR_BVH_WIDTH];
} kr_trace_triangles;

// A mesh or a cluster, in its own space.
typedef struct kr_trace_group {
    kr_bvh bvh;
    const kr_mesh *mesh;        // NULL for a cluster
    kr_trace_triangles *leaves; // each starts at a multiple of KR_BVH_WIDTH in the tree's order
    const kr_solid *exact_solids;
    kr_trace_solid *solids; // in the order of exact_solids
    size_t leaf_count;
    bool is_smooth;                    // kr_mesh_is_smooth
    const struct kr_trace_group *rest; // of a deformed mesh: the asset's, whose order it borrows
} kr_trace_group;

typedef struct {
    float inverse[3][4]; // into the group's space
    const kr_trace_group *group;
} kr_trace_body;

enum { KR_TRACE_SMALL_CSG = 8 };

// A CSG tree of a few convex leaves.
typedef struct {
    kr_trace_solid *leaves;
    size_t leaf_count;                               // 0 for any other tree
    uint32_t inside[(1 << KR_TRACE_SMALL_CSG) / 32]; // as kr_csg_tabulate gives it
    float size;
} kr_trace_small_csg;

// All that traversal knows of a material. An integrator may change it before it traces.
typedef struct {
    float transmittance[3]; // the share of a shadow ray that a clear surface lets through
    float alpha;            // with no maps
    bool is_clear;
    bool has_holes;      // alpha may be below 1. Searches skip a mesh where it is 0
    bool is_mapped;      // on a mesh, kr_trace_probe gives the alpha, and tints the transmittance
    bool hides_back;     // from find_nearest
    bool is_open_behind; // light that comes from behind a triangle passes through it
} kr_trace_cover;

// Phong's terms.
typedef struct {
    float emitted[3], ambient[3], diffuse[3], specular[3], transparent[3];
    float shininess, refraction;
    float least_glint; // the cosine below which the highlight is too faint to show
    bool is_shiny, is_glass;
    bool has_detail; // the terms vary over a surface, so kr_phong_at must find them
    bool has_varied_finish, bends_normal, is_two_sided;
    const kr_mipmap *texture;
    const kr_material *source;
    float colour[3], glass_tint[3],
        volume_tint[3]; // as a screen shows them, before the finish weighs them
} kr_trace_material;

typedef struct {
    kr_light_kind kind;
    float ambient[3], diffuse[3], specular[3];
    float position[3], direction[3], attenuation[3];
    float cutoff_cosine, dropoff;
    float radius, spread; // of a soft light: its own, or else as a share of its distance
    bool fades;           // with distance
} kr_trace_light;

typedef struct {
    kr_bvh bvh;
    size_t count;
    kr_placed_sprite *sprites; // in the tree's order
} kr_trace_cloud;

typedef bool kr_trace_kernel(const kr_trace_moment *const *moments, size_t count, kr_rectangle tile,
                             kr_picture *picture);

typedef void kr_trace_pass_kernel(const kr_trace_moment *moment, kr_rectangle tile,
                                  const kr_frame *frame);

struct kr_trace_moment {
    const kr_snapshot *snapshot;
    kr_affine space; // from the working space to the world
    kr_trace_textures *textures;
    kr_draw_settings settings;
    // A ray through (x, y), in pixels, is forward + right * (x - width / 2) + down * (y - ...).
    // In an orthographic view, the last two terms are its origin instead.
    float forward[3], right[3], down[3];
    bool orthographic;
    float lens_right[3], lens_down[3], focus; // the first two reach the lens's rim
    bool has_lens;
    float pixel; // its width: in perspective, at a distance of 1
    float background[3], zenith[3], ambient[3];
    bool has_zenith;
    const kr_picture *panorama;
    float occlusion;                  // the settings', in the working space
    float sky_turn;                   // in turns, within -0.5..0.5
    float fog_density, fog_colour[3]; // the first in halvings of light a unit of the working space
    bool has_glass, has_vertex_colours, has_smooth_meshes;
    bool has_detail;        // some surface is two-sided, or differs from its material's plain terms
    kr_trace_cover *covers; // by material
    kr_trace_material *materials;
    kr_trace_light *lights;
    size_t light_count;

    // The top level's items are numbered: first the solids, then the bodies, then the CSG trees.
    kr_trace_group top;
    kr_trace_body *bodies;
    kr_csg *csgs;
    kr_trace_small_csg *small_csgs; // as many
    uint32_t first_body, first_csg;
    size_t csg_count, csg_node_count, most_csg_leaves;

    kr_trace_cloud smoke, sparks;

    kr_trace_group *own_groups; // for the snapshot's own meshes, and then its deformed ones
    size_t own_group_count;
};

struct kr_tracer {
    kr_trace_group *meshes, *clusters;
    kr_trace_textures *textures;
    size_t mesh_count, cluster_count;
};

kr_trace_solid kr_trace_solid_prepare(const kr_solid *solid, kr_bvh_box *box);
kr_trace_group kr_trace_group_from_mesh(const kr_mesh *mesh);
// `mesh` has the triangles of the group's own, and other vertices. It borrows both.
kr_trace_group kr_trace_group_refit(const kr_trace_group *rest, const kr_mesh *mesh);
void kr_trace_group_release(kr_trace_group *group);

kr_trace_cloud kr_trace_cloud_create(const kr_snapshot *snapshot, int height, bool glowing);
void kr_trace_cloud_release(kr_trace_cloud *cloud);

// One source, built for each instruction set.
kr_trace_kernel kr_kernel_draw_tile_baseline, kr_kernel_draw_tile_avx2;
kr_trace_pass_kernel kr_kernel_draw_passes_baseline, kr_kernel_draw_passes_avx2;

// The build of kr_kernel_NAME that this CPU runs best.
#ifdef __x86_64__
static inline bool kr_trace_uses_avx2(const kr_draw_settings *settings) {
    return settings->simd == KR_SIMD_AUTO && __builtin_cpu_supports("avx2") &&
           __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2");
}
#define KR_BEST_KERNEL(settings, name)                                                             \
    (kr_trace_uses_avx2(settings) ? kr_kernel_##name##_avx2 : kr_kernel_##name##_baseline)
#else
#define KR_BEST_KERNEL(settings, name) kr_kernel_##name##_baseline
#endif

#endif
