// Reads Radiance's RGBE pictures (.hdr): Ward, "Real Pixels", Graphics Gems II.
// stb_image is not used, since Debian 12's never returns from a file that is cut off.
#ifndef KR_MEDIA_HDR_RADIANCE_H
#define KR_MEDIA_HDR_RADIANCE_H

#include "base/file.h"
#include "media/hdr/reading.h"

bool kr_radiance_has_signature(kr_bytes bytes);

// Gives three channels. On failure `light` is left empty.
kr_hdr_result kr_radiance_read(kr_bytes bytes, kr_hdr_reading *reading, kr_plane *light);

#endif
