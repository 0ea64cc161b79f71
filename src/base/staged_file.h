// Output files that appear under their name only when they are whole.
#ifndef KR_BASE_STAGED_FILE_H
#define KR_BASE_STAGED_FILE_H

#include "base/log.h"

typedef struct {
    char *path;
    char *staging_path; // hidden, beside `path`, so that renaming is atomic
    int descriptor;
    struct kr_unfinished *listed; // for kr_abandon_outputs
} kr_staged_file;

// Creates missing folders. On success, end with commit or discard.
bool kr_staged_file_open(kr_staged_file *file, const char *path, kr_log *log);
bool kr_staged_file_append(kr_staged_file *file, const void *bytes, size_t size, kr_log *log);
bool kr_staged_file_commit(kr_staged_file *file, kr_log *log);
void kr_staged_file_discard(kr_staged_file *file);

// All the steps at once.
bool kr_staged_file_write(const char *path, const void *bytes, size_t size, kr_log *log);

#endif
