#include "import/mtl_notes.h"

#include "base/memory.h"
#include "format/number.h"

#include <search.h>
#include <string.h>
#include <strings.h>

#define BLANKS " \t\r"

static int compare_notes(const void *left, const void *right) {
    return strcmp(((const kr_mtl_note *)left)->name, ((const kr_mtl_note *)right)->name);
}

// Passes over the word and the blanks after it, if it comes next.
static bool take(const char **at, const char *word) {
    size_t length = strcspn(*at, BLANKS "\n");
    if (length != strlen(word) || strncasecmp(*at, word, length) != 0) {
        return false;
    }
    *at += length + strspn(*at + length, BLANKS);
    return true;
}

static kr_mtl_note *start_note(void **notes, const char *path, const char *name) {
    kr_mtl_note note = {kr_text_copy_trimmed(name, strcspn(name, "\n")), kr_text_format("%s", path),
                        .scale = kr_vec3_splat(1)};
    return *(kr_mtl_note **)kr_require_memory(
        tsearch(kr_duplicate(&note, 1, sizeof note), notes, compare_notes));
}

static void read_texture_options(const char *at, kr_mtl_note *note) {
    while (*at && *at != '\n') {
        kr_vec3 *option = take(&at, "-s") ? &note->scale : take(&at, "-o") ? &note->offset : NULL;
        at += option ? 0 : strcspn(at, BLANKS "\n");
        for (int i = 0; option && i < 2; i++) {
            double number = 0;
            size_t length = kr_number_scan(at, &number);
            if (length > 0 && strchr(BLANKS, at[length])) { // else it starts the file's name
                option->at[i] = number;
                at += length + strspn(at + length, BLANKS);
            }
        }
        at += strspn(at, BLANKS);
    }
}

void kr_mtl_notes_add(void **notes, const char *path, const char *text) {
    kr_mtl_note *note = NULL;
    for (const char *at = text; *(at += strspn(at, BLANKS "\n")); at += strcspn(at, "\n")) {
        if (take(&at, "newmtl")) {
            note = start_note(notes, path, at);
        } else if (note && take(&at, "Kd")) {
            note->has_colour = true;
        } else if (note && take(&at, "map_Kd")) {
            read_texture_options(at, note);
        }
    }
}

const kr_mtl_note *kr_mtl_notes_find(void *const *notes, const char *name) {
    kr_mtl_note *const *found = tfind(&(kr_mtl_note){.name = name}, notes, compare_notes);
    return found ? *found : NULL;
}
