// A bake's records as bytes. docs/particles.md gives the layout.
#ifndef KR_SIM_BAKE_CODEC_H
#define KR_SIM_BAKE_CODEC_H

#include "sim/bake.h"

void kr_bake_encode(const kr_bake *bake, kr_text *bytes);
// Into a bake of the same systems. On failure that is left with nothing simulated.
bool kr_bake_decode(kr_bake *bake, const char *bytes, size_t size);

#endif
