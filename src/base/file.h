// Reading input files.
#ifndef KR_BASE_FILE_H
#define KR_BASE_FILE_H

#include "base/log.h"

typedef struct {
    char *data; // a NUL follows the last byte; the caller frees it
    size_t size;
} kr_bytes;

// For a file that another library will open: whether it is there, and regular.
bool kr_file_check(const char *path, kr_place named_at, kr_log *log);

// Reads a regular file whole. Devices and pipes are refused, since they may never end.
bool kr_file_read(const char *path, kr_place named_at, kr_log *log, kr_bytes *bytes);

// Likewise, but reports nothing. Its data is NULL on failure.
kr_bytes kr_file_read_quietly(const char *path);

// Equal for all the names of one file.
typedef struct {
    uint64_t device, inode;
} kr_file_id;

bool kr_file_identify(const char *path, kr_file_id *id);

static inline bool kr_file_id_equal(kr_file_id a, kr_file_id b) {
    return a.device == b.device && a.inode == b.inode;
}

#endif
