#include "base/inputs.h"

#include <search.h>
#include <string.h>
#include <sys/stat.h>

static int compare_paths(const void *a, const void *b) {
    return strcmp(((const kr_input *)a)->path, ((const kr_input *)b)->path);
}

static int compare_ids(const void *a, const void *b) {
    return memcmp(&((const kr_input *)a)->id, &((const kr_input *)b)->id, sizeof(kr_file_id));
}

// The result has no path.
static kr_input examine(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0) {
        return (kr_input){0};
    }
    return (kr_input){.exists = true,
                      .id = {status.st_dev, status.st_ino},
                      .size = status.st_size,
                      .modified_ns = status.st_mtim.tv_sec * 1000000000 + status.st_mtim.tv_nsec};
}

const kr_input *kr_inputs_find(const kr_inputs *inputs, const char *path) {
    kr_input *const *known =
        tfind(&(kr_input){.path = (char *)path}, &inputs->by_path, compare_paths);
    return known ? *known : NULL;
}

// Returns the file's index. A path that is known already keeps its first state.
static size_t add(kr_inputs *inputs, const char *path, kr_input state) {
    const kr_input *known = kr_inputs_find(inputs, path);
    if (known) {
        return known->index;
    }
    state.path = kr_text_format("%s", path);
    state.index = inputs->files.count;
    kr_input *input = kr_duplicate(&state, 1, sizeof state);
    KR_PUSH(inputs->files, input);
    kr_require_memory(tsearch(input, &inputs->by_path, compare_paths));
    if (input->exists) {
        kr_require_memory(tsearch(input, &inputs->by_id, compare_ids));
    }
    return input->index;
}

void kr_inputs_note(kr_inputs *inputs, const char *path) {
    if (inputs) {
        add(inputs, path, examine(path));
    }
}

void kr_inputs_note_read(kr_inputs *inputs, const char *path) {
    if (inputs) {
        size_t index = add(inputs, path, examine(path));
        KR_PUSH(inputs->uses, index);
    }
}

void kr_inputs_note_missing(kr_inputs *inputs, const char *path) {
    if (inputs) {
        add(inputs, path, (kr_input){0});
    }
}

void kr_inputs_add_all(kr_inputs *inputs, const kr_inputs *more) {
    for (size_t i = 0; i < more->files.count; i++) {
        add(inputs, more->files.items[i]->path, *more->files.items[i]);
    }
}

void kr_inputs_release(kr_inputs *inputs) {
    tdestroy(inputs->by_path, kr_keep);
    tdestroy(inputs->by_id, kr_keep);
    for (size_t i = 0; i < inputs->files.count; i++) {
        free(inputs->files.items[i]->path);
        free(inputs->files.items[i]);
    }
    free(inputs->files.items);
    free(inputs->uses.items);
    *inputs = (kr_inputs){0};
}

bool kr_inputs_include(const kr_inputs *inputs, const char *path) {
    kr_input file = examine(path);
    return file.exists && tfind(&file, &inputs->by_id, compare_ids);
}

bool kr_input_has_changed(const kr_input *input) {
    kr_input now = examine(input->path);
    return now.exists != input->exists || !kr_file_id_equal(now.id, input->id) ||
           now.size != input->size || now.modified_ns != input->modified_ns;
}
