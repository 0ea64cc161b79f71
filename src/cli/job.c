// What the commands that write files share: progress and the closing report.
#include "cli/cli.h"

#include <stdlib.h>
#include <string.h>

static FILE *open_in_memory(char **text, size_t *size) {
    FILE *stream = open_memstream(text, size);
    if (!stream) {
        give_up_for_memory();
    }
    return stream;
}

static bool should_stop(void *context) {
    (void)context;
    return caught_signal() != 0;
}

static void note_progress(size_t done, size_t total, void *context) {
    job *run = context;
    run->done = done;
    run->count = total;
    if (run->json && !run->quiet) {
        (void)fprintf(run->stream,
                      "{\"event\":\"progress\",\"done\":%zu,\"frames\":%zu,\"seconds\":%.3f}\n",
                      done, total, seconds_elapsed(&run->meter));
        (void)fflush(run->stream);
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
    char *quoted = run->json ? kr_text_to_json(path) : NULL;
    const char *separator = quoted ? "," : " and ";
    (void)fprintf(run->outputs, "%s%s", run->output_count++ ? separator : "",
                  quoted ? quoted : path);
    free(quoted);
}

static void report_as_event(const kr_diagnostic *diagnostic, void *context) {
    char *text = kr_diagnostic_to_json(diagnostic);
    (void)fprintf(((job *)context)->stream, "{\"event\":\"diagnostic\",%s\n", text + 1);
    free(text);
}

static void print_closing_line(const job *run, const char *outputs) {
    if (run->is_dry && run->output_count == 0) {
        (void)fputs("ready, and wrote nothing", stderr);
    } else if (!run->unit) {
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

static void report_end(const job *run, int status, const char *outputs) {
    show_status_line(NULL);
    if (run->json) {
        (void)fprintf(run->stream,
                      "{\"event\":\"end\",\"version\":%d,\"status\":%d,\"done\":%zu,\"frames\":%zu,"
                      "\"kept\":%zu,\"outputs\":[%s],\"seconds\":%.3f}\n",
                      JSON_VERSION, status, run->done, run->count, run->kept, outputs,
                      seconds_elapsed(&run->meter));
        return;
    }
    if (status == KR_OK && !run->quiet) {
        print_closing_line(run, outputs);
    }
    (void)fputs(run->results ? run->results : "", run->stream);
    if (status > KR_INTERRUPTED && !run->unit) {
        print_error("interrupted, so its outputs are not written");
    } else if (status > KR_INTERRUPTED && run->done > 0 &&
               run->done == run->count) { // as when live
        print_error("interrupted after %zu frames, so no video file is written", run->done);
    } else if (status > KR_INTERRUPTED) {
        print_error(
            "interrupted after %zu of %zu frames, so no video is written%s", run->done, run->count,
            run->can_resume ? "; run it again with --resume to keep the PNG frames that are done"
                            : "");
    }
}

static void say_last_words(void *context, int status) {
    const job *run = context;
    report_end(run, status, "");
    (void)fflush(run->stream);
}

void start_work(job *run) {
    catch_interruptions(say_last_words, run);
}

// A shot file may send the video to standard output, so events are held until it has been read.
kr_status load_project(job *run) {
    FILE *stream = run->stream;
    char *held = NULL;
    size_t size = 0;
    run->stream = open_in_memory(&held, &size);
    kr_status status = kr_project_load(run->options, run->reporter, &run->project);
    (void)fclose(run->stream);
    run->stream = run->project && kr_project_streams_video(run->project) ? stderr : stream;
    (void)fputs(held, run->stream);
    free(held);
    end_stage(&run->times, "load");
    start_work(run);
    return status;
}

int run_job(const invocation *call, const char *unit, job_work *work) {
    char *outputs = NULL;
    size_t size = 0;
    job run = {.options = call->options,
               .quiet = call->flags & FLAG_QUIET,
               .is_dry = call->is_dry,
               .json = call->flags & FLAG_JSON,
               .stream = call->streams_video ? stderr : stdout,
               .meter = start_progress(),
               .unit = unit,
               .outputs = open_in_memory(&outputs, &size)};
    run.reporter = run.json ? (kr_reporter){report_as_event, &run} : console_reporter;
    run.observer = (kr_observer){.progress = note_progress,
                                 .kept = note_kept,
                                 .wrote = note_output,
                                 .should_stop = should_stop,
                                 .spent = call->flags & FLAG_STATS ? note_time : NULL,
                                 .context = &run};
    end_stage(&run.times, "start");
    int status = (int)work(&run);
    claim_ending();
    status += status == KR_INTERRUPTED ? caught_signal() : 0;
    kr_project_destroy(run.project);
    (void)fclose(run.outputs);
    if (run.observer.spent && status == KR_OK) {
        end_stage(&run.times, "other");
        show_status_line(NULL);
        print_stages(&run.times, run.json ? run.stream : NULL);
    }
    report_end(&run, status, outputs);
    free(outputs);
    free(run.results);
    return status;
}
