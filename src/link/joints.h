// Finds, by name, the keys that move each joint of a module.
#ifndef KR_LINK_JOINTS_H
#define KR_LINK_JOINTS_H

#include "base/log.h"
#include "shot/script.h"

typedef struct {
    const kr_clip *all;     // the scene's
    const uint32_t *chosen; // those that apply to this module, in the order given
    size_t chosen_count;
    bool layered; // a later clip overrides an earlier one, whatever the dialect
    kr_script *script;
} kr_clip_choice;

// Warns of joints that no clip names, unless a shot file says which are to move.
void kr_module_bind(kr_module *module, kr_clip_choice clips, kr_log *log);

// Adds an instance of each scene that the script names to the top-level module.
void kr_module_add_script_scenes(kr_module *module, const kr_script *script);

#endif
