#include "base/threads.h"

#include "base/memory.h"
#include "base/text.h"

#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>

// Room for the deepest ray recursion, whatever the system's default.
enum { STACK_BYTES = 8 << 20 };

// Reads up to two numbers from a control group's file; "max" and a missing file give 0.
static void read_numbers(const char *folder, const char *name, long *first, long *second) {
    char line[64] = "";
    char *path = kr_text_format("%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    free(path);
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

// In CPUs, rounded up; SIZE_MAX if the group sets none.
static size_t group_quota(const char *folder) {
    long quota = 0;
    long period = 0;
    read_numbers(folder, "cpu.max", &quota, &period);
    if (quota <= 0) { // version 1 has two files
        long unused = 0;
        read_numbers(folder, "cpu.cfs_quota_us", &quota, &unused);
        read_numbers(folder, "cpu.cfs_period_us", &period, &unused);
    }
    return quota > 0 && period > 0 ? (size_t)((quota - 1) / period + 1) : SIZE_MAX;
}

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

// The least of the group's and all its ancestors'. In a container the path may be the host's, of
// which only the top is there.
static size_t nested_quota(const char *mount, const char *group) {
    char *folder = kr_text_format("%s%s", mount, group);
    size_t quota = group_quota(folder);
    for (char *slash = NULL; (slash = strrchr(folder + strlen(mount), '/'));) {
        *slash = '\0';
        quota = least(quota, group_quota(folder));
    }
    free(folder);
    return quota;
}

// A line is "number:controllers:path". Version 2's has no controllers.
static size_t quota_of_membership(char *line, const char *mount) {
    line[strcspn(line, "\n")] = '\0';
    char *controllers = strchr(line, ':');
    char *group = controllers ? strchr(controllers + 1, ':') : NULL;
    if (!group) {
        return SIZE_MAX;
    }
    if (group == controllers + 1) {
        return nested_quota(mount, group + 1);
    }
    *controllers = *group = ',';
    if (!memmem(controllers, (size_t)(group + 1 - controllers), ",cpu,", 5)) {
        return SIZE_MAX;
    }
    char *cpu_mount = kr_text_format("%s/cpu", mount);
    size_t quota = nested_quota(cpu_mount, group + 1);
    free(cpu_mount);
    return quota;
}

size_t kr_threads_quota(const char *memberships_path, const char *mount) {
    FILE *memberships = fopen(memberships_path, "re");
    if (!memberships) {
        return group_quota(mount);
    }
    size_t quota = SIZE_MAX;
    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, memberships) > 0) {
        quota = least(quota, quota_of_membership(line, mount));
    }
    free(line);
    (void)fclose(memberships);
    return quota;
}

size_t kr_threads_available(void) {
    cpu_set_t allowed;
    size_t count = 1;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
        count = (size_t)CPU_COUNT(&allowed);
    }
    return least(count, kr_threads_quota("/proc/self/cgroup", "/sys/fs/cgroup"));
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
