// Running one function on several threads.
#ifndef KR_BASE_THREADS_H
#define KR_BASE_THREADS_H

#include <stddef.h>

// The CPUs that this process may use, by its affinity mask and its container's quota.
size_t kr_threads_available(void);

// Calls `work` with each index below `count`, index 0 on this thread, and waits for all.
// Threads that the system refuses are left out, so `work` must share its load by claiming it.
void kr_threads_run(size_t count, void (*work)(void *context, size_t index), void *context);

#endif
