// Builds a GLB file in memory. That is the form in which models pass to and from the helper.
#ifndef KR_IMPORT_GLTF_WRITER_H
#define KR_IMPORT_GLTF_WRITER_H

#include "base/file.h"
#include "format/json.h"

typedef struct {
    cJSON *root;
    kr_text binary;
    size_t view_count, accessor_count;
} kr_glb;

kr_glb kr_glb_start(void);
// Releases `glb`. The caller frees the bytes.
kr_bytes kr_glb_finish(kr_glb *glb);

// The member of that name, which is added if it is not there.
cJSON *kr_glb_object(cJSON *parent, const char *key);
cJSON *kr_glb_array(cJSON *parent, const char *key);
// Adds an empty object to that array, and returns it.
cJSON *kr_glb_append(cJSON *parent, const char *key);
void kr_glb_append_number(cJSON *parent, const char *key, double number);
void kr_glb_append_text(cJSON *parent, const char *key, const char *text);
void kr_glb_set_text(cJSON *parent, const char *key, const char *text);
void kr_glb_set_number(cJSON *parent, const char *key, double number);
void kr_glb_set_index(cJSON *parent, const char *key, size_t index);
void kr_glb_set_numbers(cJSON *parent, const char *key, const double *numbers, int count);

// These return the index of what they add.
size_t kr_glb_add_view(kr_glb *glb, const void *bytes, size_t size);
// Components have 4 bytes each, and `width` is 1 to 4, or 16. With NULL for `components`, it has no
// data, and may be of any type.
size_t kr_glb_add_accessor(kr_glb *glb, const void *components, size_t type, size_t count,
                           size_t width);

#endif
