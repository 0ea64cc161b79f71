// The sky's colour along a unit direction, as in trace/kernel/texture.c.
vec3 sky_gradient(vec3 direction, vec3 horizon, vec3 zenith) {
    float low = 1 - max(direction.y, 0);
    return mix(zenith, horizon, low * low * low);
}

layout(binding = 7) uniform sampler2D panorama;

vec3 sky_panorama(vec3 d) {
    const float TURN = 6.2831853;
    float margin = 0.5 / textureSize(panorama, 0).y;
    float v = clamp(2 * atan(length(d.xz), d.y) / TURN, margin, 1 - margin);
    return textureLod(panorama, vec2(0.5 + atan(d.x, -d.z) / TURN + SKY_TURN, v), 0).rgb;
}
