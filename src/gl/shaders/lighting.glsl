// The local colour, by the formula of docs/ray-format.md.
#if LIT
struct Surface {
    vec3 point, normal, face, mirrored;
    float overshoot;
};

vec3 shine(int i, int kind, Surface at) {
    vec3 towards = -lights[i].direction;
    float strength = 1;
    if (kind != DIRECTIONAL) {
        vec3 path = lights[i].position - at.point;
        float squared = dot(path, path);
        float closeness = inversesqrt(squared);
        towards = path * closeness;
        strength = 1 / dot(lights[i].attenuation, vec3(1, squared * closeness, squared));
    }
    if (kind == SPOT) {
        float cosine = -dot(towards, lights[i].direction);
        strength = cosine > lights[i].cutoff_cosine ? strength * pow(cosine, lights[i].dropoff) : 0;
    }
    float facing = dot(at.normal, towards);
    vec3 direct = DIFFUSE * lights[i].diffuse * facing;
#if SHINY
    float glint = dot(at.mirrored, towards);
    direct += SPECULAR * lights[i].specular * (glint > 0 ? pow(glint, SHININESS) : 0);
#endif
#if SHADOWS
    direct *= find_transmission(i, kind, at.point + towards * at.overshoot,
                                dot(at.face, towards) < 0 ? -at.face : at.face, towards);
#endif
    return strength * (AMBIENT * lights[i].ambient + (facing > 0 ? direct : vec3(0)));
}

// A multisampled pixel is shaded at its centre, which may lie as far as `overshoot` inside a wall.
vec3 light_surface(vec3 point, vec3 normal, vec3 face, float overshoot) {
    Surface at = Surface(point, normal, face, reflect(view_of(point), normal), overshoot);
    vec3 colour = GLOW;
#if FEW_LIGHTS
#define ADD_LIGHT(i, kind) colour += shine(i, kind, at);
    EACH_LIGHT(ADD_LIGHT)
#else
    for (int i = 0; i < lights.length() - 1; i++) {
        colour += shine(i, int(lights[i].kind), at);
    }
#endif
    return colour;
}
#endif
