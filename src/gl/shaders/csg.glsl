// Runs a CSG tree's program; see gl/csg_program.h.
#if CSG
const int SPHERE = 0, BOX = 1, CYLINDER = 2, CONE = 3;
const int END = 0, PUSH_EMPTY = 1, PUSH_LEAF = 2, FIRST = 3, AND = 4, OR = 5;

struct Leaf {
    mat3x4 inverse; // its columns are the matrix's rows
    float kind, tube, margin, number;
};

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

// The stack has a bit a level for each of the points just inside and just outside the own leaf.
uvec2 push_leaf(uvec2 stack, Leaf leaf, bool is_own, vec3 point, vec3 step_out) {
    uvec2 held = uvec2(measure(leaf, point - step_out) < 1, measure(leaf, point + step_out) < 1);
    return stack << 1 | (is_own ? uvec2(1, 0) : held);
}

uvec2 combine(uvec2 stack, int code, int argument) {
    if (code == PUSH_EMPTY) {
        return stack << 1;
    }
    stack ^= uint(argument);
    return code == AND ? stack >> 1 & (stack | ~1u) : code == OR ? stack >> 1 | stack & 1u : stack;
}

#ifdef FORMULA
// A software driver fetches from a buffer for each fragment on its own, which is many times slower
// than a small tree's steps written out, with its leaves in uniforms.
layout(location = 40) uniform vec4 own_vectors[4];
layout(location = 44) uniform vec4 leaf_vectors[4 * LEAF_COUNT];

#define UNPACK(v, i, kind) Leaf(mat3x4(v[i], v[i + 1], v[i + 2]), kind, v[i + 3].y, v[i + 3].z, v[i + 3].w)
#define OWN_LEAF UNPACK(own_vectors, 0, own_vectors[3].x)
#define PUSH(i, kind) stack = push_leaf(stack, UNPACK(leaf_vectors, 4 * i, kind), OWN_LEAF.number == i, point, step_out);
#define COMBINE(code, argument) stack = combine(stack, code, argument);
#else
layout(std430, binding = 1) readonly buffer Leaves { Leaf leaves[]; };
layout(std430, binding = 2) readonly buffer Steps { ivec2 steps[]; };

#define OWN_LEAF leaves[own]
#endif

// 1 where the leaf's surface is the tree's, -1 where it is with the sides swapped, and else 0.
float find_csg_side(int own, int start, vec3 point, vec3 normal) {
    Leaf own_leaf = OWN_LEAF;
    vec3 step_out = normal * own_leaf.margin;
    // From the facet onto the true surface, or tangent leaves would each hide the other's seam.
    float here = measure(own_leaf, point);
    float rise = measure(own_leaf, point + step_out) - here;
    point += step_out * (rise > 0 ? clamp((1 - here) / rise, -500, 500) : 0);
    uvec2 stack = uvec2(0);
#ifdef FORMULA
    FORMULA
#else
    for (int i = start; steps[i].x != END; i++) {
        int argument = steps[i].y;
        if (steps[i].x == PUSH_LEAF) {
            stack = push_leaf(stack, leaves[argument], argument == own, point, step_out);
        } else {
            stack = combine(stack, steps[i].x, argument);
        }
    }
#endif
    return float(stack.x & 1u) - float(stack.y & 1u);
}
#endif
