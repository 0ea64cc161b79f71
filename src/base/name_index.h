// Finds things by the names that people type, in logarithmic time.
#ifndef KR_BASE_NAME_INDEX_H
#define KR_BASE_NAME_INDEX_H

#include "base/array.h"

#include <stdint.h>

typedef struct {
    const char *name; // borrowed; it must outlive the index
    int32_t value;
} kr_named;

typedef KR_ARRAY(kr_named) kr_named_list;

// A zeroed one is empty. Any thread may search it while none adds.
typedef struct {
    void *tree; // of search.h
} kr_name_index;

void kr_name_index_add(kr_name_index *index, const char *name, int32_t value);
void kr_name_index_release(kr_name_index *index);

// The value first added under exactly that name, or else under it in another letter case, or -1.
int32_t kr_name_index_find(const kr_name_index *index, const char *name);
// All of that name in any letter case, in the order added. The items belong to the index.
kr_named_list kr_name_index_matches(const kr_name_index *index, const char *name);

#endif
