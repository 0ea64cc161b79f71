// Picks the build of the kernel that this CPU runs best.
#include "trace/prepared.h"

typedef struct {
    const char *name;
    kr_trace_kernel *draw_tile;
} kernel_build;

static kernel_build choose_kernel(KR_UNUSED const kr_draw_settings *settings) {
#ifdef __x86_64__
    if (settings->simd == KR_SIMD_AUTO && __builtin_cpu_supports("avx2")) {
        return (kernel_build){"avx2", kr_kernel_draw_tile_avx2};
    }
#endif
    return (kernel_build){"baseline", kr_kernel_draw_tile_baseline};
}

const char *kr_trace_instruction_set(const kr_draw_settings *settings) {
    return choose_kernel(settings).name;
}

bool kr_trace_tile(const kr_trace_frame *frame, kr_rectangle tile, kr_picture *picture) {
    return choose_kernel(&frame->settings).draw_tile(frame, tile, picture);
}
