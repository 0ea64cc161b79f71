// keyrender preview
#include "cli/cli.h"

#include <keyrender/preview.h>

static void print_address(const char *address, void *is_quiet) {
    printf("%s\n", address);
    (void)fflush(stdout);
    if (!*(bool *)is_quiet) {
        (void)fprintf(stderr, "Open that address in a browser. Ctrl-C stops the preview.\n");
    }
}

static bool should_stop(__attribute__((unused)) void *context) {
    return caught_signal() != 0;
}

static void say_nothing(__attribute__((unused)) void *context, __attribute__((unused)) int status) {
}

int run_preview(const invocation *call) {
    bool is_quiet = call->flags & FLAG_QUIET;
    catch_interruptions(say_nothing, NULL);
    kr_observer observer = {
        .wrote = print_address, .should_stop = should_stop, .context = &is_quiet};
    kr_status status = kr_preview(call->options, console_reporter, observer);
    claim_ending();
    return (int)status + (status == KR_INTERRUPTED ? caught_signal() : 0);
}
