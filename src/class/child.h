// Checks or renders one scene of an entry in another keyrender process, under the class's limits.
// Only such processes ever load a scene.
#ifndef KR_CLASS_CHILD_H
#define KR_CLASS_CHILD_H

#include "class/class.h"

// Borrowed paths from the entry's working copy.
typedef struct {
    const char *path; // a .ray file, a shot file, the class's figure, or NULL for keys alone
    const char *keys; // NULL for the scene's own
    bool is_shot;
} kr_class_scene;

// Both give an object with "diagnostics", which the caller deletes. They hold an error if and only
// if the process failed, in whatever way. A check that passes also has a "summary".
cJSON *kr_child_check(kr_class_entry *entry, kr_class_scene scene, kr_text_list flags);
// `seconds` is the length of the film, which the usual limit on time follows.
cJSON *kr_child_render(kr_class_entry *entry, kr_class_scene scene, kr_text_list flags,
                       double seconds);

// The diagnostics in such a report that have that code.
size_t kr_child_count(const cJSON *report, const char *code);

#endif
