#include "base/folder.h"

#include <dirent.h>
#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { OPEN_FOLDERS = 8 };

int kr_folder_create(const char *path) {
    int fault = 0;
    for (size_t end = 1, length = strlen(path); !fault && end <= length; end++) {
        if (path[end] == '/' || end == length) {
            char *folder = kr_text_copy(path, end);
            if (access(folder, F_OK) != 0 && mkdir(folder, 0777) != 0 && errno != EEXIST) {
                fault = errno;
            }
            free(folder);
        }
    }
    return fault;
}

static int remove_one(const char *path, KR_UNUSED const struct stat *facts, KR_UNUSED int kind,
                      KR_UNUSED struct FTW *walk) {
    (void)remove(path);
    return 0;
}

void kr_folder_remove(const char *path) {
    (void)nftw(path, remove_one, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

bool kr_folder_list(const char *path, kr_text_list *names) {
    DIR *folder = opendir(path);
    if (!folder) {
        return false;
    }
    for (const struct dirent *item = readdir(folder); item; item = readdir(folder)) {
        if (strcmp(item->d_name, ".") != 0 && strcmp(item->d_name, "..") != 0) {
            KR_PUSH(*names, kr_text_format("%s", item->d_name));
        }
    }
    closedir(folder);
    kr_names_sort(names);
    return true;
}

static int compare_names(const void *a, const void *b) {
    return strverscmp(*(char *const *)a, *(char *const *)b);
}

void kr_names_sort(kr_text_list *names) {
    if (names->count > 1) {
        qsort(names->items, names->count, sizeof *names->items, compare_names);
    }
}
