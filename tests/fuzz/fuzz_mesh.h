// What the targets for models share.
#ifndef KR_TESTS_FUZZ_FUZZ_MESH_H
#define KR_TESTS_FUZZ_FUZZ_MESH_H

#include "fuzz.h"
#include "import/mesh_reader.h"
#include "scene/expand.h"

#include <stdio.h>
#include <unistd.h>

static char folder[] = "/tmp/keyrender-fuzz-XXXXXX";
static const char *const companions[] = {"a.bin", "a.mtl", "a.png"};

static inline void remove_folder(void) {
    for (size_t i = 0; i < KR_COUNT(companions); i++) {
        char *path = kr_text_format("%s/%s", folder, companions[i]);
        unlink(path);
        free(path);
    }
    rmdir(folder);
}

static inline void write_companion(const char *name, const void *bytes, size_t size) {
    char *path = kr_text_format("%s/%s", folder, name);
    FILE *file = fopen(path, "we");
    if (!file || fwrite(bytes, 1, size, file) != size || fclose(file) != 0) {
        abort();
    }
    free(path);
}

typedef struct {
    kr_log log;
    kr_source source;
    kr_finder finder;
    kr_mesh_file file;
} model_trial;

// The model can reach only the companions, in a folder of its own, and no helper program.
static inline void open_trial(model_trial *trial, const char *ending, const void *bytes,
                              size_t size) {
    static bool has_folder;
    if (!has_folder) {
        has_folder = true;
        if (!mkdtemp(folder) || atexit(remove_folder) != 0) {
            abort();
        }
        for (size_t i = 0; i < KR_COUNT(companions); i++) {
            write_companion(companions[i], folder, sizeof folder);
        }
        setenv("KEYRENDER_IMPORT_HELPER", folder, true);
    }
    *trial = (model_trial){.source = {kr_text_format("%s/a.%s", folder, ending),
                                      kr_text_copy(bytes, size), size, KR_NOWHERE}};
    kr_log_open(&trial->log, (kr_reporter){format_and_drop, NULL});
    kr_finder_open(&trial->finder, trial->source.path, folder, &trial->log);
}

static inline void check_materials(kr_prototype *prototype) {
    size_t texture_count = prototype->textures.count + prototype->own_textures.count;
    for (size_t i = 0; i < prototype->materials.count; i++) {
        kr_material *material = &prototype->materials.items[i];
        int32_t *textures[KR_MOST_MATERIAL_TEXTURES];
        for (size_t k = kr_material_textures(material, textures); k-- > 0;) {
            if (*textures[k] < 0 || (size_t)*textures[k] >= texture_count) {
                abort();
            }
        }
        kr_vec3 sum = kr_vec3_add(kr_vec3_add(material->diffuse, material->specular),
                                  kr_vec3_add(material->emissive, material->transparent));
        if (!isfinite(kr_vec3_length(sum))) {
            abort();
        }
    }
}

// What is read must be fit to use; what is not must have had an error.
static inline void close_trial(model_trial *trial, bool was_read) {
    kr_prototype *prototype = &trial->file.prototype;
    if (was_read != (trial->log.errors == 0)) {
        abort();
    }
    if (was_read) {
        check_materials(prototype);
        for (size_t c = 0; c < prototype->clips.count; c++) {
            for (size_t t = 0; t < prototype->clips.items[c].track_count; t++) {
                kr_track_sample(&prototype->clips.items[c].tracks[t], 0.5);
            }
        }
        kr_scene scene = {0};
        kr_scene_expand(&scene, prototype, 1, &trial->log);
        kr_scene_release(&scene);
    }
    kr_mesh_file_release(&trial->file);
    kr_finder_release(&trial->finder);
    kr_log_close(&trial->log);
    free(trial->source.path);
    free(trial->source.text);
}

#endif
