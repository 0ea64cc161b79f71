// IEEE 754 half precision, in which EXR frames hold their light.
#ifndef KR_DISPLAY_HALF_H
#define KR_DISPLAY_HALF_H

#include <stdint.h>
#include <string.h>

// The nearest half-precision number to one in 0..KR_MAX_LIGHT; ties go to even.
static inline float kr_half_round(float value) {
    // Adding a power of two that is 13 bits larger pushes the excess bits out of the mantissa.
    enum { EXPONENT = 0x7F800000, LEAST_NORMAL = 0x38800000, EXCESS = 13 << 23 };
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    bits &= EXPONENT;
    bits = (bits > LEAST_NORMAL ? bits : LEAST_NORMAL) + EXCESS;
    float large;
    memcpy(&large, &bits, sizeof large);
    return (value + large) - large;
}

static inline float kr_half_to_float(uint16_t half) {
    uint32_t bits = (half & 0x7FFFU) << 13;
    if ((half & 0x7C00U) == 0x7C00U) {
        bits |= 0x7F800000U; // infinity or NaN
    }
    float value;
    memcpy(&value, &bits, sizeof value);
    return value * (half & 0x8000U ? -0x1p112F : 0x1p112F); // mends the exponent's bias
}

#endif
