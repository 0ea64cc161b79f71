#include "link/linker.h"

#include "base/finder.h"
#include "base/limits.h"
#include "format/encoding.h"
#include "format/ray/reader.h"
#include "import/biovision.h"
#include "import/figure.h"
#include "import/mesh_reader.h"
#include "link/clip_reader.h"
#include "link/joints.h"
#include "scene/expand.h"
#include "scene/studio.h"
#include "shot/script_bind.h"

#include <search.h>

// Indices of files that have none.
#define FAILED UINT32_MAX
#define BEING_READ (UINT32_MAX - 1)

typedef enum { SCENE_FILE, KEY_FILE, TEXTURE_FILE, TEXT_FILE, BINARY_FILE } file_kind;

// Each file is read once, however often and under whatever names it is included.
typedef struct {
    file_kind kind;
    kr_file_id id;
    uint32_t index; // of its module, clip, texture or source
} known_file;

typedef KR_ARRAY(uint32_t) index_list;

typedef struct {
    kr_link_request request;
    kr_scene *scene;
    kr_script *script;
    kr_log *log;
    kr_finder finder;
    void *known_files; // a search.h tree
    KR_ARRAY(kr_module) modules;
    KR_ARRAY(int) heights; // by module: the longest chain of includes below it
    kr_clip_reader clip_reader;
    index_list given_clips;
    int depth;
} loader;

static int compare_files(const void *left, const void *right) {
    const known_file *a = left;
    const known_file *b = right;
    if (a->kind != b->kind) {
        return a->kind < b->kind ? -1 : 1;
    }
    if (a->id.device != b->id.device) {
        return a->id.device < b->id.device ? -1 : 1;
    }
    return (a->id.inode > b->id.inode) - (a->id.inode < b->id.inode);
}

static const kr_source *load_source(loader *l, const char *path, kr_place named_at) {
    kr_source *source = kr_source_load(path, named_at, l->log);
    if (source) {
        KR_PUSH(l->scene->sources, source);
    }
    return source;
}

static uint32_t load_clip(loader *l, const char *path, kr_place named_at) {
    if (kr_is_mesh_path(path)) {
        kr_log_error(
            l->log, "bad-value", named_at,
            "'%s' is a mesh, not keys; `keyrender convert` makes a .key file of its motion", path);
        return FAILED;
    }
    const kr_source *source = load_source(l, path, named_at);
    if (!source || !kr_clip_reader_add(&l->clip_reader, source, l->log, l->scene)) {
        return FAILED;
    }
    return (uint32_t)l->scene->clips.count - 1;
}

static uint32_t note_texture(loader *l, const char *path, kr_place named_at) {
    if (l->scene->texture_files.count == KR_MAX_TEXTURES) {
        kr_log_error(l->log, "limit", named_at, "the scene passes the limit of %d textures",
                     KR_MAX_TEXTURES);
        return FAILED;
    }
    KR_PUSH(l->scene->texture_files,
            (kr_texture_file){.path = kr_text_format("%s", path), .place = named_at});
    return (uint32_t)l->scene->texture_files.count - 1;
}

static uint32_t load_text(loader *l, const char *path, kr_place named_at) {
    return load_source(l, path, named_at) ? (uint32_t)l->scene->sources.count - 1 : FAILED;
}

// It is kept among the sources, so that it is stamped, and safe from outputs.
static uint32_t load_binary(loader *l, const char *path, kr_place named_at) {
    kr_bytes bytes;
    if (!kr_file_read(path, named_at, l->log, &bytes)) {
        return FAILED;
    }
    kr_source source = {kr_text_format("%s", path), bytes.data, bytes.size, named_at};
    KR_PUSH(l->scene->sources, kr_duplicate(&source, 1, sizeof source));
    return (uint32_t)l->scene->sources.count - 1;
}

static uint32_t load_module(loader *l, const char *path, kr_place named_at);

static uint32_t load_once(loader *l, file_kind kind, const char *path, kr_place named_at) {
    static uint32_t (*const load[])(loader *, const char *, kr_place) = {
        load_module, load_clip, note_texture, load_text, load_binary};
    kr_inputs_note_read(l->request.inputs, path);
    known_file wanted = {.kind = kind, .index = BEING_READ};
    if (!kr_file_identify(path, &wanted.id)) {
        return load[kind](l, path, named_at); // to report why
    }
    known_file *const *found = tfind(&wanted, &l->known_files, compare_files);
    if (found && (*found)->index == BEING_READ) {
        kr_log_error(l->log, "bad-value", named_at, "an include cycle: '%s' is already being read",
                     path);
        return FAILED;
    }
    if (found) {
        return (*found)->index;
    }
    known_file *file = KR_NEW(known_file, 1);
    *file = wanted;
    kr_require_memory(tsearch(file, &l->known_files, compare_files));
    file->index = load[kind](l, path, named_at);
    return file->index;
}

static uint32_t load_named(loader *l, file_kind kind, const char *name, kr_place place) {
    char *path = name ? kr_finder_find(&l->finder, name, place) : NULL;
    uint32_t index = path ? load_once(l, kind, path, place) : FAILED;
    free(path);
    return index;
}

static const kr_source *serve_text(void *context, const char *name, kr_place place) {
    loader *l = context;
    if (kr_is_mesh_path(name) || kr_is_capture_path(name)) {
        kr_log_error(l->log, "bad-value", place,
                     "#include reads modelling words; draw this file with #model");
        return NULL;
    }
    uint32_t index = load_named(l, TEXT_FILE, name, place);
    return index == FAILED ? NULL : l->scene->sources.items[index];
}

static bool serve_picture(void *context, const char *name, kr_place place, kr_picture *picture) {
    loader *l = context;
    uint32_t index = load_named(l, BINARY_FILE, name, place);
    const kr_source *file = index == FAILED ? NULL : l->scene->sources.items[index];
    return file && l->request.decode_picture((kr_bytes){file->text, file->length}, file->path,
                                             place, KR_MAX_TEXTURE_PIXELS, l->log, picture);
}

static void follow_references(loader *l, file_kind kind, kr_references *references) {
    for (size_t i = 0; i < references->count; i++) {
        kr_reference *reference = &references->items[i];
        reference->target = load_named(l, kind, reference->name, reference->place);
    }
}

// Given keys replace the top-level file's own, and also serve included files that have none.
// Takes over `built_in`, the motion of an imported file, which may be empty.
static void bind_joints(loader *l, kr_module *module, kr_clip built_in, bool top_level) {
    bool has_own = module->key_files.count > 0 || built_in.track_count > 0;
    bool use_given =
        l->script->ignores_scene_keys || (l->given_clips.count > 0 && (top_level || !has_own));
    index_list own = {0};
    if (use_given || built_in.track_count == 0) {
        kr_clip_release(&built_in);
    } else {
        KR_PUSH(own, (uint32_t)l->scene->clips.count);
        KR_PUSH(l->scene->clips, built_in);
    }
    if (!use_given) {
        follow_references(l, KEY_FILE, &module->key_files);
        for (size_t i = 0; i < module->key_files.count; i++) {
            KR_PUSH(own, module->key_files.items[i].target);
        }
    }
    const index_list *chosen = use_given ? &l->given_clips : &own;
    bool all_loaded = true;
    for (size_t i = 0; i < chosen->count; i++) {
        all_loaded &= chosen->items[i] != FAILED;
    }
    if (all_loaded) {
        kr_clip_choice clips = {l->scene->clips.items, chosen->items, chosen->count, use_given,
                                l->script};
        kr_module_bind(module, clips, l->log);
    }
    free(own.items);
}

static void report_depth(loader *l, kr_place place) {
    kr_log_error(l->log, "limit", place, "includes are nested past the limit of %d",
                 KR_MAX_INCLUDE_DEPTH);
}

// Files that were read earlier can make a chain longer than the reading ever went.
static int measure_height(loader *l, const kr_module *module) {
    int height = 0;
    for (size_t i = 0; i < module->includes.count; i++) {
        const kr_reference *include = &module->includes.items[i];
        int below = include->target == FAILED ? 0 : l->heights.items[include->target] + 1;
        if (below == KR_MAX_INCLUDE_DEPTH + 1) {
            report_depth(l, include->place);
        }
        height = below > height ? below : height;
    }
    return height;
}

// These three give no module on failure, except that a faulty .ray file's references are still
// worth following.
static bool read_ray(loader *l, const char *path, kr_place named_at, kr_module *module) {
    const kr_source *source = load_source(l, path, named_at);
    if (source) {
        kr_ray_read(source, l->depth == 0, &(kr_ray_files){l, serve_text, serve_picture}, l->log,
                    module);
        follow_references(l, TEXTURE_FILE, &module->textures);
    }
    return source != NULL;
}

static bool read_mesh(loader *l, const char *path, kr_place named_at, kr_module *module,
                      kr_clip *clip) {
    uint32_t source = load_binary(l, path, named_at);
    kr_mesh_file file = {0};
    if (source == FAILED ||
        !kr_mesh_file_read(l->scene->sources.items[source], &l->finder, l->request.wrap, &file)) {
        kr_mesh_file_release(&file);
        return false;
    }
    for (size_t i = 0; i < file.companions.count; i++) {
        load_once(l, BINARY_FILE, file.companions.items[i], file.clip.place);
    }
    for (size_t i = 0; i < file.module.textures.count; i++) { // these are found already
        kr_reference *texture = &file.module.textures.items[i];
        texture->target = load_once(l, TEXTURE_FILE, texture->name, texture->place);
    }
    kr_text_list_release(&file.companions);
    *module = file.module;
    *clip = file.clip;
    kr_studio_light(&module->setting);
    return true;
}

static bool read_figure(loader *l, const char *path, kr_place named_at, kr_module *module,
                        kr_clip *clip) {
    const kr_source *source = load_source(l, path, named_at);
    kr_capture capture;
    if (!source || !kr_biovision_read(source, l->log, &capture)) {
        return false;
    }
    *module = kr_figure_make(&capture, l->depth == 0);
    *clip = capture.clip;
    free(capture.bones);
    kr_studio_light(&module->setting);
    return true;
}

static uint32_t load_module(loader *l, const char *path, kr_place named_at) {
    if (l->depth > KR_MAX_INCLUDE_DEPTH) {
        report_depth(l, named_at);
        return FAILED;
    }
    if (kr_is_foreign_mesh_path(path)) {
        kr_log_error(l->log, "bad-value", named_at,
                     "'%s' is of a format that is not read; export it as glTF, OBJ, PLY or STL",
                     path);
        return FAILED;
    }
    kr_module module;
    kr_clip built_in = {0};
    bool was_read = kr_is_mesh_path(path)      ? read_mesh(l, path, named_at, &module, &built_in)
                    : kr_is_capture_path(path) ? read_figure(l, path, named_at, &module, &built_in)
                                               : read_ray(l, path, named_at, &module);
    if (!was_read) {
        return FAILED;
    }
    bind_joints(l, &module, built_in, l->depth == 0);
    if (l->depth == 0) {
        kr_module_add_script_scenes(&module, l->script);
    }
    l->depth++;
    follow_references(l, SCENE_FILE, &module.includes);
    l->depth--;
    KR_PUSH(l->heights, measure_height(l, &module));
    KR_PUSH(l->modules, module);
    return (uint32_t)l->modules.count - 1;
}

static void add_bare_joint(kr_module *module, const char *name, kr_place place) {
    KR_PUSH(module->nodes, (kr_module_node){.kind = KR_NODE_JOINT,
                                            .anchor = {0, KR_NO_CSG, kr_affine_identity()},
                                            .place = place,
                                            .name = kr_text_format("%s", name),
                                            .binding = KR_UNBOUND});
}

static void make_bare_joints(loader *l) {
    const kr_scene *scene = l->scene;
    kr_module module = kr_module_start(scene->sources.items[0]);
    for (size_t c = 0; c < scene->clips.count; c++) {
        for (size_t t = 0; t < scene->clips.items[c].track_count; t++) {
            add_bare_joint(&module, scene->clips.items[c].tracks[t].name,
                           scene->clips.items[c].tracks[t].place);
        }
    }
    const kr_subjects *scripted = &l->script->subjects[KR_SUBJECT_JOINT];
    for (size_t i = 0; i < scripted->count; i++) {
        add_bare_joint(&module, scripted->items[i].name, scripted->items[i].place);
    }
    bind_joints(l, &module, (kr_clip){0}, true);
    KR_PUSH(l->modules, module);
}

// Those of the command line and the shot file, to which alone the key map applies.
static void load_given_clips(loader *l) {
    kr_key_map *map = &l->clip_reader.map;
    size_t errors = l->log->errors;
    const char *map_path = l->request.key_map_path;
    const kr_source *source = map_path ? load_source(l, map_path, KR_NOWHERE) : NULL;
    if (source && !kr_key_map_read(source, l->log, map)) {
        kr_key_map_release(map);
    }
    for (size_t i = 0; i < l->request.key_count; i++) {
        KR_PUSH(l->given_clips, load_once(l, KEY_FILE, l->request.key_paths[i], KR_NOWHERE));
    }
    follow_references(l, KEY_FILE, &l->script->clip_files);
    if (l->log->errors == errors) {
        kr_key_map_warn_of_unused(map, l->log);
    }
    kr_key_map_release(map);
}

bool kr_link(kr_link_request request, kr_log *log, kr_scene *scene, kr_script *script) {
    size_t errors = log->errors;
    loader l = {.request = request, .scene = scene, .script = script, .log = log};
    if (kr_finder_open(&l.finder, request.scene_path ? request.scene_path : "", request.root,
                       log)) {
        l.finder.inputs = request.inputs;
        load_given_clips(&l);
        if (request.scene_path) {
            load_once(&l, SCENE_FILE, request.scene_path, KR_NOWHERE);
        } else if (log->errors == errors) {
            make_bare_joints(&l);
        }
    }
    bool loaded =
        log->errors == errors && kr_scene_expand(scene, l.modules.items, l.modules.count, log);
    if (loaded) {
        kr_clip_reader_finish(&l.clip_reader, scene);
        loaded = kr_script_bind(scene, script, log);
    }
    if (loaded) {
        kr_scene_warn_of_idle_clips(scene, script, l.given_clips.items, l.given_clips.count, log);
    }
    for (size_t i = 0; i < l.modules.count; i++) {
        kr_module_release(&l.modules.items[i]);
    }
    kr_clip_reader_release(&l.clip_reader);
    free(l.modules.items);
    free(l.heights.items);
    free(l.given_clips.items);
    tdestroy(l.known_files, free);
    kr_finder_release(&l.finder);
    return loaded;
}
