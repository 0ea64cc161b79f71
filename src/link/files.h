// The files that a scene names. Each is read once, however often and by whatever path it is named.
#ifndef KR_LINK_FILES_H
#define KR_LINK_FILES_H

#include "base/finder.h"
#include "scene/scene.h"

// In place of an index, for a file that is missing or faulty. That has been reported.
#define KR_FAILED UINT32_MAX

// Returns the index of what it made of the file, or KR_FAILED.
typedef uint32_t kr_file_loader(void *context, const char *path, kr_place named_at);

typedef struct {
    kr_scene *scene; // keeps the sources
    kr_finder finder;
    kr_log *log;
    bool is_lenient;
    void *known; // a search.h tree of files and their loaders; starts NULL
} kr_files;

void kr_files_release(kr_files *files);

// Calls the loader, unless it has had that file before.
uint32_t kr_files_load_once(kr_files *files, kr_file_loader *loader, void *context,
                            const char *path, kr_place named_at);

// The path of a file that a scene names, or NULL. The caller frees it. A NULL name was reported
// when it was read. If the scene can do without the file, --lenient makes its loss a warning.
char *kr_files_find(const kr_files *files, const char *name, kr_place place, bool is_optional);

// These give a source that the scene keeps, so that it is stamped and safe from outputs; or NULL.
const kr_source *kr_files_read_text(kr_files *files, const char *path, kr_place named_at);
const kr_source *kr_files_read_bytes(kr_files *files, const char *path, kr_place named_at);
// Stands in for a lost file.
const kr_source *kr_files_add_empty(kr_files *files, const char *name, kr_place named_at);

// The index among the scene's texture files, or KR_FAILED.
uint32_t kr_files_add_texture(kr_files *files, const char *path, kr_place named_at);

#endif
