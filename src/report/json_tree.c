#include "report/json_tree.h"

#include "base/text.h"

#include <string.h>

cJSON *kr_json_add(cJSON *parent, const char *key, cJSON *item) {
    kr_require_memory(item);
    if (key) {
        cJSON_AddItemToObjectCS(parent, key, item);
    } else {
        cJSON_AddItemToArray(parent, item);
    }
    return item;
}

void kr_json_add_count(cJSON *object, const char *key, size_t count) {
    kr_json_add(object, key, cJSON_CreateNumber((double)count));
}

// File names need not be UTF-8, but JSON must.
void kr_json_add_text(cJSON *object, const char *key, const char *text) {
    char *printable = text ? kr_text_printable(text, strlen(text)) : NULL;
    kr_json_add(object, key, printable ? cJSON_CreateString(printable) : cJSON_CreateNull());
    free(printable);
}

char *kr_json_finish(cJSON *root) {
    char *text = kr_require_memory(cJSON_PrintUnformatted(root));
    cJSON_Delete(root);
    return text;
}
