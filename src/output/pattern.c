#include "output/pattern.h"

#include "base/limits.h"
#include "base/path.h"
#include "base/text.h"

#include <dirent.h>
#include <string.h>
#include <sys/stat.h>

enum { MOST_DIGITS = 99 };

// The length of the number's placeholder at `at`, or 0.
static size_t match_placeholder(const char *at, int *digits) {
    size_t hashes = strspn(at, "#");
    if (hashes > 0) {
        *digits = hashes < MOST_DIGITS ? (int)hashes : MOST_DIGITS;
        bool is_label = hashes == 1 && at[1] >= '0' && at[1] <= '9'; // as in take#2.png
        return is_label ? 0 : hashes;
    }
    size_t width = *at == '%' ? strspn(at + 1, "0123456789") : 0;
    // Two digits without a leading zero are a byte of a URL, as in Sam%20doe.png.
    if (*at != '%' || width > 2 || (width == 2 && at[1] != '0') || at[1 + width] != 'd') {
        return 0;
    }
    *digits = (int)strtol(at + 1, NULL, 10);
    return width + 2;
}

kr_pattern kr_pattern_of_one_file(const char *path) {
    return (kr_pattern){.before = kr_text_format("%s", path)};
}

kr_pattern kr_pattern_parse(const char *path) {
    for (const char *at = kr_path_name(path); *at; at++) {
        int digits = 0;
        size_t length = match_placeholder(at, &digits);
        if (length > 0) {
            return (kr_pattern){kr_text_copy(path, (size_t)(at - path)),
                                kr_text_format("%s", at + length), digits};
        }
    }
    return kr_pattern_of_one_file(path);
}

static bool has_files(const kr_pattern *pattern) {
    kr_frame_numbers numbers = kr_pattern_list(pattern);
    free(numbers.items);
    return numbers.count > 0;
}

// PNG frames, unless the folder has only EXR frames.
static kr_pattern find_frames_in(const char *folder) {
    kr_pattern png = {kr_text_format("%s/frame_", folder), kr_text_format(".png"), 4};
    kr_pattern exr = {kr_text_format("%s/frame_", folder), kr_text_format(".exr"), 4};
    bool is_exr = !has_files(&png) && has_files(&exr);
    kr_pattern_release(is_exr ? &png : &exr);
    return is_exr ? exr : png;
}

kr_pattern kr_pattern_of_frames(const char *path) {
    struct stat status;
    if (stat(path, &status) == 0 && S_ISDIR(status.st_mode)) {
        return find_frames_in(path);
    }
    return kr_pattern_parse(path);
}

static int compare_numbers(const void *a, const void *b) {
    return (*(const size_t *)a > *(const size_t *)b) - (*(const size_t *)a < *(const size_t *)b);
}

// Whether the pattern gives this file name, and for which frame.
static bool gives_name(const kr_pattern *pattern, const char *name, size_t *frame) {
    size_t length = strlen(name);
    size_t prefix = strlen(kr_path_name(pattern->before));
    size_t fixed = prefix + (pattern->after ? strlen(pattern->after) : 0);
    char *digits =
        kr_text_copy(name + (length > fixed ? prefix : 0), length > fixed ? length - fixed : 0);
    *frame = strtoul(digits, NULL, 10);
    char *path = kr_pattern_path(pattern, *frame);
    bool gives = *frame < KR_MAX_FRAMES && strcmp(kr_path_name(path), name) == 0;
    free(path);
    free(digits);
    return gives;
}

static char *resolve_folder(const kr_pattern *pattern) {
    char *folder = kr_path_folder(pattern->before);
    char *resolved = kr_path_resolve(folder);
    free(folder);
    return resolved;
}

bool kr_patterns_overlap(const kr_pattern *a, const kr_pattern *b) {
    char *folders[] = {resolve_folder(a), resolve_folder(b)};
    bool overlap = false;
    // Sequences that differ only in their padding meet once the numbers are long.
    for (int trial = 0; trial < 4 && strcmp(folders[0], folders[1]) == 0; trial++) {
        char *path = kr_pattern_path(trial % 2 ? a : b, trial < 2 ? 0 : KR_MAX_FRAMES - 1);
        size_t frame = 0;
        overlap |= gives_name(trial % 2 ? b : a, kr_path_name(path), &frame);
        free(path);
    }
    free(folders[0]);
    free(folders[1]);
    return overlap;
}

kr_frame_numbers kr_pattern_list(const kr_pattern *pattern) {
    kr_frame_numbers numbers = {0};
    char *folder = kr_path_folder(pattern->before);
    DIR *listing = pattern->after ? opendir(folder) : NULL;
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        size_t frame = 0;
        if (gives_name(pattern, entry->d_name, &frame)) {
            KR_PUSH(numbers, frame);
        }
    }
    if (listing) {
        closedir(listing);
    }
    if (numbers.count > 1) {
        qsort(numbers.items, numbers.count, sizeof(size_t), compare_numbers);
    }
    free(folder);
    return numbers;
}

void kr_pattern_release(kr_pattern *pattern) {
    free(pattern->before);
    free(pattern->after);
    *pattern = (kr_pattern){0};
}

char *kr_pattern_path(const kr_pattern *pattern, size_t frame) {
    if (!pattern->after) {
        return kr_text_format("%s", pattern->before);
    }
    return kr_text_format("%s%0*zu%s", pattern->before, pattern->digits, frame, pattern->after);
}
