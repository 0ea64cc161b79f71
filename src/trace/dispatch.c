// Picks the build of the kernel that this CPU runs best.
#include "trace/prepared.h"

bool kr_trace_exposure(const kr_trace_moment *const *moments, size_t count, kr_rectangle tile,
                       kr_picture *picture) {
#ifdef __x86_64__
    if (moments[0]->settings.simd == KR_SIMD_AUTO && __builtin_cpu_supports("avx2") &&
        __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2")) {
        return kr_kernel_draw_tile_avx2(moments, count, tile, picture);
    }
#endif
    return kr_kernel_draw_tile_baseline(moments, count, tile, picture);
}

bool kr_trace_tile(const kr_trace_moment *frame, kr_rectangle tile, kr_picture *picture) {
    return kr_trace_exposure(&frame, 1, tile, picture);
}
