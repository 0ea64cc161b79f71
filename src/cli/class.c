// keyrender class
#include "cli/cli.h"

#include <keyrender/class.h>

#include <stdlib.h>

// A job's work is given nothing but the job.
static const char *class_folder;

static void print_entry(const char *entry, size_t done, size_t count, bool is_kept, void *context) {
    const job *run = context;
    if (run->quiet) {
        return;
    }
    if (!run->json) {
        (void)fprintf(stderr, "%zu/%zu %s%s\n", done, count, entry, is_kept ? " (unchanged)" : "");
        return;
    }
    char *name = kr_text_to_json(entry);
    (void)fprintf(run->stream,
                  "{\"event\":\"entry\",\"entry\":%s,\"done\":%zu,\"entries\":%zu,\"kept\":%s}\n",
                  name, done, count, is_kept ? "true" : "false");
    (void)fflush(run->stream);
    free(name);
}

static kr_status show_class(job *run) {
    start_work(run);
    kr_class_request request = {"/proc/self/exe", class_folder, print_entry};
    kr_class_result result;
    kr_status status = kr_class(request, run->options, run->reporter, run->observer, &result);
    if (result.entries > 0 && !run->quiet &&
        asprintf(&run->results,
                 "entries %zu (%zu unchanged)\nok      %zu\nwarning %zu\nerror   %zu\n",
                 result.entries, result.kept, result.ok, result.warnings, result.errors) < 0) {
        give_up_for_memory();
    }
    return status;
}

int run_class(const invocation *call) {
    class_folder = call->operands[0];
    return run_job(call, NULL, show_class);
}
