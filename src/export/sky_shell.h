// A glowing shell round the whole film, which stands in for a sky, or for a background colour in
// dialect C. It is clear as well, so that the sun still gets in.
#ifndef KR_EXPORT_SKY_SHELL_H
#define KR_EXPORT_SKY_SHELL_H

#include "export/export.h"
#include "geom/surface.h"

typedef struct {
    kr_surface surface;   // empty if none is needed. Its material is numbered after the snapshot's
    kr_material material; // its texture is numbered after the scene's
    kr_picture picture;   // that texture; it has no pixels for a plain colour
} kr_sky_shell;

static inline bool kr_export_has_sky(const kr_snapshot *snapshot) {
    return snapshot->sky.has_zenith || snapshot->sky.picture;
}

kr_sky_shell kr_sky_shell_create(const kr_export_request *request, kr_dialect dialect,
                                 const kr_snapshot *first, kr_vec3 eye);
void kr_sky_shell_release(kr_sky_shell *sky_shell);

#endif
