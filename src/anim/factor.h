// The ways to blend between key matrices. A factor splits each matrix into a translation, a stretch
// and a rotation, and writes the rotation as numbers: Euler angles, say, or a quaternion. A
// rotation can be written in several ways, so neighbouring keys are first brought to their nearest
// forms. The numbers are then blended, and turned back into a matrix.
//
// K. Shoemake and T. Duff, "Matrix Animation and Polar Decomposition", Graphics Interface 1992.
#ifndef KR_ANIM_FACTOR_H
#define KR_ANIM_FACTOR_H

#include "curve/curve.h"
#include "math/euler.h"

typedef enum {
    KR_FACTOR_MATRIX,
    KR_FACTOR_EULER,
    KR_FACTOR_CLOSEST,
    KR_FACTOR_LOG,
    KR_FACTOR_QUATERNION,
    KR_FACTOR_SLERP
} kr_factor;

// Indexed by kr_factor; ends with NULL.
extern const char *const kr_factor_names[];

typedef struct {
    kr_factor factor;
    kr_euler_order euler_order;
    kr_spline spline;
    kr_wrap wrap;
} kr_motion_settings;

// A rotation as the factor writes it: 3 angles, 3 numbers of a logarithm, 4 of a quaternion, or 9.
typedef struct {
    double at[9];
} kr_rotation_form;

// The key is translation * rotation * stretch. Under `matrix` it is all stretch.
typedef struct {
    kr_rotation_form rotation;
    kr_mat3 stretch;
    kr_vec3 translation;
} kr_factored_key;

// Encodes one joint's `count` keys, which lie `stride` apart.
void kr_factor_encode(const kr_motion_settings *settings, const kr_affine *keys, size_t stride,
                      size_t count, kr_factored_key *encoded);

kr_affine kr_factor_blend(const kr_motion_settings *settings, const kr_factored_key *keys,
                          const kr_span *span);

#endif
