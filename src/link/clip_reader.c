#include "link/clip_reader.h"

#include "base/path.h"
#include "format/key/reader.h"
#include "import/biovision.h"
#include "import/mesh_reader.h"

#include <strings.h>

bool kr_is_capture_path(const char *path) {
    return strcasecmp(kr_path_ending(path), "bvh") == 0;
}

static uint32_t add_clip(kr_clip_reader *reader, kr_clip clip) {
    kr_scene *scene = reader->models->files->scene;
    KR_PUSH(scene->clips, clip);
    return (uint32_t)scene->clips.count - 1;
}

// `origins` gets the old track of each new one, or NULL on failure. The caller frees them.
static uint32_t add_renamed(kr_clip_reader *reader, const kr_clip *clip, uint32_t **origins) {
    kr_clip renamed;
    *origins = kr_key_map_apply(&reader->map, clip, reader->models->files->log, &renamed);
    return *origins ? add_clip(reader, renamed) : KR_FAILED;
}

static uint32_t load_key_file(void *context, const char *path, kr_place named_at) {
    kr_clip_reader *reader = context;
    const kr_source *source = kr_files_read_text(reader->models->files, path, named_at);
    kr_clip clip = {0};
    if (!source || !kr_key_read(source, reader->models->files->log, &clip)) {
        return KR_FAILED;
    }
    if (reader->map.count == 0) {
        return add_clip(reader, clip);
    }
    uint32_t *origins = NULL;
    uint32_t index = add_renamed(reader, &clip, &origins);
    kr_clip_release(&clip);
    free(origins);
    return index;
}

static uint32_t load_capture(void *context, const char *path, kr_place named_at) {
    kr_clip_reader *reader = context;
    const kr_source *source = kr_files_read_text(reader->models->files, path, named_at);
    kr_waiting_capture waiting = {0};
    if (!source || !kr_biovision_read(source, reader->models->files->log, &waiting.capture)) {
        return KR_FAILED;
    }
    if (reader->map.count == 0) { // the keys are fitted where they lie, with no copy
        waiting.clip = add_clip(reader, waiting.capture.clip);
        waiting.capture.clip = (kr_clip){0};
    } else {
        waiting.clip = add_renamed(reader, &waiting.capture.clip, &waiting.bones);
    }
    if (waiting.clip == KR_FAILED) {
        kr_capture_release(&waiting.capture);
    } else {
        KR_PUSH(reader->captures, waiting);
    }
    return waiting.clip;
}

static uint32_t rename_model_clip(kr_clip_reader *reader, uint32_t clip) {
    while (reader->renamed.count <= clip) {
        KR_PUSH(reader->renamed, 0);
    }
    if (reader->renamed.items[clip] == 0) {
        uint32_t *origins = NULL;
        const kr_clip *own = &reader->models->files->scene->clips.items[clip];
        reader->renamed.items[clip] = add_renamed(reader, own, &origins) + 1;
        free(origins);
    }
    return reader->renamed.items[clip] - 1;
}

static uint32_t load_model_clip(kr_clip_reader *reader, const char *path, const char *name,
                                kr_place named_at) {
    const kr_model *model = kr_models_load(reader->models, path, named_at);
    if (!model) {
        return KR_FAILED;
    }
    if (model->clip_count == 0) {
        kr_log_error(reader->models->files->log, "unknown-clip", named_at,
                     "'%s' is a mesh with no clips, so it cannot serve as keys", path);
        return KR_FAILED;
    }
    uint32_t clip =
        name ? kr_model_require_clip(reader->models, model, name, named_at) : model->first_clip;
    return clip == KR_FAILED || reader->map.count == 0 ? clip : rename_model_clip(reader, clip);
}

uint32_t kr_clip_reader_load(kr_clip_reader *reader, const char *path, const char *name,
                             kr_place named_at) {
    if (kr_is_mesh_path(path)) {
        return load_model_clip(reader, path, name, named_at);
    }
    kr_file_loader *loader = kr_is_capture_path(path) ? load_capture : load_key_file;
    return kr_files_load_once(reader->models->files, loader, reader, path, named_at);
}

void kr_clip_reader_finish(const kr_clip_reader *reader, kr_scene *scene) {
    for (size_t i = 0; i < reader->captures.count; i++) {
        const kr_waiting_capture *waiting = &reader->captures.items[i];
        kr_capture capture = waiting->capture;
        if (!waiting->bones) {
            capture.clip = scene->clips.items[waiting->clip];
        }
        kr_capture_retarget(&capture, waiting->bones, scene, waiting->clip);
    }
}

void kr_clip_reader_release(kr_clip_reader *reader) {
    for (size_t i = 0; i < reader->captures.count; i++) {
        kr_capture_release(&reader->captures.items[i].capture);
        free(reader->captures.items[i].bones);
    }
    free(reader->captures.items);
    free(reader->renamed.items);
    kr_key_map_release(&reader->map);
}
