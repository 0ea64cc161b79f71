// The statements of an .mtl file that name pictures.
#ifndef KR_IMPORT_POLYGONS_MTL_MAPS_H
#define KR_IMPORT_POLYGONS_MTL_MAPS_H

#include "import/polygons/words.h"

// Reads the rest of a statement: its options, and a file's name. If that file cannot be used, warns
// and leaves the material as it is. A bump map that holds normals becomes a normal map;
// `bump_kinds` remembers that by path, so that each picture is looked at once.
void kr_mtl_read_map(kr_words *words, kr_map_kind kind, kr_name_index *bump_kinds,
                     kr_material *material);

#endif
