// Loads libassimp, and serves it its files.
#include "format/import/assimp.h"

#include "base/file.h"
#include "base/path.h"
#include "format/encoding.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <dlfcn.h>
#include <string.h>
#include <strings.h>
#include <sys/resource.h>
#include <unistd.h>

// What the process may spend: so much, and more for each byte of the files. Compressed glTF needs
// the most.
#define LEAST_SECONDS 5.0
#define SECONDS_PER_BYTE 1e-6
#define LEAST_MEMORY 2e9
#define MEMORY_PER_BYTE 500.0

typedef struct {
    kr_import import;
    double memory_at_start, bytes_read;
    char *missing_materials; // the name of the first .mtl file that was not found
    bool has_materials;
} session;

typedef struct {
    struct aiFile calls;
    kr_bytes bytes;
    size_t position;
    bool owns_bytes;
} open_file;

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
    if (!import->parcel->error) {
        import->parcel->error = format_printable(format, values);
    }
    va_end(values);
}

void kr_import_warn(kr_import *import, const char *format, ...) {
    kr_text_list *warnings = &import->parcel->warnings;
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

static double measure_memory(void) {
    char text[32] = "";
    FILE *file = fopen("/proc/self/statm", "re");
    bool known = file && fgets(text, sizeof text, file);
    if (file) {
        (void)fclose(file);
    }
    return known ? (double)strtoull(text, NULL, 10) * (double)sysconf(_SC_PAGESIZE) : INFINITY;
}

static void set_limit(unsigned resource, double amount) {
    struct rlimit limit;
    if (getrlimit(resource, &limit) == 0 && amount < (double)limit.rlim_max) {
        limit.rlim_cur = (rlim_t)amount;
        (void)setrlimit(resource, &limit);
    }
}

static void allow_for(session *s, size_t bytes) {
    s->bytes_read += (double)bytes;
    set_limit(RLIMIT_CPU, LEAST_SECONDS + SECONDS_PER_BYTE * s->bytes_read);
    set_limit(RLIMIT_AS, s->memory_at_start + LEAST_MEMORY + MEMORY_PER_BYTE * s->bytes_read);
}

static size_t read_items(struct aiFile *calls, char *into, size_t size, size_t count) {
    open_file *file = (open_file *)calls;
    size_t available = size > 0 ? (file->bytes.size - file->position) / size : 0;
    count = count < available ? count : available;
    if (count > 0) {
        memcpy(into, file->bytes.data + file->position, size * count);
    }
    file->position += size * count;
    return count;
}

static size_t tell(struct aiFile *calls) {
    return ((open_file *)calls)->position;
}

static size_t tell_size(struct aiFile *calls) {
    return ((open_file *)calls)->bytes.size;
}

static enum aiReturn seek(struct aiFile *calls, size_t offset, enum aiOrigin origin) {
    open_file *file = (open_file *)calls;
    size_t start = origin == aiOrigin_SET ? 0 : file->position;
    size_t position = (origin == aiOrigin_END ? file->bytes.size : start) + offset;
    if (position > file->bytes.size) {
        return aiReturn_FAILURE;
    }
    file->position = position;
    return aiReturn_SUCCESS;
}

static bool read_companion(session *s, const char *name, kr_bytes *bytes) {
    kr_import *import = &s->import;
    kr_text_list *companions = &import->parcel->file.companions;
    char *path = kr_finder_find(&import->finder, name, (kr_place){import->source, KR_WHOLE_FILE});
    bool found = path && kr_file_read(path, KR_NOWHERE, import->finder.log, bytes);
    bool is_materials = strcasecmp(kr_path_ending(name), "mtl") == 0;
    s->has_materials |= found && is_materials;
    if (!found && is_materials && !s->missing_materials) {
        s->missing_materials = kr_text_format("%s", name);
    }
    bool is_new = found;
    for (size_t i = 0; i < companions->count && is_new; i++) {
        is_new = strcmp(companions->items[i], path) != 0;
    }
    if (is_new) {
        KR_PUSH(*companions, path);
        allow_for(s, bytes->size);
    } else {
        free(path);
    }
    return found;
}

static bool is_typed(const char *name) {
    return strcasecmp(kr_path_ending(name), "obj") == 0 ||
           strcasecmp(kr_path_ending(name), "mtl") == 0;
}

// After a byte-order mark the library would lose the first line, and it reads no UTF-16.
static void decode_text(const kr_import *import, open_file *file) {
    kr_bytes copy = {kr_duplicate(file->bytes.data, file->bytes.size + 1, 1), file->bytes.size};
    kr_source *text = kr_source_decode("", copy, KR_NOWHERE, import->finder.log);
    if (text) {
        free(file->owns_bytes ? file->bytes.data : NULL);
        file->bytes = (kr_bytes){text->text, text->length};
        file->owns_bytes = true;
        text->text = NULL;
        kr_source_destroy(text);
    }
}

// The library is told only the mesh's bare name, so other names come as the mesh spells them.
static struct aiFile *open_named(struct aiFileIO *io, const char *name, const char *mode) {
    session *s = (session *)io->UserData;
    const kr_source *source = s->import.source;
    open_file file = {
        {.ReadProc = read_items, .TellProc = tell, .FileSizeProc = tell_size, .SeekProc = seek},
        .bytes = {source->text, source->length},
        .owns_bytes = strcmp(name, kr_path_name(source->path)) != 0};
    if (mode[0] != 'r' || (file.owns_bytes && !read_companion(s, name, &file.bytes))) {
        return NULL;
    }
    if (is_typed(name)) {
        decode_text(&s->import, &file);
    }
    return kr_duplicate(&file, 1, sizeof file);
}

static void close_file(KR_UNUSED struct aiFileIO *io, struct aiFile *calls) {
    open_file *file = (open_file *)calls;
    if (file && file->owns_bytes) {
        free(file->bytes.data);
    }
    free(file);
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

static const struct aiScene *call_library(session *s) {
    const char *chosen = getenv("KEYRENDER_ASSIMP_LIBRARY");
    void *library = dlopen(chosen ? chosen : KR_ASSIMP_LIBRARY, RTLD_LAZY);
    __typeof__(aiImportFileEx) *aiImportFileEx_ = NULL;
    __typeof__(aiGetErrorString) *aiGetErrorString_ = NULL;
    __typeof__(aiAttachLogStream) *aiAttachLogStream_ = NULL;
    if (!FIND(library, aiImportFileEx) || !FIND(library, aiGetErrorString) ||
        !FIND(library, aiAttachLogStream)) {
        kr_import_fail(&s->import, "it needs libassimp; install libassimp5 (%s)", dlerror());
        return NULL;
    }
    aiAttachLogStream_(&(struct aiLogStream){hear, (char *)&s->import});
    struct aiFileIO io = {open_named, close_file, (char *)s};
    const struct aiScene *scene =
        aiImportFileEx_(kr_path_name(s->import.source->path), aiProcess_Triangulate, &io);
    if (!scene) {
        kr_import_fail(&s->import, "libassimp says: %s", aiGetErrorString_());
    }
    return scene;
}

static void ignore(KR_UNUSED const kr_diagnostic *diagnostic, KR_UNUSED void *context) {
}

void kr_assimp_import(const kr_source *source, const kr_finder *finder, kr_parcel *parcel) {
    kr_log quiet;
    kr_log_open(&quiet, (kr_reporter){ignore, NULL});
    session s = {{.source = source,
                  .finder = {finder->top_folder, finder->root, &quiet},
                  .parcel = parcel,
                  .is_gltf = strncasecmp(kr_path_ending(source->path), "gl", 2) == 0,
                  .is_obj = strcasecmp(kr_path_ending(source->path), "obj") == 0,
                  .is_stl = strcasecmp(kr_path_ending(source->path), "stl") == 0},
                 .memory_at_start = measure_memory()};
    set_limit(RLIMIT_CORE, 0);
    allow_for(&s, source->length);
    s.import.scene = call_library(&s);
    if (!s.import.scene) {
        return;
    }
    if (s.missing_materials && !s.has_materials) {
        kr_import_warn(&s.import, "cannot find '%s', so the mesh is grey", s.missing_materials);
    }
    kr_import_materials(&s.import);
    kr_import_nodes(&s.import);
    kr_import_motion(&s.import);
    if (parcel->file.module.triangles.count == 0) {
        kr_import_fail(&s.import, "it has no faces");
    }
}
