// Finds an entry's scenes, and films them.
#ifndef KR_CLASS_SCENES_H
#define KR_CLASS_SCENES_H

#include "class/child.h"

typedef struct {
    kr_class_scene scene;
    cJSON *report;   // of its check
    bool is_endless; // too long to check whole, so only its start was
} kr_found_scene;

typedef KR_ARRAY(kr_found_scene) kr_found_scenes;

// scenes.c. The scenes borrow from `files`. The caller deletes their reports, and frees the list.
kr_found_scenes kr_class_find_scenes(kr_class_entry *entry, kr_text_list files);

// filming.c. Gives the scene's row. `number` tells its folder from the entry's others.
cJSON *kr_class_film_scene(kr_class_entry *entry, const kr_found_scene *found, size_t number);

#endif
