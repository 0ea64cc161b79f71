#include "gl/csg_program.h"

#include "base/text.h"

// The nodes, and after them the leaves; so a parent always comes before its children.
typedef struct {
    int32_t parent;
    bool subtracted;
    size_t length;   // of its program
    size_t heaviest; // its longest child, or 0 for none. That goes first, so 32 bits of stack do
    size_t next;     // where its next other child goes
} entry;

static entry *measure_entries(const kr_snapshot *snapshot, size_t count) {
    size_t node_count = snapshot->assets->csg_nodes.count;
    const kr_csg_node *nodes = snapshot->assets->csg_nodes.items;
    entry *entries = KR_NEW(entry, count);
    for (size_t i = count; i-- > 0;) {
        entry *e = &entries[i];
        e->parent =
            i < node_count ? nodes[i].parent : snapshot->csg_leaves.items[i - node_count].parent;
        e->subtracted = i < node_count && nodes[i].subtracted;
        e->length = e->heaviest ? e->length : 1;
        if (e->parent != KR_NO_CSG) {
            entry *parent = &entries[e->parent];
            parent->length += e->length + 1;
            if (!parent->heaviest || e->length > entries[parent->heaviest].length) {
                parent->heaviest = i;
            }
        }
    }
    return entries;
}

// Returns where the entry's program starts, and writes the step that follows it.
static size_t place_entry(kr_csg_program *program, const kr_snapshot *snapshot, entry *entries,
                          size_t index) {
    const entry *e = &entries[index];
    if (e->parent == KR_NO_CSG) {
        size_t start = program->steps.count;
        for (size_t i = 0; i <= e->length; i++) {
            KR_PUSH(program->steps, (kr_csg_step){KR_CSG_END, 0});
        }
        return start;
    }
    entry *parent = &entries[e->parent];
    const kr_csg_node *node = &snapshot->assets->csg_nodes.items[e->parent];
    bool first = parent->heaviest == index;
    size_t start = first ? program->starts[e->parent] : parent->next;
    parent->next += first ? 0 : e->length + 1;
    kr_csg_code join = node->is_cutting ? KR_CSG_AND : KR_CSG_OR;
    program->steps.items[start + e->length] =
        (kr_csg_step){(int32_t)(first ? KR_CSG_FIRST : join), e->subtracted};
    return start;
}

kr_csg_program kr_csg_program_compile(const kr_snapshot *snapshot) {
    size_t node_count = snapshot->assets->csg_nodes.count;
    size_t count = node_count + snapshot->csg_leaves.count;
    entry *entries = measure_entries(snapshot, count);
    kr_csg_program program = {.starts = KR_NEW(size_t, count)};
    for (size_t i = 0; i < count; i++) {
        size_t start = program.starts[i] = place_entry(&program, snapshot, entries, i);
        if (entries[i].heaviest) {
            entries[i].next = start + entries[entries[i].heaviest].length + 1;
        } else if (i < node_count) {
            program.steps.items[start] = (kr_csg_step){KR_CSG_PUSH_EMPTY, 0};
        } else {
            program.steps.items[start] = (kr_csg_step){KR_CSG_PUSH_LEAF, (int32_t)(i - node_count)};
        }
    }
    free(entries);
    return program;
}

void kr_csg_program_release(kr_csg_program *program) {
    free(program->steps.items);
    free(program->starts);
}

size_t kr_csg_program_start(const kr_csg_program *program, const kr_snapshot *snapshot,
                            kr_csg_range tree) {
    const kr_csg_node *nodes = snapshot->assets->csg_nodes.items;
    int32_t root = snapshot->csg_leaves.items[tree.first].parent;
    while (nodes[root].parent != KR_NO_CSG) {
        root = nodes[root].parent;
    }
    return program->starts[root];
}

char *kr_csg_program_write_out(const kr_csg_program *program, const kr_snapshot *snapshot,
                               kr_csg_range tree, size_t most_steps) {
    const kr_csg_step *steps = &program->steps.items[kr_csg_program_start(program, snapshot, tree)];
    kr_text text = {0};
    kr_text_append(&text, "#define LEAF_COUNT %zu\n#define FORMULA", tree.count);
    for (size_t i = 0; steps[i].code != KR_CSG_END; i++) {
        if (i == most_steps) {
            free(text.bytes);
            return NULL;
        }
        if (steps[i].code == KR_CSG_PUSH_LEAF) {
            size_t leaf = (size_t)steps[i].argument;
            kr_text_append(&text, " PUSH(%zu, %d)", leaf - tree.first,
                           (int)snapshot->csg_leaves.items[leaf].solid.kind);
        } else {
            kr_text_append(&text, " COMBINE(%d, %d)", steps[i].code, steps[i].argument);
        }
    }
    kr_text_append(&text, "\n");
    return kr_text_take(&text);
}
