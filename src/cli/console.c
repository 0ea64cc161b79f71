// Standard error and standard output. Messages and the status line take turns.
#include "cli/cli.h"

#include <stdarg.h>
#include <stdlib.h>

// Guarded by the lock of stderr.
static bool status_line_shown;

void show_status_line(const char *line) {
    flockfile(stderr);
    if (line || status_line_shown) {
        (void)fprintf(stderr, "\r%s\033[K", line ? line : "");
    }
    status_line_shown = line != NULL;
    funlockfile(stderr);
}

static void print_diagnostic(const kr_diagnostic *diagnostic, void *context) {
    (void)context;
    char *text = kr_diagnostic_to_text(diagnostic);
    flockfile(stderr);
    show_status_line(NULL);
    (void)fputs(text, stderr);
    funlockfile(stderr);
    free(text);
}

const kr_reporter console_reporter = {print_diagnostic, NULL};

void print_error(const char *format, ...) {
    char message[1024];
    va_list values;
    va_start(values, format);
    // NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): it loses va_start between files
    (void)vsnprintf(message, sizeof message, format, values);
    va_end(values);
    print_diagnostic(&(kr_diagnostic){.severity = KR_ERROR, .message = message}, NULL);
}

void give_up_for_memory(void) {
    kr_abandon_outputs();
    (void)fputs("keyrender: error: out of memory\n", stderr);
    _Exit(KR_ERROR_INPUT);
}

void print_owned(char *text) {
    (void)fputs(text, stdout);
    free(text);
}
