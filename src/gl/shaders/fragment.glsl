// One fragment, for any pass; see raster/programs.h.
#if LIT || CSG
in vec3 position;
centroid in vec3 normal;
#endif
#if TEXTURED
in vec2 uv;
layout(binding = 0) uniform sampler2D picture;
#endif
#if CSG
flat in ivec2 leaf_and_program;
#endif
#if PEEL
layout(binding = 3) uniform sampler2D nearer_depths;
layout(binding = 4) uniform sampler2D farther_depths;
#endif
#if LIT || TINT
out vec4 colour;
#endif

void main() {
#if TEXTURED
    vec3 texel = texture(picture, uv).rgb; // before any neighbour is discarded
#endif
#if LIT || CSG
    // Scaled, since a pixel can be so small in the working space that its area underflows.
    vec3 face = normalize(cross(dFdy(position) * 1e8, dFdx(position) * 1e8));
    vec3 pixel_size = fwidth(position);
    float overshoot = min(pixel_size.x + pixel_size.y + pixel_size.z, 0.01 * length(position)) * 0.7;
    float squared = dot(normal, normal);
    vec3 shading = squared > 1e-24 ? normal * inversesqrt(squared)
                                   : gl_FrontFacing == dot(face, view_of(position)) < 0 ? face : -face;
#endif
#if PEEL
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    if (gl_FragCoord.z >= texelFetch(nearer_depths, pixel, 0).r ||
        gl_FragCoord.z <= texelFetch(farther_depths, pixel, 0).r) {
        discard;
    }
#endif
#if CSG
    float side = find_csg_side(leaf_and_program.x, leaf_and_program.y, position, shading);
    if (side == 0) {
        discard;
    }
    shading *= side;
#endif
#if CSG && LIT
    if (CULL_BACK_FACES && gl_FrontFacing != side > 0) {
        discard;
    }
#endif
#if LIT
    colour = vec4(light_surface(position, shading, face, overshoot), 1);
#elif TINT
    colour = vec4(TRANSPARENT, gl_FragCoord.z);
#endif
#if TEXTURED
    colour.rgb *= texel;
#endif
#if SHINY && (MIRRORED_GRADIENT || MIRRORED_PANORAMA)
    vec3 mirrored = reflect(view_of(position), shading);
#if MIRRORED_PANORAMA
    vec3 sky = sky_panorama(mirrored);
#else
    vec3 sky = clamp(sky_gradient(mirrored, HORIZON, ZENITH), 0, 1);
#endif
    colour.rgb += dot(mirrored, shading) > 0 ? SPECULAR * sky : vec3(0);
#endif
}
