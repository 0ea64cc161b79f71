#include "import/mesh_reader.h"

#include "base/path.h"
#include "import/assimp.h"
#include "import/message.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <strings.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static bool has_ending(const char *path, const char *const *endings) {
    while (*endings && strcasecmp(kr_path_ending(path), *endings) != 0) {
        endings++;
    }
    return *endings != NULL;
}

bool kr_is_mesh_path(const char *path) {
    return has_ending(path, (const char *const[]){"obj", "ply", "stl", "gltf", "glb", NULL});
}

bool kr_is_foreign_mesh_path(const char *path) {
    return has_ending(path, (const char *const[]){"fbx", "dae", "3ds", "3mf", "blend", "usd",
                                                  "usdz", "off", "x3d", "wrl", NULL});
}

void kr_mesh_file_release(kr_mesh_file *file) {
    kr_module_release(&file->module);
    kr_clip_release(&file->clip);
    kr_text_list_release(&file->companions);
}

static void give_up(void) {
    _exit(EXIT_FAILURE);
}

// Nothing of the parent's may run here: not its signal handlers, nor what it does at exit.
static void cut_ties(void) {
    (void)prctl(PR_SET_PDEATHSIG, SIGKILL);
    for (int number = 1; number < SIGSYS; number++) {
        (void)signal(number, SIG_DFL);
    }
    kr_on_out_of_memory(give_up);
    int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    dup2(nowhere, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);
}

static _Noreturn void run_child(const kr_source *source, const kr_finder *finder, kr_wrap wrap,
                                int pipe_end) {
    FILE *stream = fdopen(fcntl(pipe_end, F_DUPFD_CLOEXEC, STDERR_FILENO + 1), "w");
    cut_ties();
    kr_message message = {.file.module = kr_module_start(source)};
    kr_assimp_import(source, finder, wrap, &message);
    _exit(stream && kr_message_send(&message, stream) ? EXIT_SUCCESS : EXIT_FAILURE);
}

static const char *explain_death(int status) {
    return WIFSIGNALED(status) && WTERMSIG(status) == SIGXCPU
               ? "took too long over it"
               : "crashed or ran out of memory on it, so it may be damaged or cut short";
}

// Returns whether a whole message came.
static bool fetch(const kr_source *source, const kr_finder *finder, kr_wrap wrap,
                  kr_message *message) {
    kr_place whole = {source, KR_WHOLE_FILE};
    int ends[2] = {-1, -1};
    pid_t child = pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
    if (child == 0) {
        close(ends[0]);
        run_child(source, finder, wrap, ends[1]);
    }
    if (child < 0) {
        kr_log_error(finder->log, "bad-model", whole, "cannot start a process to read it: %s",
                     strerror(errno));
        close(ends[0]);
        close(ends[1]);
        return false;
    }
    close(ends[1]);
    FILE *stream = kr_require_memory(fdopen(ends[0], "r"));
    bool came = kr_message_receive(source, stream, message);
    (void)fclose(stream);
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    if (!came) {
        kr_log_error(finder->log, "bad-model", whole, "this mesh cannot be read: libassimp %s",
                     explain_death(status));
    }
    return came;
}

bool kr_mesh_file_read(const kr_source *source, const kr_finder *finder, kr_wrap wrap,
                       kr_mesh_file *file) {
    kr_place whole = {source, KR_WHOLE_FILE};
    kr_message message = {0};
    bool good = fetch(source, finder, wrap, &message);
    for (size_t i = 0; good && i < message.warnings.count; i++) {
        kr_log_warning(finder->log, "left-out", whole, "%s", message.warnings.items[i]);
    }
    if (good && message.error) {
        kr_log_error(finder->log, "bad-model", whole, "this mesh cannot be read: %s",
                     message.error);
        good = false;
    }
    kr_text_list_release(&message.warnings);
    free(message.error);
    *file = message.file;
    return good;
}
