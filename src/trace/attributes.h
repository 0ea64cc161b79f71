// What maps and patterns need of the place where one ray meets a shape, and the look-ups that every
// integrator shares. This is plain code, built once. Vectors are in the working space.
#ifndef KR_TRACE_ATTRIBUTES_H
#define KR_TRACE_ATTRIBUTES_H

#include "snapshot/texture.h"
#include "trace/prepared.h"

// One lane of the kernel's `hits`.
typedef struct {
    uint32_t item, primitive;
    int face;   // of a solid, without FLIPPED_FACE
    float u, v; // of a triangle
    kr_vec3 point;
    kr_vec3 spans[2]; // the sides of the area of surface that the ray stands for; may be zero
} kr_trace_hit;

typedef struct {
    kr_footprint uvs[KR_UV_SETS];
    kr_vec3 gradients[KR_UV_SETS][2]; // of u and of v; their parts along the normal mean nothing
    bool has_colour;
    float colour[4];    // the vertices', linear; white if they have none
    kr_vec3 tangent;    // the mesh's own, of any length; zero if it has none
    double handedness;  // the bitangent is this times the normal crossed with the tangent
    kr_vec3 noise_tint; // as a screen shows it; white if the material has no noise
} kr_trace_attributes;

// NULL if the item is no mesh.
static inline const kr_mesh *kr_trace_mesh_of(const kr_trace_moment *moment, uint32_t item) {
    if (item < moment->first_body || item >= moment->first_csg) {
        return NULL;
    }
    return moment->bodies[item - moment->first_body].group->mesh;
}

// `material` is the one that the hit has.
void kr_trace_find_attributes(const kr_trace_moment *moment, const kr_material *material,
                              const kr_trace_hit *hit, kr_trace_attributes *at);

// White if the map is not used. `decoded` takes the colours for sRGB, and gives light.
void kr_trace_sample_map(const kr_trace_moment *moment, const kr_map *map,
                         const kr_trace_attributes *at, bool decoded, float rgba[4]);

// The share of light that the surface stops, by its alpha mode. `map_alpha` is the base colour
// map's, which the caller has read anyway.
float kr_trace_find_alpha(const kr_trace_moment *moment, const kr_material *material,
                          const kr_trace_attributes *at, float map_alpha);

// For traversal. Returns the alpha at a hit on a mesh, and gives the base colour map's colour.
float kr_trace_probe(const kr_trace_moment *moment, uint32_t material, const kr_trace_hit *hit,
                     float tint[3]);

// The unit shading normal under a normal map and a bump map, either of which may be unused.
// `normal` is a unit vector, on the surface's front.
kr_vec3 kr_trace_bend_normal(const kr_trace_moment *moment, const kr_map *normal_map,
                             const kr_map *bump_map, const kr_trace_attributes *at, kr_vec3 normal);

// Turns a bent normal just so far that the mirror ray leaves the true surface; else its rim would
// be black. All are unit vectors, and `view` is the way the ray travels.
// Keller et al., "The Iray Light Transport Simulation and Rendering System" (2017), appendix A.3.
kr_vec3 kr_trace_keep_normal_valid(kr_vec3 normal, kr_vec3 true_normal, kr_vec3 view);

#endif
