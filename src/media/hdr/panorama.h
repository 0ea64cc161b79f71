// Reads panoramas of high dynamic range: Radiance (.hdr) and OpenEXR (.exr) files.
#ifndef KR_MEDIA_HDR_PANORAMA_H
#define KR_MEDIA_HDR_PANORAMA_H

#include "base/file.h"
#include "image/frame.h"

enum { KR_MAX_PANORAMA_PIXELS = 1 << 25 }; // 8192x4096, which takes 400 MB

// Sums over all the texels stay finite with this much light in each.
#define KR_MAX_PANORAMA_LIGHT 1e9F

// By the file's first bytes.
bool kr_panorama_is_hdr(kr_bytes bytes);

// `light` gets three linear channels, from 0 to KR_MAX_PANORAMA_LIGHT: a texel that is NaN,
// infinite or negative is mended, with a warning. `picture` gets the same under the filmic tone,
// for renderers of bytes. Either may be NULL. `pixels_left` is what remains of
// KR_MAX_TEXTURE_PIXELS.
bool kr_panorama_decode(kr_bytes bytes, const char *path, kr_place named_at, size_t pixels_left,
                        kr_log *log, kr_plane *light, kr_picture *picture);

#endif
