// The built-in denoiser: an edge-avoiding a-trous wavelet filter that is steered by each pixel's
// variance. See Dammertz et al., "Edge-Avoiding A-Trous Wavelet Transform for fast Global
// Illumination Filtering" (2010), and Schied et al., "Spatiotemporal Variance-Guided Filtering"
// (2017), of which this is the spatial part.
#ifndef KR_DISPLAY_GUIDED_FILTER_H
#define KR_DISPLAY_GUIDED_FILTER_H

#include "snapshot/settings.h"

// It changes when the filter's pixels do, so that old frames are not mixed with new ones.
#define KR_GUIDED_FILTER_VERSION "2"

// Fills the colours of `clean`, which is like the frame's light. The light and guides must be
// finite. A pixel's result depends on its surroundings alone, and not on `threads` or `simd`.
void kr_guided_filter_apply(const kr_frame *frame, size_t threads, kr_simd simd,
                            const kr_plane *clean);

#endif
