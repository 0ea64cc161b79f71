#include "import/helper/client.h"

#include "base/path.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_MESSAGES = 2 * KR_MAX_MODEL_FILES };

static bool uses_own_program;

void kr_helper_use_own_program(void) {
    uses_own_program = true;
}

// The library's helper lies at a known way from it once installed, even if the whole prefix has
// been moved, and in the folder above it in a build tree. The caller frees the path.
static char *find_program(void) {
    const char *chosen = getenv("KEYRENDER_IMPORT_HELPER");
    if (chosen && *chosen) {
        return kr_text_format("%s", chosen);
    }
    if (uses_own_program) {
        return kr_text_format("/proc/self/exe");
    }
    static const char *const folders[] = {KR_HELPER_FROM_LIBRARY, ".."};
    Dl_info library = {0};
    for (size_t i = 0; i < KR_COUNT(folders) && dladdr(&uses_own_program, &library); i++) {
        char *real = kr_path_resolve(library.dli_fname);
        char *folder = kr_path_folder(real);
        char *path = kr_text_format("%s/%s/" KR_HELPER_NAME, folder, folders[i]);
        free(real);
        free(folder);
        if (access(path, X_OK) == 0) {
            return path;
        }
        free(path);
    }
    return kr_text_format(KR_HELPER_FOLDER "/" KR_HELPER_NAME);
}

// The socket becomes its standard input. Returns 0, or an error number.
static int spawn(const char *program, int socket, pid_t *child) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, socket, STDIN_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    // The limit on processor time is a signal, which the caller may block or ignore.
    sigset_t none;
    sigset_t all;
    sigemptyset(&none);
    sigfillset(&all);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    char name[] = KR_HELPER_NAME;
    int error = posix_spawn(child, program, &actions, &attributes, (char *[]){name, NULL}, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

static bool send_file(kr_connection *connection, kr_bytes file) {
    connection->seconds_left +=
        KR_HELPER_CLOCK_FACTOR * KR_HELPER_SECONDS_PER_BYTE * (double)file.size;
    return kr_message_send(connection, KR_MESSAGE_FILE, file.data, file.size);
}

static bool serve_request(kr_import *import, kr_connection *connection, const char *name) {
    char *path = kr_import_find(import, name, import->source->path);
    if (!path) {
        return !import->has_failed && kr_message_send(connection, KR_MESSAGE_NO_FILE, "", 0);
    }
    kr_bytes file = {0};
    bool was_read = kr_import_read_file(import, path, &file);
    bool was_sent = was_read && send_file(connection, file);
    free(was_read ? file.data : NULL);
    free(path);
    return was_sent;
}

// Returns whether more messages are to come.
static bool act_on(kr_import *import, kr_connection *connection, const kr_message *message) {
    switch (message->kind) {
    case KR_MESSAGE_REQUEST:
        return serve_request(import, connection, message->bytes.data);
    case KR_MESSAGE_LEFT_OUT:
        kr_import_leave_out(import, "%s", message->bytes.data);
        return true;
    case KR_MESSAGE_ERROR:
        return kr_import_fail(import, "%s", message->bytes.data);
    default:
        return false;
    }
}

bool kr_helper_converse(kr_import *import, kr_connection *connection, const char *name,
                        kr_bytes model, kr_bytes *glb) {
    bool goes_on = kr_message_send(connection, KR_MESSAGE_NAME, name, strlen(name)) &&
                   send_file(connection, model);
    kr_message message;
    for (int i = 0; goes_on && i < MOST_MESSAGES && kr_message_receive(connection, &message); i++) {
        if (message.kind == KR_MESSAGE_MODEL) {
            *glb = message.bytes;
            return true;
        }
        goes_on = act_on(import, connection, &message);
        free(message.bytes.data);
    }
    return false;
}

// Returns its wait status. One that has died already keeps the status that it died with.
static int stop(pid_t child) {
    int status = 0;
    kill(child, SIGKILL);
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    return status;
}

static bool converse_and_stop(kr_import *import, pid_t child, int socket, const char *name,
                              kr_bytes model, kr_bytes *glb) {
    kr_connection connection = {socket, KR_HELPER_CLOCK_FACTOR * KR_HELPER_LEAST_SECONDS};
    bool converted = kr_helper_converse(import, &connection, name, model, glb);
    int status = stop(child);
    if (converted) {
        return true;
    }
    if (connection.seconds_left <= 0 || (WIFSIGNALED(status) && WTERMSIG(status) == SIGXCPU)) {
        return kr_import_fail(import, "libassimp took too long over it");
    }
    return kr_import_fail(import, "libassimp crashed or ran out of memory on it, so it may be "
                                  "damaged or cut short");
}

bool kr_helper_convert(kr_import *import, const char *name, kr_bytes model, kr_bytes *glb) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        return kr_import_fail(import, "cannot start a process to read it: %s", strerror(errno));
    }
    char *program = find_program();
    pid_t child = 0;
    int error = spawn(program, ends[1], &child);
    close(ends[1]);
    bool converted = error ? kr_import_fail(import, "cannot start the helper program '%s': %s",
                                            program, strerror(error))
                           : converse_and_stop(import, child, ends[0], name, model, glb);
    close(ends[0]);
    free(program);
    return converted;
}
