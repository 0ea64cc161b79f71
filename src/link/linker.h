// Loads a scene with all the files that it names.
#ifndef KR_LINK_LINKER_H
#define KR_LINK_LINKER_H

#include "link/request.h"
#include "shot/script.h"

// The scene starts empty, but for the script's source. The script is bound to it. Textures are
// found, but not decoded. Release the scene even on failure.
bool kr_link(kr_link_request request, kr_log *log, kr_scene *scene, kr_script *script);

#endif
