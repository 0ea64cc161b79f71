#include "commands/export.h"

#include "export/export.h"

// The scene comes last, so it never names a file that is not there yet.
static kr_status write_files(const kr_run *run, const kr_export_files *files) {
    for (size_t i = 0; i < files->count; i++) {
        if (!kr_run_may_write(run, files->items[i].path)) {
            return KR_ERROR_OUTPUT;
        }
    }
    if (kr_run_judge(run) != KR_OK) {
        return KR_ERROR_INPUT;
    }
    for (size_t i = 0; i < files->count; i++) {
        const kr_export_file *file = &files->items[i];
        if (!kr_run_write_file(run, file->path, file->bytes.data, file->bytes.size)) {
            return KR_ERROR_OUTPUT;
        }
    }
    for (size_t i = 0; i + 1 < files->count; i++) {
        kr_monitor_wrote(run->monitor, files->items[i].path);
    }
    return KR_OK;
}

kr_status kr_write_course_scene(const kr_run *run, const kr_shot *shot, const char *path) {
    if (!shot->options->scene_path) {
        kr_log_error(run->log, "usage", KR_NOWHERE, "there is no scene to write to '%s'; give --in",
                     path);
        return KR_ERROR_USAGE;
    }
    kr_export_request request = {.evaluator = &shot->evaluator,
                                 .seconds = shot->evaluator.defaults.film_seconds,
                                 .rate = shot->options->rate,
                                 .dialect = (kr_dialect)shot->options->dialect,
                                 .draw = &shot->options->draw,
                                 .path = path,
                                 .inputs = run->inputs,
                                 .log = run->log};
    kr_export_files files;
    kr_status status = kr_export_ray(&request, &files) ? write_files(run, &files) : KR_ERROR_INPUT;
    kr_export_files_release(&files);
    return status;
}
