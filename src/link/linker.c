#include "link/linker.h"

#include "base/limits.h"
#include "format/ray/reader.h"
#include "import/biovision.h"
#include "import/figure.h"
#include "import/mesh_reader.h"
#include "link/motion.h"
#include "scene/adapt.h"
#include "scene/expand.h"
#include "scene/studio.h"
#include "shot/script_bind.h"

// What the linker knows of a prototype.
typedef struct {
    int height;           // the longest chain of includes below it
    kr_model *model;      // NULL unless it is one
    bool plays_own_clips; // some instance of it names no clip
    bool is_lost;         // it is empty, and stands in for a missing file
} module_notes;

typedef struct {
    kr_link_request request;
    kr_scene *scene;
    kr_script *script;
    kr_log *log;
    kr_files files;
    kr_models models;
    kr_motion_linker motion;
    KR_ARRAY(kr_prototype) prototypes; // each after all that it includes
    KR_ARRAY(module_notes) notes;
    int depth;
} linker;

static uint32_t add_prototype(linker *l, kr_prototype prototype, module_notes notes) {
    KR_PUSH(l->prototypes, prototype);
    KR_PUSH(l->notes, notes);
    return (uint32_t)l->prototypes.count - 1;
}

static const kr_source *serve_text(void *context, const char *name, kr_place place) {
    linker *l = context;
    if (kr_is_mesh_path(name) || kr_is_capture_path(name)) {
        kr_log_error(l->log, "bad-value", place,
                     "#include reads modelling words; draw this file with #model");
        return NULL;
    }
    char *path = kr_files_find(&l->files, name, place, true);
    if (!path) {
        return l->request.is_lenient ? kr_files_add_empty(&l->files, name, place) : NULL;
    }
    const kr_source *source = kr_files_read_text(&l->files, path, place);
    free(path);
    return source;
}

static bool serve_picture(void *context, const char *name, kr_place place, kr_picture *picture) {
    linker *l = context;
    char *path = kr_files_find(&l->files, name, place, false);
    const kr_source *file = path ? kr_files_read_bytes(&l->files, path, place) : NULL;
    free(path);
    return file && l->request.decode_picture((kr_bytes){file->text, file->length}, file->path,
                                             place, KR_MAX_TEXTURE_PIXELS, l->log, picture);
}

// These three give no prototype on failure, except that a faulty .ray file's references are still
// worth following.
static bool read_ray(linker *l, const char *path, kr_place named_at, kr_prototype *prototype) {
    const kr_source *source = kr_files_read_text(&l->files, path, named_at);
    if (!source) {
        return false;
    }
    bool is_top_level = l->depth == 0;
    kr_ray_files files = {.context = l,
                          .load_text = serve_text,
                          .load_picture = serve_picture,
                          .is_lenient = l->request.is_lenient};
    kr_ray_read(source, is_top_level, &files, l->log, prototype);
    for (size_t i = 0; i < prototype->textures.count; i++) {
        kr_reference *texture = &prototype->textures.items[i];
        char *found = kr_files_find(&l->files, texture->name, texture->place, true);
        texture->target =
            found ? kr_files_add_texture(&l->files, found, texture->place) : KR_FAILED;
        free(found);
    }
    if (is_top_level && l->request.z_is_up) {
        kr_log_warning(l->log, "unused-option", (kr_place){source, KR_WHOLE_FILE},
                       "--up z turns a model, not a scene; in a scene, give the #model a "
                       "`rotate x -90`");
    }
    kr_motion_linker_bind(&l->motion, prototype, KR_NONE, is_top_level);
    return true;
}

// Its joints are bound later, when it is known which of its clips the shot names.
static bool read_model(linker *l, const char *path, kr_place named_at, kr_prototype *prototype,
                       module_notes *notes) {
    notes->model = kr_models_load(&l->models, path, named_at);
    if (!notes->model || !kr_model_draw(&l->models, notes->model, prototype)) {
        return false;
    }
    if (l->depth == 0 && l->request.z_is_up) {
        kr_prototype_turn(prototype, kr_turn_from_z_up());
    }
    if (prototype->lights.count == 0) {
        kr_studio_light(&prototype->setting);
    } else {
        kr_studio_surround(&prototype->setting);
    }
    return true;
}

static bool read_figure(linker *l, const char *path, kr_place named_at, kr_prototype *prototype) {
    const kr_source *source = kr_files_read_text(&l->files, path, named_at);
    kr_capture capture;
    if (!source || !kr_biovision_read(source, l->log, &capture)) {
        return false;
    }
    bool is_top_level = l->depth == 0;
    if (is_top_level && l->request.z_is_up) {
        kr_capture_turn(&capture, kr_turn_from_z_up());
    }
    *prototype = kr_figure_make(&capture, is_top_level);
    kr_studio_light(&prototype->setting);
    if (kr_motion_linker_replaces_keys(&l->motion, is_top_level)) {
        kr_motion_linker_bind(&l->motion, prototype, KR_NONE, is_top_level);
    } else {
        KR_PUSH(l->scene->clips, capture.clip);
        capture.clip = (kr_clip){0};
        kr_motion_linker_bind(&l->motion, prototype, (int32_t)l->scene->clips.count - 1,
                              is_top_level);
    }
    kr_capture_release(&capture);
    return true;
}

static bool read_prototype(linker *l, const char *path, kr_place named_at, kr_prototype *prototype,
                           module_notes *notes) {
    if (kr_is_foreign_mesh_path(path)) {
        kr_log_error(l->log, "unknown-format", named_at,
                     "'%s' is of a format that is not read; export it as glTF, OBJ, PLY or STL",
                     path);
        return false;
    }
    if (kr_is_mesh_path(path)) {
        return read_model(l, path, named_at, prototype, notes);
    }
    return (kr_is_capture_path(path) ? read_figure : read_ray)(l, path, named_at, prototype);
}

static uint32_t load_prototype(void *context, const char *path, kr_place named_at);

// `clip` gets the scene's clip that the name asks for, as "fox.glb#Run" does, or KR_NONE.
static uint32_t load_include(linker *l, const kr_reference *include, int32_t *clip) {
    *clip = KR_NONE;
    if (!include->name) {
        return KR_FAILED;
    }
    char *name = NULL;
    const char *clip_name = kr_split_clip_name(include->name, &name);
    char *path = kr_files_find(&l->files, *name ? name : include->name, include->place, true);
    uint32_t target = KR_FAILED;
    if (path) {
        target = kr_files_load_once(&l->files, load_prototype, l, path, include->place);
    } else if (l->request.is_lenient) {
        const kr_source *source = kr_files_add_empty(&l->files, name, include->place);
        target = add_prototype(l, kr_prototype_start(source), (module_notes){.is_lost = true});
    }
    module_notes *notes = target == KR_FAILED ? NULL : &l->notes.items[target];
    if (notes && notes->model && clip_name) {
        *clip = (int32_t)kr_model_require_clip(&l->models, notes->model, clip_name, include->place);
    } else if (notes) {
        notes->plays_own_clips = true;
    }
    free(path);
    free(name);
    return target;
}

static void follow_includes(linker *l, kr_prototype *prototype) {
    int32_t *clips = KR_NEW(int32_t, prototype->includes.count);
    l->depth++;
    for (size_t i = 0; i < prototype->includes.count; i++) {
        prototype->includes.items[i].target =
            load_include(l, &prototype->includes.items[i], &clips[i]);
    }
    l->depth--;
    for (size_t i = 0; i < prototype->nodes.count; i++) {
        kr_prototype_node *node = &prototype->nodes.items[i];
        if (node->kind != KR_NODE_INSTANCE) {
            continue;
        }
        uint32_t target = prototype->includes.items[node->include].target;
        node->clip = clips[node->include];
        node->has_clip = node->clip != KR_NONE && !l->script->ignores_scene_keys;
        if (target != KR_FAILED && l->notes.items[target].is_lost) {
            node->height = 0;
        }
    }
    free(clips);
}

static void report_depth(linker *l, kr_place place) {
    kr_log_error(l->log, "limit", place, "includes are nested past the limit of %d",
                 KR_MAX_INCLUDE_DEPTH);
}

// Files that were read earlier can make a chain longer than the reading ever went.
static int measure_height(linker *l, const kr_prototype *prototype) {
    int height = 0;
    for (size_t i = 0; i < prototype->includes.count; i++) {
        const kr_reference *include = &prototype->includes.items[i];
        int below = include->target == KR_FAILED ? 0 : l->notes.items[include->target].height + 1;
        if (below == KR_MAX_INCLUDE_DEPTH + 1) {
            report_depth(l, include->place);
        }
        height = below > height ? below : height;
    }
    return height;
}

// The scenes that the script's particles show hang on the top-level prototype, after all else.
static void add_script_scenes(kr_prototype *prototype, const kr_script *script) {
    for (size_t i = 0; i < script->scene_files.count; i++) {
        kr_reference file = script->scene_files.items[i];
        file.name = kr_text_format("%s", file.name);
        KR_PUSH(prototype->nodes,
                (kr_prototype_node){.kind = KR_NODE_INSTANCE,
                                    .anchor = {0, KR_NO_CSG, kr_affine_identity()},
                                    .place = file.place,
                                    .binding = KR_UNBOUND,
                                    .include = (uint32_t)prototype->includes.count});
        KR_PUSH(prototype->includes, file);
    }
}

static uint32_t load_prototype(void *context, const char *path, kr_place named_at) {
    linker *l = context;
    if (l->depth > KR_MAX_INCLUDE_DEPTH) {
        report_depth(l, named_at);
        return KR_FAILED;
    }
    kr_prototype prototype;
    module_notes notes = {.plays_own_clips = l->depth == 0};
    if (!read_prototype(l, path, named_at, &prototype, &notes)) {
        return KR_FAILED;
    }
    if (l->depth == 0) {
        add_script_scenes(&prototype, l->script);
    }
    follow_includes(l, &prototype);
    notes.height = measure_height(l, &prototype);
    return add_prototype(l, prototype, notes);
}

static void add_bare_joint(kr_prototype *prototype, const char *name, kr_place place) {
    KR_PUSH(prototype->nodes, (kr_prototype_node){.kind = KR_NODE_JOINT,
                                                  .anchor = {0, KR_NO_CSG, kr_affine_identity()},
                                                  .place = place,
                                                  .name = kr_text_format("%s", name),
                                                  .binding = KR_UNBOUND});
}

static void add_joints_of_clip(kr_prototype *prototype, const kr_clip *clip) {
    for (size_t i = 0; i < clip->track_count; i++) {
        add_bare_joint(prototype, clip->tracks[i].name, clip->tracks[i].place);
    }
}

// With no scene, there is a joint for each name that the keys and the script have.
static void make_bare_joints(linker *l) {
    const kr_scene *scene = l->scene;
    bool *is_named = KR_NEW(bool, scene->clips.count);
    for (size_t i = 0; i < l->motion.given.clips.count; i++) {
        is_named[l->motion.given.clips.items[i]] = true;
    }
    for (size_t i = 0; i < l->script->clip_files.count; i++) {
        uint32_t clip = l->script->clip_files.items[i].target;
        if (clip != KR_FAILED) {
            is_named[clip] = true;
        }
    }
    kr_prototype prototype = kr_prototype_start(scene->sources.items[0]);
    for (size_t i = 0; i < scene->clips.count; i++) {
        if (is_named[i]) {
            add_joints_of_clip(&prototype, &scene->clips.items[i]);
        }
    }
    const kr_subjects *scripted = &l->script->subjects[KR_SUBJECT_JOINT];
    for (size_t i = 0; i < scripted->count; i++) {
        add_bare_joint(&prototype, scripted->items[i].name, scripted->items[i].place);
    }
    kr_motion_linker_bind(&l->motion, &prototype, KR_NONE, true);
    add_prototype(l, prototype, (module_notes){0});
    free(is_named);
}

static void bind_models(linker *l) {
    kr_motion_linker_find_named_clips(&l->motion);
    for (size_t i = 0; i < l->prototypes.count; i++) {
        const module_notes *notes = &l->notes.items[i];
        if (notes->model) {
            kr_motion_linker_bind_model(&l->motion, &l->prototypes.items[i], notes->model,
                                        i + 1 == l->prototypes.count, notes->plays_own_clips);
        }
    }
    kr_motion_linker_check(&l->motion);
}

// A part is a file that is made to be drawn by another: it has no camera, and would be black.
static bool is_unlit_part(const linker *l) {
    const kr_setting *setting = &l->scene->setting;
    const kr_subjects *subjects = l->script->subjects;
    size_t directions = subjects[KR_SUBJECT_CAMERA].count + subjects[KR_SUBJECT_LIGHT].count +
                        subjects[KR_SUBJECT_MATERIAL].count + l->script->physics.systems.count;
    bool is_dark = setting->lights.count == 0 && kr_vec3_largest(setting->ambient) == 0;
    for (size_t i = 0; is_dark && i < l->scene->materials.count; i++) {
        const kr_material *material = &l->scene->materials.items[i];
        is_dark = kr_vec3_largest(material->emissive) == 0 && !material->is_unlit;
    }
    bool has_shapes = l->scene->solids.count + l->scene->bodies.count > 0;
    return is_dark && has_shapes && !setting->has_camera && directions == 0;
}

static bool read_files(linker *l) {
    size_t errors = l->log->errors;
    const char *path = l->request.scene_path;
    if (!kr_finder_open(&l->files.finder, path ? path : "", l->request.root, l->log)) {
        return false;
    }
    l->files.finder.inputs = l->request.inputs;
    kr_motion_linker_start(&l->motion);
    if (path) {
        kr_files_load_once(&l->files, load_prototype, l, path, KR_NOWHERE);
    } else if (l->log->errors == errors) {
        make_bare_joints(l);
    }
    if (l->log->errors == errors) {
        bind_models(l);
    }
    return l->log->errors == errors;
}

static bool build_scene(linker *l) {
    if (!kr_scene_expand(l->scene, l->prototypes.items, l->prototypes.count, l->log)) {
        return false;
    }
    if (is_unlit_part(l)) {
        kr_studio_light(&l->scene->setting);
    }
    kr_clip_reader_finish(&l->motion.reader, l->scene);
    if (!kr_script_bind(l->scene, l->script, l->log)) {
        return false;
    }
    const kr_clip_choice *given = &l->motion.given;
    kr_scene_warn_of_idle_clips(l->scene, l->script, given->clips.items, given->clips.count,
                                l->log);
    return true;
}

bool kr_link(kr_link_request request, kr_log *log, kr_scene *scene, kr_script *script) {
    linker l = {.request = request, .scene = scene, .script = script, .log = log};
    l.files = (kr_files){.scene = scene, .log = log, .is_lenient = request.is_lenient};
    l.models = (kr_models){.files = &l.files};
    l.motion = (kr_motion_linker){
        .request = &l.request, .script = script, .reader = {.models = &l.models}};
    bool loaded = read_files(&l) && build_scene(&l);
    for (size_t i = 0; i < l.prototypes.count; i++) {
        kr_prototype_release(&l.prototypes.items[i]);
    }
    free(l.prototypes.items);
    free(l.notes.items);
    kr_motion_linker_release(&l.motion);
    kr_models_release(&l.models);
    kr_files_release(&l.files);
    return loaded;
}
