#include "media/pango.h"

#include <pthread.h>

#define LIBRARY "libpangocairo-1.0.so.0"

kr_pango_functions kr_pango;
static kr_shared_library library;

static void load(void) {
    library = kr_shared_library_open(LIBRARY, NULL);
#define BIND(name) KR_BIND_FUNCTION(&library, kr_pango, name);
    KR_PANGO_FUNCTIONS(BIND)
#undef BIND
}

bool kr_pango_start(kr_place needed_at, kr_log *log) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    if (!kr_shared_library_is_whole(&library)) {
        kr_log_error(log, "not-installed", needed_at,
                     "text needs %s; install libpangocairo-1.0-0 (%s)", LIBRARY, library.fault);
        return false;
    }
    return true;
}
