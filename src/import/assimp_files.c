// Serves libassimp its files, and allows it time and memory by their size.
#include "base/path.h"
#include "format/encoding.h"
#include "import/assimp.h"
#include "import/mtl_notes.h"

#include <assimp/cfileio.h>
#include <ctype.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

// What the process may spend: so much, and more for each byte of the files. Compressed glTF needs
// the most.
#define LEAST_SECONDS 5.0
#define SECONDS_PER_BYTE 1e-6
#define LEAST_MEMORY 2e9
#define MEMORY_PER_BYTE 500.0

typedef struct {
    struct aiFile calls;
    kr_bytes bytes;
    size_t position;
    bool owns_bytes;
} open_file;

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

static void allow_for(kr_import *import, size_t bytes) {
    import->bytes_read += (double)bytes;
    set_limit(RLIMIT_CPU, LEAST_SECONDS + SECONDS_PER_BYTE * import->bytes_read);
    set_limit(RLIMIT_AS,
              import->memory_at_start + LEAST_MEMORY + MEMORY_PER_BYTE * import->bytes_read);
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

// Of a URI, in place.
static void decode_escapes(char *name) {
    char *to = name;
    for (const char *from = name; *from; to++) {
        if (from[0] == '%' && isxdigit((unsigned char)from[1]) &&
            isxdigit((unsigned char)from[2])) {
            *to = (char)strtol((char[]){from[1], from[2], '\0'}, NULL, 16);
            from += 3;
        } else {
            *to = *from++;
        }
    }
    *to = '\0';
}

char *kr_import_find(const kr_import *import, const char *name, const char *named_in) {
    kr_place place = {&(kr_source){.path = (char *)named_in}, KR_WHOLE_FILE};
    char *decoded = kr_text_format("%s", name);
    decode_escapes(decoded);
    char *path = import->is_gltf ? kr_finder_find(&import->finder, decoded, place) : NULL;
    free(decoded);
    return path ? path : kr_finder_find(&import->finder, name, place);
}

// Returns its path, which the message keeps, or NULL.
static const char *read_companion(kr_import *import, const char *name, kr_bytes *bytes) {
    kr_text_list *companions = &import->message->file.companions;
    char *path = kr_import_find(import, name, import->source->path);
    if (!path || !kr_file_read(path, KR_NOWHERE, import->finder.log, bytes)) {
        free(path);
        return NULL;
    }
    for (size_t i = 0; i < companions->count; i++) {
        if (strcmp(companions->items[i], path) == 0) {
            free(path);
            return companions->items[i];
        }
    }
    KR_PUSH(*companions, path);
    allow_for(import, bytes->size);
    return path;
}

bool kr_import_read_file(kr_import *import, const char *name, kr_bytes *bytes) {
    return read_companion(import, name, bytes) != NULL;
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
    kr_import *import = (kr_import *)io->UserData;
    const kr_source *source = import->source;
    open_file file = {
        {.ReadProc = read_items, .TellProc = tell, .FileSizeProc = tell_size, .SeekProc = seek},
        .bytes = {source->text, source->length},
        .owns_bytes = strcmp(name, kr_path_name(source->path)) != 0};
    bool is_materials = import->is_obj && file.owns_bytes;
    const char *path = file.owns_bytes ? read_companion(import, name, &file.bytes) : source->path;
    if (!path && is_materials && !import->missing_materials) {
        import->missing_materials = kr_text_format("%s", name);
    }
    if (!path || mode[0] != 'r') {
        return NULL;
    }
    if (import->is_obj) {
        decode_text(import, &file);
    }
    if (is_materials) {
        kr_mtl_notes_add(&import->mtl_notes, path, file.bytes.data);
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

struct aiFileIO kr_import_serve_files(kr_import *import) {
    import->memory_at_start = measure_memory();
    set_limit(RLIMIT_CORE, 0);
    allow_for(import, import->source->length);
    return (struct aiFileIO){open_named, close_file, (char *)import};
}
