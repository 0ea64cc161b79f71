// Names the files that go beside the scene, and collects them.
#ifndef KR_EXPORT_FOLDER_H
#define KR_EXPORT_FOLDER_H

#include "export/export.h"

typedef struct {
    const kr_inputs *inputs; // may be NULL
    char *path, *stem;       // the folder's; and the scene's name, as one word
    char *old_scene;         // the text that the scene will replace, or NULL
    kr_export_files *files;
} kr_export_folder;

kr_export_folder kr_export_folder_open(const kr_export_request *request, kr_export_files *files);
void kr_export_folder_release(kr_export_folder *folder);

// Takes over the bytes, and returns the file's bare name, which lasts as long as the files do. It
// is the stem, `role` and `ending`, with a number if that would replace someone else's file.
const char *kr_export_folder_add(kr_export_folder *folder, const char *role, const char *ending,
                                 kr_bytes bytes);

// The name as one token of letters, digits and plain marks, for any course's parser. The caller
// frees it.
char *kr_export_word(const char *name);

// No bytes if the file cannot be read.
kr_bytes kr_export_read_quietly(const char *path);

#endif
