// Rays from the camera, with unit directions.
#ifndef KR_TRACE_KERNEL_CAMERA_H
#define KR_TRACE_KERNEL_CAMERA_H

#include "trace/kernel/kernel.h"

// Through (x, y), in pixels from the top left corner. `on_lens` is from the lens's middle, along
// the moment's `lens_right` and `lens_down`; NULL for a pinhole.
INLINE rays aim_rays(const kr_trace_moment *moment, floats x, floats y, const triples *on_lens) {
    triples aside = add_scaled(scale(splat3(moment->right), x - (float)moment->settings.width / 2),
                               splat3(moment->down), y - (float)moment->settings.height / 2);
    triples forward = splat3(moment->forward);
    rays packet =
        moment->orthographic ? (rays){aside, forward} : (rays){grey(splat(0)), add(forward, aside)};
    if (on_lens) {
        packet = (rays){add(packet.origin, *on_lens),
                        add_scaled(packet.direction, *on_lens, splat(-1 / moment->focus))};
    }
    if (on_lens || !moment->orthographic) {
        packet.direction = unit(packet.direction);
    }
    return packet;
}

#endif
