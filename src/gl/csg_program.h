// CSG for the fragment shader. Each leaf is drawn whole, and a fragment stays if the tree holds
// the point just on one side of it and not the other. This is the tree, as a program for a stack
// of bits. The codes are repeated in shaders/csg.glsl.
#ifndef KR_GL_CSG_PROGRAM_H
#define KR_GL_CSG_PROGRAM_H

#include "snapshot/snapshot.h"

typedef enum {
    KR_CSG_END,
    KR_CSG_PUSH_EMPTY,
    KR_CSG_PUSH_LEAF, // the argument is its index among the snapshot's
    KR_CSG_FIRST,     // these three invert the top bit first if the argument is 1
    KR_CSG_AND,
    KR_CSG_OR
} kr_csg_code;

typedef struct {
    int32_t code, argument;
} kr_csg_step;

typedef struct {
    KR_ARRAY(kr_csg_step) steps;
    size_t *starts; // by the snapshot's CSG node; a root's is where its tree's program starts
} kr_csg_program;

kr_csg_program kr_csg_program_compile(const kr_snapshot *snapshot);
void kr_csg_program_release(kr_csg_program *program);

size_t kr_csg_program_start(const kr_csg_program *program, const kr_snapshot *snapshot,
                            kr_csg_range tree);

// The tree's program as the macros FORMULA and LEAF_COUNT, which depend on its shape alone. NULL if
// it has more than `most_steps`. The caller frees it.
char *kr_csg_program_write_out(const kr_csg_program *program, const kr_snapshot *snapshot,
                               kr_csg_range tree, size_t most_steps);

#endif
