// Allocation that cannot fail: see kr_on_out_of_memory. Release with free().
#ifndef KR_BASE_MEMORY_H
#define KR_BASE_MEMORY_H

#include <stddef.h>
#include <stdlib.h>

#define KR_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define KR_UNUSED __attribute__((unused))

// Zeroed.
__attribute__((returns_nonnull)) void *kr_allocate(size_t count, size_t size);
__attribute__((returns_nonnull)) void *kr_reallocate(void *memory, size_t count, size_t size);
// Not zeroed; starts on a cache line.
__attribute__((returns_nonnull)) void *kr_allocate_aligned(size_t count, size_t size);
// `memory` may be NULL if `count` is 0.
__attribute__((returns_nonnull)) void *kr_duplicate(const void *memory, size_t count, size_t size);
// Passes on what another library's allocator returned, unless that is NULL.
__attribute__((returns_nonnull)) void *kr_require_memory(void *memory);

// For tdestroy, where the tree owns nothing.
static inline void kr_keep(KR_UNUSED void *memory) {
}

#define KR_NEW(type, count) ((type *)kr_allocate((count), sizeof(type)))

#endif
