// What the commands that write files share: signals, progress and the closing report.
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
void catch_interruptions(void) {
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
    if (run->events && !run->quiet) {
        (void)fprintf(run->events,
                      "{\"event\":\"progress\",\"done\":%zu,\"frames\":%zu,\"seconds\":%.3f}\n",
                      done, total, seconds_elapsed(&run->meter));
        (void)fflush(run->events);
    } else if (!run->quiet) {
        show_progress(&run->meter, done, total);
    }
}

static void note_kept(size_t frame, void *context) {
    (void)frame;
    ((job *)context)->kept++;
}

static void note_time(const char *stage, double seconds, void *context) {
    add_to_stage(&((job *)context)->times, stage, seconds);
}

static void note_output(const char *path, void *context) {
    job *run = context;
    char *quoted = run->events ? kr_text_to_json(path) : NULL;
    const char *separator = quoted ? "," : " and ";
    (void)fprintf(run->outputs, "%s%s", run->output_count++ ? separator : "",
                  quoted ? quoted : path);
    free(quoted);
}

static void report_as_event(const kr_diagnostic *diagnostic, void *context) {
    char *text = kr_diagnostic_to_json(diagnostic);
    (void)fprintf(((job *)context)->events, "{\"event\":\"diagnostic\",%s\n", text + 1);
    free(text);
}

static void print_closing_line(const job *run, const char *outputs) {
    if (!run->unit) {
        (void)fprintf(stderr, "wrote %s", outputs);
    } else {
        (void)fprintf(stderr, "wrote %zu %s%s", run->count, run->unit, run->count == 1 ? "" : "s");
        if (run->kept > 0) {
            (void)fprintf(stderr, " (%zu kept from before)", run->kept);
        }
        (void)fprintf(stderr, "%s%s", *outputs ? " to " : "", outputs);
    }
    (void)fprintf(stderr, " in %.2f s\n", seconds_elapsed(&run->meter));
}

static void report_end(const job *run, int status, const char *outputs, FILE *results) {
    show_status_line(NULL);
    if (run->events) {
        (void)fprintf(run->events,
                      "{\"event\":\"end\",\"version\":%d,\"status\":%d,\"done\":%zu,\"frames\":%zu,"
                      "\"kept\":%zu,\"outputs\":[%s],\"seconds\":%.3f}\n",
                      JSON_VERSION, status, run->done, run->count, run->kept, outputs,
                      seconds_elapsed(&run->meter));
        return;
    }
    if (status == KR_OK && !run->quiet) {
        print_closing_line(run, outputs);
    }
    (void)fputs(run->results ? run->results : "", results);
    if (status > KR_INTERRUPTED && run->done > 0 && run->done == run->count) { // as when live
        print_error("interrupted after %zu frames, so no video file is written", run->done);
    } else if (status > KR_INTERRUPTED) {
        print_error(
            "interrupted after %zu of %zu frames, so no video is written%s", run->done, run->count,
            run->can_resume ? "; run it again with --resume to keep the PNG frames that are done"
                            : "");
    }
}

int run_job(const invocation *call, const char *unit, job_work *work) {
    FILE *results = call->streams_video ? stderr : stdout;
    char *outputs = NULL;
    size_t size = 0;
    job run = {.options = call->options,
               .quiet = call->flags & FLAG_QUIET,
               .events = call->flags & FLAG_JSON ? results : NULL,
               .meter = start_progress(),
               .unit = unit,
               .outputs = open_memstream(&outputs, &size)};
    if (!run.outputs) {
        give_up_for_memory();
    }
    run.reporter = run.events ? (kr_reporter){report_as_event, &run} : console_reporter;
    run.observer = (kr_observer){.progress = note_progress,
                                 .kept = note_kept,
                                 .wrote = note_output,
                                 .should_stop = should_stop,
                                 .spent = call->flags & FLAG_STATS ? note_time : NULL,
                                 .context = &run};
    end_stage(&run.times, "start");
    int status = (int)work(&run);
    status += status == KR_INTERRUPTED ? caught_signal : 0;
    kr_project_destroy(run.project);
    (void)fclose(run.outputs);
    if (run.observer.spent && status == KR_OK) {
        end_stage(&run.times, "other");
        show_status_line(NULL);
        print_stages(&run.times, run.events);
    }
    report_end(&run, status, outputs, results);
    free(outputs);
    free(run.results);
    return status;
}

kr_status load_project(job *run) {
    kr_status status = kr_project_load(run->options, run->reporter, &run->project);
    end_stage(&run->times, "load");
    return status;
}
