#include "import/import.h"

#include "base/limits.h"
#include "base/path.h"
#include "format/encoding.h"

#include <limits.h>
#include <string.h>
#include <strings.h>

enum { LONGEST_MESSAGE = 400 };

void kr_import_ignore(KR_UNUSED const kr_diagnostic *diagnostic, KR_UNUSED void *context) {
}

void kr_import_open(kr_import *import, const kr_source *source, const kr_finder *finder,
                    kr_mesh_file *file) {
    *file = (kr_mesh_file){.prototype = kr_prototype_start(source)};
    *import =
        (kr_import){.source = source, .finder = finder, .file = file, .bytes_read = source->length};
    kr_log_open(&import->silent_log, (kr_reporter){kr_import_ignore, NULL});
}

static void report_left_out(const kr_import *import) {
    kr_text list = {0};
    for (size_t i = 0; i < import->left_out.count; i++) {
        kr_text_append(&list, "%s%s", i > 0 ? "; " : "",
                       i < KR_MOST_OF_A_KIND ? import->left_out.items[i] : "and more");
    }
    kr_log_warning(import->finder->log, "left-out", kr_import_place(import), "left out: %s",
                   list.bytes);
    free(list.bytes);
}

bool kr_import_close(kr_import *import) {
    if (import->left_out.count > 0 && !import->has_failed) {
        report_left_out(import);
    }
    kr_text_list_release(&import->left_out);
    kr_text_list_release(&import->warnings);
    kr_name_index_release(&import->textures_by_path);
    kr_log_close(&import->silent_log);
    return !import->has_failed;
}

// Messages quote the file, which may hold anything.
__attribute__((format(printf, 1, 0))) static char *format_printable(const char *format,
                                                                    va_list values) {
    char *text = kr_text_format_list(format, values);
    char *printable = kr_text_printable(text, strnlen(text, LONGEST_MESSAGE));
    free(text);
    return printable;
}

// Frees the reason.
static bool fail(kr_import *import, const char *code, kr_place place, char *reason) {
    if (!import->has_failed) {
        kr_log_error(import->finder->log, code, place, "this mesh cannot be read: %s", reason);
    }
    free(reason);
    import->has_failed = true;
    return false;
}

bool kr_import_fail(kr_import *import, const char *format, ...) {
    va_list values;
    va_start(values, format);
    char *reason = format_printable(format, values);
    va_end(values);
    return fail(import, "bad-model", kr_import_place(import), reason);
}

bool kr_import_fail_at(kr_import *import, const char *code, kr_place place, const char *format,
                       ...) {
    va_list values;
    va_start(values, format);
    char *reason = format_printable(format, values);
    va_end(values);
    return fail(import, code, place, reason);
}

// Takes the text, and returns whether the list keeps it. The list stays short, and so this quick.
static bool keep_if_new(kr_text_list *list, char *text) {
    bool is_new = list->count <= KR_MOST_OF_A_KIND;
    for (size_t i = 0; is_new && i < list->count; i++) {
        is_new = strcmp(list->items[i], text) != 0;
    }
    if (!is_new) {
        free(text);
        return false;
    }
    KR_PUSH(*list, text);
    return true;
}

void kr_import_warn(kr_import *import, const char *code, const char *format, ...) {
    va_list values;
    va_start(values, format);
    char *text = format_printable(format, values);
    va_end(values);
    if (keep_if_new(&import->warnings, text) && !import->has_failed) {
        kr_log_warning(import->finder->log, code, kr_import_place(import), "%s",
                       KR_LAST(import->warnings));
    }
}

void kr_import_leave_out(kr_import *import, const char *format, ...) {
    va_list values;
    va_start(values, format);
    keep_if_new(&import->left_out, format_printable(format, values));
    va_end(values);
}

bool kr_import_count_triangles(kr_import *import, size_t count) {
    import->triangle_count += count;
    return import->triangle_count <= KR_MAX_MODEL_TRIANGLES ||
           kr_import_fail_at(import, "limit", kr_import_place(import),
                             "it passes the limit of %d triangles", KR_MAX_MODEL_TRIANGLES);
}

kr_source *kr_import_decode(kr_import *import) {
    const kr_source *source = import->source;
    kr_bytes copy = {kr_text_copy(source->text, source->length), source->length};
    kr_source *text =
        kr_source_decode(source->path, copy, source->included_from, import->finder->log);
    import->has_failed |= !text;
    return text;
}

char *kr_import_copy_name(const char *name, size_t length) {
    return kr_text_printable(name, length < KR_MAX_NAME_BYTES ? length : KR_MAX_NAME_BYTES);
}

// Exporters write their author's folders as a matter of course, so this is no cause for a warning.
static void note_substitute(const kr_import *import, const char *name, const char *path) {
    char *printable = kr_import_copy_name(name, strlen(name));
    kr_log_note(import->finder->log, "file-substituted", kr_import_place(import),
                "'%s' is not there, so '%s' is used", printable, path);
    free(printable);
}

char *kr_import_find(kr_import *import, const char *name, const char *named_in) {
    if (++import->names_sought > KR_MAX_MODEL_FILES) {
        kr_import_fail_at(import, "limit", kr_import_place(import),
                          "it passes the limit of %d names of other files", KR_MAX_MODEL_FILES);
        return NULL;
    }
    if (!*name || strnlen(name, PATH_MAX) == PATH_MAX) {
        return NULL;
    }
    kr_finder silent = *import->finder;
    silent.log = &import->silent_log;
    kr_source naming = {.path = (char *)named_in};
    size_t warnings = import->silent_log.warnings;
    char *path = kr_finder_find(&silent, name, (kr_place){&naming, KR_WHOLE_FILE});
    if (path && import->silent_log.warnings > warnings) {
        note_substitute(import, name, path);
    }
    return path;
}

char *kr_import_find_picture(kr_import *import, const char *name, const char *named_in) {
    const char *bare = kr_path_name(name);
    const char *backslash = strrchr(bare, '\\');
    bare = backslash ? backslash + 1 : bare;
    char *path = kr_import_find(import, name, named_in);
    if (!path && *bare) {
        char *in_folder = kr_path_join("textures", bare);
        path = kr_import_find(import, in_folder, named_in);
        free(in_folder);
        if (path) {
            note_substitute(import, name, path);
        }
    }
    return path;
}

bool kr_import_read_file(kr_import *import, const char *path, kr_bytes *bytes) {
    kr_inputs_note_read(import->finder->inputs, path);
    if (import->has_failed ||
        !kr_file_read(path, kr_import_place(import), import->finder->log, bytes)) {
        import->has_failed = true;
        return false;
    }
    KR_PUSH(import->file->companions, kr_text_format("%s", path));
    import->bytes_read += bytes->size;
    if (import->bytes_read > (size_t)KR_MAX_FILE_BYTES * 2) {
        free(bytes->data);
        *bytes = (kr_bytes){0};
        return kr_import_fail_at(import, "limit", kr_import_place(import),
                                 "together its files pass the limit of 2 GiB");
    }
    return true;
}

int32_t kr_import_add_texture(kr_import *import, char *path) {
    kr_references *textures = &import->file->prototype.textures;
    int32_t known = kr_name_index_find(&import->textures_by_path, path);
    if (known >= 0 && strcmp(textures->items[known].name, path) == 0) {
        free(path);
        return known;
    }
    kr_name_index_add(&import->textures_by_path, path, (int32_t)textures->count);
    KR_PUSH(*textures, (kr_reference){.name = path, .place = kr_import_place(import)});
    return (int32_t)textures->count - 1;
}

bool kr_import_can_decode(kr_import *import, const char *path) {
    static const char *const endings[] = {"bmp", "jpeg", "jpg", "png", "tga", "webp"};
    for (size_t i = 0; i < KR_COUNT(endings); i++) {
        if (strcasecmp(kr_path_ending(path), endings[i]) == 0) {
            return true;
        }
    }
    kr_import_leave_out(import, "the map '%s', which is no PNG, JPEG, BMP, TGA or WebP file",
                        kr_path_name(path));
    return false;
}

void kr_import_miss_texture(kr_import *import, const char *name) {
    kr_import_warn(import, "missing-texture", "cannot find the texture '%s', so it is left out",
                   name);
}
