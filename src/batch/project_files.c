// Where a project's commands write.
#include "base/file.h"
#include "base/path.h"
#include "base/staged_file.h"
#include "batch/project.h"

char *kr_project_default_output(const kr_project *project, const char *rest) {
    const kr_options *options = project->options;
    const char *input = options->shot_path ? options->shot_path : options->scene_path;
    char *stem = kr_path_stem(input ? input : options->key_paths.items[0]);
    char *path = kr_text_format("out/%s%s", stem, rest);
    free(stem);
    return path;
}

kr_text_list kr_project_outputs_or(const kr_project *project, char **fallback) {
    bool given = project->options->output_paths.count > 0 && !project->shot_names_outputs;
    return given ? project->options->output_paths : (kr_text_list){fallback, 1, 1};
}

static bool is_file(kr_file_id id, const char *path) {
    kr_file_id other;
    return kr_file_identify(path, &other) && kr_file_id_equal(id, other);
}

bool kr_project_may_write(kr_project *project, const char *path) {
    const kr_scene *scene = &project->scene;
    const char *audio = project->options->audio_path;
    kr_file_id id;
    bool exists = kr_file_identify(path, &id);
    bool is_input = exists && audio && is_file(id, audio);
    for (size_t i = 0; exists && i < scene->sources.count; i++) {
        is_input |= is_file(id, scene->sources.items[i]->path);
    }
    for (size_t i = 0; exists && i < scene->texture_files.count; i++) {
        is_input |= is_file(id, scene->texture_files.items[i].path);
    }
    if (is_input) {
        kr_log_error(&project->log, "cannot-write", KR_NOWHERE,
                     "cannot write '%s': it is one of the inputs", path);
    }
    return !is_input;
}

bool kr_project_write_file(kr_project *project, const char *path, const void *bytes, size_t size) {
    return kr_project_may_write(project, path) &&
           kr_staged_file_write(path, bytes, size, &project->log);
}
