// JSON whose every value knows its place. Comments and trailing commas are allowed.
#ifndef KR_FORMAT_JSON_H
#define KR_FORMAT_JSON_H

#include "base/log.h"
#include "math/vector.h"

#include <cJSON.h>

typedef struct {
    const kr_source *source;
    kr_log *log;
    char *plain; // the text with its comments blanked, so offsets still hold
    cJSON *root;
} kr_json;

// Close it even on failure.
bool kr_json_open(kr_json *json, const kr_source *source, kr_log *log);
void kr_json_close(kr_json *json);

kr_place kr_json_place(const kr_json *json, const cJSON *value);
// Of an object's member.
kr_place kr_json_key_place(const kr_json *json, const cJSON *member);

// The first member with that key, in logarithmic time. NULL if there is none, or `object` is no
// object. The tree must stay as it was read: do not change it, or copy it with cJSON_Duplicate.
const cJSON *kr_json_member(const cJSON *object, const char *key);

static inline const cJSON *kr_json_first(const cJSON *parent) {
    return parent ? parent->child : NULL;
}

#define KR_JSON_FOR_EACH(item, parent)                                                             \
    for (const cJSON *(item) = kr_json_first(parent); (item); (item) = (item)->next)

// The rest report what is wrong, and return false then.
bool kr_json_expect(const kr_json *json, const cJSON *value, bool is_right, const char *wanted);
// An object with no key twice. `keys` ends with NULL; if it is NULL, any key will do.
bool kr_json_check_object(const kr_json *json, const cJSON *value, const char *const *keys);

// These leave their result alone if `value` is NULL.
bool kr_json_read_number(const kr_json *json, const cJSON *value, double least, double most,
                         double *number);
bool kr_json_read_vector(const kr_json *json, const cJSON *value, double least, double most,
                         kr_vec3 *vector);
bool kr_json_read_choice(const kr_json *json, const cJSON *value, const char *const *names,
                         int *choice);

// The text as a JSON string, with its quotes. The caller frees it.
char *kr_json_quote(const char *text);

#endif
