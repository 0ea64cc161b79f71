#include "base/log.h"

#include <string.h>

const char *const kr_severity_names[] = {"note", "warning", "error"};

void kr_log_open(kr_log *log, kr_reporter reporter) {
    *log = (kr_log){.reporter = reporter, .fallback_place = KR_NOWHERE};
    pthread_mutex_init(&log->lock, NULL);
}

static char *printable(const char *text) {
    return text ? kr_text_printable(text, strlen(text)) : NULL;
}

// The released kr_diagnostic has no room for its code, so that is kept beside it.
typedef struct {
    const kr_diagnostic *diagnostic;
    const char *code;
} delivery;

static _Thread_local delivery current;

const char *kr_diagnostic_code(const kr_diagnostic *diagnostic) {
    return diagnostic == current.diagnostic ? current.code : NULL;
}

static void deliver(const kr_log *log, kr_severity severity, const char *code, kr_place place,
                    const char *message) {
    if (!log->reporter.report) {
        return;
    }
    KR_ARRAY(kr_location) chain = {0};
    kr_text_list owned = {0};
    for (kr_place link = place; link.source; link = link.source->included_from) {
        KR_PUSH(owned, printable(link.source->path));
        KR_PUSH(chain, kr_place_locate(link));
        KR_LAST(chain).file = KR_LAST(owned);
    }
    kr_diagnostic diagnostic = {.severity = severity};
    if (chain.count > 0) {
        diagnostic.location = chain.items[0];
        diagnostic.included_from = chain.items + 1;
        diagnostic.include_depth = chain.count - 1;
    }
    KR_PUSH(owned, printable(message));
    diagnostic.message = KR_LAST(owned);
    KR_PUSH(owned, kr_place_excerpt(place, &diagnostic.caret));
    diagnostic.excerpt = KR_LAST(owned);
    delivery outer = current; // a reporter may report to another log
    current = (delivery){&diagnostic, code};
    log->reporter.report(&diagnostic, log->reporter.context);
    current = outer;
    kr_text_list_release(&owned);
    free(chain.items);
}

static size_t count_kind(kr_log *log, kr_severity severity, const char *format) {
    for (size_t i = 0; i < log->kinds.count; i++) {
        if (log->kinds.items[i].format == format) {
            return ++log->kinds.items[i].count;
        }
    }
    KR_PUSH(log->kinds, (kr_log_kind){format, severity, 1});
    return 1;
}

static bool is_muted(const kr_log *log, const char *code) {
    for (size_t i = 0; log->muted && i < log->muted->count; i++) {
        if (strcmp(log->muted->items[i], code) == 0) {
            return true;
        }
    }
    return false;
}

__attribute__((format(printf, 5, 0))) static void report(kr_log *log, kr_severity severity,
                                                         const char *code, kr_place place,
                                                         const char *format, va_list values) {
    if (severity != KR_ERROR && is_muted(log, code)) {
        return;
    }
    pthread_mutex_lock(&log->lock);
    log->errors += severity == KR_ERROR;
    log->warnings += severity == KR_WARNING;
    if (count_kind(log, severity, format) <= KR_MOST_OF_A_KIND) {
        char *message = kr_text_format_list(format, values);
        deliver(log, severity, code, place.source ? place : log->fallback_place, message);
        free(message);
    }
    pthread_mutex_unlock(&log->lock);
}

#define DEFINE_REPORTER(name, severity)                                                            \
    void name(kr_log *log, const char *code, kr_place place, const char *format, ...) {            \
        va_list values;                                                                            \
        va_start(values, format);                                                                  \
        report(log, severity, code, place, format, values);                                        \
        va_end(values);                                                                            \
    }

DEFINE_REPORTER(kr_log_error, KR_ERROR)
DEFINE_REPORTER(kr_log_warning, KR_WARNING)
DEFINE_REPORTER(kr_log_note, KR_NOTE)

void kr_log_flush(kr_log *log) {
    size_t held_back[KR_ERROR + 1] = {0};
    for (size_t i = 0; i < log->kinds.count; i++) {
        const kr_log_kind *kind = &log->kinds.items[i];
        held_back[kind->severity] +=
            kind->count > KR_MOST_OF_A_KIND ? kind->count - KR_MOST_OF_A_KIND : 0;
    }
    log->kinds.count = 0;
    size_t errors = held_back[KR_ERROR];
    size_t warnings = held_back[KR_WARNING];
    if (errors + warnings > 0) {
        char *message = kr_text_format("not shown: %zu more error%s and %zu more warning%s of the "
                                       "kinds above",
                                       errors, kr_plural(errors), warnings, kr_plural(warnings));
        deliver(log, KR_NOTE, "not-shown", KR_NOWHERE, message);
        free(message);
    }
}

kr_status kr_log_judge(kr_log *log, bool is_strict) {
    kr_log_flush(log);
    if (!is_strict || log->warnings == 0) {
        return KR_OK;
    }
    kr_log_error(log, "strict", KR_NOWHERE, "--strict allows no warnings, and there %s %zu",
                 log->warnings == 1 ? "is" : "are", log->warnings);
    return KR_ERROR_INPUT;
}

bool kr_log_has_warnings(kr_log *log) {
    pthread_mutex_lock(&log->lock);
    bool has_any = log->warnings > 0;
    pthread_mutex_unlock(&log->lock);
    return has_any;
}

void kr_log_close(kr_log *log) {
    kr_log_flush(log);
    free(log->kinds.items);
    pthread_mutex_destroy(&log->lock);
}
