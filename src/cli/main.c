#include "cli/cli.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const command commands[] = {
    {"render", run_render, FLAG_QUIET, "write frames and video (the default)"},
    {"check", run_check, FLAG_QUIET | FLAG_JSON | FLAG_TREE | FLAG_DOT,
     "load everything, report every problem, and render nothing"},
    {"pose", run_pose, FLAG_QUIET | FLAG_JSON, "print each joint's world matrix at --time"},
    {"compare", run_compare, FLAG_QUIET, "render several factors or splines side by side"},
    {"curves", run_curves, FLAG_QUIET, "plot tracks to SVG or PNG, or write them as CSV"},
    {"convert", run_convert, FLAG_QUIET, "bake to a strict .key, or make one readable as .json"},
    {0},
};

static void give_up_for_memory(void) {
    (void)fputs("keyrender: error: out of memory\n", stderr);
    _exit(KR_ERROR_INPUT);
}

static int run(int count, char **arguments, invocation *call) {
    if (count == 0) {
        print_help(stderr);
        return KR_ERROR_USAGE;
    }
    const command *chosen = parse_arguments(count, arguments, call);
    if (!chosen) {
        return KR_ERROR_USAGE;
    }
    if (call->flags & FLAG_HELP) {
        print_help(stdout);
        return KR_OK;
    }
    if (call->flags & FLAG_VERSION) {
        printf("keyrender %s\n", kr_version());
        return KR_OK;
    }
    return chosen->run(call);
}

int main(int argc, char **argv) {
    kr_on_out_of_memory(give_up_for_memory);
    (void)signal(SIGXFSZ, SIG_IGN); // so that a file-size limit is a write error like any other
    invocation call = {.options = kr_options_create()};
    int status = run(argc - 1, argv + 1, &call);
    kr_options_destroy(call.options);
    if ((fflush(stdout) != 0 || ferror(stdout)) && status == KR_OK) {
        print_error("cannot write to standard output: %s", strerror(errno));
        return KR_ERROR_OUTPUT;
    }
    return status;
}
