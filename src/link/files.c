#include "link/files.h"

#include "base/limits.h"
#include "format/encoding.h"

#include <search.h>

#define BEING_READ (KR_FAILED - 1)

typedef struct {
    uintptr_t loader;
    kr_file_id id;
    uint32_t index;
} known_file;

static int compare_files(const void *left, const void *right) {
    const known_file *a = left;
    const known_file *b = right;
    if (a->loader != b->loader) {
        return a->loader < b->loader ? -1 : 1;
    }
    if (a->id.device != b->id.device) {
        return a->id.device < b->id.device ? -1 : 1;
    }
    return (a->id.inode > b->id.inode) - (a->id.inode < b->id.inode);
}

void kr_files_release(kr_files *files) {
    tdestroy(files->known, free);
    kr_finder_release(&files->finder);
}

uint32_t kr_files_load_once(kr_files *files, kr_file_loader *loader, void *context,
                            const char *path, kr_place named_at) {
    kr_inputs_note_read(files->finder.inputs, path);
    known_file wanted = {.loader = (uintptr_t)loader, .index = BEING_READ};
    if (!kr_file_identify(path, &wanted.id)) {
        return loader(context, path, named_at); // to report why
    }
    known_file *const *found = tfind(&wanted, &files->known, compare_files);
    if (found && (*found)->index == BEING_READ) {
        kr_log_error(files->log, "include-cycle", named_at,
                     "an include cycle: '%s' is already being read", path);
        return KR_FAILED;
    }
    if (found) {
        return (*found)->index;
    }
    known_file *file = kr_duplicate(&wanted, 1, sizeof wanted);
    kr_require_memory(tsearch(file, &files->known, compare_files));
    file->index = loader(context, path, named_at);
    return file->index;
}

char *kr_files_find(const kr_files *files, const char *name, kr_place place, bool is_optional) {
    if (!name) {
        return NULL;
    }
    if (!place.source) { // a path from the command line
        return kr_text_format("%s", name);
    }
    if (is_optional && files->is_lenient) {
        return kr_finder_find_or_warn(&files->finder, name, place);
    }
    return kr_finder_find(&files->finder, name, place);
}

static uint32_t keep(kr_files *files, kr_source *source) {
    KR_PUSH(files->scene->sources, source);
    return (uint32_t)files->scene->sources.count - 1;
}

static uint32_t load_text(void *context, const char *path, kr_place named_at) {
    kr_files *files = context;
    kr_source *source = kr_source_load(path, named_at, files->log);
    return source ? keep(files, source) : KR_FAILED;
}

static uint32_t load_bytes(void *context, const char *path, kr_place named_at) {
    kr_files *files = context;
    kr_bytes bytes;
    if (!kr_file_read(path, named_at, files->log, &bytes)) {
        return KR_FAILED;
    }
    kr_source source = {kr_text_format("%s", path), bytes.data, bytes.size, named_at};
    return keep(files, kr_duplicate(&source, 1, sizeof source));
}

static const kr_source *source_at(const kr_files *files, uint32_t index) {
    return index == KR_FAILED ? NULL : files->scene->sources.items[index];
}

const kr_source *kr_files_read_text(kr_files *files, const char *path, kr_place named_at) {
    return source_at(files, kr_files_load_once(files, load_text, files, path, named_at));
}

const kr_source *kr_files_read_bytes(kr_files *files, const char *path, kr_place named_at) {
    return source_at(files, kr_files_load_once(files, load_bytes, files, path, named_at));
}

const kr_source *kr_files_add_empty(kr_files *files, const char *name, kr_place named_at) {
    kr_source source = {kr_text_format("%s", name), kr_text_copy("", 0), 0, named_at};
    return source_at(files, keep(files, kr_duplicate(&source, 1, sizeof source)));
}

static uint32_t note_texture(void *context, const char *path, kr_place named_at) {
    kr_files *files = context;
    kr_scene *scene = files->scene;
    if (scene->texture_files.count == KR_MAX_TEXTURES) {
        kr_log_error(files->log, "limit", named_at, "the scene passes the limit of %d textures",
                     KR_MAX_TEXTURES);
        return KR_FAILED;
    }
    KR_PUSH(scene->texture_files,
            (kr_texture_file){.path = kr_text_format("%s", path), .place = named_at});
    return (uint32_t)scene->texture_files.count - 1;
}

uint32_t kr_files_add_texture(kr_files *files, const char *path, kr_place named_at) {
    return kr_files_load_once(files, note_texture, files, path, named_at);
}
