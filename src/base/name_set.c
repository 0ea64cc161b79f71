#include "base/name_set.h"

#include "base/text.h"

#include <search.h>
#include <strings.h>

typedef struct {
    char *name;
    size_t claims;
} entry;

static int compare_entries(const void *left, const void *right) {
    return strcasecmp(((const entry *)left)->name, ((const entry *)right)->name);
}

char *kr_name_set_claim(kr_name_set *set, const char *name) {
    entry wanted = {kr_text_format("%s", name), 1};
    entry *const *found = tfind(&wanted, &set->taken, compare_entries);
    entry *first = found ? *found : NULL;
    while (first && tfind(&wanted, &set->taken, compare_entries)) {
        free(wanted.name);
        wanted.name = kr_text_format("%s_%zu", name, ++first->claims);
    }
    kr_require_memory(
        tsearch(kr_duplicate(&wanted, 1, sizeof wanted), &set->taken, compare_entries));
    return kr_text_format("%s", wanted.name);
}

static void destroy_entry(void *item) {
    free(((entry *)item)->name);
    free(item);
}

void kr_name_set_release(kr_name_set *set) {
    tdestroy(set->taken, destroy_entry);
    set->taken = NULL;
}
