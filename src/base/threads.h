// Running one function on several threads.
#ifndef KR_BASE_THREADS_H
#define KR_BASE_THREADS_H

#include <stddef.h>

// The CPUs that this process may use, by its affinity mask and its control groups' quotas.
size_t kr_threads_available(void);

// The CPUs that the strictest quota allows, or SIZE_MAX. `memberships_path` is a file like
// /proc/self/cgroup, and `mount` a folder like /sys/fs/cgroup.
size_t kr_threads_quota(const char *memberships_path, const char *mount);

// Calls `work` with each index below `count`, index 0 on this thread, and waits for all.
// Threads that the system refuses are left out, so `work` must share its load by claiming it.
void kr_threads_run(size_t count, void (*work)(void *context, size_t index), void *context);

#endif
