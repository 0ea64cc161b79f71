// Looks a point up in a light's shadow maps; see gl/shadows.h.
#if LIT && SHADOWS
layout(binding = 1) uniform sampler2DArrayShadow shadow_depths;
layout(binding = 2) uniform sampler2DArray shadow_tints;

// A point is moved this many texels off its surface, past all that the filter reads of it.
const float CLEARANCE = 1.5;
// And this many towards the light, past what it reads of a wall that the surface meets.
const float CORNER_CLEARANCE = 2;

vec3 to_map(vec4 clip) {
    return vec3(0.5 + vec2(0.5, -0.5) * clip.xy / clip.w, clip.z / clip.w);
}

vec3 find_in_cube(int i, vec3 point, vec3 away) {
    vec3 path = point - lights[i].position;
    vec3 size = abs(path);
    path += away * lights[i].texel_sizes.y * max(size.x, max(size.y, size.z));
    size = abs(path);
    float axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
    vec3 turned = axis == 0 ? path.yzx : axis == 1 ? path.zxy : path;
    vec3 place = to_map(vec4(turned.xy, abs(turned.z), 1) * lights[i].wide);
    return vec3((place.xy + vec2(axis, turned.z < 0)) / 3, place.z);
}

// `face` is the true normal, on the light's side.
vec3 find_transmission(int i, int kind, vec3 point, vec3 face, vec3 towards) {
    vec3 away = face * CLEARANCE + towards * CORNER_CLEARANCE;
    float w = dot(vec4(point, 1), lights[i].focus[3]);
    vec4 clip = vec4(point + away * lights[i].texel_sizes.x * w, 1) * lights[i].focus;
    float inner = 1 - 2.0 / textureSize(shadow_depths, 0).x;
    bool in_focus = max(abs(clip.x), abs(clip.y)) < clip.w * inner;
    vec3 wide = kind == DIRECTIONAL
                    ? to_map(vec4(point + away * lights[i].texel_sizes.y, 1) * lights[i].wide)
                    : find_in_cube(i, point, away);
    vec3 place = in_focus ? to_map(clip) : wide;
    float layer = 2 * i + (in_focus ? 0 : 1);
    vec3 through = vec3(texture(shadow_depths, vec4(place.xy, layer, place.z)));
#if TINTED_SHADOWS
    vec4 glass = textureLod(shadow_tints, vec3(place.xy, layer), 0);
    vec4 depths = textureGather(shadow_tints, vec3(place.xy, layer), 3);
    float nearest = max(max(depths.x, depths.y), max(depths.z, depths.w));
    through *= place.z < nearest ? glass.rgb : vec3(1);
#endif
    return through;
}
#endif
