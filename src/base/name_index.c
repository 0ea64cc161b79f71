#include "base/name_index.h"

#include <search.h>
#include <string.h>
#include <strings.h>

// The names that differ only in letter case.
typedef struct {
    const char *name;
    kr_named_list matches;
} group;

static int compare_groups(const void *a, const void *b) {
    return strcasecmp(((const group *)a)->name, ((const group *)b)->name);
}

static group *find_group(const kr_name_index *index, const char *name) {
    group *const *found = tfind(&(group){.name = name}, &index->tree, compare_groups);
    return found ? *found : NULL;
}

void kr_name_index_add(kr_name_index *index, const char *name, int32_t value) {
    group *own = find_group(index, name);
    if (!own) {
        own = KR_NEW(group, 1);
        own->name = name;
        kr_require_memory(tsearch(own, &index->tree, compare_groups));
    }
    KR_PUSH(own->matches, (kr_named){name, value});
}

static void destroy_group(void *own) {
    free(((group *)own)->matches.items);
    free(own);
}

void kr_name_index_release(kr_name_index *index) {
    tdestroy(index->tree, destroy_group);
    index->tree = NULL;
}

kr_named_list kr_name_index_matches(const kr_name_index *index, const char *name) {
    const group *own = find_group(index, name);
    return own ? own->matches : (kr_named_list){0};
}

int32_t kr_name_index_find(const kr_name_index *index, const char *name) {
    kr_named_list matches = kr_name_index_matches(index, name);
    for (size_t i = 0; i < matches.count; i++) {
        if (strcmp(matches.items[i].name, name) == 0) {
            return matches.items[i].value;
        }
    }
    return matches.count > 0 ? matches.items[0].value : -1;
}
