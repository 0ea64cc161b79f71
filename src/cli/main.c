#include "cli/cli.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const command commands[] = {
    {"render", run_render, FLAG_QUIET | FLAG_JSON | FLAG_STATS,
     "write frames and video (the default)", 0},
    {"check", run_check,
     FLAG_QUIET | FLAG_JSON | FLAG_TREE | FLAG_DOT | FLAG_MODULES | FLAG_TIMELINE,
     "load everything, report every problem, and render nothing", 0},
    {"preview", run_preview, FLAG_QUIET,
     "serve a page that follows the files, to scrub and try things", 0},
    {"pose", run_pose, FLAG_QUIET | FLAG_JSON, "print each joint's world matrix at --time", 0},
    {"compare", run_compare, FLAG_QUIET, "render several factors or splines side by side", 0},
    {"curves", run_curves, FLAG_QUIET, "plot tracks to SVG or PNG, or write them as CSV", 0},
    {"convert", run_convert, FLAG_QUIET,
     "write keys, or a scene for a course, as .key, .json or .ray", 0},
    {"encode", run_encode, FLAG_QUIET | FLAG_JSON,
     "make video from frames: --in DIR/frame_%04d.png --out film.mp4", 0},
    {"diff", run_diff, FLAG_QUIET | FLAG_JSON, "compare two pictures or sequences: diff A B", 2},
    {"class", run_class, FLAG_QUIET | FLAG_JSON,
     "check, render and show a folder of entries: class DIR --out FOLDER", 1},
    {0},
};

static int run(int count, char **arguments, invocation *call) {
    if (count == 0) {
        print_help(stderr);
        return KR_ERROR_USAGE;
    }
    const command *chosen = parse_arguments(count, arguments, call);
    if (!chosen) {
        return KR_ERROR_USAGE;
    }
    if (call->flags & FLAG_HELP_ALL) {
        print_all_help(stdout);
        return KR_OK;
    }
    if (call->flags & FLAG_HELP && call->names_command) {
        print_command_help(stdout, chosen);
        return KR_OK;
    }
    if (call->flags & FLAG_HELP) {
        print_help(stdout);
        return KR_OK;
    }
    if (call->flags & FLAG_SCHEMA) {
        print_owned(kr_options_schema());
        return KR_OK;
    }
    if (call->flags & FLAG_VERSION) {
        printf("keyrender %s\n", kr_version());
        return KR_OK;
    }
    return chosen->run(call);
}

// Otherwise the next file to be opened would take a closed one's number, and get our messages.
// Opened for reading, each still refuses what is written to it.
static void reserve_standard_descriptors(void) {
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++) {
        if (fcntl(descriptor, F_GETFD) < 0) {
            (void)open("/dev/null", O_RDONLY);
        }
    }
}

int main(int argc, char **argv) {
    reserve_standard_descriptors();
    kr_on_out_of_memory(give_up_for_memory);
    // A file-size limit and a closed pipe are then write errors like any other.
    (void)signal(SIGXFSZ, SIG_IGN);
    (void)signal(SIGPIPE, SIG_IGN);
    invocation call = {.options = kr_options_create()};
    int status = run(argc - 1, argv + 1, &call);
    kr_options_destroy(call.options);
    if ((fflush(stdout) != 0 || ferror(stdout)) && status == KR_OK) {
        print_error("cannot write to standard output: %s", strerror(errno));
        return KR_ERROR_OUTPUT;
    }
    return status;
}
