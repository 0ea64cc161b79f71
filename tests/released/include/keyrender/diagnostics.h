// How libkeyrender says what went wrong. It never prints and never exits.
#ifndef KR_KEYRENDER_DIAGNOSTICS_H
#define KR_KEYRENDER_DIAGNOSTICS_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#define KR_API __attribute__((visibility("default")))

// The errors equal the program's exit statuses.
typedef enum {
    KR_OK = 0,
    KR_ERROR_USAGE = 2,  // an option is wrong, or asks for something that is not installed
    KR_ERROR_INPUT = 3,  // a file is wrong, or a limit was passed
    KR_ERROR_OUTPUT = 4, // an output could not be written
    KR_INTERRUPTED = 128
} kr_status;

typedef enum { KR_NOTE, KR_WARNING, KR_ERROR } kr_severity;

typedef struct {
    const char *file; // NULL if no file is concerned
    size_t line;      // from 1; 0 if the whole file is concerned
    size_t column;    // from 1, in characters
} kr_location;

// All text is printable UTF-8, and lives only as long as the callback runs.
typedef struct {
    kr_severity severity;
    const char *message;
    kr_location location;
    const char *excerpt;              // the source line, cut if long; NULL if there is none
    size_t caret;                     // characters of the excerpt before the fault
    const kr_location *included_from; // innermost first
    size_t include_depth;
} kr_diagnostic;

// Called from any of the library's threads, one call at a time. `report` may be NULL.
typedef struct {
    void (*report)(const kr_diagnostic *diagnostic, void *context);
    void *context;
} kr_reporter;

// A diagnostic as compiler-style lines, or as one JSON object. The caller frees the text.
KR_API char *kr_diagnostic_to_text(const kr_diagnostic *diagnostic);
KR_API char *kr_diagnostic_to_json(const kr_diagnostic *diagnostic);

// Any text as a JSON string, with its quotes. The caller frees it.
KR_API char *kr_text_to_json(const char *text);

// The name that `word` is most likely a slip for, or NULL. `names` ends with NULL.
KR_API const char *kr_nearest_name(const char *word, const char *const *names);

// Sets what runs when memory runs out. It must not return; the default aborts.
KR_API void kr_on_out_of_memory(void (*handler)(void));

#ifdef __cplusplus
}
#endif

#endif
