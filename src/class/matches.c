// Finds scenes that are the same as another entry's, or as the handout's.
#include "base/folder.h"
#include "base/name_index.h"
#include "base/path.h"
#include "class/class.h"
#include "class/unpack.h"

#include <stdio.h>
#include <string.h>

enum { BLOCK = 4096, MOST_NAMED_MATCHES = 5 };

static bool is_space(int byte) {
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

void kr_class_digest_file(const char *path, char digits[KR_DIGEST_DIGITS + 1]) {
    kr_digest *digest = kr_digest_start();
    FILE *file = fopen(path, "rbe");
    char block[BLOCK + 1];
    size_t length = 0;
    bool has_begun = false;
    bool is_after_space = false;
    for (int byte = file ? getc_unlocked(file) : EOF; byte != EOF; byte = getc_unlocked(file)) {
        if (!is_space(byte)) {
            if (is_after_space && has_begun) {
                block[length++] = ' ';
            }
            block[length++] = (char)byte;
            has_begun = true;
        }
        is_after_space = is_space(byte);
        if (length >= BLOCK) {
            kr_digest_add(digest, block, length);
            length = 0;
        }
    }
    kr_digest_add(digest, block, length);
    kr_digest_finish(digest, digits);
    if (file) {
        (void)fclose(file);
    }
}

bool kr_handout_load(kr_handout *handout, const kr_class_run *run) {
    *handout = (kr_handout){0};
    if (!run->options->handout_path) {
        return true;
    }
    char *copy = kr_path_join(run->out, "entries/handout.files");
    kr_unpacked unpacked = kr_unpack(run->options->handout_path, copy,
                                     (size_t)run->options->max_unpacked << 20, run->log);
    handout->names = unpacked.files;
    for (size_t i = 0; i < handout->names.count && unpacked.is_whole; i++) {
        char *path = kr_path_join(copy, handout->names.items[i]);
        KR_PUSH(handout->digests, KR_NEW(char, KR_DIGEST_DIGITS + 1));
        kr_class_digest_file(path, KR_LAST(handout->digests));
        free(path);
    }
    kr_folder_remove(copy);
    free(copy);
    return unpacked.is_whole;
}

void kr_handout_release(kr_handout *handout) {
    kr_text_list_release(&handout->names);
    kr_text_list_release(&handout->digests);
}

// A scene is the handout's only if every file that it reads is.
static void match_handout(cJSON *row, const kr_handout *handout, const kr_name_index *by_digest) {
    int32_t first = -1;
    KR_JSON_FOR_EACH(digest, kr_row_member(row, "digests")) {
        int32_t file =
            cJSON_IsString(digest) ? kr_name_index_find(by_digest, digest->valuestring) : -1;
        if (file < 0) {
            return;
        }
        first = first < 0 ? file : first;
    }
    if (first >= 0) {
        char *name = kr_text_format("handout: %s", handout->names.items[first]);
        char *printable = kr_text_printable(name, strlen(name));
        kr_json_add_text(kr_row_member(row, "same_as"), NULL, printable);
        free(printable);
        free(name);
    }
}

// Only the first few are named, so that a class of copies does not cost its square.
static void match_entries(cJSON *row, kr_rows rows, kr_named_list twins) {
    const char *last = "";
    size_t named = 0;
    for (size_t i = 0; i < twins.count && named < MOST_NAMED_MATCHES; i++) {
        const char *entry = kr_row_text(rows.items[twins.items[i].value], "entry");
        if (strcmp(entry, kr_row_text(row, "entry")) != 0 && strcmp(entry, last) != 0) {
            kr_json_add_text(kr_row_member(row, "same_as"), NULL, entry);
            last = entry;
            named++;
        }
    }
}

void kr_class_find_matches(kr_rows rows, const kr_handout *handout) {
    kr_name_index handout_files = {0};
    for (size_t i = 0; i < handout->digests.count; i++) {
        kr_name_index_add(&handout_files, handout->digests.items[i], (int32_t)i);
    }
    kr_name_index scenes = {0};
    kr_text_list contents = {0};
    for (size_t i = 0; i < rows.count; i++) {
        KR_PUSH(contents, kr_row_join(rows.items[i], "digests", ""));
        if (*KR_LAST(contents)) {
            kr_name_index_add(&scenes, KR_LAST(contents), (int32_t)i);
        }
    }
    for (size_t i = 0; i < rows.count; i++) {
        kr_row_set(rows.items[i], "same_as", cJSON_CreateArray());
        match_handout(rows.items[i], handout, &handout_files);
        match_entries(rows.items[i], rows, kr_name_index_matches(&scenes, contents.items[i]));
    }
    kr_name_index_release(&scenes);
    kr_name_index_release(&handout_files);
    kr_text_list_release(&contents);
}
