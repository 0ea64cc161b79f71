// One sprite's share of the sums, as in trace/kernel/sprites.c, but along the camera's axes.
#if PROGRAM >= SMOKE
flat PASSED vec4 head, trail, tint, first_wave, second_wave; // see kr_placed_sprite

#if VERTEX
layout(location = 0) in vec4 sprite[5];

vec4 turn(vec4 v) {
    return vec4(v.xyz * AXES, v.w);
}

// The centre and radius of a circle in the window that holds a ball there.
vec3 outline(vec3 centre, float radius) {
    vec3 slopes = centre / centre.z;
    return PERSPECTIVE ? vec3(slopes.xy, radius * length(slopes) / (centre.z - radius))
                       : vec3(centre.xy, radius);
}

void main() {
    head = turn(sprite[0] - vec4(EYE, 0));
    trail = turn(sprite[1]);
    tint = sprite[2];
    first_wave = turn(sprite[3]);
    second_wave = turn(sprite[4]);
    vec3 a = outline(head.xyz, head.w);
    vec3 b = outline(head.xyz + trail.xyz, head.w);
    float radius = max(a.z, b.z);
    vec2 along = distance(a.xy, b.xy) > 1e-3 * radius ? normalize(b.xy - a.xy) : vec2(1, 0);
    vec2 side = corner();
    vec2 point = (side.x < 0 ? a.xy : b.xy) + radius * mat2(along, -along.y, along.x) * side;
    if (PERSPECTIVE && head.z + min(trail.z, 0) < 1.1 * head.w) { // it reaches the camera's plane
        point = head.z + max(trail.z, 0) > -head.w ? CENTRE + REACH * side : CENTRE;
    }
    put_at(point);
}

#else
layout(binding = 5) uniform sampler2D depths;

float ripple(vec4 wave, vec3 offset, float shift) {
    float x = dot(wave.xyz, offset) + wave.w + shift;
    x -= round(x);
    return x * (8 - 16 * abs(x));
}

void main() {
    vec3 direction = direction_here();
    vec3 offset = (head.xyz - vec3(PERSPECTIVE ? vec2(0) : place, 0)) / head.w;
    float middle = dot(offset, direction);
    offset -= direction * middle;
    float ahead = dot(trail.xyz, direction) / head.w;
    vec3 across = trail.xyz / head.w - direction * ahead;
    float along = clamp(-dot(offset, across) / max(dot(across, across), 1e-20), 0, 1);
    offset += across * along;
    middle += ahead * along;
    float room = max(1 - dot(offset, offset), 0);
    vec4 limits = texelFetch(depths, PIXEL, 0) / (direction.z * head.w);
    float share = dot(smoothstep(-1, 1, limits - middle), vec4(0.25)) - smoothstep(-1, 1, -middle);
    float weight = room * room * share * tint.a * (1 - trail.w * along);
    float brightness = 1;
#if PROGRAM == SMOKE
    float first = ripple(first_wave, offset, 0);
    float lump = (first + ripple(second_wave, offset, 0.25 * first)) * min(2 * (1 - room), 0.5);
    weight *= 1 + lump;
    brightness += 0.15 * lump - 0.45 * (AXES * offset).y;
#endif
    colour = vec4(tint.rgb * brightness, 1) * weight;
}
#endif
#endif
