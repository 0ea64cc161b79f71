// Building a report with cJSON.
#ifndef KR_REPORT_JSON_TREE_H
#define KR_REPORT_JSON_TREE_H

#include <cJSON.h>

// `key` is a string literal, or NULL in an array. Returns the item.
cJSON *kr_json_add(cJSON *parent, const char *key, cJSON *item);
void kr_json_add_count(cJSON *object, const char *key, size_t count);
// NULL gives null.
void kr_json_add_text(cJSON *object, const char *key, const char *text);
// Releases the tree. The caller frees the text.
char *kr_json_finish(cJSON *root);

#endif
