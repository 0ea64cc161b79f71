#include "export/folder.h"

#include "base/path.h"

#include <string.h>

enum { LONGEST_WORD = 100 }; // the courses' parsers read names into small arrays

char *kr_export_word(const char *name) {
    char *word = kr_text_format("%.*s", LONGEST_WORD, *name ? name : "_");
    for (char *at = word; *at; at++) {
        bool is_letter = (*at >= 'a' && *at <= 'z') || (*at >= 'A' && *at <= 'Z');
        if (!is_letter && !(*at >= '0' && *at <= '9') && !strchr("_.-:+", *at)) {
            *at = '_';
        }
    }
    return word;
}

kr_bytes kr_export_read_quietly(const char *path) {
    kr_log silent;
    kr_log_open(&silent, (kr_reporter){0});
    kr_bytes bytes = {0};
    bool is_read = kr_file_read(path, KR_NOWHERE, &silent, &bytes);
    kr_log_close(&silent);
    return is_read ? bytes : (kr_bytes){0};
}

kr_export_folder kr_export_folder_open(const kr_export_request *request, kr_export_files *files) {
    char *stem = kr_path_stem(request->path);
    kr_export_folder folder = {request->inputs, kr_path_folder(request->path), kr_export_word(stem),
                               kr_export_read_quietly(request->path).data, files};
    free(stem);
    return folder;
}

void kr_export_folder_release(kr_export_folder *folder) {
    free(folder->path);
    free(folder->stem);
    free(folder->old_scene);
}

// An existing file is replaced only if it belongs to the scene that is being replaced.
static bool is_free(const kr_export_folder *folder, const char *path) {
    kr_file_id id;
    if (!kr_file_identify(path, &id)) {
        return true;
    }
    char *mention = kr_text_format(" %s\n", kr_path_name(path));
    bool is_own = folder->old_scene && strstr(folder->old_scene, mention);
    free(mention);
    return is_own && !(folder->inputs && kr_inputs_include(folder->inputs, path));
}

const char *kr_export_folder_add(kr_export_folder *folder, const char *role, const char *ending,
                                 kr_bytes bytes) {
    char *path = NULL;
    for (size_t number = 1; !path || !is_free(folder, path); number++) {
        char *name = number == 1
                         ? kr_text_format("%s%s.%s", folder->stem, role, ending)
                         : kr_text_format("%s%s-%zu.%s", folder->stem, role, number, ending);
        free(path);
        path = kr_path_join(folder->path, name);
        free(name);
    }
    KR_PUSH(*folder->files, (kr_export_file){path, bytes});
    return kr_path_name(path);
}
