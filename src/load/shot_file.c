#include "load/shot_file.h"

#include "format/encoding.h"
#include "load/file_options.h"

static bool read_file(kr_shot *shot, const kr_shot_request *request, kr_log *log) {
    const kr_options *given = request->options;
    size_t errors = log->errors;
    kr_inputs_note(&shot->inputs, given->shot_path);
    kr_finder finder;
    kr_source *source = NULL;
    if (kr_finder_open(&finder, given->shot_path, given->root, log)) {
        finder.inputs = &shot->inputs;
        source = kr_source_load(given->shot_path, KR_NOWHERE, log);
    }
    kr_shot_options written = {0};
    if (source) {
        KR_PUSH(shot->scene.sources, source);
        kr_shot_read(source, &finder, &shot->script, &written);
    }
    unsigned left_out = request->is_in_sequence ? KR_OPTION_FILM_ONLY | KR_OPTION_FRAME_FORMAT : 0;
    kr_options_give_from_file(shot->options, &written, given, left_out, &finder);
    kr_shot_options_release(&written);
    kr_finder_release(&finder);
    return log->errors == errors;
}

bool kr_shot_load_file(kr_shot *shot, const kr_shot_request *request, kr_log *log) {
    // The log drops the warnings that the shot's options name, and reading may warn already.
    const kr_text_list *muted = log->muted;
    log->muted = &request->options->muted_codes;
    bool was_read = !request->options->shot_path || read_file(shot, request, log);
    log->muted = muted;
    kr_options_replay(shot->options, request->options, 0);
    kr_options_settle(shot->options, request->options);
    kr_options_note_inputs(shot->options, &shot->inputs);
    return was_read;
}
