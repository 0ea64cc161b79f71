#include "base/threads.h"

#include "base/memory.h"

#include <pthread.h>
#include <sched.h>
#include <stdio.h>

// Room for the deepest ray recursion, whatever the system's default.
enum { STACK_BYTES = 8 << 20 };

// Reads up to two numbers from a control-group file; "max" and a missing file give 0.
static void read_numbers(const char *path, long *first, long *second) {
    char line[64] = "";
    FILE *file = fopen(path, "re");
    if (file) {
        if (!fgets(line, sizeof line, file)) {
            line[0] = '\0';
        }
        (void)fclose(file);
    }
    char *rest = line;
    *first = strtol(line, &rest, 10);
    *second = strtol(rest, NULL, 10);
}

// 0 if there is none.
static size_t container_quota(void) {
    long quota = 0;
    long period = 0;
    read_numbers("/sys/fs/cgroup/cpu.max", &quota, &period);
    if (quota <= 0) {
        long unused = 0;
        read_numbers("/sys/fs/cgroup/cpu/cpu.cfs_quota_us", &quota, &unused);
        read_numbers("/sys/fs/cgroup/cpu/cpu.cfs_period_us", &period, &unused);
    }
    return quota > 0 && period > 0 ? (size_t)((quota + period - 1) / period) : 0;
}

size_t kr_threads_available(void) {
    cpu_set_t allowed;
    size_t count = 1;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
        count = (size_t)CPU_COUNT(&allowed);
    }
    size_t quota = container_quota();
    return quota > 0 && quota < count ? quota : count;
}

typedef struct {
    void (*work)(void *context, size_t index);
    void *context;
    size_t index;
    pthread_t thread;
} helper;

static void *run_helper(void *argument) {
    const helper *self = argument;
    self->work(self->context, self->index);
    return NULL;
}

void kr_threads_run(size_t count, void (*work)(void *context, size_t index), void *context) {
    helper *helpers = KR_NEW(helper, count);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    size_t started = 1;
    for (; started < count; started++) {
        helper *next = &helpers[started];
        *next = (helper){.work = work, .context = context, .index = started};
        if (pthread_create(&next->thread, &attributes, run_helper, next) != 0) {
            break;
        }
    }
    pthread_attr_destroy(&attributes);
    work(context, 0);
    for (size_t i = 1; i < started; i++) {
        pthread_join(helpers[i].thread, NULL);
    }
    free(helpers);
}
