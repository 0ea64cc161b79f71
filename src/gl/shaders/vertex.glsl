// Places one vertex of one instance. The camera is at the origin.
layout(location = 0) uniform mat4 projection;

layout(location = 0) in vec3 own_position;
layout(location = 1) in vec3 own_normal;
layout(location = 2) in vec2 own_uv;
layout(location = 3) in mat3x4 frame;   // its columns are the matrix's rows
layout(location = 6) in mat3x4 normals; // see kr_gl_instance
layout(location = 9) in vec2 own_second_uv;
layout(location = 10) in vec4 own_colour;
layout(location = 11) in vec4 own_tangent;
layout(location = 12) in vec3 rest_position;

// Glass is drawn where its depth equals that of an earlier pass.
invariant gl_Position;

#if LIT || CSG
out vec3 position;
centroid out vec3 normal;
#endif
#if TEXTURED
out vec2 uv;
#endif
#if CSG
flat out ivec2 leaf_and_program;
#endif
#if SMOOTH
out vec4 tangent_planes; // the vertices' own, to be averaged: a unit normal, and a distance along it
#endif
#if DETAIL
out vec4 both_uvs;
#endif
#if COLOURS
centroid out vec4 vertex_colour;
#endif
#if TANGENTS
out vec4 tangent;
#endif
#if NOISE
out vec3 noise_point; // along the shape's own axes, in the working space's units
#endif

void pass_detail() {
#if DETAIL
    both_uvs = vec4(own_uv, own_second_uv);
#endif
#if COLOURS
    vertex_colour = own_colour;
#endif
    mat3 axes = transpose(mat3(frame));
#if TANGENTS
    vec3 turned = axes * own_tangent.xyz / length(axes[0]);
    tangent = vec4(turned, own_tangent.w * sign(determinant(axes / length(axes[0]))));
#endif
#if NOISE
    noise_point = mix(rest_position, own_normal, normals[0].w) *
                  vec3(length(axes[0]), length(axes[1]), length(axes[2]));
#endif
}

void main() {
    vec3 placed = vec4(mix(own_position, own_normal, normals[0].w), 1) * frame;
    gl_Position = projection * vec4(placed, 1);
#if LIT || CSG
    position = placed;
    normal = vec4(own_normal, 0) * normals;
#endif
#if SMOOTH
    vec3 unit = normal * inversesqrt(max(dot(normal, normal), 1e-30));
    tangent_planes = vec4(unit, dot(unit, placed));
#endif
    pass_detail();
#if TEXTURED
    uv = own_uv;
#endif
#if CSG
    leaf_and_program = ivec2(normals[1].w, normals[2].w);
#endif
}
