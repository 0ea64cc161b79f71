// One run of a command: what was asked for, what was read, and who is told of it.
#ifndef KR_OUTPUT_RUN_H
#define KR_OUTPUT_RUN_H

#include "base/inputs.h"
#include "base/monitor.h"
#include "media/sound.h"
#include "options/timeline.h"

// All of it is borrowed.
typedef struct {
    const kr_options *options;
    const kr_inputs *inputs;
    const kr_timeline *timeline;
    kr_log *log;
    kr_monitor *monitor;
    const kr_sound_list *sounds; // for videos, besides the option "audio"; may be NULL
    bool keeps_no_bake; // the simulation is neither read from the option "bake" nor written to it
} kr_run;

static inline kr_status kr_run_judge(const kr_run *run) {
    return kr_log_judge(run->log, run->options->strict);
}

// False, with an error, if the path is one of the inputs.
bool kr_run_may_write(const kr_run *run, const char *path);
// Whole, and never over one of the inputs.
bool kr_run_write_file(const kr_run *run, const char *path, const void *bytes, size_t size);

// Whether these outputs, and the other files that options name for writing, all have names of
// their own. Reports two that would overwrite each other.
bool kr_run_check_names(const kr_run *run, kr_text_list outputs, const char *sheet);

// "out/NAME" and then `rest`, NAME being the input's stem. The caller frees it.
char *kr_run_default_output(const kr_run *run, const char *rest);
// The outputs of the command line, or else just `*fallback`; borrowed.
kr_text_list kr_run_outputs_or(const kr_run *run, char **fallback);

#endif
