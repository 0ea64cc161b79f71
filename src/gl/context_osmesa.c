#include "gl/context.h"

#include <GL/glcorearb.h>

// From GL/osmesa.h, which Mesa 25.1 removed.
enum {
    OSMESA_FORMAT = 0x22,
    OSMESA_PROFILE = 0x33,
    OSMESA_CORE_PROFILE = 0x34,
    OSMESA_CONTEXT_MAJOR_VERSION = 0x36,
    OSMESA_CONTEXT_MINOR_VERSION = 0x37
};

typedef void *create_function(const int *attributes, void *shared);
typedef GLboolean make_current_function(void *context, void *buffer, GLenum type, GLsizei width,
                                        GLsizei height);
typedef void destroy_function(void *context);
typedef kr_library_function find_function(const char *name);

static make_current_function *find_make_current(const kr_gl_context *context) {
    return (make_current_function *)kr_shared_library_find(&context->library, "OSMesaMakeCurrent");
}

static bool set_current(kr_gl_context *context, bool current) {
    if (!current) {
        return find_make_current(context)(NULL, NULL, 0, 0, 0);
    }
    return find_make_current(context)(context->handle, context->pixel, GL_UNSIGNED_BYTE, 1, 1);
}

static void close_osmesa(kr_gl_context *context) {
    ((destroy_function *)kr_shared_library_find(&context->library, "OSMesaDestroyContext"))(
        context->handle);
}

const char *kr_gl_open_osmesa(kr_gl_context *context) {
    static const int attributes[] = {OSMESA_FORMAT,
                                     GL_RGBA,
                                     OSMESA_PROFILE,
                                     OSMESA_CORE_PROFILE,
                                     OSMESA_CONTEXT_MAJOR_VERSION,
                                     4,
                                     OSMESA_CONTEXT_MINOR_VERSION,
                                     5,
                                     0};
    create_function *create =
        (create_function *)kr_shared_library_find(&context->library, "OSMesaCreateContextAttribs");
    context->find =
        (find_function *)kr_shared_library_find(&context->library, "OSMesaGetProcAddress");
    if (!create || !find_make_current(context) || !context->find) {
        return "the library is not OSMesa";
    }
    context->handle = create(attributes, NULL);
    if (!context->handle) {
        return "it offers no OpenGL 4.5";
    }
    context->set_current = set_current;
    context->close = close_osmesa;
    return set_current(context, true) ? NULL : "its context cannot be used";
}
