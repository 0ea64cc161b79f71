// A log whose messages assert_said can see.
#ifndef KR_TESTS_MEDIA_LOGGING_H
#define KR_TESTS_MEDIA_LOGGING_H

#include "support/support.h"

// Forgets what was said before. It lasts until the next call.
static inline kr_log *fresh_log(void) {
    static kr_log log;
    static bool is_open;
    if (is_open) {
        kr_log_close(&log);
    }
    kr_log_open(&log, collect_messages());
    is_open = true;
    return &log;
}

#endif
