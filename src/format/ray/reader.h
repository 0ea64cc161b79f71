// Reads one .ray file, in any dialect. It opens no file itself.
#ifndef KR_FORMAT_RAY_READER_H
#define KR_FORMAT_RAY_READER_H

#include "base/log.h"
#include "scene/prototype.h"

// Serves the files whose contents the reader needs. On failure they report why.
typedef struct {
    void *context;
    // One file is always the same source, which outlives the prototype.
    const kr_source *(*load_text)(void *context, const char *name, kr_place place);
    bool (*load_picture)(void *context, const char *name, kr_place place, kr_picture *picture);
    bool is_lenient; // a text that is lost is served as an empty one
} kr_ray_files;

// Reports every fault that it can find. Even after errors the prototype is fit to have its
// references followed, and must be released. An included file's camera and lights are not judged.
// `files` may be NULL.
bool kr_ray_read(const kr_source *source, bool top_level, const kr_ray_files *files, kr_log *log,
                 kr_prototype *prototype);

#endif
