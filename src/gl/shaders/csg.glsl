// Runs a CSG tree's program; see raster/csg_program.h.
#if CSG
const int SPHERE = 0, BOX = 1, CYLINDER = 2, CONE = 3;
const int END = 0, PUSH_EMPTY = 1, PUSH_LEAF = 2, FIRST = 3, AND = 4, OR = 5;

struct Leaf {
    mat3x4 inverse; // its columns are the matrix's rows
    float kind, tube, margin, unused;
};

layout(std430, binding = 1) readonly buffer Leaves { Leaf leaves[]; };
layout(std430, binding = 2) readonly buffer Steps { ivec2 steps[]; };

// 1 on the surface, and less inside.
float measure(Leaf leaf, vec3 point) {
    vec3 p = vec4(point, 1) * leaf.inverse;
    float from_axis = length(p.xz);
    int kind = int(leaf.kind);
    float size = kind == SPHERE     ? length(p)
                 : kind == BOX      ? max(abs(p.x), max(abs(p.y), abs(p.z)))
                 : kind == CYLINDER ? max(from_axis, abs(p.y))
                 : kind == CONE     ? max(2 * from_axis + p.y, -p.y)
                                    : length(vec2(from_axis - 1 + leaf.tube, p.y)) / leaf.tube;
    return size;
}

uint holds(Leaf leaf, vec3 point) {
    return uint(measure(leaf, point) < 1);
}

// 1 where the leaf's surface is the tree's, -1 where it is with the sides swapped, and else 0.
float find_csg_side(int own, int start, vec3 point, vec3 normal) {
    vec3 step_out = normal * leaves[own].margin;
    // From the facet onto the true surface, or tangent leaves would each hide the other's seam.
    float here = measure(leaves[own], point);
    float rise = measure(leaves[own], point + step_out) - here;
    point += step_out * (rise > 0 ? clamp((1 - here) / rise, -500, 500) : 0);
    uvec2 stack = uvec2(0); // for the points just inside and just outside the leaf
    for (int i = start; steps[i].x != END; i++) {
        int code = steps[i].x;
        int argument = steps[i].y;
        if (code == PUSH_LEAF) {
            Leaf leaf = leaves[argument];
            uvec2 held = uvec2(holds(leaf, point - step_out), holds(leaf, point + step_out));
            stack = stack << 1 | (argument == own ? uvec2(1, 0) : held);
        } else if (code == PUSH_EMPTY) {
            stack <<= 1;
        } else {
            stack ^= uint(argument);
            stack = code == AND  ? stack >> 1 & (stack | ~1u)
                    : code == OR ? stack >> 1 | stack & 1u
                                 : stack;
        }
    }
    return float(stack.x & 1u) - float(stack.y & 1u);
}
#endif
