// The GGX distribution of facets with Smith's masking (Walter and others 2007; Heitz 2014). Vectors
// have unit length and point away from the surface. `alpha` is the square of the roughness.
#ifndef KR_TRACE_PATH_KERNEL_MICROFACET_H
#define KR_TRACE_PATH_KERNEL_MICROFACET_H

#include "trace/path/kernel/sobol.h"

#define INVERSE_PI 0.31830989F

// Three directions at right angles (Duff and others 2017).
typedef struct {
    triples x, y, z;
} basis;

INLINE basis basis_about(triples z) {
    floats sign = flip_by(splat(1), z.z);
    floats a = -1 / (sign + z.z);
    floats b = z.x * z.y * a;
    return (basis){
        {1 + sign * z.x * z.x * a, sign * b, -sign * z.x}, {b, sign + z.y * z.y * a, -z.y}, z};
}

INLINE triples out_of_basis(const basis *b, triples v) {
    return add_scaled(add_scaled(scale(b->x, v.x), b->y, v.y), b->z, v.z);
}

// A mirror is a lobe so narrow that no picture shows its width, so it needs no case of its own.
INLINE floats alpha_of(floats roughness) {
    return maximum(roughness * roughness, splat(1e-4F));
}

// The sine is not taken from the cosine, which is too near 1 on a smooth surface.
INLINE floats facet_density(triples normal, triples facet, floats alpha) {
    floats cosine = dot(normal, facet);
    triples aside = add_scaled(facet, normal, -cosine);
    floats ratio = alpha / (dot(aside, aside) + alpha * alpha * cosine * cosine);
    return INVERSE_PI * ratio * ratio;
}

// A direction at this cosine sees the share 2 cosine / (cosine + root) of the facets that face it.
INLINE floats smith_root(floats cosine, floats alpha) {
    return square_root(alpha * alpha + (1 - alpha * alpha) * cosine * cosine);
}

// Of the facets that the viewer sees, the share that the light reaches too.
INLINE floats lit_share(floats view_cosine, floats view_root, floats light_cosine, floats alpha) {
    return light_cosine * (view_cosine + view_root) /
           (light_cosine * view_root + view_cosine * smith_root(light_cosine, alpha));
}

// A facet that the viewer sees, in the basis of the normal (Dupuy and Benyoub 2023).
INLINE triples sample_facet(triples view, floats alpha, triples on_circle, floats fraction) {
    triples stretched = unit((triples){view.x * alpha, view.y * alpha, view.z});
    floats height = (1 - fraction) * (1 + stretched.z);
    floats z = height - stretched.z;
    floats radius = square_root(maximum(1 - z * z, splat(0)));
    return unit((triples){(stretched.x + radius * on_circle.x) * alpha,
                          (stretched.y + radius * on_circle.y) * alpha,
                          maximum(height, splat(1e-9F))});
}

INLINE floats schlick_weight(floats cosine) {
    floats rest = clamp_unit(1 - cosine);
    return rest * rest * (rest * rest) * rest;
}

// The share that glass reflects. `eta` is the far side's index of refraction over the near side's.
// Gives the cosine of the refracted ray, which is 0 if all is reflected.
INLINE floats fresnel(floats cosine, floats eta, floats *refracted) {
    floats far = square_root(maximum(1 - (1 - cosine * cosine) / (eta * eta), splat(0)));
    floats across = (cosine - eta * far) / (cosine + eta * far);
    floats along = (eta * cosine - far) / (eta * cosine + far);
    *refracted = far;
    return minimum(0.5F * (across * across + along * along), splat(1));
}

#endif
