#include "base/file.h"

#include "base/limits.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *find_fault(const struct stat *status) {
    if (S_ISDIR(status->st_mode)) {
        return "it is a folder";
    }
    if (!S_ISREG(status->st_mode)) {
        return "it is a device, pipe or socket, not a regular file";
    }
    return status->st_size > KR_MAX_FILE_BYTES ? "it is larger than the limit of 1 GiB" : NULL;
}

static const char *read_contents(int file, size_t size, kr_bytes *bytes) {
    *bytes = (kr_bytes){KR_NEW(char, size + 1), 0};
    while (bytes->size < size) {
        ssize_t got = read(file, bytes->data + bytes->size, size - bytes->size);
        if (got > 0) {
            bytes->size += (size_t)got;
        } else if (got == 0) {
            break;
        } else if (errno != EINTR) {
            const char *fault = strerror(errno);
            free(bytes->data);
            *bytes = (kr_bytes){0};
            return fault;
        }
    }
    return NULL;
}

// Returns why it failed, or NULL.
static const char *read_file(const char *path, kr_bytes *bytes) {
    // Look before opening: merely opening a device can set it going.
    struct stat status;
    if (stat(path, &status) != 0) {
        return strerror(errno);
    }
    const char *fault = find_fault(&status);
    if (fault) {
        return fault;
    }
    int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC | O_NOCTTY);
    if (file < 0) {
        return strerror(errno);
    }
    fault = read_contents(file, (size_t)status.st_size, bytes);
    close(file);
    return fault;
}

bool kr_file_check(const char *path, kr_place named_at, kr_log *log) {
    struct stat status;
    const char *fault = stat(path, &status) == 0 ? find_fault(&status) : strerror(errno);
    if (fault) {
        kr_log_error(log, "unreadable-file", named_at, "cannot read '%s': %s", path, fault);
    }
    return !fault;
}

bool kr_file_read(const char *path, kr_place named_at, kr_log *log, kr_bytes *bytes) {
    *bytes = (kr_bytes){0};
    const char *fault = read_file(path, bytes);
    if (!bytes->data) {
        kr_log_error(log, "unreadable-file", named_at, "cannot read '%s': %s", path, fault);
    }
    return bytes->data != NULL;
}

kr_bytes kr_file_read_quietly(const char *path) {
    kr_log unheard;
    kr_log_open(&unheard, (kr_reporter){0});
    kr_bytes bytes = {0};
    if (!kr_file_read(path, KR_NOWHERE, &unheard, &bytes)) {
        bytes = (kr_bytes){0};
    }
    kr_log_close(&unheard);
    return bytes;
}

bool kr_file_identify(const char *path, kr_file_id *id) {
    struct stat status;
    if (stat(path, &status) != 0) {
        return false;
    }
    *id = (kr_file_id){status.st_dev, status.st_ino};
    return true;
}
