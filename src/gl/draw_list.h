// One snapshot as instanced draws, in its working space.
#ifndef KR_GL_DRAW_LIST_H
#define KR_GL_DRAW_LIST_H

#include "gl/csg_program.h"
#include "gl/geometry.h"

// A fragment runs through its whole tree, and drivers cut long loops short.
enum { KR_MOST_GL_CSG_LEAVES = 4096 };

// Shaders for a larger tree would take longer to compile than they save.
enum { KR_MOST_SMALL_TREE_LEAVES = 48, KR_MOST_SMALL_TREE_STEPS = 512 };

// The vertex shader's attributes for one instance.
typedef struct {
    float frame[3][4];
    float normals[3]
                 [4]; // the fourth column: a torus's tube, a CSG leaf's index, its program's start
} kr_gl_instance;

// As shaders/csg.glsl reads it.
typedef struct {
    float inverse[3][4];
    float kind, tube, margin;
    float number; // among its tree's leaves
} kr_gl_csg_leaf;

enum {
    KR_DRAW_GLASS = 1, // or blended: it is drawn layer by layer
    KR_DRAW_CSG = 2,
    KR_DRAW_MIRRORED = 4,
    KR_DRAW_SEEN_FROM_OUTSIDE = 8, // a closed solid, so its back faces are hidden anyway
    KR_DRAW_IN_FOCUS = 16,
    KR_DRAW_IN_VIEW = 32,
    KR_DRAW_ONE_SIDED = 64,
    KR_DRAW_BLENDED = 128 // or a model's glass: it is seen through at any --depth
};

// A CSG tree that gets shaders of its own.
typedef struct {
    kr_csg_range leaves;
    char *formula; // from kr_csg_program_write_out; NULL if the tree is not small
} kr_gl_small_tree;

typedef struct {
    const kr_gl_mesh *mesh;
    kr_gl_range range;
    unsigned flags;
    size_t first_instance, instance_count;
    const kr_gl_small_tree *small_tree; // whose one leaf it draws, or NULL
    size_t leaf;
} kr_gl_draw;

typedef struct {
    const kr_snapshot *snapshot;
    kr_affine space;
    kr_camera camera;
    KR_ARRAY(kr_gl_draw) draws;
    KR_ARRAY(kr_gl_instance) instances;
    KR_ARRAY(kr_bounds) part_bounds;
    KR_ARRAY(kr_gl_csg_leaf) csg_leaves;
    kr_gl_small_tree *small_trees; // as the snapshot's CSG trees
    size_t tree_count;
    kr_csg_program csg_program;
    kr_bounds bounds;
    kr_bounds focus;    // what is in view, but for floors and walls: where shadows need detail
    unsigned any_flags; // of all draws together
    bool has_uncut_csg; // a tree has more than KR_MOST_GL_CSG_LEAVES
} kr_draw_list;

kr_draw_list kr_draw_list_build(const kr_snapshot *snapshot, const kr_draw_settings *settings,
                                kr_gl_geometry *geometry);
void kr_draw_list_release(kr_draw_list *list);

// Distances from `point` between which all the parts lie, with room to spare. Both are above 0.
void kr_draw_list_measure_range(const kr_draw_list *list, kr_vec3 point, double *near, double *far);

#endif
