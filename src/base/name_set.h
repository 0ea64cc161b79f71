// Gives each joint of an imported file a name of its own, since keys find joints by name.
#ifndef KR_BASE_NAME_SET_H
#define KR_BASE_NAME_SET_H

// A zeroed one is empty.
typedef struct {
    void *taken; // a search.h tree
} kr_name_set;

// `name`, or if that is taken in any letter case, "name_2" and so on. The caller frees it.
char *kr_name_set_claim(kr_name_set *set, const char *name);
void kr_name_set_release(kr_name_set *set);

#endif
