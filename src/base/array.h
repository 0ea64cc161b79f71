// Growable arrays. A zeroed one is empty; free(array.items) releases it.
#ifndef KR_BASE_ARRAY_H
#define KR_BASE_ARRAY_H

#include "base/memory.h"

#define KR_ARRAY(type)                                                                             \
    struct {                                                                                       \
        type *items; /* NOLINT(bugprone-macro-parentheses): a type takes none */                   \
        size_t count, capacity;                                                                    \
    }

static inline void *kr_array_make_room(void *items, size_t count, size_t *capacity, size_t size) {
    if (items && count < *capacity) {
        return items;
    }
    *capacity = count + count / 2 + (size > 256 ? 1 : 8); // a scene may have many short arrays
    return kr_reallocate(items, *capacity, size);
}

// The value is computed after the array has moved, and before its count grows.
#define KR_PUSH(array, ...)                                                                        \
    ((array).items = kr_array_make_room((array).items, (array).count, &(array).capacity,           \
                                        sizeof(__typeof__(*(array).items))),                       \
     (array).items[(array).count] = (__VA_ARGS__), (void)(array).count++)

#define KR_LAST(array) ((array).items[(array).count - 1])

#endif
