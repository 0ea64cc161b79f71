#include "export/export.h"

#include "export/hierarchy.h"
#include "export/setting.h"
#include "format/key/writer.h"

#include <string.h>

const char *const kr_dialect_names[] = {"auto", "a", "b", "c", NULL};

static kr_dialect choose_dialect(const kr_export_request *request, const kr_snapshot *first) {
    if (request->dialect != KR_DIALECT_AUTO) {
        return request->dialect;
    }
    if (kr_export_has_sky(first) || kr_vec3_largest(first->background) == 0) {
        return KR_DIALECT_C;
    }
    kr_log_note(request->log, "dialect", KR_NOWHERE,
                "'%s' is in dialect B, which has a background colour; for a course from 2020 on, "
                "use --dialect c",
                request->path);
    return KR_DIALECT_B;
}

static void warn_of_particles(const kr_export_request *request) {
    const kr_rig *rig = request->evaluator->rig;
    if (rig->script->physics.systems.count > 0) {
        kr_log_warning(request->log, "left-out", rig->scene->nodes.items[0].place,
                       "the courses have no particles or springs, so those are left out");
    }
}

static void note_effects(const kr_export_request *request) {
    const kr_draw_settings *draw = request->draw;
    const struct {
        bool is_on;
        const char *flag;
    } effects[] = {{draw->glow > 0, "--glow"},           {draw->fog > 0, "--fog"},
                   {draw->occlusion > 0, "--occlusion"}, {draw->softness > 0, "--soft-shadows"},
                   {draw->shutter > 0, "--shutter"},     {draw->two_sided, "--two-sided"}};
    const char *flags[KR_COUNT(effects) + 1] = {0};
    size_t count = 0;
    for (size_t i = 0; i < KR_COUNT(effects); i++) {
        if (effects[i].is_on) {
            flags[count++] = effects[i].flag;
        }
    }
    if (count > 0) {
        char *list = kr_text_list_choices(flags);
        kr_log_note(request->log, "left-out", KR_NOWHERE,
                    "a scene does not say how to draw it, so it cannot hold %s", list);
        free(list);
    }
}

// NULL if there are no joints.
static const char *add_key_file(const kr_export_joints *joints, kr_export_folder *folder,
                                kr_log *log) {
    char *text = joints->clip.track_count > 0 ? kr_key_write(&joints->clip, log) : NULL;
    return text ? kr_export_folder_add(folder, "", "key", (kr_bytes){text, strlen(text)}) : NULL;
}

static bool write_scene(const kr_export_request *request, const kr_export_joints *joints,
                        kr_export_files *files) {
    const kr_scene *scene = request->evaluator->rig->scene;
    kr_snapshot first = kr_evaluate(request->evaluator, 0);
    kr_export_folder folder = kr_export_folder_open(request, files);
    kr_dialect dialect = choose_dialect(request, &first);
    kr_sky_shell sky_shell =
        kr_sky_shell_create(request, dialect, &first, kr_export_camera(&first).position);
    kr_export_materials materials = kr_export_materials_create(scene, &first, &sky_shell, &folder);
    kr_document document = {.dialect = dialect, .materials = &materials};
    char *setting = kr_export_setting(request, document.dialect, &first);
    warn_of_particles(request);
    note_effects(request);
    bool fits = kr_export_write_hierarchy(request, joints, &document);
    kr_document_add_surface(&document, &sky_shell.surface);
    kr_bytes text =
        kr_document_finish(&document, setting, add_key_file(joints, &folder, request->log));
    KR_PUSH(*files, (kr_export_file){kr_text_format("%s", request->path), text});
    kr_export_materials_report(&materials, scene->nodes.items[0].place, request->log);
    free(setting);
    kr_export_materials_release(&materials);
    kr_sky_shell_release(&sky_shell);
    kr_export_folder_release(&folder);
    kr_snapshot_release(&first);
    return fits;
}

bool kr_export_ray(const kr_export_request *request, kr_export_files *files) {
    kr_evaluator without_particles = *request->evaluator;
    without_particles.bake = NULL;
    kr_export_request own = *request;
    own.evaluator = &without_particles;
    *files = (kr_export_files){0};
    kr_export_joints joints;
    bool is_written = kr_export_joints_create(&own, &joints) && write_scene(&own, &joints, files);
    kr_export_joints_release(&joints);
    return is_written;
}

void kr_export_files_release(kr_export_files *files) {
    for (size_t i = 0; i < files->count; i++) {
        free(files->items[i].path);
        free(files->items[i].bytes.data);
    }
    free(files->items);
    *files = (kr_export_files){0};
}
