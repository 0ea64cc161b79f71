// Tracks as plots and as CSV.
#include "anim/analysis/series.h"
#include "base/path.h"
#include "batch/project.h"
#include "media/plot.h"
#include "report/report.h"

#include <string.h>
#include <strings.h>

static kr_status collect(kr_project *project, kr_series_range range, kr_series_list *list) {
    const kr_text_list *names = &project->options->track_names;
    kr_status status = names->count == 0
                           ? kr_series_collect(&project->rig, NULL, range, &project->log, list)
                           : KR_OK;
    for (size_t i = 0; status == KR_OK && i < names->count; i++) {
        status = kr_series_collect(&project->rig, names->items[i], range, &project->log, list);
    }
    return status;
}

static kr_status write_output(kr_project *project, const char *path, kr_series_range range,
                              const kr_series_list *list) {
    const char *ending = kr_path_ending(path);
    bool is_csv = strcasecmp(ending, "csv") == 0;
    bool is_svg = strcasecmp(ending, "svg") == 0;
    if (!is_csv && !is_svg && strcasecmp(ending, "png") != 0) {
        kr_log_error(&project->log, "usage", KR_NOWHERE, "--out '%s' must end in svg, png or csv",
                     path);
        return KR_ERROR_USAGE;
    }
    if (!is_csv && list->count > KR_MOST_PLOTS) {
        kr_log_error(&project->log, "usage", KR_NOWHERE,
                     "a picture holds %d tracks, not %zu; name fewer, or write CSV", KR_MOST_PLOTS,
                     list->count);
        return KR_ERROR_USAGE;
    }
    kr_text file = {0};
    if (is_csv) {
        file.bytes = kr_report_series_csv(list->items, list->count);
        file.length = strlen(file.bytes);
    } else {
        const kr_draw_settings *draw = &project->options->draw;
        kr_plot plot = {list->items, list->count,  range.from, range.to,
                        draw->width, draw->height, is_svg};
        const char *fault = kr_plot_draw(&plot, &file);
        if (fault) {
            kr_log_error(&project->log, "usage", KR_NOWHERE, "cannot draw '%s': %s", path, fault);
            free(file.bytes);
            return KR_ERROR_OUTPUT;
        }
    }
    bool written = kr_project_write_file(project, path, file.bytes, file.length);
    free(file.bytes);
    return written ? KR_OK : KR_ERROR_OUTPUT;
}

kr_status kr_project_plot(kr_project *project, kr_observer observer, size_t *points) {
    const kr_options *options = project->options;
    double film = project->shot.defaults.film_seconds;
    kr_series_range range = {
        options->from, isnan(options->to) ? (film > 0 ? film : 1) : options->to, options->flatness};
    *points = 0;
    if (range.to - range.from < 1e-6) {
        kr_log_error(&project->log, "usage", KR_NOWHERE, "--from must be before --to, which is %g",
                     range.to);
        return KR_ERROR_USAGE;
    }
    kr_series_list list = {0};
    char *fallback = kr_project_default_output(project, "-curves.svg");
    kr_text_list paths = kr_project_outputs_or(project, &fallback);
    kr_status status = collect(project, range, &list);
    status = status == KR_OK ? kr_project_judge(project) : status;
    for (size_t i = 0; i < list.count; i++) {
        *points += list.items[i].curve.count;
    }
    for (size_t i = 0; status == KR_OK && i < paths.count; i++) {
        status = write_output(project, paths.items[i], range, &list);
    }
    for (size_t i = 0; status == KR_OK && observer.wrote && i < paths.count; i++) {
        observer.wrote(paths.items[i], observer.context);
    }
    free(fallback);
    kr_series_list_release(&list);
    return status;
}
