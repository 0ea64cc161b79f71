// libkeyrender: check, render and show a whole class's entries.
#ifndef KR_KEYRENDER_CLASS_H
#define KR_KEYRENDER_CLASS_H

#include <keyrender/keyrender.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    const char *program; // the absolute path of keyrender itself, which runs each entry
    const char *folder;  // each folder or zip file in it is an entry
    // As each entry is done; may be NULL. It is called from any thread, one call at a time, with
    // the observer's context. `is_kept` means that an earlier run's results still hold.
    void (*finished)(const char *entry, size_t done, size_t count, bool is_kept, void *context);
} kr_class_request;

typedef struct {
    size_t entries, kept;
    size_t ok, warnings, errors; // scenes, by their status
} kr_class_result;

// Writes a table, a report, a page, a sheet and a reel to the folder "out". The observer's progress
// is the reel's. An entry's fault is recorded there and is no error, except under "strict".
// `*result` is zeros unless those files are whole.
KR_API kr_status kr_class(kr_class_request request, const kr_options *options, kr_reporter reporter,
                          kr_observer observer, kr_class_result *result);

#ifdef __cplusplus
}
#endif

#endif
