#include "link/motion.h"

#include "base/path.h"
#include "import/mesh_reader.h"
#include "scene/adapt.h"

#include <strings.h>

static kr_files *files_of(const kr_motion_linker *linker) {
    return linker->reader.models->files;
}

// --clip also chooses among the clips of a model that --key gives.
static uint32_t load_given(kr_motion_linker *linker, const char *name) {
    char *path = NULL;
    const char *clip = kr_split_clip_name(name, &path);
    const char *wanted = linker->request->clip;
    uint32_t index = KR_FAILED;
    if (clip && !*path) {
        kr_log_error(files_of(linker)->log, "unknown-clip", KR_NOWHERE,
                     "--key needs a file before '%s'; or give --clip %s", name, clip);
    } else if (!clip && wanted && kr_is_mesh_path(path)) {
        const kr_model *model = kr_models_load(linker->reader.models, path, KR_NOWHERE);
        bool has_it = model && kr_model_find_clip(model, wanted) != KR_FAILED;
        linker->has_found_clip |= has_it;
        index = model
                    ? kr_clip_reader_load(&linker->reader, path, has_it ? wanted : NULL, KR_NOWHERE)
                    : KR_FAILED;
    } else {
        index = kr_clip_reader_load(&linker->reader, path, clip, KR_NOWHERE);
    }
    free(path);
    return index;
}

// A clip with no file's name has to wait until the scene's models are read.
static void follow(kr_motion_linker *linker, kr_reference *reference, bool is_shots) {
    char *name = NULL;
    const char *clip = reference->name ? kr_split_clip_name(reference->name, &name) : NULL;
    bool lacks_file = clip && !*name;
    if (lacks_file && !is_shots) {
        kr_log_error(files_of(linker)->log, "unknown-clip", reference->place,
                     "name the model too, as in \"fox.glb#%s\"", clip);
    }
    char *path = lacks_file ? NULL : kr_files_find(files_of(linker), name, reference->place, false);
    reference->target =
        path ? kr_clip_reader_load(&linker->reader, path, clip, reference->place) : KR_FAILED;
    if (is_shots && reference->target != KR_FAILED && kr_is_mesh_path(path)) {
        kr_models_load(linker->reader.models, path, reference->place)->is_directed = true;
    }
    free(path);
    free(name);
}

static void read_key_map(kr_files *files, const char *path, kr_key_map *map) {
    const kr_source *source = path ? kr_files_read_text(files, path, KR_NOWHERE) : NULL;
    if (source && !kr_key_map_read(source, files->log, map)) {
        kr_key_map_release(map);
    }
}

void kr_motion_linker_start(kr_motion_linker *linker) {
    kr_files *files = files_of(linker);
    kr_key_map *map = &linker->reader.map;
    size_t errors = files->log->errors;
    read_key_map(files, linker->request->key_map_path, map);
    linker->given.is_layered = true;
    for (size_t i = 0; i < linker->request->key_count; i++) {
        uint32_t clip = load_given(linker, linker->request->key_paths[i]);
        kr_clip_choice_add(&linker->given, files->scene, clip);
    }
    for (size_t i = 0; i < linker->script->clip_files.count; i++) {
        follow(linker, &linker->script->clip_files.items[i], true);
    }
    if (files->log->errors == errors) {
        kr_key_map_warn_of_unused(map, files->log);
    }
    kr_key_map_release(map);
}

void kr_motion_linker_release(kr_motion_linker *linker) {
    kr_clip_reader_release(&linker->reader);
    kr_clip_choice_release(&linker->given);
}

// Given keys replace the top-level file's own, and also serve included files that have none.
static bool takes_given(const kr_motion_linker *linker, bool has_own, bool is_top_level) {
    return linker->script->ignores_scene_keys ||
           (linker->given.clips.count > 0 && (is_top_level || !has_own));
}

bool kr_motion_linker_replaces_keys(const kr_motion_linker *linker, bool is_top_level) {
    return takes_given(linker, true, is_top_level);
}

static void bind_to(kr_motion_linker *linker, kr_prototype *prototype,
                    const kr_clip_choice *choice) {
    kr_prototype_bind(prototype, choice, files_of(linker)->scene, linker->script,
                      files_of(linker)->log);
}

void kr_motion_linker_bind(kr_motion_linker *linker, kr_prototype *prototype, int32_t built_in,
                           bool is_top_level) {
    if (takes_given(linker, prototype->key_files.count > 0 || built_in != KR_NONE, is_top_level)) {
        bind_to(linker, prototype, &linker->given);
        return;
    }
    const kr_scene *scene = files_of(linker)->scene;
    kr_clip_choice own = {0};
    if (built_in != KR_NONE) {
        kr_clip_choice_add(&own, scene, (uint32_t)built_in);
    }
    for (size_t i = 0; i < prototype->key_files.count; i++) {
        follow(linker, &prototype->key_files.items[i], false);
        kr_clip_choice_add(&own, scene, prototype->key_files.items[i].target);
    }
    bind_to(linker, prototype, &own);
    kr_clip_choice_release(&own);
}

void kr_motion_linker_find_named_clips(kr_motion_linker *linker) {
    for (size_t i = 0; i < linker->script->clip_files.count; i++) {
        kr_reference *reference = &linker->script->clip_files.items[i];
        char *file = NULL;
        const char *clip = reference->name ? kr_split_clip_name(reference->name, &file) : NULL;
        if (clip && !*file) {
            kr_model *owner = NULL;
            reference->target =
                kr_models_require_clip(linker->reader.models, clip, reference->place, &owner);
            if (owner) {
                owner->is_directed = true;
            }
        }
        free(file);
    }
}

static bool deforms(const kr_prototype *prototype) {
    for (size_t i = 0; i < prototype->mesh_uses.count; i++) {
        const kr_mesh_use *use = &prototype->mesh_uses.items[i];
        if (use->first_morph != 0 || kr_prototype_skin_of(prototype, use)) {
            return true;
        }
    }
    return false;
}

// Those of the model's clips that --clip names. The caller frees the items.
static kr_clip_list find_requested(const kr_motion_linker *linker, const kr_model *model) {
    const char *name = linker->request->clip;
    kr_clip_list clips = {0};
    uint32_t clip = name ? kr_model_find_clip(model, name) : KR_FAILED;
    if (clip != KR_FAILED) {
        KR_PUSH(clips, clip);
    } else if (name && strcasecmp(name, "all") == 0) {
        for (uint32_t i = 0; i < model->clip_count; i++) {
            KR_PUSH(clips, model->first_clip + i);
        }
    }
    return clips;
}

void kr_motion_linker_bind_model(kr_motion_linker *linker, kr_prototype *prototype,
                                 const kr_model *model, bool is_top_level, bool plays_own_clips) {
    bool is_character = deforms(prototype);
    if (is_character || model->is_directed) {
        char *stem = kr_path_stem(model->source->path);
        kr_prototype_add_top_joint(prototype, stem);
        free(stem);
    }
    bool is_driven = takes_given(linker, model->clip_count > 0, is_top_level) ||
                     (is_character && kr_clip_choice_moves(&linker->given, prototype));
    kr_clip_list own = find_requested(linker, model);
    linker->has_found_clip |= own.count > 0;
    if (own.count == 0 && is_driven) {
        bind_to(linker, prototype, &linker->given);
        return;
    }
    if (own.count == 0 && plays_own_clips && !model->is_directed) {
        own = kr_model_default_clips(linker->reader.models, model);
    }
    // The model's first clip wins a joint, and given keys play over them all.
    const kr_scene *scene = files_of(linker)->scene;
    kr_clip_choice choice = {.is_layered = true};
    for (size_t i = own.count; i-- > 0;) {
        kr_clip_choice_add(&choice, scene, own.items[i]);
    }
    for (size_t i = 0; is_driven && i < linker->given.clips.count; i++) {
        kr_clip_choice_add(&choice, scene, linker->given.clips.items[i]);
    }
    bind_to(linker, prototype, &choice);
    kr_clip_choice_release(&choice);
    free(own.items);
}

void kr_motion_linker_check(const kr_motion_linker *linker) {
    if (linker->request->clip && !linker->has_found_clip) {
        kr_models_report_no_clip(linker->reader.models, linker->request->clip, KR_NOWHERE);
    }
}
