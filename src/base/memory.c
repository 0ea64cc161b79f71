#include "base/memory.h"

#include <keyrender/diagnostics.h>

#include <stdint.h>
#include <string.h>

enum { CACHE_LINE = 64 };

static void (*out_of_memory_handler)(void) = abort;

void kr_on_out_of_memory(void (*handler)(void)) {
    out_of_memory_handler = handler ? handler : abort;
}

void *kr_require_memory(void *memory) {
    if (!memory) {
        out_of_memory_handler();
        abort();
    }
    return memory;
}

void *kr_allocate(size_t count, size_t size) {
    return kr_require_memory(calloc(count ? count : 1, size));
}

void *kr_reallocate(void *memory, size_t count, size_t size) {
    return kr_require_memory(reallocarray(memory, count ? count : 1, size));
}

void *kr_duplicate(const void *memory, size_t count, size_t size) {
    void *copy = kr_reallocate(NULL, count, size);
    return count > 0 ? memcpy(copy, memory, count * size) : copy;
}

void *kr_allocate_aligned(size_t count, size_t size) {
    if (count > (SIZE_MAX - CACHE_LINE) / size) {
        return kr_require_memory(NULL);
    }
    size_t lines = count * size / CACHE_LINE + 1;
    return kr_require_memory(aligned_alloc(CACHE_LINE, lines * CACHE_LINE));
}
