// A bar on a terminal, and an occasional plain line in a log.
#include "cli/cli.h"

#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

#define TERMINAL_INTERVAL 0.1 // seconds
#define LOG_INTERVAL 5.0

enum { WIDEST_BAR = 30 };

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

progress_meter start_progress(void) {
    const char *terminal = getenv("TERM");
    bool on_terminal = isatty(STDERR_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0);
    double time = now();
    return (progress_meter){on_terminal, time, time, time};
}

double seconds_elapsed(const progress_meter *meter) {
    return now() - meter->started;
}

// A line that wraps could not be drawn over.
static void show_bar(const char *figures, size_t done, size_t total) {
    struct winsize size = {0};
    int columns = ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : 80;
    int width = columns - (int)strlen(figures) - 4;
    width = width < WIDEST_BAR ? width : WIDEST_BAR;
    char line[256];
    if (width > 0) {
        int filled = (int)((size_t)width * done / total);
        (void)snprintf(line, sizeof line, "[%.*s%*s] %s", filled,
                       "==============================", width - filled, "", figures);
    } else {
        (void)snprintf(line, sizeof line, "%.*s", columns - 1, figures);
    }
    show_status_line(line);
}

void show_progress(progress_meter *meter, size_t done, size_t total) {
    double time = now();
    bool due = time - meter->last_shown >= (meter->on_terminal ? TERMINAL_INTERVAL : LOG_INTERVAL);
    if (done == 0) {
        meter->first_frame_started = time;
    }
    if (meter->on_terminal ? !due && done > 1 : !due || done == 0 || done == total) {
        return;
    }
    meter->last_shown = time;
    char figures[128];
    int length = snprintf(figures, sizeof figures, "frame %zu of %zu", done, total);
    if (done > 0) {
        double rate = (double)done / (time - meter->first_frame_started);
        long left = (long)((double)(total - done) / rate + 0.999);
        (void)snprintf(figures + length, sizeof figures - (size_t)length,
                       ", %.*f frames/s, %ld:%02ld left", rate < 1 ? 3 : 1, rate, left / 60,
                       left % 60);
    }
    if (meter->on_terminal) {
        show_bar(figures, done, total);
    } else {
        (void)fprintf(stderr, "keyrender: %s\n", figures);
    }
}
