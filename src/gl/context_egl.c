#include "gl/context.h"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

// The header's declaration gives the type; nothing is linked.
#define EGL(context, name) ((__typeof__(&(name)))(context)->find(#name))

static bool set_current(kr_gl_context *context, bool current) {
    return EGL(context, eglBindAPI)(EGL_OPENGL_API) &&
           EGL(context, eglMakeCurrent)(context->display, EGL_NO_SURFACE, EGL_NO_SURFACE,
                                        current ? context->handle : EGL_NO_CONTEXT);
}

static void close_egl(kr_gl_context *context) {
    set_current(context, false);
    if (context->handle) {
        EGL(context, eglDestroyContext)(context->display, context->handle);
    }
}

static bool open_display(kr_gl_context *context, EGLenum platform, void *native) {
    context->display = EGL(context, eglGetPlatformDisplay)(platform, native, NULL);
    return context->display && EGL(context, eglInitialize)(context->display, NULL, NULL);
}

// Drivers other than Mesa's may offer only devices.
static bool open_first_device(kr_gl_context *context) {
    PFNEGLQUERYDEVICESEXTPROC query =
        (PFNEGLQUERYDEVICESEXTPROC)context->find("eglQueryDevicesEXT");
    EGLDeviceEXT device = NULL;
    EGLint count = 0;
    return query && query(1, &device, &count) && count > 0 &&
           open_display(context, EGL_PLATFORM_DEVICE_EXT, device);
}

const char *kr_gl_open_egl(kr_gl_context *context) {
    static const EGLint attributes[] = {EGL_CONTEXT_MAJOR_VERSION,
                                        4,
                                        EGL_CONTEXT_MINOR_VERSION,
                                        5,
                                        EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                        EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                        EGL_NONE};
    context->find =
        (PFNEGLGETPROCADDRESSPROC)kr_shared_library_find(&context->library, "eglGetProcAddress");
    if (!context->find || !context->find("eglGetPlatformDisplay")) {
        return "the library is not EGL 1.5";
    }
    if (!open_display(context, EGL_PLATFORM_SURFACELESS_MESA, NULL) &&
        !open_first_device(context)) {
        return "it finds no driver";
    }
    context->set_current = set_current;
    context->close = close_egl;
    if (EGL(context, eglBindAPI)(EGL_OPENGL_API)) {
        context->handle = EGL(context, eglCreateContext)(context->display, EGL_NO_CONFIG_KHR,
                                                         EGL_NO_CONTEXT, attributes);
    }
    bool current = context->handle && set_current(context, true);
    return current ? NULL : "its driver offers no OpenGL 4.5";
}
