#include "batch/project.h"

#include "actors/planner.h"
#include "base/limits.h"
#include "batch/cameras.h"
#include "batch/direction.h"
#include "batch/shot_file.h"
#include "batch/simulation.h"
#include "batch/textures.h"
#include "link/linker.h"
#include "media/decode.h"
#include "report/report.h"

kr_status kr_project_judge(kr_project *project) {
    kr_log *log = &project->log;
    kr_log_flush(log);
    if (project->options->strict && log->warnings > 0) {
        kr_log_error(log, "usage", KR_NOWHERE, "--strict allows no warnings, and there %s %zu",
                     log->warnings == 1 ? "is" : "are", log->warnings);
        return KR_ERROR_INPUT;
    }
    return KR_OK;
}

static bool load_scene(kr_project *project) {
    const kr_options *options = project->options;
    kr_link_request request = {.scene_path = options->scene_path,
                               .key_paths = (const char *const *)options->key_paths.items,
                               .key_count = options->key_paths.count,
                               .root = options->root,
                               .key_map_path = options->key_map_path,
                               .decode_picture = kr_picture_decode,
                               .wrap = options->motion.wrap};
    kr_scene *scene = &project->scene;
    bool loaded = kr_link(request, &project->log, scene, &project->script);
    if (options->sky_path) {
        KR_PUSH(scene->texture_files,
                (kr_texture_file){.path = kr_text_format("%s", options->sky_path),
                                  .place = KR_NOWHERE});
    }
    loaded &= kr_scene_decode_textures(scene, &project->log);
    project->shot.sky = (kr_sky){!isnan(options->zenith.x), options->zenith,
                                 options->sky_path ? &KR_LAST(scene->assets.textures) : NULL};
    return loaded;
}

static kr_status load(kr_project *project) {
    const kr_options *options = project->options;
    kr_log *log = &project->log;
    bool script_moves_joints = project->script.subjects[KR_SUBJECT_JOINT].count > 0;
    if (!options->scene_path && options->key_paths.count == 0 && !script_moves_joints) {
        kr_log_error(log, "usage", KR_NOWHERE,
                     "no scene is given; name one with --in FILE.ray, or in a --shot");
        return KR_ERROR_USAGE;
    }
    if (options->draw.width * options->draw.height > KR_MAX_PICTURE_PIXELS) {
        kr_log_error(log, "limit", KR_NOWHERE, "a picture of %dx%d passes the limit of %d pixels",
                     options->draw.width, options->draw.height, KR_MAX_PICTURE_PIXELS);
        return KR_ERROR_INPUT;
    }
    if (kr_project_apply_overrides(project, KR_SUBJECT_VARIABLE) != KR_OK ||
        kr_project_apply_overrides(project, KR_SUBJECT_JOINT) != KR_OK) {
        return KR_ERROR_USAGE;
    }
    if (!load_scene(project)) {
        return KR_ERROR_INPUT;
    }
    project->rig = kr_rig_create(&project->scene, &project->script, options->motion);
    kr_rig_place_actors(&project->rig);
    project->shot.rig = &project->rig;
    project->shot.background =
        isnan(options->background.x) ? project->scene.setting.background : options->background;
    kr_status status = kr_project_direct(project);
    status = status == KR_OK ? kr_project_choose_camera(project) : status;
    status = status == KR_OK ? kr_project_finish_directing(project) : status;
    if (status == KR_OK) {
        status = kr_timeline_plan(&project->timeline, options, kr_project_length(project), log);
    }
    return status == KR_OK ? kr_project_prepare_simulation(project) : status;
}

kr_project *kr_project_create_empty(kr_reporter reporter) {
    kr_project *project = KR_NEW(kr_project, 1);
    project->options = kr_options_create();
    kr_log_open(&project->log, reporter);
    return project;
}

kr_status kr_project_load(const kr_options *options, kr_reporter reporter, kr_project **project) {
    *project = kr_project_create_empty(reporter);
    kr_status status = kr_project_read_shot(*project, options);
    status = status == KR_OK ? load(*project) : status;
    kr_log_flush(&(*project)->log);
    if (status != KR_OK) {
        kr_project_destroy(*project);
        *project = NULL;
    }
    return status;
}

void kr_project_destroy(kr_project *project) {
    if (project) {
        kr_log_close(&project->log);
        kr_timeline_release(&project->timeline);
        kr_evaluator_release(&project->shot);
        kr_bake_release(&project->bake);
        kr_rig_release(&project->rig);
        kr_options_destroy(project->options);
        kr_script_release(&project->script);
        kr_scene_release(&project->scene);
        free(project);
    }
}

size_t kr_project_joint_count(const kr_project *project) {
    return kr_scene_joint_count(&project->scene);
}

void kr_project_pose(const kr_project *project, double seconds, kr_joint_pose *joints) {
    kr_affine *world = kr_rig_pose(&project->rig, seconds);
    for (size_t i = 0; i < project->scene.nodes.count; i++) {
        if (project->scene.nodes.items[i].kind != KR_NODE_JOINT) {
            continue;
        }
        joints->name = project->scene.nodes.items[i].name;
        for (int entry = 0; entry < 16; entry++) {
            joints->world[entry / 4][entry % 4] = kr_affine_entry(&world[i], entry / 4, entry % 4);
        }
        joints++;
    }
    free(world);
}

static char *describe_pose(const kr_project *project, bool json) {
    double seconds = kr_timeline_seconds(&project->timeline, 0);
    kr_affine *world = kr_rig_pose(&project->rig, seconds);
    char *text = json ? kr_report_pose_json(&project->scene, world, seconds)
                      : kr_report_pose(&project->scene, world);
    free(world);
    return text;
}

static char *describe_overrides(const kr_project *project) {
    kr_text text = {0};
    for (size_t i = 0; i < project->options->overrides.count; i++) {
        kr_override_append_as_key(&text, &project->options->overrides.items[i],
                                  kr_timeline_seconds(&project->timeline, 0));
    }
    return kr_text_take(&text);
}

char *kr_project_describe(const kr_project *project, kr_description what) {
    switch (what) {
    case KR_DESCRIBE_SUMMARY:
        return kr_report_summary(&project->scene, kr_project_length(project).seconds,
                                 project->timeline.film_frames);
    case KR_DESCRIBE_SUMMARY_JSON:
        return kr_report_summary_json(&project->scene, kr_project_length(project).seconds,
                                      project->timeline.film_frames);
    case KR_DESCRIBE_TREE:
        return kr_report_tree(&project->scene);
    case KR_DESCRIBE_DOT:
        return kr_report_dot(&project->scene);
    case KR_DESCRIBE_OVERRIDES:
        return describe_overrides(project);
    default:
        return describe_pose(project, what == KR_DESCRIBE_POSE_JSON);
    }
}
