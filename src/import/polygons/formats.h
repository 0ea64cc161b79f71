// The readers of formats that hold only faces and their looks.
#ifndef KR_IMPORT_POLYGONS_FORMATS_H
#define KR_IMPORT_POLYGONS_FORMATS_H

#include "import/import.h"

void kr_obj_read(kr_import *import);
void kr_ply_read(kr_import *import);
void kr_stl_read(kr_import *import);

#endif
