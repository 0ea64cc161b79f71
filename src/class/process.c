#include "class/process.h"

#include "base/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { WATCH_MILLISECONDS = 20, SPARE_CPU_SECONDS = 10, ENCODER_THREADS = 8 };

// It leads a process group, so that its own children can be ended with it. Gives an errno, or 0.
static int spawn(const kr_process_request *request, int output, pid_t *child) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_addchdir_np(&actions, request->folder);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    int error =
        posix_spawn(child, request->program, &actions, &attributes, request->arguments, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

// The limit on CPU time is never reached while we watch. It ends a child that has outlived us.
static void set_limits(const kr_process_request *request, pid_t child) {
    rlim_t cpu = (rlim_t)(request->seconds * (double)(request->threads + ENCODER_THREADS)) +
                 SPARE_CPU_SECONDS;
    (void)prlimit(child, RLIMIT_CPU, &(struct rlimit){cpu, cpu}, NULL);
    (void)prlimit(child, RLIMIT_FSIZE, &(struct rlimit){KR_MAX_PROCESS_FILE, KR_MAX_PROCESS_FILE},
                  NULL);
    (void)prlimit(child, RLIMIT_CORE, &(struct rlimit){0, 0}, NULL);
}

// Memory is watched, since a limit on address space would count what threads and OpenGL drivers
// reserve and never touch.
static size_t resident_bytes(pid_t child) {
    char text[128];
    (void)snprintf(text, sizeof text, "/proc/%d/statm", (int)child);
    int file = open(text, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        return 0;
    }
    ssize_t length = read(file, text, sizeof text - 1);
    close(file);
    text[length > 0 ? length : 0] = '\0';
    char *after_size = NULL;
    (void)strtoul(text, &after_size, 10);
    return strtoul(after_size, NULL, 10) * (size_t)sysconf(_SC_PAGESIZE);
}

// Waits a moment for more. False at the end of the output.
static bool collect(int pipe_end, kr_text *output) {
    if (poll(&(struct pollfd){.fd = pipe_end, .events = POLLIN}, 1, WATCH_MILLISECONDS) <= 0) {
        return true;
    }
    char bytes[16384];
    ssize_t length = read(pipe_end, bytes, sizeof bytes);
    if (length > 0) {
        kr_text_append_bytes(output, bytes, (size_t)length);
    }
    return length > 0 || (length < 0 && errno == EINTR);
}

// Leaves it unreaped, so that its group's number cannot pass to another process.
static bool has_ended(pid_t child) {
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)child, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

static kr_process_ending watch(const kr_process_request *request, pid_t child, int pipe_end,
                               kr_text *output) {
    double deadline = kr_clock_seconds(CLOCK_MONOTONIC) + request->seconds;
    bool is_open = true;
    while (is_open || !has_ended(child)) {
        if (kr_monitor_stops(request->monitor)) {
            return KR_PROCESS_INTERRUPTED;
        }
        if (kr_clock_seconds(CLOCK_MONOTONIC) > deadline) {
            return KR_PROCESS_OUT_OF_TIME;
        }
        if (resident_bytes(child) > request->memory) {
            return KR_PROCESS_OUT_OF_MEMORY;
        }
        if (output->length > KR_MAX_PROCESS_OUTPUT) {
            return KR_PROCESS_TOO_MUCH_OUTPUT;
        }
        if (is_open) {
            is_open = collect(pipe_end, output);
        } else {
            (void)poll(NULL, 0, 1);
        }
    }
    return KR_PROCESS_EXITED;
}

static void finish(pid_t child, kr_process_result *result) {
    (void)kill(-child, SIGKILL);
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    if (result->ending == KR_PROCESS_EXITED && WIFSIGNALED(status)) {
        result->ending = KR_PROCESS_SIGNALLED;
    }
    result->number = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status);
}

kr_process_result kr_process_run(const kr_process_request *request) {
    kr_text output = {0};
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        int error = errno;
        return (kr_process_result){KR_PROCESS_NOT_STARTED, error, kr_text_take(&output)};
    }
    pid_t child = 0;
    kr_process_result result = {KR_PROCESS_NOT_STARTED, spawn(request, ends[1], &child), NULL};
    close(ends[1]);
    if (result.number == 0) {
        set_limits(request, child);
        result.ending = watch(request, child, ends[0], &output);
        finish(child, &result);
    }
    close(ends[0]);
    result.output = kr_text_take(&output);
    return result;
}
