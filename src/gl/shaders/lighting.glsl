// The local colour, by the formula of docs/ray-format.md.
#if LIT
struct Surface {
    vec3 point, normal, face, mirrored;
    vec3 smooth_normal; // before maps bent it
    vec3 texel;         // of the courses' texture
    float overshoot;    // how far a multisampled pixel's centre may lie inside a wall
    float bulge;
};

vec3 shine(int i, int kind, Terms terms, Surface at) {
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
    vec3 direct = terms.diffuse * lights[i].diffuse * facing;
#if SHINY
    float glint = dot(at.mirrored, towards);
    direct += terms.specular * lights[i].specular * (glint > 0 ? pow(glint, terms.shininess) : 0);
#endif
#if SHADOWS
    vec3 point = at.point + towards * at.overshoot;
    vec3 face = dot(at.face, towards) < 0 ? -at.face : at.face;
#if SMOOTH
    bool is_buried = dot(face, at.smooth_normal) < 0 && dot(at.smooth_normal, towards) > 0;
    point += is_buried ? at.smooth_normal * at.bulge : vec3(0);
    face = is_buried ? at.smooth_normal : face;
#endif
    direct *= find_transmission(i, kind, point, face, towards);
#endif
    return strength * (terms.ambient * lights[i].ambient + (facing > 0 ? direct : vec3(0)));
}

vec3 light_surface(Terms terms, Surface at) {
    vec3 colour = terms.glow;
#if FEW_LIGHTS
#define ADD_LIGHT(i, kind) colour += shine(i, kind, terms, at);
    EACH_LIGHT(ADD_LIGHT)
#else
    for (int i = 0; i < lights.length() - 1; i++) {
        colour += shine(i, int(lights[i].kind), terms, at);
    }
#endif
    return colour;
}
#endif
