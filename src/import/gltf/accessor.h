// Typed arrays in a glTF file's buffers. Elements are decoded one at a time, so many primitives
// can share one large array at no cost.
#ifndef KR_IMPORT_GLTF_ACCESSOR_H
#define KR_IMPORT_GLTF_ACCESSOR_H

#include "import/gltf/document.h"

enum {
    KR_GLTF_BYTE = 5120,
    KR_GLTF_UNSIGNED_BYTE,
    KR_GLTF_SHORT,
    KR_GLTF_UNSIGNED_SHORT,
    KR_GLTF_UNSIGNED_INT = 5125,
    KR_GLTF_FLOAT
};

enum { KR_GLTF_WIDEST = 16 }; // a 4x4 matrix

typedef struct {
    const char *bytes; // NULL if all are zero
    size_t stride;     // from one element to the next, in bytes
    size_t type;       // of its components: KR_GLTF_BYTE and so on
} kr_gltf_elements;

typedef struct {
    const cJSON *json; // NULL until it has been checked
    size_t count;
    size_t width;       // components in an element
    bool is_normalized; // whole numbers stand for fractions
    kr_gltf_elements dense;
    size_t sparse_count; // elements that replace some of the dense ones
    kr_gltf_elements sparse_indices, sparse_values;
} kr_gltf_accessor;

typedef struct {
    kr_gltf *gltf;
    kr_gltf_accessor *items; // by index; each is checked when first needed
} kr_gltf_accessors;

// free(items) releases them.
kr_gltf_accessors kr_gltf_accessors_of(kr_gltf *gltf);

// The accessor that `index` names, whose width must be in the range. NULL if `index` is, and on
// failure.
const kr_gltf_accessor *kr_gltf_accessor_at(const kr_gltf_accessors *accessors, const cJSON *index,
                                            size_t least_width, size_t most_width);

// Sets `width` numbers. Returns whether they are all finite, and within KR_MAX_MAGNITUDE.
bool kr_gltf_read_element(const kr_gltf_accessor *accessor, size_t index, double *numbers);
// Likewise, but a number that is not makes the import fail, and reads as zero.
void kr_gltf_read_finite(const kr_gltf *gltf, const kr_gltf_accessor *accessor, size_t index,
                         double *numbers);

// From 16 numbers, column by column.
static inline kr_affine kr_gltf_affine(const double *m) {
    return (kr_affine){{{{m[0], m[4], m[8]}, {m[1], m[5], m[9]}, {m[2], m[6], m[10]}}},
                       kr_vec3_from_doubles(m + 12)};
}

// From x, y, z and w.
static inline kr_quat kr_gltf_quaternion(const double *q) {
    return kr_quat_unit((kr_quat){q[3], kr_vec3_from_doubles(q)});
}

#endif
