#include "import/mesh_reader.h"

#include "base/path.h"
#include "import/gltf/gltf.h"
#include "import/polygons/formats.h"

#include <assert.h>
#include <string.h>
#include <strings.h>

typedef struct {
    const char *ending;
    void (*read)(kr_import *import); // NULL for a format that is known, but not read
} format;

static const format formats[] = {
    {"glb", kr_gltf_read},
    {"gltf", kr_gltf_read},
    {"dae", kr_gltf_read_through_helper},
    {"fbx", kr_gltf_read_through_helper},
    {"obj", kr_obj_read},
    {"ply", kr_ply_read},
    {"stl", kr_stl_read},
    {"3ds", NULL},
    {"3mf", NULL},
    {"blend", NULL},
    {"off", NULL},
    {"usd", NULL},
    {"usdz", NULL},
    {"wrl", NULL},
    {"x3d", NULL},
};

static const format *find_format(const char *path) {
    for (size_t i = 0; i < KR_COUNT(formats); i++) {
        if (strcasecmp(kr_path_ending(path), formats[i].ending) == 0) {
            return &formats[i];
        }
    }
    return NULL;
}

bool kr_is_mesh_path(const char *path) {
    const format *found = find_format(path);
    return found && found->read;
}

bool kr_is_foreign_mesh_path(const char *path) {
    const format *found = find_format(path);
    return found && !found->read;
}

void kr_mesh_file_release(kr_mesh_file *file) {
    kr_prototype_release(&file->prototype);
    kr_text_list_release(&file->companions);
}

static bool check_content(kr_import *import) {
    static const char lfs_pointer[] = "version https://git-lfs";
    if (import->source->length == 0) {
        return kr_import_fail(import, "it is empty");
    }
    if (strncmp(import->source->text, lfs_pointer, sizeof lfs_pointer - 1) == 0) {
        return kr_import_fail(import, "it is a Git LFS pointer; `git lfs pull` fetches the model");
    }
    return true;
}

bool kr_mesh_file_load(const kr_source *source, const kr_finder *finder, kr_mesh_file *file) {
    assert(kr_is_mesh_path(source->path));
    kr_import import;
    kr_import_open(&import, source, finder, file);
    if (check_content(&import)) {
        find_format(source->path)->read(&import);
    }
    const kr_prototype *prototype = &file->prototype;
    if (prototype->runs.count + prototype->mesh_uses.count + prototype->clips.count == 0) {
        bool has_left_out = import.left_out.count > 0;
        kr_import_fail(&import, "it has no faces%s%s", has_left_out ? "; left out: " : "",
                       has_left_out ? import.left_out.items[0] : "");
    }
    return kr_import_close(&import);
}
