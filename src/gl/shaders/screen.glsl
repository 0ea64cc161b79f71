// The view, and the programs that fill the picture; see gl/screen.h.
#define DEPTHS 0
#define MULTISAMPLED_DEPTHS 1
#define VEIL 2
#define GRADIENT 3
#define PANORAMA 4
#define SMOKE 5
#define SPARKS 6

layout(location = 0) uniform vec4 view[5];
#define CENTRE view[0].xy
#define REACH view[0].zw
#define AXES mat3(view[1].xyz, view[2].xyz, view[3].xyz)
#define NEAR view[1].w
#define FAR view[2].w
#define PERSPECTIVE (view[3].w > 0)
#define EYE view[4].xyz

#if VERTEX
#define PASSED out
#else
#define PASSED in
#define PIXEL ivec2(gl_FragCoord.xy)
layout(location = 0) out vec4 colour;
#endif

PASSED vec2 place; // in the frustum's window

// Along the camera's axes.
vec3 direction_here() {
    return PERSPECTIVE ? normalize(vec3(place, 1)) : vec3(0, 0, 1);
}

#if VERTEX
vec2 corner() {
    return vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2 - 1;
}

void put_at(vec2 point) {
    place = point;
    gl_Position = vec4((point - CENTRE) / REACH, 0.5, 1);
}

#if PROGRAM < SMOKE
void main() {
    put_at(CENTRE + REACH * corner());
}
#endif

#elif PROGRAM <= MULTISAMPLED_DEPTHS
#if PROGRAM == DEPTHS
layout(binding = 5) uniform sampler2D depths;
#define DEPTH(i) texelFetch(depths, PIXEL, 0).r
#else
layout(binding = 5) uniform sampler2DMS depths;
#define DEPTH(i) texelFetch(depths, PIXEL, i).r
#endif

void main() {
    vec4 depth = vec4(DEPTH(0), DEPTH(1), DEPTH(2), DEPTH(3)) * (FAR - NEAR);
    colour = mix(PERSPECTIVE ? FAR / (1 + depth / NEAR) : FAR - depth, vec4(4), equal(depth, vec4(0)));
}

#elif PROGRAM == GRADIENT
layout(location = 5) uniform vec4 horizon_and_zenith[2];

void main() {
    vec3 direction = AXES * direction_here();
    colour = vec4(sky_gradient(direction, horizon_and_zenith[0].rgb, horizon_and_zenith[1].rgb), 0);
}

#elif PROGRAM == PANORAMA
void main() {
    colour = vec4(sky_panorama(AXES * direction_here()), 0);
}

#elif PROGRAM == VEIL
layout(binding = 5) uniform sampler2D smoke_sums;
layout(binding = 6) uniform sampler2D spark_sums;
layout(location = 0, index = 1) out vec4 kept;

void main() {
    vec4 smoke = texelFetch(smoke_sums, PIXEL, 0);
    vec3 sparks = texelFetch(spark_sums, PIXEL, 0).rgb;
    kept = vec4(exp2(-smoke.a));
    colour = vec4(sparks + smoke.rgb * (1 - kept.a) / max(smoke.a, 1e-20),
                  1 - kept.a * (1 - min(max(sparks.r, max(sparks.g, sparks.b)), 1)));
}
#endif
