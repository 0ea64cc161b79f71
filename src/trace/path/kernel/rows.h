// Moves structs of floats between memory, where each lane has its own, and vectors.
#ifndef KR_TRACE_PATH_KERNEL_ROWS_H
#define KR_TRACE_PATH_KERNEL_ROWS_H

#include "trace/kernel/triples.h"

typedef float four_floats __attribute__((vector_size(16)));

// Each lane's struct.
typedef struct {
    const float *of[LANES];
} rows;

// Four floats that follow each other in a row: usually a vector or a colour, and one more.
typedef struct {
    triples xyz;
    floats w;
} columns;

// Every lane's index must be within the array, whose items have `size` bytes.
INLINE rows find_rows(const void *array, size_t size, ints indices) {
    rows found;
#pragma GCC unroll 8
    for (int lane = 0; lane < LANES; lane++) {
        found.of[lane] = (const float *)((const char *)array + (uint32_t)indices[lane] * size);
    }
    return found;
}

// `offset` is in bytes.
INLINE columns read_columns(const rows *from, size_t offset) {
    floats four[4];
    load_columns(from->of, offset / sizeof(float), four);
    return (columns){{four[0], four[1], four[2]}, four[3]};
}

#define COLUMNS(from, type, member) read_columns(from, offsetof(type, member))

// The reverse of read_columns, whose shuffles undo themselves.
INLINE void write_columns(const rows *to, size_t offset, triples xyz, floats w) {
    floats own[] = {LOW_PAIRS(LOW_PAIRS(xyz.x, xyz.z), LOW_PAIRS(xyz.y, w)),
                    HIGH_PAIRS(LOW_PAIRS(xyz.x, xyz.z), LOW_PAIRS(xyz.y, w)),
                    LOW_PAIRS(HIGH_PAIRS(xyz.x, xyz.z), HIGH_PAIRS(xyz.y, w)),
                    HIGH_PAIRS(HIGH_PAIRS(xyz.x, xyz.z), HIGH_PAIRS(xyz.y, w))};
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        four_floats low = __builtin_shufflevector(own[i], own[i], 0, 1, 2, 3);
        memcpy((char *)to->of[i] + offset, &low, sizeof low);
#if LANES == 8
        four_floats high = __builtin_shufflevector(own[i], own[i], 4, 5, 6, 7);
        memcpy((char *)to->of[i + 4] + offset, &high, sizeof high);
#endif
    }
}

#endif
