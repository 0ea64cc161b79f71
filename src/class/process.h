// Runs a program under limits, and collects its standard output.
#ifndef KR_CLASS_PROCESS_H
#define KR_CLASS_PROCESS_H

#include "base/monitor.h"
#include "base/text.h"

enum {
    KR_MAX_PROCESS_OUTPUT = 16 << 20, // bytes on standard output
    KR_MAX_PROCESS_FILE = 1 << 30     // bytes in any file that it writes
};

typedef struct {
    const char *program;
    char *const *arguments; // from its own name on; ends with NULL
    const char *folder;     // that it starts in
    double seconds;         // of wall time
    size_t memory;          // resident bytes
    size_t threads;         // that it may keep busy
    kr_monitor *monitor;    // may interrupt it
} kr_process_request;

typedef enum {
    KR_PROCESS_EXITED,      // `number` is its status
    KR_PROCESS_SIGNALLED,   // `number` is the signal, which was not ours
    KR_PROCESS_NOT_STARTED, // `number` is an errno
    KR_PROCESS_OUT_OF_TIME,
    KR_PROCESS_OUT_OF_MEMORY,
    KR_PROCESS_TOO_MUCH_OUTPUT,
    KR_PROCESS_INTERRUPTED
} kr_process_ending;

typedef struct {
    kr_process_ending ending;
    int number;
    char *output; // never NULL; the caller frees it
} kr_process_result;

// When it returns, the process and all that it started have been ended. Any thread may call it.
kr_process_result kr_process_run(const kr_process_request *request);

#endif
