// Loads libassimp, and runs the steps of an import.
#include "import/assimp.h"

#include "base/path.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <dlfcn.h>
#include <string.h>
#include <strings.h>

static char *format_printable(const char *format, va_list values)
    __attribute__((format(printf, 1, 0)));

static char *format_printable(const char *format, va_list values) {
    enum { LONGEST = 300 };
    char *text = kr_text_format_list(format, values);
    char *printable = kr_text_printable(text, strnlen(text, LONGEST));
    free(text);
    return printable;
}

void kr_import_fail(kr_import *import, const char *format, ...) {
    va_list values;
    va_start(values, format);
    if (!import->message->error) {
        import->message->error = format_printable(format, values);
    }
    va_end(values);
}

void kr_import_warn(kr_import *import, const char *format, ...) {
    kr_text_list *warnings = &import->message->warnings;
    va_list values;
    va_start(values, format);
    char *text = format_printable(format, values);
    va_end(values);
    bool is_new = warnings->count <= KR_MOST_OF_A_KIND;
    for (size_t i = 0; i < warnings->count; i++) {
        is_new &= strcmp(warnings->items[i], text) != 0;
    }
    if (is_new) {
        KR_PUSH(*warnings, text);
    } else {
        free(text);
    }
}

// The library leaves out some faulty parts and only logs that.
// NOLINTNEXTLINE(readability-non-const-parameter): the library sets the type
static void hear(const char *message, char *context) {
    if (strstr(message, "out-of-range indices")) {
        kr_import_warn((kr_import *)context,
                       "faces that name vertices which do not exist are left out");
    }
}

#define FIND(library, name) find_function(library, #name, &name##_, sizeof name##_)

static bool find_function(void *library, const char *name, void *function, size_t size) {
    void *symbol = library ? dlsym(library, name) : NULL;
    memcpy(function, &symbol, size);
    return symbol != NULL;
}

static const struct aiScene *call_library(kr_import *import) {
    const char *chosen = getenv("KEYRENDER_ASSIMP_LIBRARY");
    void *library = dlopen(chosen ? chosen : KR_ASSIMP_LIBRARY, RTLD_LAZY);
    __typeof__(aiImportFileEx) *aiImportFileEx_ = NULL;
    __typeof__(aiGetErrorString) *aiGetErrorString_ = NULL;
    __typeof__(aiAttachLogStream) *aiAttachLogStream_ = NULL;
    if (!FIND(library, aiImportFileEx) || !FIND(library, aiGetErrorString) ||
        !FIND(library, aiAttachLogStream)) {
        kr_import_fail(import, "it needs libassimp; install libassimp5 (%s)", dlerror());
        return NULL;
    }
    aiAttachLogStream_(&(struct aiLogStream){hear, (char *)import});
    struct aiFileIO io = kr_import_serve_files(import);
    const struct aiScene *scene =
        aiImportFileEx_(kr_path_name(import->source->path), aiProcess_Triangulate, &io);
    if (!scene) {
        kr_import_fail(import, "libassimp says: %s", aiGetErrorString_());
    }
    return scene;
}

static void ignore(KR_UNUSED const kr_diagnostic *diagnostic, KR_UNUSED void *context) {
}

void kr_assimp_import(const kr_source *source, const kr_finder *finder, kr_wrap wrap,
                      kr_message *message) {
    kr_log quiet;
    kr_log_open(&quiet, (kr_reporter){ignore, NULL});
    kr_import import = {
        .source = source,
        .finder = {.top_folder = finder->top_folder, .root = finder->root, .log = &quiet},
        .wrap = wrap,
        .message = message,
        .is_gltf = strncasecmp(kr_path_ending(source->path), "gl", 2) == 0,
        .is_obj = strcasecmp(kr_path_ending(source->path), "obj") == 0,
        .is_stl = strcasecmp(kr_path_ending(source->path), "stl") == 0};
    import.scene = call_library(&import);
    if (!import.scene) {
        return;
    }
    kr_import_materials(&import);
    kr_import_nodes(&import);
    if (import.is_gltf && !message->error) {
        kr_import_motion(&import);
    }
    if (message->file.module.triangles.count == 0) {
        kr_import_fail(&import, "it has no faces");
    }
}
