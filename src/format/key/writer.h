// Writes clips: as a strict .key file, or as the readable keys of a shot file. The caller frees
// the text.
#ifndef KR_FORMAT_KEY_WRITER_H
#define KR_FORMAT_KEY_WRITER_H

#include "base/log.h"
#include "curve/curve.h"
#include "math/euler.h"
#include "model/clip.h"

// As the courses' programs read it, but for a timed clip's #START. NULL, with an error, if a name
// cannot be written.
char *kr_key_write(const kr_clip *clip, kr_log *log);
// Likewise, with quotes round the names that need them, as a model's bones may.
char *kr_key_write_quoting(const kr_clip *clip, kr_log *log);

// One joint's keys, as translations, angles in degrees (x, y, z) and scales.
typedef struct {
    const char *name;
    const double *times;
    const kr_vec3 *values[3];
    size_t count;
    double period; // 0 for none; else the last key closes the loop
    kr_euler_order order;
} kr_readable_joint;

// `scene_path` may be NULL.
char *kr_shot_write(const char *scene_path, const kr_readable_joint *joints, size_t count,
                    kr_spline curve);

#endif
