#include "link/models.h"

#include "base/path.h"
#include "import/mesh_reader.h"
#include "scene/adapt.h"

#include <string.h>
#include <strings.h>

enum { MOST_LISTED_CLIPS = 30 };

void kr_models_release(kr_models *models) {
    for (size_t i = 0; i < models->all.count; i++) {
        kr_prototype_release(&models->all.items[i]->prototype);
        kr_name_index_release(&models->all.items[i]->clip_names);
        free(models->all.items[i]);
    }
    free(models->all.items);
}

static void adopt_clips(kr_scene *scene, kr_model *model) {
    kr_prototype *prototype = &model->prototype;
    kr_prototype_unflatten_joints(prototype, prototype->clips.items, prototype->clips.count);
    model->first_clip = (uint32_t)scene->clips.count;
    model->clip_count = (uint32_t)prototype->clips.count;
    for (uint32_t i = 0; i < model->clip_count; i++) {
        kr_clip *clip = &prototype->clips.items[i];
        clip->name = clip->name ? clip->name : kr_text_format("%u", i);
        kr_name_index_add(&model->clip_names, clip->name, (int32_t)scene->clips.count);
        KR_PUSH(scene->clips, *clip);
    }
    prototype->clips.count = 0;
    // FBX files put the skeleton's name first, as in "Armature|Walk".
    for (uint32_t i = model->first_clip; i < scene->clips.count; i++) {
        const char *bar = strrchr(scene->clips.items[i].name, '|');
        if (bar) {
            kr_name_index_add(&model->clip_names, bar + 1, (int32_t)i);
        }
    }
}

static uint32_t load_model(void *context, const char *path, kr_place named_at) {
    kr_models *models = context;
    kr_files *files = models->files;
    const kr_source *source = kr_files_read_bytes(files, path, named_at);
    kr_mesh_file file = {0};
    if (!source || !kr_mesh_file_load(source, &files->finder, &file)) {
        kr_mesh_file_release(&file);
        return KR_FAILED;
    }
    for (size_t i = 0; i < file.companions.count; i++) {
        kr_files_read_bytes(files, file.companions.items[i], (kr_place){source, KR_WHOLE_FILE});
    }
    kr_model *model = KR_NEW(kr_model, 1);
    *model = (kr_model){.source = source, .prototype = file.prototype};
    file.prototype = (kr_prototype){0};
    kr_mesh_file_release(&file);
    adopt_clips(files->scene, model);
    KR_PUSH(models->all, model);
    return (uint32_t)models->all.count - 1;
}

kr_model *kr_models_load(kr_models *models, const char *path, kr_place named_at) {
    uint32_t index = kr_files_load_once(models->files, load_model, models, path, named_at);
    return index == KR_FAILED ? NULL : models->all.items[index];
}

bool kr_model_draw(kr_models *models, kr_model *model, kr_prototype *prototype) {
    if (kr_prototype_triangle_count(&model->prototype) == 0 && model->prototype.solids.count == 0) {
        kr_log_error(models->files->log, "bad-model", (kr_place){model->source, KR_WHOLE_FILE},
                     "this model has no faces to draw%s",
                     model->clip_count > 0 ? "; give it as keys, to a model with its skeleton"
                                           : "");
        return false;
    }
    *prototype = model->prototype;
    model->prototype = (kr_prototype){0};
    model->is_drawn = true;
    for (size_t i = 0; i < prototype->textures.count; i++) { // the reader has found them
        kr_reference *texture = &prototype->textures.items[i];
        texture->target = kr_files_add_texture(models->files, texture->name, texture->place);
    }
    return true;
}

// A file's own name may begin with '#' or hold one.
static bool has_file_ending(const char *name) {
    const char *ending = kr_path_ending(name);
    return kr_is_mesh_path(name) || strcasecmp(ending, "key") == 0 ||
           strcasecmp(ending, "bvh") == 0 || strcasecmp(ending, "ray") == 0;
}

const char *kr_split_clip_name(const char *name, char **file) {
    const char *mark = has_file_ending(name) ? NULL : strchr(name, '#');
    for (; mark; mark = strchr(mark + 1, '#')) {
        *file = kr_text_copy(name, (size_t)(mark - name));
        if (mark == name || kr_is_mesh_path(*file)) {
            return mark + 1;
        }
        free(*file);
    }
    *file = kr_text_format("%s", name);
    return NULL;
}

uint32_t kr_model_find_clip(const kr_model *model, const char *name) {
    int32_t clip = kr_name_index_find(&model->clip_names, name);
    if (clip >= 0) {
        return (uint32_t)clip;
    }
    size_t digits = strspn(name, "0123456789");
    bool is_number = digits > 0 && digits < 10 && !name[digits];
    uint32_t number = is_number ? (uint32_t)strtoul(name, NULL, 10) : KR_FAILED;
    return number < model->clip_count ? model->first_clip + number : KR_FAILED;
}

// `count` is how many the list has had so far.
static void list_clips(const kr_models *models, const kr_model *model, kr_text *list,
                       size_t *count) {
    for (uint32_t i = 0; i < model->clip_count && *count <= MOST_LISTED_CLIPS; i++, ++*count) {
        const char *name = models->files->scene->clips.items[model->first_clip + i].name;
        char *shown = kr_text_printable(name, strlen(name));
        kr_text_append(list, "%s%s", *count > 0 ? ", " : "",
                       *count < MOST_LISTED_CLIPS ? shown : "...");
        free(shown);
    }
}

// The caller frees it.
static char *list_own_clips(const kr_models *models, const kr_model *model) {
    kr_text list = {0};
    size_t count = 0;
    list_clips(models, model, &list, &count);
    return kr_text_take(&list);
}

uint32_t kr_model_require_clip(const kr_models *models, const kr_model *model, const char *name,
                               kr_place place) {
    uint32_t clip = kr_model_find_clip(model, name);
    if (clip == KR_FAILED) {
        char *list = list_own_clips(models, model);
        kr_log_error(models->files->log, "unknown-clip", place, "'%s' has no clip '%s'; it has %s",
                     model->source->path, name, *list ? list : "none");
        free(list);
    }
    return clip;
}

void kr_models_report_no_clip(const kr_models *models, const char *name, kr_place place) {
    kr_text text = {0};
    size_t count = 0;
    for (size_t i = 0; i < models->all.count; i++) {
        if (models->all.items[i]->is_drawn) {
            list_clips(models, models->all.items[i], &text, &count);
        }
    }
    char *list = kr_text_take(&text);
    kr_log_error(models->files->log, "unknown-clip", place,
                 "no model in the scene has a clip '%s'; %s%s", name,
                 count > 0 ? "the clips are " : "there are no clips", list);
    free(list);
}

uint32_t kr_models_require_clip(const kr_models *models, const char *name, kr_place place,
                                kr_model **owner) {
    *owner = NULL;
    for (size_t i = 0; i < models->all.count; i++) {
        kr_model *model = models->all.items[i];
        if (!model->is_drawn || kr_model_find_clip(model, name) == KR_FAILED) {
            continue;
        }
        if (*owner) {
            kr_log_error(models->files->log, "ambiguous-clip", place,
                         "both '%s' and '%s' have a clip '%s'; name the file too",
                         (*owner)->source->path, model->source->path, name);
            return KR_FAILED;
        }
        *owner = model;
    }
    if (!*owner) {
        kr_models_report_no_clip(models, name, place);
        return KR_FAILED;
    }
    return kr_model_find_clip(*owner, name);
}

static bool clips_share_a_joint(const kr_clip *clips, size_t count) {
    kr_name_index moved = {0};
    bool share = false;
    for (size_t c = 0; c < count && !share; c++) {
        for (size_t t = 0; t < clips[c].track_count && !share; t++) {
            share = kr_name_index_matches(&moved, clips[c].tracks[t].name).count > 0;
            kr_name_index_add(&moved, clips[c].tracks[t].name, 0);
        }
    }
    kr_name_index_release(&moved);
    return share;
}

// Clips that move the same joints are alternatives. Clips that do not may be the parts of one
// motion, as Blender writes them, or may not: only the user knows.
kr_clip_list kr_model_default_clips(const kr_models *models, const kr_model *model) {
    kr_clip_list chosen = {0};
    uint32_t count = model->clip_count;
    if (count > 1) {
        kr_log *log = models->files->log;
        const kr_clip *clips = &models->files->scene->clips.items[model->first_clip];
        char *list = list_own_clips(models, model);
        if (clips_share_a_joint(clips, count)) {
            kr_log_note(log, "first-clip", clips->place,
                        "the first of its clips plays; --clip chooses among %s", list);
            count = 1;
        } else {
            kr_log_warning(log, "clips-mixed", clips->place,
                           "its clips move different joints, so all play at once; give --clip all "
                           "if that is meant, or else one of %s",
                           list);
        }
        free(list);
    }
    for (uint32_t i = 0; i < count; i++) {
        KR_PUSH(chosen, model->first_clip + i);
    }
    return chosen;
}
