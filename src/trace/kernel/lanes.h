// Vectors with one lane for each ray of a packet. This is the kernel's only CPU-specific file.
// Every operation is rounded as IEEE 754 says, so all builds give the same bits in a lane.
#ifndef KR_TRACE_KERNEL_LANES_H
#define KR_TRACE_KERNEL_LANES_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#if defined(__SSE2__)
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

#ifdef __AVX2__
#define LANES 8
#define KERNEL(name) kr_kernel_##name##_avx2
#define X86(operation) _mm256_##operation##_ps
#else
#define LANES 4
#define KERNEL(name) kr_kernel_##name##_baseline
#define X86(operation) _mm_##operation##_ps
#endif

// Inlining all of it takes the sanitizers minutes to compile.
#ifdef __SANITIZE_ADDRESS__
#define INLINE static inline
#else
#define INLINE static inline __attribute__((always_inline))
#endif

typedef float floats __attribute__((vector_size(4 * LANES)));
typedef int32_t ints __attribute__((vector_size(4 * LANES)));
typedef uint32_t words __attribute__((vector_size(4 * LANES)));
typedef ints mask; // all ones or all zeros in each lane

INLINE floats splat(float value) {
    return value - (floats){0};
}

INLINE ints splat_int(int32_t value) {
    return value + (ints){0};
}

INLINE floats load_floats(const float *values) {
    floats loaded;
    memcpy(&loaded, values, sizeof loaded);
    return loaded;
}

// Four floats from each lane's row, from `start` on.
INLINE void load_columns(const float *const rows[LANES], size_t start, floats columns[4]) {
    floats r[4];
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
#if LANES == 8
        r[i] = _mm256_loadu2_m128(rows[i + 4] + start, rows[i] + start);
#else
        r[i] = load_floats(rows[i] + start);
#endif
    }
#if LANES == 8
#define LOW_PAIRS(a, b) __builtin_shufflevector(a, b, 0, 8, 1, 9, 4, 12, 5, 13)
#define HIGH_PAIRS(a, b) __builtin_shufflevector(a, b, 2, 10, 3, 11, 6, 14, 7, 15)
#else
#define LOW_PAIRS(a, b) __builtin_shufflevector(a, b, 0, 4, 1, 5)
#define HIGH_PAIRS(a, b) __builtin_shufflevector(a, b, 2, 6, 3, 7)
#endif
    columns[0] = LOW_PAIRS(LOW_PAIRS(r[0], r[2]), LOW_PAIRS(r[1], r[3]));
    columns[1] = HIGH_PAIRS(LOW_PAIRS(r[0], r[2]), LOW_PAIRS(r[1], r[3]));
    columns[2] = LOW_PAIRS(HIGH_PAIRS(r[0], r[2]), HIGH_PAIRS(r[1], r[3]));
    columns[3] = HIGH_PAIRS(HIGH_PAIRS(r[0], r[2]), HIGH_PAIRS(r[1], r[3]));
}

INLINE ints lane_numbers(void) {
    return (ints) {
        0, 1, 2, 3,
#if LANES == 8
            4, 5, 6, 7
#endif
    };
}

INLINE floats to_floats(ints values) {
    return __builtin_convertvector(values, floats);
}

// Truncates. The values must be in range.
INLINE ints to_ints(floats values) {
    return __builtin_convertvector(values, ints);
}

INLINE floats pick(mask first, floats a, floats b) {
#ifdef __AVX2__
    return _mm256_blendv_ps(b, a, (floats)first);
#else
    return (floats)((first & (ints)a) | (~first & (ints)b));
#endif
}

INLINE ints pick_int(mask first, ints a, ints b) {
    return (ints)pick(first, (floats)a, (floats)b);
}

// Zero in the other lanes.
INLINE floats keep(mask kept, floats values) {
    return (floats)(kept & (ints)values);
}

// NaN in the chosen lanes, so that minimum and maximum pass over them.
INLINE floats spoil(mask spoiled, floats values) {
#ifdef __SSE2__
    return X86(or)((floats)spoiled, values); // GCC would make a slower blend of it
#else
    return (floats)(spoiled | (ints)values);
#endif
}

// The one operation that builds round differently: only for tests that are widened anyway.
INLINE floats roughly_multiply_add(floats a, floats b, floats c) {
#ifdef __FMA__
    return X86(fmadd)(a, b, c);
#else
    return a * b + c;
#endif
}

// Both give `b` where either is NaN.
INLINE floats minimum(floats a, floats b) {
#ifdef __SSE2__
    return X86(min)(a, b);
#else
    return pick(a < b, a, b);
#endif
}

INLINE floats maximum(floats a, floats b) {
#ifdef __SSE2__
    return X86(max)(a, b);
#else
    return pick(a > b, a, b);
#endif
}

INLINE floats square_root(floats values) {
#if defined(__SSE2__)
    return X86(sqrt)(values);
#elif defined(__aarch64__)
    return vsqrtq_f32(values);
#else
    for (int lane = 0; lane < LANES; lane++) {
        values[lane] = sqrtf(values[lane]);
    }
    return values;
#endif
}

// Bit i is lane i.
INLINE unsigned lane_bits(mask lanes) {
#if defined(__SSE2__)
    return (unsigned)X86(movemask)((floats)lanes);
#elif defined(__aarch64__)
    return (unsigned)vaddvq_s32(lanes & (ints){1, 2, 4, 8});
#else
    return (unsigned)((lanes[0] & 1) | (lanes[1] & 2) | (lanes[2] & 4) | (lanes[3] & 8));
#endif
}

INLINE bool any(mask lanes) {
    return lane_bits(lanes) != 0;
}

// There must be one.
INLINE int first_lane(mask lanes) {
    return __builtin_ctz(lane_bits(lanes));
}

#define FOR_EACH_LANE(lane, lanes)                                                                 \
    for (unsigned bits_ = lane_bits(lanes), (lane) = 0;                                            \
         bits_ && ((lane) = (unsigned)__builtin_ctz(bits_), true); bits_ &= bits_ - 1)

// The largest of the lanes, in all of them.
INLINE floats largest_lane(floats v) {
#if LANES == 8
    v = maximum(v, __builtin_shufflevector(v, v, 4, 5, 6, 7, 0, 1, 2, 3));
    v = maximum(v, __builtin_shufflevector(v, v, 2, 3, 0, 1, 6, 7, 4, 5));
    return maximum(v, __builtin_shufflevector(v, v, 1, 0, 3, 2, 5, 4, 7, 6));
#else
    v = maximum(v, __builtin_shufflevector(v, v, 2, 3, 0, 1));
    return maximum(v, __builtin_shufflevector(v, v, 1, 0, 3, 2));
#endif
}

INLINE floats smallest_lane(floats values) {
    return -largest_lane(-values);
}

INLINE floats magnitude(floats values) {
    return (floats)((ints)values & INT32_MAX);
}

// Negated where `signs` is negative.
INLINE floats flip_by(floats values, floats signs) {
    return (floats)((ints)values ^ ((ints)signs & INT32_MIN));
}

// NaN gives 0.
INLINE floats clamp_unit(floats values) {
    return minimum(maximum(values, splat(0)), splat(1));
}

#endif
