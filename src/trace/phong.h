// Phong's terms at one point of a surface whose look varies: by maps, noise or its vertices.
#ifndef KR_TRACE_PHONG_H
#define KR_TRACE_PHONG_H

#include "trace/attributes.h"

typedef struct {
    kr_vec3 emitted, ambient, diffuse, specular, transparent;
    double shininess;
    double alpha;
    kr_vec3 normal; // bent by maps
    kr_vec3 tint;   // what multiplied the material's colour
} kr_phong_point;

// `normal` is the unit shading normal, on the surface's front.
kr_phong_point kr_phong_at(const kr_trace_moment *moment, uint32_t material,
                           const kr_trace_hit *hit, kr_vec3 normal);

#endif
