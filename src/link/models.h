// Models: the files of other programs that hold meshes and named clips. One reading of a model
// serves both to draw it and to lend its clips to another.
#ifndef KR_LINK_MODELS_H
#define KR_LINK_MODELS_H

#include "link/files.h"

typedef KR_ARRAY(uint32_t) kr_clip_list; // indices among the scene's clips

typedef struct {
    const kr_source *source;
    kr_prototype prototype;          // until it is drawn
    uint32_t first_clip, clip_count; // among the scene's
    kr_name_index clip_names;        // to the scene's clips
    bool is_drawn;
    bool is_directed; // a shot file names a clip of it, and so decides what it plays
} kr_model;

// Zeroed but for `files`, it is empty.
typedef struct {
    kr_files *files;
    KR_ARRAY(kr_model *) all;
} kr_models;

void kr_models_release(kr_models *models);

// NULL on failure.
kr_model *kr_models_load(kr_models *models, const char *path, kr_place named_at);

// Hands over the prototype, with its textures found. False if it has no shape to draw.
bool kr_model_draw(kr_models *models, kr_model *model, kr_prototype *prototype);

// Splits "fox.glb#Walk" or "#Walk". Returns the clip's name, or NULL if `name` is just a file's.
// The caller frees `*file`.
const char *kr_split_clip_name(const char *name, char **file);

// The scene's clip of that name in the model, or KR_FAILED. A number from 0 serves as a name too.
uint32_t kr_model_find_clip(const kr_model *model, const char *name);
// Likewise, with an error that lists the model's clips.
uint32_t kr_model_require_clip(const kr_models *models, const kr_model *model, const char *name,
                               kr_place place);
// Likewise, among all the models that are drawn. Two that have it are an error too.
uint32_t kr_models_require_clip(const kr_models *models, const char *name, kr_place place,
                                kr_model **owner);
// Says that no drawn model has that clip, and which clips there are.
void kr_models_report_no_clip(const kr_models *models, const char *name, kr_place place);

// What the model plays if nothing says. The caller frees the items.
kr_clip_list kr_model_default_clips(const kr_models *models, const kr_model *model);

#endif
