// An OpenGL 4.5 context with no display. Its library is loaded at run time, so that the ray
// tracer runs without it.
#ifndef KR_GL_CONTEXT_H
#define KR_GL_CONTEXT_H

#include "base/log.h"
#include "snapshot/settings.h"

typedef void (*kr_gl_function)(void);

typedef struct kr_gl_context kr_gl_context;

struct kr_gl_context {
    void *library; // never unloaded: drivers leave threads and exit handlers behind
    void *display, *handle;
    unsigned char pixel[4]; // OSMesa insists on a buffer of the caller's
    kr_gl_function (*find)(const char *name);
    void (*close)(kr_gl_context *context);
};

// Makes it current on this thread. The context must not move while it is open.
bool kr_gl_context_open(kr_gl_context *context, kr_gl_context_kind kind, size_t threads,
                        kr_log *log);
void kr_gl_context_close(kr_gl_context *context);

// For the kinds of context. They are given `library`, and return why they failed, or NULL.
const char *kr_gl_open_osmesa(kr_gl_context *context);
const char *kr_gl_open_egl(kr_gl_context *context);
kr_gl_function kr_gl_context_symbol(const kr_gl_context *context, const char *name);

#endif
