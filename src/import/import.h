// What the readers of all model formats share: the result, diagnostics, and access to other files.
#ifndef KR_IMPORT_IMPORT_H
#define KR_IMPORT_IMPORT_H

#include "base/name_index.h"
#include "import/mesh_reader.h"

enum {
    KR_MAX_MODEL_TRIANGLES = 100000000, // in its meshes, each counted once
    KR_MAX_MODEL_FILES = 20000,         // names that are looked up for one model
    KR_MAX_NAME_BYTES = 1023            // a longer name of a joint, material or clip is cut
};

typedef struct {
    const kr_source *source; // the model's bytes
    const kr_finder *finder;
    kr_mesh_file *file;
    bool has_failed;
    size_t bytes_read;   // of the model and of the files that it names
    size_t names_sought; // see KR_MAX_MODEL_FILES
    size_t triangle_count;
    kr_name_index textures_by_path;
    kr_text_list left_out, warnings;
    kr_log silent_log;
} kr_import;

// Starts `file` as a prototype with its root alone.
void kr_import_open(kr_import *import, const kr_source *source, const kr_finder *finder,
                    kr_mesh_file *file);
// Reports what was left out, and returns whether the model was read.
bool kr_import_close(kr_import *import);

static inline kr_place kr_import_place(const kr_import *import) {
    return (kr_place){import->source, KR_WHOLE_FILE};
}

// The reporter of a log whose messages go nowhere.
void kr_import_ignore(const kr_diagnostic *diagnostic, void *context);

// Only the first error is reported. Both return false.
KR_PRINTF(2) bool kr_import_fail(kr_import *import, const char *format, ...);
KR_PRINTF(4)
bool kr_import_fail_at(kr_import *import, const char *code, kr_place place, const char *format,
                       ...);
// Each text is reported once.
KR_PRINTF(3) void kr_import_warn(kr_import *import, const char *code, const char *format, ...);
// Adds a phrase, such as "points and lines", to the one warning of all that is left out.
KR_PRINTF(2) void kr_import_leave_out(kr_import *import, const char *format, ...);

// Counts triangles against the limit, before they are made.
bool kr_import_count_triangles(kr_import *import, size_t count);

// The model's bytes as UTF-8 text, or NULL with an error. The caller destroys it.
kr_source *kr_import_decode(kr_import *import);
// A printable copy of a name, cut to KR_MAX_NAME_BYTES. The caller frees it.
char *kr_import_copy_name(const char *name, size_t length);

// The path of a file that the one at `named_in` names, or NULL with no error. The caller frees it.
char *kr_import_find(kr_import *import, const char *name, const char *named_in);
// Likewise, but pictures are often moved: it also looks in the folder textures/.
char *kr_import_find_picture(kr_import *import, const char *name, const char *named_in);
typedef char *kr_import_finder(kr_import *import, const char *name, const char *named_in);

// Reads a file that was found, which then counts as an input. Failure is an error.
bool kr_import_read_file(kr_import *import, const char *path, kr_bytes *bytes);
// Adds a picture that was found to the prototype's textures, and returns its number. Takes the
// path.
int32_t kr_import_add_texture(kr_import *import, char *path);
// Whether a picture's ending is of a kind that is decoded. If not, it is noted as left out.
bool kr_import_can_decode(kr_import *import, const char *path);
// Warns of a picture that was not found.
void kr_import_miss_texture(kr_import *import, const char *name);

#endif
