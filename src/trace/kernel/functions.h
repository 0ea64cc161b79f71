// Powers and angles in lanes. libm's are slower, and differ between CPUs.
#ifndef KR_TRACE_KERNEL_FUNCTIONS_H
#define KR_TRACE_KERNEL_FUNCTIONS_H

#include "trace/kernel/lanes.h"

INLINE floats power_of_two(floats exponent) {
    floats scaled = minimum(maximum(exponent, splat(-60)), splat(60));
    ints whole = to_ints(scaled + 64.5F) - 64;
    floats x = (scaled - to_floats(whole)) * 0.6931472F;
    floats series = 1 + x * (1 + x * (0.5F + x * (0.1666667F + x * (0.0419167F + x * 0.0083333F))));
    return series * (floats)((whole + 127) << 23);
}

// For positive bases, to about six digits.
INLINE floats power(floats base, floats exponent) {
    ints octave = (ints)((words)base - 0x3F3504F3) >> 23; // the constant is the bits of sqrt(1/2)
    floats mantissa = (floats)((words)base - ((words)octave << 23));
    floats s = (mantissa - 1) / (mantissa + 1);
    floats s2 = s * s;
    floats log2 = to_floats(octave) +
                  s * (2.8853901F + s2 * (0.9617967F + s2 * (0.5770780F + s2 * 0.4121986F)));
    return power_of_two(log2 * exponent);
}

// The sine of -0.75..0.75 turns, to about four digits.
INLINE floats sine_of_turns(floats turns) {
    floats x = flip_by(splat(1), turns) * minimum(magnitude(turns), 0.5F - magnitude(turns));
    floats x2 = x * x;
    return x * (6.2812681F + x2 * (-41.094489F + x2 * 73.576096F));
}

// atan2 in turns, to about six digits.
INLINE floats turns_towards(floats y, floats x) {
    floats larger = maximum(maximum(magnitude(x), magnitude(y)), splat(1e-30F));
    floats t = minimum(magnitude(x), magnitude(y)) / larger;
    floats s = t * t;
    floats turns =
        0.15915494F * t *
        (0.99997726F +
         s * (-0.33262347F +
              s * (0.19354346F + s * (-0.11643287F + s * (0.05265332F - s * 0.01172120F)))));
    turns = pick(magnitude(y) > magnitude(x), 0.25F - turns, turns);
    return flip_by(pick(x < 0, 0.5F - turns, turns), y);
}

#endif
