// Splitting a run of matrices into rotation and stretch, so that each can be blended alone.
#ifndef KR_MATH_POLAR_H
#define KR_MATH_POLAR_H

#include "math/quaternion.h"

// The matrix is rotation times stretch. A mirror goes into the stretch.
typedef struct {
    kr_quat rotation;
    kr_mat3 stretch;
} kr_polar;

// Mirrored and singular matrices split in many ways; this keeps the choice steady along a run.
typedef struct {
    kr_mat3 last_rotation;
    int mirror_axis; // -1 until a mirror is met
} kr_polar_run;

kr_polar_run kr_polar_start_run(void);
kr_polar kr_polar_split(kr_polar_run *run, kr_mat3 m);

#endif
