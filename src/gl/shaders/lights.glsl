// What the fragment shader is told of the material and the lights.
layout(location = 1) uniform vec4 material[9];
#define GLOW material[0].rgb
#define AMBIENT material[1].rgb
#define DIFFUSE material[2].rgb
#define SPECULAR material[3].rgb
#define SHININESS material[3].a
#define TRANSPARENT material[4].rgb
#define CULL_BACK_FACES (material[4].a > 0)
#define HORIZON material[6].rgb
#define ZENITH material[7].rgb
#define FOG_COLOUR material[8].rgb
#define FOG_DENSITY material[8].a

// The way the camera looks at a point.
vec3 view_of(vec3 point) {
    return material[5].a > 0 ? material[5].xyz : normalize(point);
}

const int DIRECTIONAL = 0, POINT = 1, SPOT = 2;

struct Light {
    vec3 ambient;
    float cutoff_cosine;
    vec3 diffuse;
    float dropoff;
    vec3 specular;
    float kind;
    vec3 position, direction, attenuation;
    mat4 focus, wide; // their columns are the matrices' rows
    vec4 texel_sizes;
};

#if FEW_LIGHTS
layout(std140, binding = 0) uniform Lights { Light lights[LIGHT_COUNT + 1]; };
#else
layout(std140, binding = 0) readonly buffer Lights { Light lights[]; };
#endif
