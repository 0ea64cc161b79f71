// The process reads one model and ends, so it does not trouble to free what it needs until then.
#include "import/helper/server.h"

#include "base/limits.h"
#include "base/path.h"
#include "format/encoding.h"
#include "import/bytes.h"
#include "import/helper/convert.h"
#include "import/import.h"

#include <assimp/cfileio.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <signal.h>
#include <stdio.h>
#include <strings.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sysexits.h>
#include <unistd.h>

typedef struct {
    char *name;
    kr_bytes bytes; // NULL if there is no such file
} known_file;

typedef struct {
    kr_connection connection;
    kr_converter converter;
    KR_ARRAY(known_file) files; // the model is first
    double memory_at_start, bytes_received;
} server;

typedef struct {
    struct aiFile calls;
    kr_bytes bytes;
    size_t position;
} open_file;

static _Noreturn void give_up(void) {
    _exit(EXIT_FAILURE);
}

// Of address space, in bytes. Sanitizers reserve terabytes of it.
static double measure_memory(void) {
    char text[32] = "";
    FILE *file = fopen("/proc/self/statm", "re");
    bool known = file && fgets(text, sizeof text, file);
    if (file) {
        (void)fclose(file);
    }
    return known ? (double)strtoull(text, NULL, 10) * (double)sysconf(_SC_PAGESIZE) : 0;
}

static void set_limit(unsigned resource, double amount) {
    struct rlimit limit;
    if (getrlimit(resource, &limit) == 0 && amount < (double)limit.rlim_max) {
        limit.rlim_cur = (rlim_t)amount;
        (void)setrlimit(resource, &limit);
    }
}

static void allow_for(server *s, size_t bytes) {
    s->bytes_received += (double)bytes;
    set_limit(RLIMIT_CPU, KR_HELPER_LEAST_SECONDS + KR_HELPER_SECONDS_PER_BYTE * s->bytes_received);
    set_limit(RLIMIT_AS, s->memory_at_start + KR_HELPER_LEAST_MEMORY +
                             KR_HELPER_MEMORY_PER_BYTE * s->bytes_received);
}

static kr_bytes receive_file(server *s, const char *name) {
    kr_message message;
    if (!kr_message_receive(&s->connection, &message)) {
        give_up();
    }
    known_file file = {.name = kr_text_format("%s", name)};
    if (message.kind == KR_MESSAGE_FILE) {
        file.bytes = message.bytes;
    }
    KR_PUSH(s->files, file);
    allow_for(s, file.bytes.size);
    return file.bytes;
}

// The library opens a file several times over, but keyrender is asked for it once.
static kr_bytes fetch_file(server *s, const char *name) {
    for (size_t i = 0; i < s->files.count; i++) {
        if (strcmp(s->files.items[i].name, name) == 0) {
            return s->files.items[i].bytes;
        }
    }
    if (!kr_message_send(&s->connection, KR_MESSAGE_REQUEST, name, strlen(name))) {
        give_up();
    }
    return receive_file(s, name);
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

// The library is told only the model's bare name, so other names come as the model spells them.
static struct aiFile *open_named(struct aiFileIO *io, const char *name, const char *mode) {
    open_file file = {.calls = {.ReadProc = read_items,
                                .TellProc = tell,
                                .FileSizeProc = tell_size,
                                .SeekProc = seek},
                      .bytes = mode[0] == 'r' ? fetch_file((server *)io->UserData, name)
                                              : (kr_bytes){0}};
    return file.bytes.data ? kr_duplicate(&file, 1, sizeof file) : NULL;
}

static void close_file(KR_UNUSED struct aiFileIO *io, struct aiFile *calls) {
    free(calls);
}

// The library leaves out some faulty parts and only logs that.
// NOLINTNEXTLINE(readability-non-const-parameter): the library sets the type
static void hear(const char *message, char *context) {
    if (strstr(message, "out-of-range indices")) {
        kr_convert_leave_out((kr_converter *)context, "faces that name vertices which it lacks");
    }
}

static _Noreturn void finish(server *s, kr_message_kind kind, const char *bytes, size_t size) {
    _exit(kr_message_send(&s->connection, kind, bytes, size) ? EXIT_SUCCESS : EXIT_FAILURE);
}

static _Noreturn void fail(server *s, const char *reason, const char *detail) {
    char *text = kr_text_format("%s%.1000s", reason, detail);
    finish(s, KR_MESSAGE_ERROR, text, strlen(text));
}

// The library's own words for a lost file are often beside the point.
static _Noreturn void explain_failure(server *s, const char *said) {
    for (size_t i = 0; i < s->files.count; i++) {
        if (!s->files.items[i].bytes.data) {
            fail(s, "cannot find ", kr_text_format("'%s'", s->files.items[i].name));
        }
    }
    fail(s, "libassimp says: ", said);
}

static void load_library(server *s, kr_assimp *assimp) {
    kr_shared_library library =
        kr_shared_library_open(KR_ASSIMP_LIBRARY, "KEYRENDER_ASSIMP_LIBRARY");
#define BIND(name) KR_BIND_FUNCTION(&library, *assimp, name);
    KR_ASSIMP_FUNCTIONS(BIND)
#undef BIND
    if (!kr_shared_library_is_whole(&library)) {
        fail(s, "it needs libassimp; install libassimp5: ", library.fault);
    }
}

static const struct aiScene *read_scene(server *s, const kr_assimp *assimp, const char *name) {
    struct aiPropertyStore *settings = assimp->aiCreatePropertyStore();
    // Else a model that has only clips gets a made-up mesh.
    assimp->aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    // Else a joint that a clip holds still is left out of it, and keeps another clip's pose.
    assimp->aiSetImportPropertyInteger(settings,
                                       AI_CONFIG_IMPORT_FBX_OPTIMIZE_EMPTY_ANIMATION_CURVES, 0);
    assimp->aiAttachLogStream(&(struct aiLogStream){hear, (char *)&s->converter});
    struct aiFileIO io = {open_named, close_file, (char *)s};
    return assimp->aiImportFileExWithProperties(name, aiProcess_Triangulate, &io, settings);
}

static kr_convert_format find_format(const char *name) {
    if (strcasecmp(kr_path_ending(name), "fbx") == 0) {
        return KR_CONVERT_FBX;
    }
    return strcasecmp(kr_path_ending(name), "dae") == 0 ? KR_CONVERT_COLLADA : KR_CONVERT_GLTF;
}

static kr_bytes decode_if_utf16(kr_bytes text) {
    uint64_t mark = text.size >= 2 ? kr_little_endian(text.data, 2) : 0;
    if (mark != 0xFEFF && mark != 0xFFFE) {
        return text;
    }
    kr_log silent;
    kr_log_open(&silent, (kr_reporter){kr_import_ignore, NULL});
    kr_bytes copy = {kr_text_copy(text.data, text.size), text.size};
    const kr_source *decoded = kr_source_decode("", copy, KR_NOWHERE, &silent);
    return decoded ? (kr_bytes){decoded->text, decoded->length} : text;
}

// libassimp 5.2 reads no UTF-16, and no blank before the first number of a list. It takes a skin's
// bind shape matrix for zero unless one is given, so each gets the identity, which its own
// replaces.
static kr_bytes tidy_collada(kr_bytes file) {
    static const char skin[] = "<skin ";
    kr_text text = {0};
    for (const char *at = decode_if_utf16(file).data; *at; at += strspn(at, " \t\r\n")) {
        size_t length = strcspn(at, ">");
        length += at[length] == '>';
        kr_text_append_bytes(&text, at, length);
        if (strncmp(at, skin, sizeof skin - 1) == 0) {
            kr_text_append(&text, "<bind_shape_matrix>1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1"
                                  "</bind_shape_matrix>");
        }
        at += length;
    }
    return text.bytes ? (kr_bytes){text.bytes, text.length} : file;
}

void kr_helper_serve(void) {
    struct stat input;
    if (fstat(STDIN_FILENO, &input) != 0 || !S_ISSOCK(input.st_mode)) {
        (void)fputs("keyrender starts this program to read models; it has no other use\n", stderr);
        _exit(EX_USAGE);
    }
    (void)prctl(PR_SET_PDEATHSIG, SIGKILL);
    kr_on_out_of_memory(give_up);
    set_limit(RLIMIT_CORE, 0);
    kr_assimp assimp;
    server s = {.connection = {STDIN_FILENO, INFINITY}, .memory_at_start = measure_memory()};
    s.converter = (kr_converter){.assimp = &assimp, .connection = &s.connection};
    kr_message name;
    if (!kr_message_receive(&s.connection, &name)) {
        give_up();
    }
    receive_file(&s, name.bytes.data);
    load_library(&s, &assimp);
    s.converter.format = find_format(name.bytes.data);
    if (s.converter.format == KR_CONVERT_COLLADA) {
        s.files.items[0].bytes = tidy_collada(s.files.items[0].bytes);
    }
    s.converter.scene = read_scene(&s, &assimp, name.bytes.data);
    if (!s.converter.scene || !s.converter.scene->mRootNode) {
        explain_failure(&s, assimp.aiGetErrorString());
    }
    kr_bytes glb = kr_convert_scene(&s.converter);
    if (glb.size > KR_MAX_FILE_BYTES) {
        fail(&s, "unpacked, it passes the limit of 1 GiB", "");
    }
    finish(&s, KR_MESSAGE_MODEL, glb.data, glb.size);
}
