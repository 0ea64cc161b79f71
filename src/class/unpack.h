// Makes a working copy of a folder or a zip file. The copy holds only plain files and folders.
#ifndef KR_CLASS_UNPACK_H
#define KR_CLASS_UNPACK_H

#include "base/log.h"
#include "media/digest.h"

enum {
    KR_MAX_ENTRY_FILES = 20000, // with folders, and what is passed over
    KR_MAX_ENTRY_DEPTH = 32,    // of folders
    KR_MAX_ZIP_NESTING = 4
};

typedef struct {
    kr_text_list files;                // from the copy's folder, sorted; the caller releases them
    char digest[KR_DIGEST_DIGITS + 1]; // of their names and contents
    bool is_whole; // but for inner zip files that do not open, each of which gets an error
} kr_unpacked;

// `folder` is emptied first. A zip file inside becomes a folder of its own name. Hidden files and
// __MACOSX are passed over. A source that is any other file is copied alone.
kr_unpacked kr_unpack(const char *source, const char *folder, size_t most_bytes, kr_log *log);

bool kr_path_is_zip(const char *path);
// Whether a file of that name is hidden, or is what an archiver left.
bool kr_name_is_litter(const char *name);

#endif
