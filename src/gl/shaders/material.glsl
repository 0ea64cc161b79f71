// Phong's terms at one fragment. Where they vary, this does what trace/phong.c does.
struct Terms {
    vec3 glow, ambient, diffuse, specular, transparent;
    float shininess, alpha;
};

#if DETAIL
// As gl/material.c sets them.
layout(location = 10) uniform vec4 detail[9];
#define EMISSIVE detail[0].rgb
#define ALPHA detail[0].a
#define SCENE_AMBIENT detail[1].rgb
#define ALPHA_CUTOFF detail[1].a
#define COLOUR detail[2].rgb
#define METALNESS detail[2].a
#define GLASS_TINT detail[3].rgb
#define ROUGHNESS detail[3].a
#define OWN_SHINE detail[4].rgb
#define TRANSMISSION detail[4].a
#define NOISE_TINT detail[5].rgb
#define NOISE_OCTAVES detail[5].a
#define COAT detail[6].x
#define MOST_SHINE detail[6].y
#define MOST_MIRRORING detail[6].z
#define NOISE_CELLS detail[6].w // to a unit of the working space
#define VOLUME_TINT detail[7].rgb
#define OPACITY_IS_ALPHA (detail[7].a > 0)
#define LEAST_HAZE detail[8].x
#define MOST_HAZE detail[8].y

// Two for each map: the rows of its transform, and then its UV set or its strength.
const int BASE = 0, OPACITY = 1, METAL_ROUGH = 2, GLOSSINESS = 3, NORMAL = 4, BUMP = 5,
          OCCLUSION = 6, EMISSION = 7, CLEAR = 8, THICKNESS = 9, MAP_COUNT = 10;
layout(location = 20) uniform vec4 placements[2 * MAP_COUNT];
layout(binding = 8) uniform sampler2D base_map;
layout(binding = 9) uniform sampler2D opacity_map;
layout(binding = 10) uniform sampler2D metal_rough_map;
layout(binding = 11) uniform sampler2D glossiness_map;
layout(binding = 12) uniform sampler2D normal_map;
layout(binding = 13) uniform sampler2D bump_map;
layout(binding = 14) uniform sampler2D occlusion_map;
layout(binding = 15) uniform sampler2D emission_map;
layout(binding = 16) uniform sampler2D transmission_map;
layout(binding = 17) uniform sampler2D thickness_map;

in vec4 both_uvs;
#if COLOURS
centroid in vec4 vertex_colour;
#endif
#if TANGENTS
in vec4 tangent;
#endif
#if NOISE
in vec3 noise_point;
#endif

vec2 place_on(int map) {
    vec3 uv = vec3(placements[2 * map].w > 0 ? both_uvs.zw : both_uvs.xy, 1);
    return vec2(dot(placements[2 * map].xyz, uv), dot(placements[2 * map + 1].xyz, uv));
}

#define STRENGTH(map) placements[2 * map + 1].w
// The driver drops a look-up whose map is not there.
#define READ(is_there, picture, map) (is_there == 1 ? texture(picture, place_on(map)) : vec4(1))

#if NOISE
// As snapshot/texture.c.
float gradient_noise(vec3 point) {
    vec3 t = fract(point);
    vec3 far = t * t * t * (t * (t * 6 - 15) + 10);
    float sum = 0;
    for (int i = 0; i < 8; i++) {
        ivec3 corner = ivec3(i & 1, i >> 1 & 1, i >> 2);
        uvec3 cell = uvec3(ivec3(floor(point)) + corner);
        uint bits = cell.x * 0x9E3779B9u + cell.y * 0x85EBCA6Bu + cell.z * 0xC2B2AE35u;
        bits = (bits ^ bits >> 16) * 0x7FEB352Du;
        bits = (bits ^ bits >> 15) * 0x846CA68Bu;
        vec3 slope = vec3(uvec3(bits >> 8, bits >> 16, bits >> 24) & 0xFFu) / 127.5 - 1;
        vec3 weights = mix(1 - far, far, vec3(corner));
        sum += weights.x * weights.y * weights.z * dot(slope, t - corner);
    }
    return sum;
}

vec3 find_noise_tint() {
    vec3 point = noise_point * NOISE_CELLS;
    float width = 0.5 * sqrt(length(cross(dFdx(point), dFdy(point))));
    float sum = 0;
    float frequency = 1;
    for (int octave = 0; octave < NOISE_OCTAVES; octave++) {
        float visible = clamp(2 - 2 * width * frequency, 0, 1);
        sum += visible / frequency * gradient_noise(point * frequency + 0.37 * (octave + 1));
        frequency *= 2;
    }
    return mix(vec3(1), NOISE_TINT, clamp(0.5 + 1.2 * sum, 0, 1));
}
#endif

vec3 encode_srgb(vec3 light) {
    light = clamp(light, 0, 1);
    return mix(1.055 * pow(light, vec3(1 / 2.4)) - 0.055, 12.92 * light,
               lessThan(light, vec3(0.0031308)));
}

// What multiplies the material's colour, and its alpha.
vec4 find_tint() {
    vec4 tint = READ(BASE_MAP, base_map, BASE);
    tint.rgb = encode_srgb(tint.rgb);
#if COLOURS
    tint *= vec4(encode_srgb(vertex_colour.rgb), vertex_colour.a);
#endif
#if NOISE
    tint.rgb *= find_noise_tint();
#endif
    vec4 opacity = READ(OPACITY_MAP, opacity_map, OPACITY);
    float alpha = ALPHA * tint.a * (OPACITY_IS_ALPHA ? opacity.a : opacity.g);
    tint.a = MASKED == 1 ? step(ALPHA_CUTOFF, alpha) : BLENDED == 1 ? clamp(alpha, 0, 1) : 1;
    return tint;
}

// As kr_material_finish.
void vary_finish(inout Terms terms, vec3 tint) {
    vec4 metal_rough = READ(METAL_ROUGH_MAP, metal_rough_map, METAL_ROUGH);
    float metalness = METALNESS * metal_rough.b;
    float smoothness =
        (1 - ROUGHNESS * metal_rough.g) * READ(GLOSSINESS_MAP, glossiness_map, GLOSSINESS).a;
    float mirroring = MOST_MIRRORING * metalness * smoothness * smoothness;
    float clear = TRANSMISSION * READ(TRANSMISSION_MAP, transmission_map, CLEAR).r * (1 - metalness);
    float polish = max(smoothness, COAT);
    float thickness = READ(THICKNESS_MAP, thickness_map, THICKNESS).g;
    vec3 glass = GLASS_TINT * pow(max(VOLUME_TINT, 1e-30), vec3(thickness)) * tint;
    float haze = clear * mix(MOST_HAZE, LEAST_HAZE, smoothness);
    terms.ambient = terms.diffuse = COLOUR * tint * (1 - mirroring) * (1 - clear) + glass * haze;
    terms.specular = MOST_SHINE * max(OWN_SHINE * smoothness * smoothness, COAT * COAT) +
                     COLOUR * tint * mirroring;
    terms.transparent = glass * (clear - haze);
    terms.shininess = 10 + 200 * polish * polish;
}

Terms find_terms() {
    vec4 tint = find_tint();
    Terms terms = Terms(vec3(0), AMBIENT * tint.rgb, DIFFUSE * tint.rgb, SPECULAR,
                        TRANSPARENT * tint.rgb, SHININESS, tint.a);
#if VARIED_FINISH
    vary_finish(terms, tint.rgb);
#endif
    float open = READ(OCCLUSION_MAP, occlusion_map, OCCLUSION).r;
    terms.ambient *= sqrt(max(1 + STRENGTH(OCCLUSION) * (open - 1), 0));
    terms.glow = EMISSIVE * encode_srgb(READ(EMISSION_MAP, emission_map, EMISSION).rgb) +
                 terms.ambient * SCENE_AMBIENT;
    return terms;
}

#if NORMAL_MAP || BUMP_MAP
vec3 along_surface(vec3 v, vec3 normal) {
    v -= normal * dot(v, normal);
    return dot(v, v) > 1e-30 ? normalize(v) : vec3(0);
}

// The ways to the picture's right and to its top, as in trace/attributes.c.
mat2x3 find_picture_axes(int map, vec3 point, vec3 face, vec3 normal) {
    vec3 across = dFdx(point) * 1e6;
    vec3 down = dFdy(point) * 1e6;
    float side = sign(dot(cross(across, down), face));
    vec2 uv = place_on(map) * 1e3;
    mat2x3 gradients = outerProduct(cross(down, face), dFdx(uv)) +
                       outerProduct(cross(face, across), dFdy(uv));
    return mat2x3(along_surface(gradients[0] * side, normal),
                  along_surface(gradients[1] * -side, normal));
}

vec3 bend_normal(vec3 point, vec3 face, vec3 normal) {
#if NORMAL_MAP
    mat2x3 axes = find_picture_axes(NORMAL, point, face, normal);
#if TANGENTS
    vec3 right = along_surface(tangent.xyz, normal);
    if (dot(right, right) > 0) {
        axes = mat2x3(right, cross(normal, right) * (tangent.w < 0 ? -1 : 1));
    }
#endif
    vec3 texel = texture(normal_map, place_on(NORMAL)).xyz * 2 - 1;
    normal = normalize(axes * texel.xy * STRENGTH(NORMAL) + normal * max(texel.z, 1e-3));
#endif
#if BUMP_MAP
    vec2 size = textureSize(bump_map, 0);
    vec2 uv = place_on(BUMP);
    vec3 half_texel = vec3(0.5 / size, 0);
    vec2 falls = vec2(texture(bump_map, uv - half_texel.xz).g - texture(bump_map, uv + half_texel.xz).g,
                      texture(bump_map, uv + half_texel.zy).g - texture(bump_map, uv - half_texel.zy).g);
    normal = normalize(normal + find_picture_axes(BUMP, point, face, normal) * falls * size.x * STRENGTH(BUMP));
#endif
    // As kr_trace_keep_normal_valid.
    const float LEAST_RISE = 0.02;
    vec3 view = view_of(point);
    vec3 up = dot(face, view) < 0 ? face : -face;
    vec3 mirrored = reflect(view, normal);
    float rise = dot(mirrored, up);
    vec3 valid = normalize(normalize(mirrored + up * (LEAST_RISE - rise)) - view);
    return rise >= LEAST_RISE ? normal : dot(normal, up) < 0 ? -valid : valid;
}
#endif

#else
Terms find_terms() {
    return Terms(GLOW, AMBIENT, DIFFUSE, SPECULAR, TRANSPARENT, SHININESS, 1);
}
#endif
