#include "base/listings.h"

#include "base/name_index.h"
#include "base/text.h"

#include <dirent.h>
#include <search.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    char *folder;
    kr_text_list names;
    kr_name_index index;
} listing;

struct kr_listings {
    void *by_folder; // a search.h tree
};

kr_listings *kr_listings_create(void) {
    return KR_NEW(kr_listings, 1);
}

static void destroy_listing(void *item) {
    listing *own = item;
    kr_name_index_release(&own->index);
    kr_text_list_release(&own->names);
    free(own->folder);
    free(own);
}

void kr_listings_destroy(kr_listings *listings) {
    if (listings) {
        tdestroy(listings->by_folder, destroy_listing);
        free(listings);
    }
}

static int compare_folders(const void *a, const void *b) {
    return strcmp(((const listing *)a)->folder, ((const listing *)b)->folder);
}

// Takes over the folder's name.
static const listing *list(kr_listings *listings, char *folder) {
    listing *const *known =
        tfind(&(listing){.folder = folder}, &listings->by_folder, compare_folders);
    if (known) {
        free(folder);
        return *known;
    }
    listing *own = KR_NEW(listing, 1);
    own->folder = folder;
    DIR *entries = opendir(folder);
    for (const struct dirent *entry; entries && (entry = readdir(entries));) {
        KR_PUSH(own->names, kr_text_format("%s", entry->d_name));
        kr_name_index_add(&own->index, KR_LAST(own->names), 0);
    }
    if (entries) {
        closedir(entries);
    }
    kr_require_memory(tsearch(own, &listings->by_folder, compare_folders));
    return own;
}

// Corrects path[start..], which is one name in an existing folder. Of several matches it takes the
// first in byte order, since a listing's order is arbitrary.
static void correct_name(kr_listings *listings, char *path, size_t start) {
    char *name = path + start;
    const listing *folder =
        list(listings, start > 0 ? kr_text_copy(path, start) : kr_text_format("."));
    kr_named_list matches = kr_name_index_matches(&folder->index, name);
    for (size_t i = 0; i < matches.count; i++) {
        if (i == 0 || strcmp(matches.items[i].name, name) < 0) {
            memcpy(name, matches.items[i].name, strlen(name));
        }
    }
}

void kr_listings_correct_case(kr_listings *listings, char *path) {
    for (size_t start = 0;;) {
        char *slash = strchr(path + start, '/');
        if (slash) {
            *slash = '\0';
        }
        if (path[start] && access(path, F_OK) != 0) {
            correct_name(listings, path, start);
        }
        bool dead_end = path[0] && access(path, F_OK) != 0;
        if (slash) {
            *slash = '/';
        }
        if (!slash || dead_end) {
            return;
        }
        start = (size_t)(slash - path) + 1;
    }
}
