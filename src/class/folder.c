#include "class/folder.h"

#include "base/path.h"

#include <dirent.h>
#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <string.h>

enum { OPEN_FOLDERS = 8 };

static bool create_one(const char *path) {
    return mkdir(path, 0777) == 0 || errno == EEXIST;
}

bool kr_folder_create(const char *path) {
    if (create_one(path)) {
        return true;
    }
    if (errno != ENOENT) {
        return false;
    }
    char *parent = kr_path_folder(path);
    bool is_made = strlen(parent) < strlen(path) && kr_folder_create(parent) && create_one(path);
    free(parent);
    return is_made;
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
