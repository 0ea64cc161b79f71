// Finds, by name, the keys that move each joint of a prototype.
#ifndef KR_LINK_JOINTS_H
#define KR_LINK_JOINTS_H

#include "base/log.h"
#include "shot/script.h"

// The clips that apply to a prototype, in the order given. A zeroed one is empty.
typedef struct {
    KR_ARRAY(uint32_t) clips; // among the scene's
    kr_name_index tracks;     // from a track's name to the position of each clip that has it
    bool is_layered;          // a later clip overrides an earlier one, whatever the dialect
    bool has_untimed;         // a clip that loops from the start
    bool is_broken;           // a clip failed to load
} kr_clip_choice;

// `clip` may be UINT32_MAX, for one that failed.
void kr_clip_choice_add(kr_clip_choice *choice, const kr_scene *scene, uint32_t clip);
void kr_clip_choice_release(kr_clip_choice *choice);
bool kr_clip_choice_moves(const kr_clip_choice *choice, const kr_prototype *prototype);

// Warns of joints that no clip names, unless a shot file says which are to move.
void kr_prototype_bind(kr_prototype *prototype, const kr_clip_choice *choice, const kr_scene *scene,
                       kr_script *script, kr_log *log);

#endif
