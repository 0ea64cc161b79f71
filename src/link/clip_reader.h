// Adds clips to a scene from .key files, BVH files and models, under a key map.
#ifndef KR_LINK_CLIP_READER_H
#define KR_LINK_CLIP_READER_H

#include "format/key/map.h"
#include "link/models.h"
#include "scene/capture.h"

// A capture whose clip has yet to be fitted to the scene's joints.
typedef struct {
    kr_capture capture;
    uint32_t clip;   // the scene's
    uint32_t *bones; // by that clip's track
} kr_waiting_capture;

// Zeroed but for `models`, it is empty.
typedef struct {
    kr_models *models;
    kr_key_map map; // renames the clips that are read while it is set
    KR_ARRAY(kr_waiting_capture) captures;
    kr_clip_list renamed; // by a model's clip: its copy under the map plus one, or 0
} kr_clip_reader;

// By its ending.
bool kr_is_capture_path(const char *path);

// Returns the scene's clip, or KR_FAILED. For a model that is the clip called `name`, or the first
// if `name` is NULL.
uint32_t kr_clip_reader_load(kr_clip_reader *reader, const char *path, const char *name,
                             kr_place named_at);
// Fits the captures to the joints, once the scene is expanded.
void kr_clip_reader_finish(const kr_clip_reader *reader, kr_scene *scene);
void kr_clip_reader_release(kr_clip_reader *reader);

#endif
