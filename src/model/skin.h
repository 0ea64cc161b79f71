// What changes a mesh's shape: skins and morph targets, as glTF 2.0 defines them.
#ifndef KR_MODEL_SKIN_H
#define KR_MODEL_SKIN_H

#include "base/array.h"
#include "math/affine.h"

#include <stdint.h>

// How much one joint moves one vertex.
typedef struct {
    uint32_t joint; // among the skin's
    float weight;   // finite, and 0 or more. A vertex's weights are scaled to a sum of 1 later
} kr_influence;

typedef struct {
    uint32_t node;          // the joint
    kr_affine inverse_bind; // from the mesh's space to the joint's
} kr_skin_joint;

// A skinned vertex goes to the sum of weight * joint's world matrix * inverse_bind * position.
typedef KR_ARRAY(kr_skin_joint) kr_skin;

// What a morph target adds to one vertex at a weight of 1.
typedef struct {
    uint32_t vertex;
    float position[3], normal[3];
} kr_morph_delta;

// Vertices that do not move may be left out.
typedef KR_ARRAY(kr_morph_delta) kr_morph_target;

// The ways in which one mesh can deform. A zeroed one is rigid.
typedef struct {
    size_t influence_count;   // for each vertex, padded with weights of 0; 0 without a skin
    kr_influence *influences; // [vertex * influence_count + i]
    KR_ARRAY(kr_morph_target) targets;
} kr_deformer;

static inline void kr_deformer_release(kr_deformer *deformer) {
    for (size_t i = 0; i < deformer->targets.count; i++) {
        free(deformer->targets.items[i].items);
    }
    free(deformer->targets.items);
    free(deformer->influences);
    *deformer = (kr_deformer){0};
}

#endif
