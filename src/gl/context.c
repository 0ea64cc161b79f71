#include "gl/context.h"

#include <stdio.h>

typedef struct {
    kr_gl_context_kind kind;
    const char *name, *library, *variable, *packages;
    const char *(*open)(kr_gl_context *context);
} provider;

static const provider providers[] = {
    {KR_GL_OSMESA, "OSMesa", "libOSMesa.so.8", "KEYRENDER_OSMESA_LIBRARY", "libosmesa6",
     kr_gl_open_osmesa},
    {KR_GL_EGL, "EGL", "libEGL.so.1", "KEYRENDER_EGL_LIBRARY", "libegl1 and libgl1-mesa-dri",
     kr_gl_open_egl},
};

// Mesa's software driver takes its thread count from the environment alone.
static void limit_driver_threads(size_t threads) {
    char count[24];
    (void)snprintf(count, sizeof count, "%zu", threads > 1 ? threads : 0);
    setenv("LP_NUM_THREADS", count, 0);
}

bool kr_gl_context_open(kr_gl_context *context, kr_gl_context_kind kind, size_t threads,
                        kr_log *log) {
    limit_driver_threads(threads);
    kr_text reasons = {0};
    for (size_t i = 0; i < KR_COUNT(providers); i++) {
        const provider *p = &providers[i];
        if (kind != KR_GL_AUTO && kind != p->kind) {
            continue;
        }
        *context = (kr_gl_context){.library = kr_shared_library_open(p->library, p->variable)};
        const char *fault = context->library.handle ? p->open(context) : context->library.fault;
        if (!fault) {
            free(reasons.bytes);
            return true;
        }
        kr_text_append(&reasons, "; for %s, install %s (%s)", p->name, p->packages, fault);
        kr_gl_context_close(context);
    }
    char *text = kr_text_take(&reasons);
    kr_log_error(log, "opengl", KR_NOWHERE, "--renderer gl has no OpenGL to draw with%s", text);
    free(text);
    return false;
}

void kr_gl_context_close(kr_gl_context *context) {
    if (context->close) {
        context->close(context);
    }
    *context = (kr_gl_context){0};
}
