#include "base/staged_file.h"

#include "base/folder.h"
#include "base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// The staging files that exist, in a ring, for a program that must end at once.
typedef struct kr_unfinished {
    struct kr_unfinished *previous, *next;
    const char *path;
} unfinished;

static unfinished all_unfinished = {&all_unfinished, &all_unfinished, NULL};
// Nothing is allocated under it, since running out of memory takes it too.
static pthread_mutex_t unfinished_lock = PTHREAD_MUTEX_INITIALIZER;

// The lock is kept, so that no thread can begin another file.
void kr_abandon_outputs(void) {
    pthread_mutex_lock(&unfinished_lock);
    for (unfinished *file = all_unfinished.next; file->path; file = file->next) {
        unlink(file->path);
    }
}

// Returns 0 or an errno value.
static int create_and_list(kr_staged_file *file) {
    unfinished *entry = KR_NEW(unfinished, 1);
    pthread_mutex_lock(&unfinished_lock);
    file->descriptor = open(file->staging_path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    int fault = file->descriptor < 0 ? errno : 0;
    if (!fault) {
        *entry = (unfinished){&all_unfinished, all_unfinished.next, file->staging_path};
        entry->previous->next = entry->next->previous = file->listed = entry;
    }
    pthread_mutex_unlock(&unfinished_lock);
    if (fault) {
        free(entry);
    }
    return fault;
}

static void report_failure(kr_log *log, const char *path, const char *reason) {
    kr_log_error(log, "cannot-write", KR_NOWHERE, "cannot write '%s': %s", path, reason);
}

// Machines that share a folder may share a process id too, so a taken name is passed over.
static int create_staging_file(kr_staged_file *file, const char *folder) {
    static atomic_uint serial;
    int fault = EEXIST;
    while (fault == EEXIST) {
        free(file->staging_path);
        file->staging_path = kr_text_format("%s/.keyrender-%ld-%u.partial", folder, (long)getpid(),
                                            atomic_fetch_add(&serial, 1));
        fault = create_and_list(file);
    }
    return fault;
}

bool kr_staged_file_open(kr_staged_file *file, const char *path, kr_log *log) {
    *file = (kr_staged_file){.descriptor = -1};
    struct stat status;
    int fault = stat(path, &status) == 0 ? 0 : errno;
    if (!fault && !S_ISREG(status.st_mode)) {
        report_failure(log, path, "something that is not a regular file has that name");
        return false;
    }
    if (!fault || fault == ENOENT) {
        char *folder = kr_path_folder(path);
        fault = kr_folder_create(folder);
        fault = fault ? fault : create_staging_file(file, folder);
        free(folder);
    }
    if (fault) {
        report_failure(log, path, strerror(fault));
        free(file->staging_path);
        file->staging_path = NULL;
        return false;
    }
    file->path = kr_text_format("%s", path);
    return true;
}

static void release(kr_staged_file *file) {
    pthread_mutex_lock(&unfinished_lock);
    file->listed->previous->next = file->listed->next;
    file->listed->next->previous = file->listed->previous;
    pthread_mutex_unlock(&unfinished_lock);
    free(file->listed);
    free(file->path);
    free(file->staging_path);
    *file = (kr_staged_file){.descriptor = -1};
}

bool kr_staged_file_commit(kr_staged_file *file, kr_log *log) {
    // Network file systems report a full disk only at close.
    bool whole = close(file->descriptor) == 0 && rename(file->staging_path, file->path) == 0;
    if (!whole) {
        report_failure(log, file->path, strerror(errno));
        unlink(file->staging_path);
    }
    release(file);
    return whole;
}

void kr_staged_file_discard(kr_staged_file *file) {
    if (file->staging_path) {
        close(file->descriptor);
        unlink(file->staging_path);
        release(file);
    }
}

bool kr_staged_file_append(kr_staged_file *file, const void *bytes, size_t size, kr_log *log) {
    for (size_t done = 0; done < size;) {
        ssize_t written = write(file->descriptor, (const char *)bytes + done, size - done);
        if (written >= 0) {
            done += (size_t)written;
        } else if (errno != EINTR) {
            report_failure(log, file->path, strerror(errno));
            return false;
        }
    }
    return true;
}

bool kr_staged_file_write(const char *path, const void *bytes, size_t size, kr_log *log) {
    kr_staged_file file;
    if (!kr_staged_file_open(&file, path, log)) {
        return false;
    }
    if (!kr_staged_file_append(&file, bytes, size, log)) {
        kr_staged_file_discard(&file);
        return false;
    }
    return kr_staged_file_commit(&file, log);
}
