// The bytes behind a glTF file's URIs and buffer views.
#ifndef KR_IMPORT_GLTF_BUFFER_H
#define KR_IMPORT_GLTF_BUFFER_H

#include "import/gltf/document.h"

bool kr_gltf_is_data_uri(const char *uri);
// Of the data URI in `holder`. The caller frees the bytes, which are NULL on failure.
kr_bytes kr_gltf_decode_data_uri(const kr_gltf *gltf, const cJSON *holder, const char *uri);
// The path of the file that a URI names, or NULL with no error. The caller frees it.
char *kr_gltf_find_file(const kr_gltf *gltf, const char *uri, kr_import_finder *find);

// The bytes of a buffer view, which `gltf` owns. They are NULL on failure, and if `view` is NULL.
kr_bytes kr_gltf_view_bytes(kr_gltf *gltf, const cJSON *view);

#endif
