// Finds the joints of one name among a range of nodes, in logarithmic time.
#ifndef KR_SCENE_JOINT_INDEX_H
#define KR_SCENE_JOINT_INDEX_H

#include "base/name_index.h"

typedef KR_ARRAY(uint32_t) kr_node_list;

// How many nodes of a rising list come before `node`.
size_t kr_node_list_count_before(const kr_node_list *nodes, uint32_t node);

typedef struct {
    const char *name;
    kr_node_list exact;
    kr_node_list any_case; // only in the first spelling of a name
} kr_spelling;

// A zeroed one is empty.
typedef struct {
    kr_name_index names; // to the spellings
    KR_ARRAY(kr_spelling) spellings;
} kr_joint_index;

// Nodes in order, borrowed from the index.
typedef struct {
    const uint32_t *items;
    size_t count;
} kr_node_span;

// Add the nodes in order. The name must outlive the index.
void kr_joint_index_add(kr_joint_index *index, const char *name, uint32_t node);
void kr_joint_index_release(kr_joint_index *index);

// The nodes from `first` up to `end` with exactly that name, or failing that in any letter case.
kr_node_span kr_joint_index_find(const kr_joint_index *index, const char *name, uint32_t first,
                                 uint32_t end);

#endif
