#include "scene/joint_index.h"

#include <string.h>

// -1 if the name has not been spelled so.
static int32_t find_spelling(kr_named_list spellings, const char *name) {
    for (size_t i = 0; i < spellings.count; i++) {
        if (strcmp(spellings.items[i].name, name) == 0) {
            return spellings.items[i].value;
        }
    }
    return -1;
}

static void add_once(kr_node_list *nodes, uint32_t node) {
    if (nodes->count == 0 || KR_LAST(*nodes) != node) {
        KR_PUSH(*nodes, node);
    }
}

void kr_joint_index_add(kr_joint_index *index, const char *name, uint32_t node) {
    kr_named_list spellings = kr_name_index_matches(&index->names, name);
    int32_t own = find_spelling(spellings, name);
    int32_t first =
        spellings.count > 0 ? spellings.items[0].value : (int32_t)index->spellings.count;
    if (own < 0) {
        own = (int32_t)index->spellings.count;
        KR_PUSH(index->spellings, (kr_spelling){.name = name});
        kr_name_index_add(&index->names, name, own);
    }
    add_once(&index->spellings.items[own].exact, node);
    add_once(&index->spellings.items[first].any_case, node);
}

void kr_joint_index_release(kr_joint_index *index) {
    for (size_t i = 0; i < index->spellings.count; i++) {
        free(index->spellings.items[i].exact.items);
        free(index->spellings.items[i].any_case.items);
    }
    free(index->spellings.items);
    kr_name_index_release(&index->names);
    *index = (kr_joint_index){0};
}

size_t kr_node_list_count_before(const kr_node_list *nodes, uint32_t node) {
    size_t low = 0;
    size_t high = nodes->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (nodes->items[middle] < node) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static kr_node_span span_of(const kr_node_list *nodes, uint32_t first, uint32_t end) {
    size_t start = kr_node_list_count_before(nodes, first);
    return (kr_node_span){nodes->items + start, kr_node_list_count_before(nodes, end) - start};
}

kr_node_span kr_joint_index_find(const kr_joint_index *index, const char *name, uint32_t first,
                                 uint32_t end) {
    kr_named_list spellings = kr_name_index_matches(&index->names, name);
    if (spellings.count == 0 || first >= end) {
        return (kr_node_span){0};
    }
    int32_t own = find_spelling(spellings, name);
    if (own >= 0) {
        kr_node_span exact = span_of(&index->spellings.items[own].exact, first, end);
        if (exact.count > 0) {
            return exact;
        }
    }
    return span_of(&index->spellings.items[spellings.items[0].value].any_case, first, end);
}
