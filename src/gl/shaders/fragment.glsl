// One fragment, for any pass; see gl/programs.h.
#if LIT || CSG
in vec3 position;
centroid in vec3 normal;
#endif
#if SMOOTH
in vec4 tangent_planes;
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
layout(location = 0) out vec4 colour;
#endif
#if SEE_THROUGH
layout(location = 0, index = 1) out vec4 kept; // of what is behind
#endif

#if LIT
vec3 find_colour(Terms terms, Surface at) {
#if UNLIT
    vec3 own = terms.diffuse;
#else
    vec3 own = light_surface(terms, at);
#endif
#if TEXTURED
    own *= at.texel;
#endif
#if SHINY && (MIRRORED_GRADIENT || MIRRORED_PANORAMA)
#if MIRRORED_PANORAMA
    vec3 sky = sky_panorama(at.mirrored);
#else
    vec3 sky = clamp(sky_gradient(at.mirrored, HORIZON, ZENITH), 0, 1);
#endif
    own += dot(at.mirrored, at.normal) > 0 ? terms.specular * sky : vec3(0);
#endif
#if FOG
    // What shows through glass has had its own fog.
    float travelled = dot(at.point, view_of(at.point));
    own = mix(FOG_COLOUR * (1 - terms.transparent), clamp(own, 0, 1), exp2(-travelled * FOG_DENSITY));
#endif
    return own;
}

// A smooth mesh's facets lie under the surface that their normals describe. Where a facet faces
// away from a light, shadows are looked up this far out, or they would leave a black notch.
// Hanika, "Hacking the Shadow Terminator" (2021).
float find_bulge() {
#if SMOOTH
    return max(tangent_planes.w - dot(tangent_planes.xyz, position), 0);
#else
    return 0;
#endif
}
#endif

// Derivatives are all taken before any neighbour is discarded.
void main() {
    Terms terms = find_terms();
    vec3 texel = vec3(1);
#if TEXTURED
    texel = texture(picture, uv).rgb;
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
    float side = 1;
#if CSG
    side = find_csg_side(leaf_and_program.x, leaf_and_program.y, position, shading);
    shading *= side;
#endif
#if LIT
    bool behind = dot(face, shading) * dot(face, view_of(position)) > 0;
    vec3 smooth_normal = shading;
#if NORMAL_MAP || BUMP_MAP
    shading = bend_normal(position, face, shading);
#endif
#if TWO_SIDED
    shading *= behind ? -1 : 1;
#endif
#endif

#if PEEL
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    if (gl_FragCoord.z >= texelFetch(nearer_depths, pixel, 0).r ||
        gl_FragCoord.z <= texelFetch(farther_depths, pixel, 0).r) {
        discard;
    }
#endif
#if CSG || MASKED || BLENDED
    if (side == 0 || terms.alpha == 0) {
        discard;
    }
#endif
#if CSG && LIT
    if (CULL_BACK_FACES && gl_FrontFacing != side > 0) {
        discard;
    }
#endif

#if BLENDED
    vec3 through = mix(vec3(1), terms.transparent, terms.alpha);
#else
    vec3 through = terms.transparent;
#endif
#if LIT
    Surface at = Surface(position, shading, face, reflect(view_of(position), shading), smooth_normal,
                         texel, overshoot, find_bulge());
    colour = vec4(find_colour(terms, at), 1);
#elif TINT
    colour = vec4(through, gl_FragCoord.z);
#endif
#if SEE_THROUGH
    colour.rgb = clamp(colour.rgb, 0, 1) * terms.alpha;
    kept = vec4(through, min(through.r, min(through.g, through.b)));
#endif
}
