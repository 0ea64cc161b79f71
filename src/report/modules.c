// The graph of a scene's files and modules: which draws which, and how often.
#include "report/names.h"
#include "report/report.h"

enum { DEEPEST_INDENT = 64 };

typedef struct {
    const char *name;
    bool is_file;
    size_t first_edge, edge_count;
} vertex;

typedef struct {
    size_t from, to, count;
} edge;

typedef struct {
    KR_ARRAY(vertex) vertices; // each file, and after it its parts
    KR_ARRAY(edge) edges;      // in the order of the vertices that they leave
    size_t root;
} graph;

static int compare_edges(const void *left, const void *right) {
    const edge *a = left;
    const edge *b = right;
    if (a->from != b->from) {
        return a->from < b->from ? -1 : 1;
    }
    return (a->to > b->to) - (a->to < b->to);
}

static void merge_edges(graph *g) {
    size_t kept = 0;
    if (g->edges.count > 0) {
        qsort(g->edges.items, g->edges.count, sizeof(edge), compare_edges);
    }
    for (size_t i = 0; i < g->edges.count; i++) {
        edge own = g->edges.items[i];
        if (kept > 0 && compare_edges(&own, &g->edges.items[kept - 1]) == 0) {
            g->edges.items[kept - 1].count += own.count;
            continue;
        }
        vertex *from = &g->vertices.items[own.from];
        from->first_edge = from->edge_count++ == 0 ? kept : from->first_edge;
        g->edges.items[kept++] = own;
    }
    g->edges.count = kept;
}

static graph build_graph(const kr_scene *scene) {
    graph g = {0};
    size_t *starts = KR_NEW(size_t, scene->files.count);
    for (size_t i = 0; i < scene->files.count; i++) {
        const kr_scene_file *file = &scene->files.items[i];
        g.root = starts[i] = g.vertices.count;
        KR_PUSH(g.vertices,
                (vertex){.name = file->source ? file->source->path : "(lost)", .is_file = true});
        for (size_t k = 0; k < file->usage.parts.count; k++) {
            kr_part part = file->usage.parts.items[k];
            KR_PUSH(g.vertices, (vertex){.name = part.name, .is_file = part.is_file});
        }
        for (size_t k = 0; k < file->usage.uses.count; k++) {
            kr_use use = file->usage.uses.items[k];
            size_t to =
                use.is_instance ? starts[file->includes.items[use.used]] : starts[i] + use.used;
            KR_PUSH(g.edges, (edge){starts[i] + use.user, to, use.count});
        }
    }
    free(starts);
    merge_edges(&g);
    return g;
}

static void release_graph(graph *g) {
    free(g->vertices.items);
    free(g->edges.items);
}

// What is used in several places is unfolded only in the first, so that the text stays linear.
static void append_branch(kr_text *text, const graph *g, edge way, int depth, bool *shown) {
    const vertex *own = &g->vertices.items[way.to];
    kr_text_append(text, "%*s%s ", 2 * (depth < DEEPEST_INDENT ? depth : DEEPEST_INDENT), "",
                   own->is_file ? "file" : "module");
    kr_report_append_name(text, own->name);
    if (way.count > 1) {
        kr_text_append(text, " (%zu times)", way.count);
    }
    bool is_repeat = shown[way.to] && own->edge_count > 0;
    kr_text_append(text, "%s\n", is_repeat ? " [see above]" : "");
    shown[way.to] = true;
    for (size_t i = 0; i < own->edge_count && !is_repeat; i++) {
        append_branch(text, g, g->edges.items[own->first_edge + i], depth + 1, shown);
    }
}

char *kr_report_module_tree(const kr_scene *scene) {
    graph g = build_graph(scene);
    kr_text text = {0};
    bool *shown = KR_NEW(bool, g.vertices.count);
    if (g.vertices.count > 0) {
        append_branch(&text, &g, (edge){.to = g.root, .count = 1}, 0, shown);
    }
    free(shown);
    release_graph(&g);
    return kr_text_take(&text);
}

char *kr_report_module_dot(const kr_scene *scene) {
    graph g = build_graph(scene);
    kr_text text = {0};
    kr_text_append(&text, "digraph modules {\n");
    for (size_t i = 0; i < g.vertices.count; i++) {
        const vertex *own = &g.vertices.items[i];
        kr_text_append(&text, "  n%zu [shape=%s, label=\"", i, own->is_file ? "box" : "ellipse");
        kr_report_append_dot_label(&text, own->name);
        kr_text_append(&text, "\"];\n");
    }
    for (size_t i = 0; i < g.edges.count; i++) {
        edge own = g.edges.items[i];
        kr_text_append(&text, "  n%zu -> n%zu [label=\"%zu\"];\n", own.from, own.to, own.count);
    }
    kr_text_append(&text, "}\n");
    release_graph(&g);
    return kr_text_take(&text);
}
