// The files that loading read or looked for. Outputs must spare them, and their contents decide
// whether stored frames are current.
#ifndef KR_BASE_INPUTS_H
#define KR_BASE_INPUTS_H

#include "base/array.h"
#include "base/file.h"

typedef struct {
    char *path;
    bool exists;
    kr_file_id id;       // if it exists; likewise the next two, as they were when first noted
    int64_t size;        // in bytes
    int64_t modified_ns; // since 1970
    size_t index;        // in the list of files
} kr_input;

// A zeroed one is empty.
typedef struct {
    KR_ARRAY(kr_input *) files; // each path once, in the order first noted
    KR_ARRAY(size_t) uses;      // indices of files: one for each time that a name led to a file
    void *by_path, *by_id;      // search.h trees
} kr_inputs;

// These three do nothing if `inputs` is NULL. The first lists a file, but not as a use.
void kr_inputs_note(kr_inputs *inputs, const char *path);
void kr_inputs_note_read(kr_inputs *inputs, const char *path);
void kr_inputs_note_missing(kr_inputs *inputs, const char *path);
// Lists the files of `more`, without their uses.
void kr_inputs_add_all(kr_inputs *inputs, const kr_inputs *more);
void kr_inputs_release(kr_inputs *inputs);

// By its path as it was noted, or NULL.
const kr_input *kr_inputs_find(const kr_inputs *inputs, const char *path);
// Whether the path is one of the files that were read, under any name.
bool kr_inputs_include(const kr_inputs *inputs, const char *path);
// Whether the file has been written, replaced, removed or created since it was noted.
bool kr_input_has_changed(const kr_input *input);

#endif
