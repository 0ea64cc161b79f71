// The mipmaps of the assets' textures. Each is made at its first use, since a renderer reads only
// some of a model's maps. Any thread may ask.
#ifndef KR_TRACE_TEXTURES_H
#define KR_TRACE_TEXTURES_H

#include "image/mipmap.h"
#include "snapshot/snapshot.h"

typedef struct kr_trace_textures kr_trace_textures;

// Borrows the assets.
kr_trace_textures *kr_trace_textures_create(const kr_assets *assets);
void kr_trace_textures_destroy(kr_trace_textures *textures);

// A decoded one takes the colours for sRGB, and averages them as light.
const kr_mipmap *kr_trace_textures_get(kr_trace_textures *textures, int32_t index, bool decoded);

// kr_srgb_encode within 0..1, from a table, to a twentieth of a level.
float kr_trace_textures_encode(const kr_trace_textures *textures, float light);

#endif
