// Places one vertex of one instance. The camera is at the origin.
layout(location = 0) uniform mat4 projection;

layout(location = 0) in vec3 own_position;
layout(location = 1) in vec3 own_normal;
layout(location = 2) in vec2 own_uv;
layout(location = 3) in mat3x4 frame;   // its columns are the matrix's rows
layout(location = 6) in mat3x4 normals; // see kr_gl_instance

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

void main() {
    vec3 placed = vec4(mix(own_position, own_normal, normals[0].w), 1) * frame;
    gl_Position = projection * vec4(placed, 1);
#if LIT || CSG
    position = placed;
    normal = vec4(own_normal, 0) * normals;
#endif
#if TEXTURED
    uv = own_uv;
#endif
#if CSG
    leaf_and_program = ivec2(normals[1].w, normals[2].w);
#endif
}
