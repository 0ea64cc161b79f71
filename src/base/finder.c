#include "base/finder.h"

#include "base/path.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FOLDER_COUNT = 4 };

bool kr_finder_open(kr_finder *finder, const char *scene_path, const char *root, kr_log *log) {
    *finder = (kr_finder){.top_folder = kr_path_folder(scene_path),
                          .root = root ? realpath(root, NULL) : NULL,
                          .log = log,
                          .listings = kr_listings_create()};
    struct stat status;
    if (root && !(finder->root && stat(finder->root, &status) == 0 && S_ISDIR(status.st_mode))) {
        kr_log_error(log, "outside-root", KR_NOWHERE, "--root '%s' is not a folder", root);
        return false;
    }
    return true;
}

void kr_finder_release(kr_finder *finder) {
    free(finder->top_folder);
    free(finder->root);
    kr_listings_destroy(finder->listings);
}

// Missing folders are created on the way, so a way through ".." could make some outside.
bool kr_finder_may_write(const kr_finder *finder, const char *path) {
    if (!finder->root) {
        return true;
    }
    char *real = kr_path_resolve(path);
    bool inside = real && kr_path_is_within(real, finder->root) && !strstr(path, "../");
    free(real);
    return inside;
}

// A file outside the root counts as missing, so that a scene learns nothing about it.
static bool is_available(const kr_finder *finder, const char *path) {
    if (!finder->root) {
        return access(path, F_OK) == 0;
    }
    char *real = realpath(path, NULL);
    bool inside = real && kr_path_is_within(real, finder->root);
    free(real);
    return inside;
}

static char *search(const kr_finder *finder, char *const *folders, const char *name) {
    for (int any_case = 0; any_case < 2; any_case++) {
        for (int i = 0; i < FOLDER_COUNT; i++) {
            char *path = kr_path_join(folders[i], name);
            if (any_case && finder->listings) {
                kr_listings_correct_case(finder->listings, path);
            }
            if (is_available(finder, path)) {
                kr_path_tidy(path);
                return path;
            }
            if (!any_case) {
                kr_inputs_note_missing(finder->inputs, path);
            }
            free(path);
        }
    }
    return NULL;
}

// The caller frees it.
static char *describe_search(const kr_finder *finder, char *const *folders, const char *name) {
    kr_text tried = {0};
    char *paths[FOLDER_COUNT];
    for (int i = 0; i < FOLDER_COUNT; i++) {
        paths[i] = kr_path_join(folders[i], name);
        if (!finder->root) { // it would tell which folders there are outside
            kr_path_tidy(paths[i]);
        }
        bool repeated = false;
        for (int earlier = 0; earlier < i; earlier++) {
            repeated |= strcmp(paths[earlier], paths[i]) == 0;
        }
        if (!repeated) {
            kr_text_append(&tried, "%s'%s'", i ? ", " : "", paths[i]);
        }
    }
    for (int i = 0; i < FOLDER_COUNT; i++) {
        free(paths[i]);
    }
    char *list = kr_text_take(&tried);
    char *text = kr_text_format("cannot find '%s'%s%s; looked for %s", name,
                                finder->root ? " inside --root " : "",
                                finder->root ? finder->root : "", list);
    free(list);
    return text;
}

// A path from another machine, or from before the folders were flattened, may end in the right
// name.
static char *search_bare_name(const kr_finder *finder, char *const *folders, const char *name,
                              kr_place place) {
    const char *bare = kr_path_name(name);
    char *path = bare != name && *bare ? search(finder, folders, bare) : NULL;
    if (path) {
        kr_log_warning(finder->log, "file-substituted", place, "'%s' is not there, so '%s' is used",
                       name, path);
    }
    return path;
}

static char *find(const kr_finder *finder, const char *name, kr_place place,
                  kr_severity if_missing) {
    char *folders[FOLDER_COUNT] = {kr_path_folder(place.source->path),
                                   kr_text_format("%s", finder->top_folder), kr_text_format("."),
                                   kr_path_join(finder->top_folder, "..")};
    char *portable = kr_text_format("%s", name);
    for (char *at = portable; (at = strchr(at, '\\'));) {
        *at = '/';
    }
    char *path = search(finder, folders, portable);
    if (!path) {
        path = search_bare_name(finder, folders, portable, place);
    }
    if (!path) {
        char *text = describe_search(finder, folders, portable);
        if (if_missing == KR_ERROR) {
            kr_log_error(finder->log, "missing-file", place, "%s", text);
        } else {
            kr_log_warning(finder->log, "missing-file", place, "%s; it is left out", text);
        }
        free(text);
    }
    free(portable);
    for (int i = 0; i < FOLDER_COUNT; i++) {
        free(folders[i]);
    }
    return path;
}

static char *use(const kr_finder *finder, char *path) {
    if (path) {
        kr_inputs_note_read(finder->inputs, path);
    }
    return path;
}

char *kr_finder_find(const kr_finder *finder, const char *name, kr_place place) {
    return use(finder, find(finder, name, place, KR_ERROR));
}

char *kr_finder_find_or_warn(const kr_finder *finder, const char *name, kr_place place) {
    return use(finder, find(finder, name, place, KR_WARNING));
}

char *kr_finder_find_aside(const kr_finder *finder, const char *name, kr_place place) {
    char *path = find(finder, name, place, KR_ERROR);
    if (path) {
        kr_inputs_note(finder->inputs, path);
    }
    return path;
}
