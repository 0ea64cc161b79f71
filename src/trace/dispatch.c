// Picks the build of the kernel that this CPU runs best.
#include "trace/prepared.h"

bool kr_trace_tile(const kr_trace_frame *frame, kr_rectangle tile, kr_picture *picture) {
#ifdef __x86_64__
    if (frame->settings.simd == KR_SIMD_AUTO && __builtin_cpu_supports("avx2")) {
        return kr_kernel_draw_tile_avx2(frame, tile, picture);
    }
#endif
    return kr_kernel_draw_tile_baseline(frame, tile, picture);
}
