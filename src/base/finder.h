// Finds the files that a scene names, however its author's machine spelled them.
#ifndef KR_BASE_FINDER_H
#define KR_BASE_FINDER_H

#include "base/inputs.h"
#include "base/listings.h"

typedef struct {
    char *top_folder; // of the top-level scene
    char *root;       // with links resolved; NULL if files may lie anywhere
    kr_log *log;
    kr_inputs *inputs;     // is told of each file found, and each path tried in vain. May be NULL
    kr_listings *listings; // shared by copies of the finder
} kr_finder;

// `root` may be NULL. Release the finder even on failure.
bool kr_finder_open(kr_finder *finder, const char *scene_path, const char *root, kr_log *log);
void kr_finder_release(kr_finder *finder);

// Whether a file at `path`, which need not exist, would be inside the root.
bool kr_finder_may_write(const kr_finder *finder, const char *path);

// The path of the file that is called `name` at `place`, or NULL with an error that lists where
// it looked. The caller frees it.
char *kr_finder_find(const kr_finder *finder, const char *name, kr_place place);
// Likewise, but a file that is not there is only a warning, which says that it is left out.
char *kr_finder_find_or_warn(const kr_finder *finder, const char *name, kr_place place);
// Likewise, for a file that decides no pixels: it is listed among the inputs, but not as a use.
char *kr_finder_find_aside(const kr_finder *finder, const char *name, kr_place place);

#endif
