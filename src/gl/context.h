// An OpenGL 4.5 context with no display. Its library is loaded at run time, so that the ray
// tracer runs without it.
#ifndef KR_GL_CONTEXT_H
#define KR_GL_CONTEXT_H

#include "base/log.h"
#include "base/shared_library.h"
#include "snapshot/settings.h"

typedef struct kr_gl_context kr_gl_context;

struct kr_gl_context {
    kr_shared_library library;
    void *display, *handle;
    unsigned char pixel[4]; // OSMesa insists on a buffer of the caller's
    kr_library_function (*find)(const char *name);
    // On this thread, or else on none, so that any thread may take it next.
    bool (*set_current)(kr_gl_context *context, bool current);
    void (*close)(kr_gl_context *context);
};

// Makes it current on this thread. The context must not move while it is open.
bool kr_gl_context_open(kr_gl_context *context, kr_gl_context_kind kind, size_t threads,
                        kr_log *log);
void kr_gl_context_close(kr_gl_context *context);

// For the kinds of context. They are given `library`, and return why they failed, or NULL.
const char *kr_gl_open_osmesa(kr_gl_context *context);
const char *kr_gl_open_egl(kr_gl_context *context);

#endif
