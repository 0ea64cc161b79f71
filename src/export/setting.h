// The camera, the lights and the background, as they are at time 0.
#ifndef KR_EXPORT_SETTING_H
#define KR_EXPORT_SETTING_H

#include "export/export.h"

// The directives that open the file. Warns of what the dialect cannot hold. The caller frees them.
char *kr_export_setting(const kr_export_request *request, kr_dialect dialect,
                        const kr_snapshot *first);

// A perspective camera that sees nearly what this one does.
kr_camera kr_export_camera(const kr_snapshot *snapshot);

#endif
