#include "base/finder.h"

#include "base/path.h"

#include <dirent.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FOLDER_COUNT = 4 };

bool kr_finder_open(kr_finder *finder, const char *scene_path, const char *root, kr_log *log) {
    *finder = (kr_finder){.top_folder = kr_path_folder(scene_path),
                          .root = root ? realpath(root, NULL) : NULL,
                          .log = log};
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
}

static bool is_inside(const char *root, const char *real) {
    size_t length = strlen(root);
    return real && strncmp(real, root, length) == 0 && (real[length] == '/' || length == 1);
}

// Missing folders are created on the way, so a way through ".." could make some outside.
bool kr_finder_may_write(const kr_finder *finder, const char *path) {
    if (!finder->root) {
        return true;
    }
    char *real = kr_path_resolve(path);
    bool inside = is_inside(finder->root, real) && !strstr(path, "../");
    free(real);
    return inside;
}

// A file outside the root counts as missing, so that a scene learns nothing about it.
static bool is_available(const kr_finder *finder, const char *path) {
    if (!finder->root) {
        return access(path, F_OK) == 0;
    }
    char *real = realpath(path, NULL);
    bool inside = is_inside(finder->root, real);
    free(real);
    return inside;
}

// Corrects the letter case of path[start..], which is one name in an existing folder.
static void correct_name(char *path, size_t start) {
    if (access(path, F_OK) == 0) {
        return;
    }
    char *folder = start > 0 ? kr_text_copy(path, start) : kr_text_format(".");
    DIR *listing = opendir(folder);
    char *name = path + start;
    bool matched = false;
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        // Of several matches take the first in byte order, since a listing's order is arbitrary.
        if (strcasecmp(entry->d_name, name) == 0 && (!matched || strcmp(entry->d_name, name) < 0)) {
            memcpy(name, entry->d_name, strlen(name) + 1);
            matched = true;
        }
    }
    if (listing) {
        closedir(listing);
    }
    free(folder);
}

static void correct_case(char *path) {
    for (size_t start = 0;;) {
        char *slash = strchr(path + start, '/');
        if (slash) {
            *slash = '\0';
        }
        if (path[start]) {
            correct_name(path, start);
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

static char *search(const kr_finder *finder, char *const *folders, const char *name) {
    for (int any_case = 0; any_case < 2; any_case++) {
        for (int i = 0; i < FOLDER_COUNT; i++) {
            char *path = kr_path_join(folders[i], name);
            if (any_case) {
                correct_case(path);
            }
            if (is_available(finder, path)) {
                kr_path_tidy(path);
                return path;
            }
            free(path);
        }
    }
    return NULL;
}

static void report_missing(const kr_finder *finder, char *const *folders, const char *name,
                           kr_place place) {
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
    kr_log_error(finder->log, "missing-file", place, "cannot find '%s'%s%s; looked for %s", name,
                 finder->root ? " inside --root " : "", finder->root ? finder->root : "", list);
    free(list);
}

static bool is_absolute(const char *name) {
    return name[0] == '/' || (name[0] && name[1] == ':');
}

char *kr_finder_find(const kr_finder *finder, const char *name, kr_place place) {
    char *folders[FOLDER_COUNT] = {kr_path_folder(place.source->path),
                                   kr_text_format("%s", finder->top_folder), kr_text_format("."),
                                   kr_path_join(finder->top_folder, "..")};
    char *portable = kr_text_format("%s", name);
    for (char *at = portable; (at = strchr(at, '\\'));) {
        *at = '/';
    }
    char *path = search(finder, folders, portable);
    if (!path && is_absolute(portable) && *kr_path_name(portable)) {
        path = search(finder, folders, kr_path_name(portable));
        if (path) {
            kr_log_warning(finder->log, "file-substituted", place,
                           "'%s' is not there, so '%s' is used", name, path);
        }
    }
    if (!path) {
        report_missing(finder, folders, portable, place);
    }
    free(portable);
    for (int i = 0; i < FOLDER_COUNT; i++) {
        free(folders[i]);
    }
    return path;
}
