// How one scene file is built of its #module and #include parts, and which files those draw.
#ifndef KR_SCENE_USAGE_H
#define KR_SCENE_USAGE_H

#include "base/text.h"

typedef struct {
    char *name;   // a module's, or an included file's path
    bool is_file; // read with #include
} kr_part;

// Parts count from 1, and 0 is the file's own text.
typedef struct {
    uint32_t user;    // a part
    uint32_t used;    // a part; or for an instance, an index into the module's `includes`
    bool is_instance; // by #model or #ray_file_instance
    size_t count;     // in all, however often the user is itself used
} kr_use;

// A zeroed one is empty.
typedef struct {
    KR_ARRAY(kr_part) parts; // part 1 is first
    KR_ARRAY(kr_use) uses;   // a pair may come more than once; its counts then add up
} kr_usage;

static inline void kr_usage_add(kr_usage *usage, kr_use use) {
    kr_use *last = usage->uses.count > 0 ? &KR_LAST(usage->uses) : NULL;
    if (last && last->user == use.user && last->used == use.used &&
        last->is_instance == use.is_instance) {
        last->count += use.count;
    } else {
        KR_PUSH(usage->uses, use);
    }
}

static inline void kr_usage_release(kr_usage *usage) {
    for (size_t i = 0; i < usage->parts.count; i++) {
        free(usage->parts.items[i].name);
    }
    free(usage->parts.items);
    free(usage->uses.items);
    *usage = (kr_usage){0};
}

#endif
