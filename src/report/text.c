#include "base/log.h"
#include "report/names.h"
#include "report/report.h"

// Deeper nodes are indented no further, so that the tree's size stays linear.
enum { DEEPEST_INDENT = 64 };

char *kr_report_tree(const kr_scene *scene) {
    kr_text text = {0};
    int *depths = KR_NEW(int, scene->nodes.count);
    for (size_t i = 0; i < scene->nodes.count; i++) {
        const kr_node *node = &scene->nodes.items[i];
        depths[i] = i > 0 ? depths[node->parent] + (depths[node->parent] < DEEPEST_INDENT) : 0;
        kr_text_append(&text, "%*s%s ", 2 * depths[i], "",
                       node->kind == KR_NODE_JOINT ? "joint" : "file");
        kr_report_append_name(&text, node->name);
        if (node->shape_count > 0) {
            kr_text_append(&text, " (%zu shape%s)", node->shape_count,
                           kr_plural(node->shape_count));
        }
        bool still = node->kind == KR_NODE_JOINT && !kr_binding_moves(node->binding);
        kr_text_append(&text, "%s\n", still ? " [no keys]" : "");
    }
    free(depths);
    return kr_text_take(&text);
}

char *kr_report_dot(const kr_scene *scene) {
    kr_text text = {0};
    kr_text_append(&text, "digraph scene {\n");
    for (size_t i = 0; i < scene->nodes.count; i++) {
        const kr_node *node = &scene->nodes.items[i];
        kr_text_append(&text, "  n%zu [shape=%s, label=\"", i,
                       node->kind == KR_NODE_JOINT ? "ellipse" : "box");
        kr_report_append_dot_label(&text, node->name);
        if (node->shape_count > 0) {
            kr_text_append(&text, "\\n%zu shape%s", node->shape_count,
                           kr_plural(node->shape_count));
        }
        kr_text_append(&text, "\"];\n");
        if (i > 0) {
            kr_text_append(&text, "  n%u -> n%zu;\n", node->parent, i);
        }
    }
    kr_text_append(&text, "}\n");
    return kr_text_take(&text);
}

char *kr_report_pose(const kr_scene *scene, const kr_affine *world) {
    kr_text text = {0};
    for (size_t i = 0; i < scene->nodes.count; i++) {
        if (scene->nodes.items[i].kind != KR_NODE_JOINT) {
            continue;
        }
        kr_report_append_name(&text, scene->nodes.items[i].name);
        for (int row = 0; row < 4; row++) {
            kr_text_append(&text, "\n");
            for (int column = 0; column < 4; column++) {
                double entry = kr_affine_entry(&world[i], row, column);
                kr_text_append(&text, " %11.6f", fabs(entry) < 5e-7 ? 0 : entry);
            }
        }
        kr_text_append(&text, "\n");
    }
    return kr_text_take(&text);
}

char *kr_diagnostic_to_text(const kr_diagnostic *diagnostic) {
    kr_text text = {0};
    kr_location at = diagnostic->location;
    kr_text_append(&text, "%s", at.file ? at.file : "keyrender");
    if (at.line > 0) {
        kr_text_append(&text, ":%zu:%zu", at.line, at.column);
    }
    kr_text_append(&text, ": %s: %s\n", kr_severity_names[diagnostic->severity],
                   diagnostic->message);
    if (diagnostic->excerpt && *diagnostic->excerpt) {
        kr_text_append(&text, "    %s\n    %*s^\n", diagnostic->excerpt, (int)diagnostic->caret,
                       "");
    }
    for (size_t i = 0; i < diagnostic->include_depth; i++) {
        at = diagnostic->included_from[i];
        kr_text_append(&text, "  included from %s:%zu:%zu\n", at.file, at.line, at.column);
    }
    return kr_text_take(&text);
}
