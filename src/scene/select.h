// Picks joints and materials by name. A selector is a name, or a path such as "herd[1]/Head":
// each part is looked for below those before it, and [N] keeps only the Nth found, from 0.
#ifndef KR_SCENE_SELECT_H
#define KR_SCENE_SELECT_H

#include "base/log.h"
#include "scene/scene.h"

// A joint that something refers to.
typedef struct {
    char *name; // NULL for none
    kr_place place;
    uint32_t node; // once bound; the root for none
} kr_joint_link;

typedef KR_ARRAY(kr_joint_link) kr_joint_links;

// The joints among the nodes from `first` up to `end`, in order. The caller frees the items.
kr_node_list kr_scene_select(const kr_scene *scene, const char *selector, uint32_t first,
                             uint32_t end);
// Likewise in the whole scene, with an error if there is none.
kr_node_list kr_scene_select_some(const kr_scene *scene, const kr_joint_link *link, kr_log *log);

// The materials of that name in any letter case, in order. The items belong to the scene.
kr_named_list kr_scene_find_materials(const kr_scene *scene, const char *name);
// The first material of that name, or KR_NONE.
int32_t kr_scene_find_material(const kr_scene *scene, const char *name);

// Reports each name that is neither a joint's nor a material's.
void kr_scene_check_surfaces(const kr_scene *scene, const kr_joint_links *names, kr_log *log);

#endif
