// keyrender [render]
#include "cli/cli.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>

static atomic_int caught_signal;

typedef struct {
    bool quiet;
    progress_meter meter;
    size_t frames_done, frame_count, outputs_named;
} render_run;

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
    render_run *run = context;
    run->frames_done = done;
    run->frame_count = total;
    if (!run->quiet) {
        show_progress(&run->meter, done, total);
    }
}

static void name_output(const char *path, void *context) {
    render_run *run = context;
    if (run->quiet) {
        return;
    }
    if (run->outputs_named++ == 0) {
        show_status_line(NULL);
        (void)fprintf(stderr, "wrote %zu frame%s to %s", run->frame_count,
                      run->frame_count == 1 ? "" : "s", path);
    } else {
        (void)fprintf(stderr, " and %s", path);
    }
}

int run_render(const invocation *call) {
    render_run run = {.quiet = call->flags & FLAG_QUIET, .meter = start_progress()};
    kr_project *project = NULL;
    kr_status status = kr_project_load(call->options, console_reporter, &project);
    if (status == KR_OK) {
        catch_interruptions();
        status = kr_project_render(project,
                                   (kr_observer){note_progress, name_output, should_stop, &run});
    }
    kr_project_destroy(project);
    show_status_line(NULL);
    if (run.outputs_named > 0) {
        (void)fprintf(stderr, " in %.2f s\n", seconds_elapsed(&run.meter));
    }
    if (status == KR_INTERRUPTED) {
        print_error("interrupted after %zu of %zu frames; the pictures written are whole, and no "
                    "video is written",
                    run.frames_done, run.frame_count);
        return KR_INTERRUPTED + caught_signal;
    }
    return (int)status;
}
