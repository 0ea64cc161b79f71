// --stats: where the CPU time went.
#include "cli/cli.h"

#include <string.h>
#include <time.h>

static double process_seconds(void) {
    struct timespec time;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

void add_to_stage(stage_times *times, const char *name, double seconds) {
    size_t i = 0;
    while (i < times->count && strcmp(times->stages[i].name, name) != 0) {
        i++;
    }
    if (i < MOST_STAGES) {
        times->count += i == times->count;
        times->stages[i].name = name;
        times->stages[i].seconds += seconds;
        times->total += seconds;
    }
}

void end_stage(stage_times *times, const char *name) {
    double rest = process_seconds() - times->total;
    add_to_stage(times, name, rest > 0 ? rest : 0);
}

// The stages that more threads do not shorten.
static double sum_serial_seconds(const stage_times *times) {
    static const char *const serial[] = {"start", "load", "build", "simulate", "encode"};
    double sum = 0;
    for (size_t i = 0; i < times->count; i++) {
        for (size_t k = 0; k < sizeof serial / sizeof *serial; k++) {
            sum += strcmp(times->stages[i].name, serial[k]) == 0 ? times->stages[i].seconds : 0;
        }
    }
    return sum;
}

void print_stages(const stage_times *times, FILE *events) {
    if (events) {
        (void)fputs("{\"event\":\"stats\",\"cpu_seconds\":{", events);
    } else {
        (void)fputs("stage       CPU s  share\n", stderr);
    }
    for (size_t i = 0; i < times->count; i++) {
        const char *name = times->stages[i].name;
        double seconds = times->stages[i].seconds;
        if (events) {
            (void)fprintf(events, "\"%s\":%.3f%s", name, seconds,
                          i + 1 < times->count ? "," : "},");
        } else {
            (void)fprintf(stderr, "%-8s %8.3f %5.1f%%\n", name, seconds,
                          100 * seconds / times->total);
        }
    }
    double serial = sum_serial_seconds(times);
    if (events) {
        (void)fprintf(events, "\"serial_seconds\":%.3f}\n", serial);
    } else {
        (void)fprintf(stderr, "on one thread: %.3f s, %.1f%%\n", serial,
                      100 * serial / times->total);
    }
}
