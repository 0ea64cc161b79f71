// What the commands that write files share: loading, signals, progress and the closing line.
#include "cli/cli.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

static atomic_int caught_signal;

static void catch_signal(int number) {
    caught_signal = number;
}

// The handler runs once, so a second signal ends the program at once. Signals that the caller
// ignores, as nohup does, stay ignored.
static void catch_interruptions(void) {
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    struct sigaction action = {.sa_handler = catch_signal,
                               .sa_flags = (int)SA_RESETHAND | SA_RESTART};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        struct sigaction before;
        if (sigaction(numbers[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN) {
            sigaction(numbers[i], &action, NULL);
        }
    }
}

static bool should_stop(void *context) {
    (void)context;
    return caught_signal != 0;
}

static void note_progress(size_t done, size_t total, void *context) {
    job *run = context;
    run->done = done;
    run->count = total;
    if (!run->quiet) {
        show_progress(&run->meter, done, total);
    }
}

static void name_output(const char *path, void *context) {
    job *run = context;
    if (run->quiet) {
        return;
    }
    show_status_line(NULL);
    if (run->outputs_named++ > 0) {
        (void)fprintf(stderr, " and %s", path);
    } else if (run->unit) {
        (void)fprintf(stderr, "wrote %zu %s%s to %s", run->count, run->unit,
                      run->count == 1 ? "" : "s", path);
    } else {
        (void)fprintf(stderr, "wrote %s", path);
    }
}

int run_job(const invocation *call, const char *unit, job_work *work) {
    job run = {.quiet = call->flags & FLAG_QUIET, .meter = start_progress(), .unit = unit};
    kr_project *project = NULL;
    kr_status status = kr_project_load(call->options, console_reporter, &project);
    if (status == KR_OK) {
        if (unit && strcmp(unit, "frame") == 0) { // only rendering polls, and has files to tidy
            catch_interruptions();
        }
        status = work(project, (kr_observer){note_progress, name_output, should_stop, &run}, &run);
    }
    kr_project_destroy(project);
    show_status_line(NULL);
    if (run.outputs_named > 0) {
        (void)fprintf(stderr, " in %.2f s\n", seconds_elapsed(&run.meter));
    }
    if (run.results) {
        print_owned(run.results);
    }
    if (status == KR_INTERRUPTED) {
        print_error("interrupted after %zu of %zu frames; the pictures written are whole, and no "
                    "video is written",
                    run.done, run.count);
        return KR_INTERRUPTED + caught_signal;
    }
    return (int)status;
}
