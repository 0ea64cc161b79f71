#include "base/path.h"

#include "base/text.h"

#include <string.h>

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

char *kr_path_join(const char *folder, const char *name) {
    if (name[0] == '/' || strcmp(folder, ".") == 0) {
        return kr_text_format("%s", name);
    }
    return kr_text_format("%s%s%s", folder, strcmp(folder, "/") == 0 ? "" : "/", name);
}
