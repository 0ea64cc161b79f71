// What `check` prints of a film.
#include "film/commands.h"

#include <string.h>

static size_t count_shots(const kr_film *film) {
    size_t count = 0;
    for (size_t i = 0; i < film->footage.count; i++) {
        count += film->footage.items[i]->options != NULL;
    }
    return count;
}

static void append_summary_json(kr_text *text, const kr_film *film, double seconds, size_t frames) {
    kr_text_append(text,
                   "{\"entries\":%zu,\"shots\":%zu,\"sounds\":%zu,\"duration\":%.9g,\"frames\":%zu,"
                   "\"files\":[",
                   film->edit->sequence.entries.count, count_shots(film), film->edit->sounds.count,
                   seconds, frames);
    const char *separator = "";
    for (size_t i = 0; i < film->inputs.files.count; i++) {
        if (film->inputs.files.items[i]->exists) {
            char *path = kr_text_to_json(film->inputs.files.items[i]->path);
            kr_text_append(text, "%s%s", separator, path);
            separator = ",";
            free(path);
        }
    }
    kr_text_append(text, "]}");
}

// Its kind and its file or first line. The caller frees it.
static char *name_entry(const kr_segment *segment) {
    const kr_entry *entry = segment->entry;
    const char *name = entry->path ? entry->path : entry->captions.items[0].text;
    char *line = kr_text_printable(name, strcspn(name, "\n"));
    char *text = kr_text_format(
        "%s %s", segment->edit ? "sequence" : kr_entry_kind_names[entry->kind], line);
    free(line);
    return text;
}

static void append_tree(kr_text *text, const kr_edit *edit, int depth) {
    for (size_t i = 0; i < edit->sequence.entries.count; i++) {
        char *name = name_entry(&edit->segments[i]);
        kr_text_append(text, "%*s%s\n", 2 * depth, "", name);
        free(name);
        if (edit->segments[i].edit) {
            append_tree(text, edit->segments[i].edit, depth + 1);
        }
    }
}

// Graphviz reads a JSON string of printable text as that text.
static void append_graph(kr_text *text, const kr_edit *edit, size_t parent, size_t *node_count) {
    for (size_t i = 0; i < edit->sequence.entries.count; i++) {
        size_t node = (*node_count)++;
        char *name = name_entry(&edit->segments[i]);
        char *label = kr_text_to_json(name);
        kr_text_append(text, "  n%zu [label=%s];\n  n%zu -> n%zu;\n", node, label, parent, node);
        free(label);
        free(name);
        if (edit->segments[i].edit) {
            append_graph(text, edit->segments[i].edit, node, node_count);
        }
    }
}

char *kr_film_describe(const kr_film *film, const kr_run *run, kr_description what) {
    double seconds = kr_film_seconds(film->options, kr_film_length(film));
    size_t frames = run->timeline->film_frames;
    kr_text text = {0};
    if (what == KR_DESCRIBE_SUMMARY) {
        kr_text_append(&text, "entries %zu\nshots   %zu\nsounds  %zu\nlength  %g s, %zu frame%s\n",
                       film->edit->sequence.entries.count, count_shots(film),
                       film->edit->sounds.count, seconds, frames, kr_plural(frames));
    } else if (what == KR_DESCRIBE_SUMMARY_JSON) {
        append_summary_json(&text, film, seconds, frames);
    } else if (what == KR_DESCRIBE_TREE || what == KR_DESCRIBE_MODULE_TREE) {
        append_tree(&text, film->edit, 0);
    } else if (what == KR_DESCRIBE_DOT || what == KR_DESCRIBE_MODULE_DOT) {
        kr_text_append(&text, "digraph film {\n  node [shape=box];\n  n0 [label=\"film\"];\n");
        append_graph(&text, film->edit, 0, &(size_t){1});
        kr_text_append(&text, "}\n");
    }
    return kr_text_take(&text);
}
