// Picks the build of the kernel that this CPU runs best.
#include "trace/prepared.h"

bool kr_trace_exposure(const kr_trace_moment *const *moments, size_t count, kr_rectangle tile,
                       kr_picture *picture) {
    return KR_BEST_KERNEL(&moments[0]->settings, draw_tile)(moments, count, tile, picture);
}

bool kr_trace_tile(const kr_trace_moment *moment, kr_rectangle tile, kr_picture *picture) {
    return kr_trace_exposure(&moment, 1, tile, picture);
}

void kr_trace_passes(const kr_trace_moment *moment, kr_rectangle tile, const kr_frame *frame) {
    KR_BEST_KERNEL(&moment->settings, draw_passes)(moment, tile, frame);
}
