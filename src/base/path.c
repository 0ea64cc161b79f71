#include "base/path.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

const char *kr_path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *kr_path_ending(const char *path) {
    const char *dot = strrchr(kr_path_name(path), '.');
    return dot ? dot + 1 : "";
}

char *kr_path_stem(const char *path) {
    const char *name = kr_path_name(path);
    const char *dot = strrchr(name, '.');
    return kr_text_copy(name, dot && dot != name ? (size_t)(dot - name) : strlen(name));
}

char *kr_path_folder(const char *path) {
    const char *slash = strrchr(path, '/');
    if (!slash) {
        return kr_text_format(".");
    }
    return kr_text_copy(path, slash == path ? 1 : (size_t)(slash - path));
}

char *kr_path_resolve(const char *path) {
    char *resolved = realpath(path[0] == '/' ? "/" : ".", NULL);
    resolved = resolved ? resolved : kr_text_format("/");
    while (*(path += strspn(path, "/"))) {
        size_t length = strcspn(path, "/");
        char *name = kr_text_copy(path, length);
        char *next = strcmp(name, "..") == 0
                         ? kr_path_folder(resolved)
                         : kr_path_join(resolved, strcmp(name, ".") == 0 ? resolved : name);
        char *real = realpath(next, NULL);
        free(resolved);
        free(name);
        resolved = real ? real : next;
        free(real ? next : NULL);
        path += length;
    }
    return resolved;
}

void kr_path_tidy(char *path) {
    for (char *up = path; (up = strstr(up, "/../"));) {
        *up = '\0';
        char *name = path + (kr_path_name(path) - path);
        struct stat status;
        bool cancels = *name && strcmp(name, ".") != 0 && strcmp(name, "..") != 0 &&
                       lstat(path, &status) == 0 && S_ISDIR(status.st_mode);
        *up = '/';
        const char *rest = up + 3 + strspn(up + 3, "/");
        if (cancels && *rest) {
            memmove(name, rest, strlen(rest) + 1);
            up = name > path ? name - 1 : path;
        } else {
            up++;
        }
    }
}

char *kr_path_relative(const char *folder, const char *path) {
    char *start = kr_path_resolve(folder);
    char *from = kr_path_join(start, "");
    char *to = kr_path_resolve(path);
    size_t shared = 0;
    for (size_t i = 0; from[i] && from[i] == to[i]; i++) {
        shared = from[i] == '/' ? i + 1 : shared;
    }
    kr_text way = {0};
    for (const char *at = from + shared; (at = strchr(at, '/')); at++) {
        kr_text_append(&way, "../");
    }
    kr_text_append(&way, "%s", to + shared);
    free(start);
    free(from);
    free(to);
    return kr_text_take(&way);
}

char *kr_path_join(const char *folder, const char *name) {
    if (name[0] == '/' || strcmp(folder, ".") == 0) {
        return kr_text_format("%s", name);
    }
    return kr_text_format("%s%s%s", folder, strcmp(folder, "/") == 0 ? "" : "/", name);
}

bool kr_path_is_within(const char *path, const char *folder) {
    size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    return strncmp(path, folder, length) == 0 && (path[length] == '/' || path[length] == '\0');
}
