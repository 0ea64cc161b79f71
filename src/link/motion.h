// Decides which clips move each prototype: its own, or those of the command line and the shot file.
#ifndef KR_LINK_MOTION_H
#define KR_LINK_MOTION_H

#include "link/clip_reader.h"
#include "link/joints.h"
#include "link/request.h"

// Zeroed but for the first three fields, it is empty.
typedef struct {
    const kr_link_request *request;
    kr_script *script;
    kr_clip_reader reader;
    kr_clip_choice given; // by --key
    bool has_found_clip;  // that of --clip, in some model
} kr_motion_linker;

// Reads the clips that the command line and the shot file name. The key map applies to these alone.
void kr_motion_linker_start(kr_motion_linker *linker);
void kr_motion_linker_release(kr_motion_linker *linker);

// Whether the keys that a file brings are left unused.
bool kr_motion_linker_replaces_keys(const kr_motion_linker *linker, bool is_top_level);
// For a .ray file or a capture's figure. `built_in` is the scene's clip that it brings, or KR_NONE.
void kr_motion_linker_bind(kr_motion_linker *linker, kr_prototype *prototype, int32_t built_in,
                           bool is_top_level);

// Once every file is read, call these in order; the second for each model that is drawn.
void kr_motion_linker_find_named_clips(kr_motion_linker *linker);
void kr_motion_linker_bind_model(kr_motion_linker *linker, kr_prototype *prototype,
                                 const kr_model *model, bool is_top_level, bool plays_own_clips);
void kr_motion_linker_check(const kr_motion_linker *linker);

#endif
