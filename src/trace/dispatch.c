// Picks the build of the kernel that this CPU runs best.
#include "trace/prepared.h"

#ifdef __x86_64__
static bool uses_avx2(const kr_trace_moment *moment) {
    return moment->settings.simd == KR_SIMD_AUTO && __builtin_cpu_supports("avx2") &&
           __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2");
}
#define BEST(moment, name)                                                                         \
    (uses_avx2(moment) ? kr_kernel_##name##_avx2 : kr_kernel_##name##_baseline)
#else
#define BEST(moment, name) kr_kernel_##name##_baseline
#endif

bool kr_trace_exposure(const kr_trace_moment *const *moments, size_t count, kr_rectangle tile,
                       kr_picture *picture) {
    return BEST(moments[0], draw_tile)(moments, count, tile, picture);
}

bool kr_trace_tile(const kr_trace_moment *moment, kr_rectangle tile, kr_picture *picture) {
    return kr_trace_exposure(&moment, 1, tile, picture);
}

void kr_trace_passes(const kr_trace_moment *moment, kr_rectangle tile, const kr_frame *frame) {
    BEST(moment, draw_passes)(moment, tile, frame);
}
