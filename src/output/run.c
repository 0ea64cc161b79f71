#include "output/run.h"

#include "base/path.h"
#include "base/staged_file.h"
#include "output/formats.h"
#include "output/pattern.h"

#include <string.h>

bool kr_run_may_write(const kr_run *run, const char *path) {
    if (!kr_inputs_include(run->inputs, path)) {
        return true;
    }
    kr_log_error(run->log, "overwrites-input", KR_NOWHERE,
                 "cannot write '%s': it is one of the inputs", path);
    return false;
}

bool kr_run_write_file(const kr_run *run, const char *path, const void *bytes, size_t size) {
    return kr_run_may_write(run, path) && kr_staged_file_write(path, bytes, size, run->log);
}

typedef struct {
    const char *path;
    kr_pattern pattern;
} destination;

typedef KR_ARRAY(destination) destinations;

static void add_other_options(const kr_options *options, destinations *all) {
    for (size_t i = 0; kr_option_row(i); i++) {
        const kr_option *row = kr_option_row(i);
        bool is_output = strcmp(row->info.name, "out") == 0 || strcmp(row->info.name, "sheet") == 0;
        if (!(row->flags & KR_OPTION_WRITES) || is_output) {
            continue;
        }
        kr_text_list paths = kr_options_paths(options, row);
        for (size_t p = 0; p < paths.count; p++) {
            KR_PUSH(*all, (destination){paths.items[p], kr_pattern_of_one_file(paths.items[p])});
        }
    }
}

static bool are_distinct(const destinations *all, kr_log *log) {
    for (size_t i = 0; i < all->count; i++) {
        for (size_t earlier = 0; earlier < i; earlier++) {
            if (kr_patterns_overlap(&all->items[earlier].pattern, &all->items[i].pattern)) {
                kr_log_error(log, "usage", KR_NOWHERE,
                             "the outputs '%s' and '%s' would overwrite each other",
                             all->items[earlier].path, all->items[i].path);
                return false;
            }
        }
    }
    return true;
}

bool kr_run_check_names(const kr_run *run, kr_text_list outputs, const char *sheet) {
    destinations all = {0};
    for (size_t i = 0; i < outputs.count; i++) {
        const char *path = outputs.items[i];
        const kr_output_format *format = kr_output_format_find(path);
        KR_PUSH(all, (destination){path, format && format->still ? kr_pattern_parse(path)
                                                                 : kr_pattern_of_one_file(path)});
    }
    if (sheet) {
        KR_PUSH(all, (destination){sheet, kr_pattern_of_one_file(sheet)});
    }
    add_other_options(run->options, &all);
    bool distinct = are_distinct(&all, run->log);
    for (size_t i = 0; i < all.count; i++) {
        kr_pattern_release(&all.items[i].pattern);
    }
    free(all.items);
    return distinct;
}

char *kr_run_default_output(const kr_run *run, const char *rest) {
    const kr_options *options = run->options;
    const char *input = options->shot_path ? options->shot_path : options->scene_path;
    char *stem = kr_path_stem(input ? input : options->key_paths.items[0]);
    char *path = kr_text_format("out/%s%s", stem, rest);
    free(stem);
    return path;
}

kr_text_list kr_run_outputs_or(const kr_run *run, char **fallback) {
    const kr_options *options = run->options;
    bool given = options->output_paths.count > 0 && !kr_options_outputs_are_from_file(options);
    return given ? options->output_paths : (kr_text_list){fallback, 1, 1};
}
