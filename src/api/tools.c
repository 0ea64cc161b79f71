// The public functions that need no project.
#include "commands/commands.h"
#include "load/file_options.h"

// What a run borrows, for a command that loads no shot.
typedef struct {
    kr_options *options;
    kr_inputs inputs;
    kr_log log;
    kr_monitor monitor;
} tool;

// The options that the command does not use are noted, and then have no effect.
static kr_run open_tool(tool *t, const kr_options *given, kr_command command, kr_reporter reporter,
                        kr_observer observer) {
    *t = (tool){kr_options_create(), .monitor = kr_monitor_make(observer)};
    kr_log_open(&t->log, reporter);
    t->log.muted = &given->muted_codes;
    kr_options_replay(t->options, given, 0);
    kr_options_settle(t->options, given);
    kr_options_note_inputs(t->options, &t->inputs);
    kr_options_review(t->options, command, &t->log);
    t->options->resume = false;
    return (kr_run){t->options, &t->inputs, NULL, &t->log, &t->monitor, NULL, false};
}

static void close_tool(tool *t) {
    kr_log_close(&t->log);
    kr_inputs_release(&t->inputs);
    kr_options_destroy(t->options);
}

const char *kr_version(void) {
    return KR_VERSION;
}

kr_status kr_encode(const kr_options *options, kr_reporter reporter, kr_observer observer) {
    tool t;
    kr_run run = open_tool(&t, options, KR_COMMAND_ENCODE, reporter, observer);
    kr_status status = kr_command_encode(&run);
    close_tool(&t);
    return status;
}

kr_status kr_diff(const char *first, const char *second, const kr_options *options,
                  kr_reporter reporter, kr_diff_result *result) {
    tool t;
    kr_run run = open_tool(&t, options, KR_COMMAND_DIFF, reporter, (kr_observer){0});
    kr_status status = kr_command_diff(&run, first, second, result);
    close_tool(&t);
    return status;
}
