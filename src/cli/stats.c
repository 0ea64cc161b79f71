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
                          i + 1 < times->count ? "," : "}}\n");
        } else {
            (void)fprintf(stderr, "%-8s %8.3f %5.1f%%\n", name, seconds,
                          100 * seconds / times->total);
        }
    }
}
