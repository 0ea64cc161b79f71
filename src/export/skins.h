// The courses have only rigid shapes, so a mesh that deforms is cut into a piece for each joint.
#ifndef KR_EXPORT_SKINS_H
#define KR_EXPORT_SKINS_H

#include "geom/surface.h"
#include "scene/scene.h"

typedef struct {
    uint32_t node;
    kr_surface surface; // in the node's space
} kr_rigid_piece;

typedef KR_ARRAY(kr_rigid_piece) kr_rigid_pieces;

// Adds pieces that together have the body's shape in the pose `world`. A triangle goes to the joint
// that moves each of its corners most, so pieces overlap and hide their seams as they turn.
void kr_export_cut_skin(const kr_scene *scene, const kr_scene_body *body, const kr_affine *world,
                        const kr_material *materials, kr_rigid_pieces *pieces);

#endif
