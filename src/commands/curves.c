// Tracks as plots and as CSV.
#include "anim/analysis/series.h"
#include "base/path.h"
#include "commands/commands.h"
#include "media/plot.h"
#include "report/report.h"

#include <string.h>
#include <strings.h>

static kr_status collect(const kr_run *run, const kr_rig *rig, kr_series_range range,
                         kr_series_list *list) {
    const kr_text_list *names = &run->options->track_names;
    kr_status status =
        names->count == 0 ? kr_series_collect(rig, NULL, range, run->log, list) : KR_OK;
    for (size_t i = 0; status == KR_OK && i < names->count; i++) {
        status = kr_series_collect(rig, names->items[i], range, run->log, list);
    }
    return status;
}

static kr_status write_output(const kr_run *run, const char *path, kr_series_range range,
                              const kr_series_list *list) {
    const char *ending = kr_path_ending(path);
    bool is_csv = strcasecmp(ending, "csv") == 0;
    bool is_svg = strcasecmp(ending, "svg") == 0;
    if (!is_csv && !is_svg && strcasecmp(ending, "png") != 0) {
        kr_log_error(run->log, "usage", KR_NOWHERE, "--out '%s' must end in svg, png or csv", path);
        return KR_ERROR_USAGE;
    }
    if (!is_csv && list->count > KR_MOST_PLOTS) {
        kr_log_error(run->log, "usage", KR_NOWHERE,
                     "a picture holds %d tracks, not %zu; name fewer, or write CSV", KR_MOST_PLOTS,
                     list->count);
        return KR_ERROR_USAGE;
    }
    kr_text file = {0};
    if (is_csv) {
        file.bytes = kr_report_series_csv(list->items, list->count);
        file.length = strlen(file.bytes);
    } else {
        const kr_draw_settings *draw = &run->options->draw;
        kr_plot plot = {list->items, list->count,  range.from, range.to,
                        draw->width, draw->height, is_svg};
        const char *fault = kr_plot_draw(&plot, &file);
        if (fault) {
            kr_log_error(run->log, "usage", KR_NOWHERE, "cannot draw '%s': %s", path, fault);
            free(file.bytes);
            return KR_ERROR_OUTPUT;
        }
    }
    bool written = kr_run_write_file(run, path, file.bytes, file.length);
    free(file.bytes);
    return written ? KR_OK : KR_ERROR_OUTPUT;
}

static kr_status write_outputs(const kr_run *run, kr_text_list paths, kr_series_range range,
                               const kr_series_list *list) {
    kr_status status = kr_run_check_names(run, paths, NULL) ? kr_run_judge(run) : KR_ERROR_USAGE;
    for (size_t i = 0; status == KR_OK && i < paths.count; i++) {
        status = write_output(run, paths.items[i], range, list);
    }
    for (size_t i = 0; status == KR_OK && i < paths.count; i++) {
        kr_monitor_wrote(run->monitor, paths.items[i]);
    }
    return status;
}

kr_status kr_command_curves(const kr_run *run, const kr_shot *shot, size_t *points) {
    const kr_options *options = run->options;
    double film = shot->evaluator.defaults.film_seconds;
    kr_series_range range = {options->from, options->to, options->flatness};
    if (isnan(range.to)) {
        range.to = film > 0 ? film : 1;
    }
    *points = 0;
    if (range.to - range.from < 1e-6) {
        kr_log_error(run->log, "usage", KR_NOWHERE, "--from must be before --to, which is %g",
                     range.to);
        return KR_ERROR_USAGE;
    }
    kr_series_list list = {0};
    kr_status status = collect(run, &shot->rig, range, &list);
    for (size_t i = 0; i < list.count; i++) {
        *points += list.items[i].curve.count;
    }
    if (status == KR_OK) {
        char *fallback = kr_run_default_output(run, "-curves.svg");
        status = write_outputs(run, kr_run_outputs_or(run, &fallback), range, &list);
        free(fallback);
    }
    kr_series_list_release(&list);
    return status;
}
