// Adds clips to a scene from .key and BVH files, under a key map.
#ifndef KR_LINK_CLIP_READER_H
#define KR_LINK_CLIP_READER_H

#include "format/key/map.h"
#include "scene/capture.h"

typedef struct {
    kr_capture capture;
    uint32_t clip;   // the scene's copy
    uint32_t *bones; // by that copy's track
} kr_waiting_capture;

// Starts zeroed.
typedef struct {
    kr_key_map map; // renames the clips that are read while it is set
    KR_ARRAY(kr_waiting_capture) captures;
} kr_clip_reader;

// By its ending.
bool kr_is_capture_path(const char *path);

// On success the clip is the scene's last.
bool kr_clip_reader_add(kr_clip_reader *reader, const kr_source *source, kr_log *log,
                        kr_scene *scene);
// Fits the captures to the joints, once the scene is expanded.
void kr_clip_reader_finish(const kr_clip_reader *reader, kr_scene *scene);
void kr_clip_reader_release(kr_clip_reader *reader);

#endif
