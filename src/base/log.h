// Where problems go. Whoever finds one reports it once; callers pass only a status up.
#ifndef KR_BASE_LOG_H
#define KR_BASE_LOG_H

#include "base/array.h"
#include "base/source.h"
#include "base/text.h"

#include <pthread.h>

// Further messages of a kind are only counted, so they need no costly hints.
enum { KR_MOST_OF_A_KIND = 25 };

// Indexed by kr_severity.
extern const char *const kr_severity_names[];

typedef struct {
    const char *format; // messages with one format string are of one kind
    kr_severity severity;
    size_t count;
} kr_log_kind;

// Any thread may report.
typedef struct {
    kr_reporter reporter;
    size_t errors, warnings;
    const kr_text_list *muted; // codes of warnings and notes to drop; borrowed. May be NULL
    kr_place fallback_place;   // for problems that have no place of their own
    KR_ARRAY(kr_log_kind) kinds;
    pthread_mutex_t lock;
} kr_log;

void kr_log_open(kr_log *log, kr_reporter reporter);
// Says how many repeats of a message were held back.
void kr_log_flush(kr_log *log);
// Flushes the log. If `is_strict` and there have been warnings, reports that and fails.
kr_status kr_log_judge(kr_log *log, bool is_strict);
// Safe while other threads report.
bool kr_log_has_warnings(kr_log *log);
void kr_log_close(kr_log *log);

// `code` names the kind of problem for scripts, and never changes; docs/diagnostics.md lists them.
KR_PRINTF(4)
void kr_log_error(kr_log *log, const char *code, kr_place place, const char *format, ...);
KR_PRINTF(4)
void kr_log_warning(kr_log *log, const char *code, kr_place place, const char *format, ...);
KR_PRINTF(4)
void kr_log_note(kr_log *log, const char *code, kr_place place, const char *format, ...);

#endif
