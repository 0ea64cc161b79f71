// Low-discrepancy samples: the first two dimensions of Sobol's sequence, shuffled and scrambled
// afresh for each use (Burley, "Practical Hash-based Owen Scrambling", 2020). Neighbouring pixels
// take neighbouring runs of one sequence, in Z order, which makes their errors cancel (Ahmed and
// Wonka 2020). Nothing depends on the frame, so what stands still does not flicker.
#ifndef KR_TRACE_PATH_KERNEL_SOBOL_H
#define KR_TRACE_PATH_KERNEL_SOBOL_H

#include "trace/kernel/triples.h"

// A square of this many pixels a side shares one sequence.
enum { SEQUENCE_SIDE = 64 };

#define BELOW_ONE 0x1.fffffep-1F

typedef struct {
    words reversed_index, seed;
} sobol_points;

// Each in [0, 1).
typedef struct {
    floats u, v;
} fractions;

INLINE words reverse_bits(words x) {
#ifdef __AVX2__
    const __m256i nibbles = _mm256_setr_epi8(0, 8, 4, 12, 2, 10, 6, 14, 1, 9, 5, 13, 3, 11, 7, 15,
                                             0, 8, 4, 12, 2, 10, 6, 14, 1, 9, 5, 13, 3, 11, 7, 15);
    const __m256i bytes = _mm256_setr_epi8(3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12, 3,
                                           2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12);
    x = (words)_mm256_shuffle_epi8((__m256i)x, bytes);
    return (words)_mm256_shuffle_epi8(nibbles, (__m256i)(x & 0x0F0F0F0F)) << 4 |
           (words)_mm256_shuffle_epi8(nibbles, (__m256i)(x >> 4 & 0x0F0F0F0F));
#else
    x = x << 16 | x >> 16;
    x = (x & 0x00FF00FF) << 8 | (x >> 8 & 0x00FF00FF);
    x = (x & 0x0F0F0F0F) << 4 | (x >> 4 & 0x0F0F0F0F);
    x = (x & 0x33333333) << 2 | (x >> 2 & 0x33333333);
    return (x & 0x55555555) << 1 | (x >> 1 & 0x55555555);
#endif
}

// Each bit is flipped or not, by the seed and the bits below it (Laine and Karras 2011).
INLINE words scramble(words x, words seed) {
    x ^= x * 0x3D20ADEAU;
    x = (x + seed) * (seed >> 16 | 1);
    x ^= x * 0x05526C56U;
    return x ^ x * 0x53A22864U;
}

INLINE floats fraction_of(words bits) {
    return to_floats((ints)(bits >> 8)) * 0x1p-24F;
}

// MurmurHash3's last step.
INLINE uint32_t mix_bits(uint32_t bits) {
    bits = (bits ^ bits >> 16) * 0x85EBCA6BU;
    bits = (bits ^ bits >> 13) * 0xC2B2AE35U;
    return bits ^ bits >> 16;
}

// Different values of `use` give points that have nothing to do with each other.
INLINE fractions draw_fractions(const sobol_points *points, uint32_t use) {
    words index =
        reverse_bits(scramble(points->reversed_index, points->seed ^ mix_bits(3 * use + 1)));
    words second = index ^ (index >> 1 & 0x55555555); // times Pascal's triangle, modulo 2
    second ^= second >> 2 & 0x33333333;
    second ^= second >> 4 & 0x0F0F0F0F;
    second ^= second >> 8 & 0x00FF00FF;
    second ^= second >> 16;
    return (fractions){
        fraction_of(reverse_bits(scramble(index, points->seed ^ mix_bits(3 * use + 2)))),
        fraction_of(reverse_bits(scramble(second, points->seed ^ mix_bits(3 * use + 3))))};
}

// A fraction that has chosen the range from `start`, of this `size`, is as good as new once it is
// stretched.
INLINE floats stretch(floats fraction, floats start, floats size) {
    return minimum(maximum((fraction - start) / size, splat(0)), splat(BELOW_ONE));
}

// On the unit circle in the xy plane.
INLINE triples circle_point(floats turns) {
    floats x = sine_of_turns(turns - 0.25F);
    floats y = sine_of_turns(turns - 0.5F);
    floats shrink = 1.5F - 0.5F * (x * x + y * y); // the sines are a little off
    return (triples){x * shrink, y * shrink, splat(0)};
}

#endif
