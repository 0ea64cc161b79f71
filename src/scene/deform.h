// Moves a mesh's vertices by its morph targets and its skin, as glTF 2.0 specifies.
#ifndef KR_SCENE_DEFORM_H
#define KR_SCENE_DEFORM_H

#include "model/skin.h"
#include "snapshot/snapshot.h"

// A deformer in the terms of its asset: the same vertices, in the same space.
typedef struct {
    kr_affine to_file; // from the asset's space to the one in which its file gave the mesh

    // Both are NULL without a skin. A vertex has the influences from its start to the next start:
    // at least one, the heaviest first, with weights above 0 that sum to 1.
    uint32_t *starts;
    kr_influence *influences;
    KR_ARRAY(uint32_t) used_joints; // those of the skin that have any influence
    uint32_t main_joint;            // the one with the most
    KR_ARRAY(kr_morph_target) targets;
} kr_deformable;

// A deformable mesh as one node of a model draws it. Nodes count from the model's root.
typedef struct {
    const kr_deformable *deformable;
    uint32_t node;
    kr_affine offset;            // into that node's space; unused with a skin
    const kr_skin_joint *joints; // NULL without a skin
    size_t joint_count;
    uint32_t first_morph; // 0 if the morph targets are not used
} kr_deformation;

// Leaves out vertices whose `new_indices` are UINT32_MAX. `old_indices` is the inverse map.
kr_deformable *kr_deformable_create(const kr_deformer *deformer, const kr_assets *assets,
                                    const kr_body *body, const uint32_t *old_indices,
                                    const uint32_t *new_indices);
void kr_deformable_destroy(kr_deformable *deformable);

// In these functions `world` holds the world matrices of the model's nodes, from its root on.

// Whether the mesh keeps its asset's shape: it has no skin, and every morph weight is 0.
bool kr_deformation_is_idle(const kr_deformation *deformation, const kr_affine *world);

// Sets the vertices, tangents and bounds of `posed`, which has room for those of `rest`, and the
// map from its space to the world. Returns false if there is nothing to draw: the mesh has shrunk
// to a point, or lies past KR_MAX_MAGNITUDE.
bool kr_deform(const kr_deformation *deformation, const kr_affine *world, const kr_mesh *rest,
               kr_mesh *posed, kr_affine *to_world);

// Adds deformed vertices to the box of the node that moves each most. `bounds` is as `world`. Of a
// skin, one vertex in every `step` counts.
void kr_deformation_add_bounds(const kr_deformation *deformation, const kr_affine *world,
                               const kr_mesh *rest, size_t step, kr_bounds *bounds);

#endif
