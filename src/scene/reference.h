// A file that a scene or a shot names.
#ifndef KR_SCENE_REFERENCE_H
#define KR_SCENE_REFERENCE_H

#include "base/array.h"
#include "base/source.h"

typedef struct {
    char *name; // as written; NULL if that was faulty
    kr_place place;
    uint32_t target; // once loaded: the prototype, clip or texture among the scene's
} kr_reference;

typedef KR_ARRAY(kr_reference) kr_references;

#endif
