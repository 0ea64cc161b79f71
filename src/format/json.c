#include "format/json.h"

#include "base/limits.h"
#include "base/suggest.h"

#include <ctype.h>
#include <search.h>
#include <string.h>

#define BLANKS " \t\r\n"

// `at` is on the opening quote.
static const char *skip_string(const char *at) {
    for (at++; *at && *at != '"'; at++) {
        at += *at == '\\' && at[1];
    }
    return at + (*at == '"');
}

// The length of the comment or no-break space at `at`, or 0.
static size_t measure_filler(const char *at) {
    if (at[0] == '/' && at[1] == '/') {
        return strcspn(at, "\n");
    }
    const char *end = at[0] == '/' && at[1] == '*' ? strstr(at + 2, "*/") : NULL;
    if (end) {
        return (size_t)(end + 2 - at);
    }
    if (*at == '\x1A') { // DOS's end of file
        return 1;
    }
    return at[0] == '\xC2' && at[1] == '\xA0' ? 2 : 0;
}

static void blank_extras(char *text) {
    char *comma = NULL; // the last one, while only blanks follow it
    for (char *at = text; *at;) {
        size_t filler = measure_filler(at);
        if (filler == 0 && at[0] == '/' && at[1] == '*') {
            return; // never closed
        }
        memset(at, ' ', filler);
        if (comma && (*at == ']' || *at == '}')) {
            *comma = ' ';
        }
        if (!strchr(BLANKS, *at)) {
            comma = *at == ',' ? at : NULL;
        }
        at += *at == '"' ? skip_string(at) - at : 1;
    }
}

static const char *skip_punctuation(const char *at) {
    while (*at && ((unsigned char)*at <= ' ' || strchr(",:]}", *at))) {
        at++;
    }
    return at;
}

// Walks the text in step with the tree. cJSON keeps no positions, so each item's goes into its
// `valueint`, which nothing else uses.
static const char *locate_item(const char *text, const char *at, cJSON *item) {
    at = skip_punctuation(at);
    item->valueint = (int)(at - text);
    at = item->string ? skip_punctuation(skip_string(at)) : at;
    if (*at == '"') {
        return skip_string(at);
    }
    if (*at != '[' && *at != '{') {
        return at + strcspn(at, ",]}");
    }
    at++;
    for (cJSON *child = item->child; child; child = child->next) {
        at = locate_item(text, at, child);
    }
    return at;
}

static void report_syntax(const kr_json *json, const char *at) {
    // In a key, cJSON stops one byte past the fault.
    const char *before = at > json->plain ? at - 1 : at;
    const char *cause = "look for a missing comma, colon, quote or bracket here";
    if (strncmp(at, "\xE2\x80", 2) == 0 || *before == '\xE2' || *at == '\'' || *before == '\'') {
        cause = "quotes must be straight double ones, and a minus must be a hyphen";
    } else if (*at == '\\') {
        cause = "a backslash must be doubled, or be a / in a path";
    } else if (*at == '#') {
        cause = "a comment starts with //, and a .ray file goes after --in";
    } else if (*at == '.') {
        cause = "a number needs a digit before its point";
    } else if (*at == '`') {
        cause = "remove the ``` lines around it";
    } else if (strncasecmp(at, "nan", 3) == 0 || strncasecmp(at + (*at == '-'), "inf", 3) == 0) {
        cause = "a number must be finite, and a word needs quotes";
    } else if (!at[strspn(at, BLANKS)]) {
        cause = "the file ends too soon";
    }
    while (at > json->plain && kr_utf8_is_continuation(*at)) {
        at--;
    }
    kr_log_error(json->log, "syntax", (kr_place){json->source, (uint32_t)(at - json->plain)},
                 "this is not valid JSON: %s", cause);
}

// cJSON reads both of these as the end of their string.
static bool check_unicode_escapes(const kr_json *json) {
    for (const char *at = json->plain; (at = strchr(at, '\\')); at += 2) { // it is in a string
        if (at[1] != 'u') {
            continue;
        }
        kr_place place = {json->source, (uint32_t)(at - json->plain)};
        if (!isxdigit((unsigned char)at[2]) || !isxdigit((unsigned char)at[3]) ||
            !isxdigit((unsigned char)at[4]) || !isxdigit((unsigned char)at[5])) {
            kr_log_error(
                json->log, "syntax", place,
                "this is not valid JSON: a backslash must be doubled, or be a / in a path");
            return false;
        }
        if (strncmp(at + 2, "0000", 4) == 0) {
            kr_log_error(json->log, "bad-value", place, "text cannot hold the character \\u0000");
            return false;
        }
    }
    return true;
}

// cJSON searches an object's members one by one. Those of a larger object are sorted as well.
enum { MOST_UNINDEXED_MEMBERS = 16 };

typedef struct {
    size_t count;
    const cJSON *members[]; // by key, and then by place
} member_index;

static int compare_members(const void *first, const void *second) {
    const cJSON *a = *(const cJSON *const *)first;
    const cJSON *b = *(const cJSON *const *)second;
    int order = strcmp(a->string, b->string);
    return order != 0 ? order : a->valueint - b->valueint;
}

// The index goes into the object's `valuestring`, which cJSON frees but does not otherwise use.
static void index_members(cJSON *item) {
    size_t count = 0;
    for (cJSON *child = item->child; child; child = child->next, count++) {
        index_members(child);
    }
    if (!cJSON_IsObject(item) || count <= MOST_UNINDEXED_MEMBERS) {
        return;
    }
    member_index *index = kr_allocate(1, sizeof *index + count * sizeof(const cJSON *));
    KR_JSON_FOR_EACH(member, item) {
        index->members[index->count++] = member;
    }
    qsort(index->members, count, sizeof(const cJSON *), compare_members);
    item->valuestring = (char *)index;
}

const cJSON *kr_json_member(const cJSON *object, const char *key) {
    if (!cJSON_IsObject(object) || !key) {
        return NULL;
    }
    const member_index *index = (const member_index *)object->valuestring;
    if (!index) {
        return cJSON_GetObjectItemCaseSensitive(object, key);
    }
    size_t low = 0;
    for (size_t high = index->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (strcmp(index->members[middle]->string, key) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    bool is_there = low < index->count && strcmp(index->members[low]->string, key) == 0;
    return is_there ? index->members[low] : NULL;
}

bool kr_json_open(kr_json *json, const kr_source *source, kr_log *log) {
    *json = (kr_json){.source = source, .log = log};
    if (source->length > KR_MAX_SHOT_BYTES) {
        kr_log_error(log, "limit", (kr_place){source, KR_WHOLE_FILE},
                     "the file passes the limit of %d MiB for JSON", KR_MAX_SHOT_BYTES >> 20);
        return false;
    }
    json->plain = kr_text_copy(source->text, source->length);
    blank_extras(json->plain);
    const char *end = json->plain;
    json->root = cJSON_ParseWithOpts(json->plain, &end, true);
    if (!json->root) {
        report_syntax(json, end);
        return false;
    }
    locate_item(json->plain, json->plain, json->root);
    index_members(json->root);
    return check_unicode_escapes(json);
}

void kr_json_close(kr_json *json) {
    cJSON_Delete(json->root);
    free(json->plain);
}

kr_place kr_json_key_place(const kr_json *json, const cJSON *member) {
    return (kr_place){json->source, (uint32_t)member->valueint};
}

kr_place kr_json_place(const kr_json *json, const cJSON *value) {
    const char *at = json->plain + value->valueint;
    at = value->string ? skip_punctuation(skip_string(at)) : at;
    return (kr_place){json->source, (uint32_t)(at - json->plain)};
}

bool kr_json_expect(const kr_json *json, const cJSON *value, bool is_right, const char *wanted) {
    if (!is_right) {
        kr_log_error(json->log, "syntax", kr_json_place(json, value), "expected %s", wanted);
    }
    return is_right;
}

static int find_name(const char *const *names, const char *name) {
    for (int i = 0; names[i]; i++) {
        if (strcmp(names[i], name) == 0) {
            return i;
        }
    }
    return -1;
}

static void report_unknown(const kr_json *json, kr_place place, const char *what, const char *name,
                           const char *const *names) {
    char *hint = kr_suggest(name, names, "");
    char *choices = kr_text_list_choices(names);
    kr_log_error(json->log, "unknown-word", place, "unknown %s '%s'%s%s", what, name,
                 *hint ? hint : "; expected ", *hint ? "" : choices);
    free(hint);
    free(choices);
}

static int compare_keys(const void *a, const void *b) {
    return strcmp(a, b);
}

bool kr_json_check_object(const kr_json *json, const cJSON *value, const char *const *keys) {
    if (!kr_json_expect(json, value, cJSON_IsObject(value), "an object, in { }")) {
        return false;
    }
    size_t errors = json->log->errors;
    void *seen = NULL;
    KR_JSON_FOR_EACH(member, value) {
        kr_place place = kr_json_key_place(json, member);
        char *const *first = kr_require_memory(tsearch(member->string, &seen, compare_keys));
        if (keys && find_name(keys, member->string) < 0) {
            report_unknown(json, place, "key", member->string, keys);
        } else if (*first != member->string) {
            kr_log_error(json->log, "bad-value", place, "'%s' is given twice", member->string);
        }
    }
    tdestroy(seen, kr_keep);
    return json->log->errors == errors;
}

bool kr_json_read_number(const kr_json *json, const cJSON *value, double least, double most,
                         double *number) {
    if (!value || !kr_json_expect(json, value, cJSON_IsNumber(value), "a number")) {
        return !value;
    }
    if (!(value->valuedouble >= least && value->valuedouble <= most)) {
        kr_log_error(json->log, "syntax", kr_json_place(json, value),
                     "expected a number from %g to %g", least, most);
        return false;
    }
    *number = value->valuedouble;
    return true;
}

bool kr_json_read_vector(const kr_json *json, const cJSON *value, double least, double most,
                         kr_vec3 *vector) {
    bool is_triple = cJSON_IsArray(value) && cJSON_GetArraySize(value) == 3;
    if (!value || !kr_json_expect(json, value, is_triple, "three numbers, as in [0, 1.5, 0]")) {
        return !value;
    }
    bool valid = true;
    for (int i = 0; i < 3; i++) {
        valid &=
            kr_json_read_number(json, cJSON_GetArrayItem(value, i), least, most, &vector->at[i]);
    }
    return valid;
}

bool kr_json_read_choice(const kr_json *json, const cJSON *value, const char *const *names,
                         int *choice) {
    if (!value || !kr_json_expect(json, value, cJSON_IsString(value), "a name in quotes")) {
        return !value;
    }
    int found = find_name(names, value->valuestring);
    if (found < 0) {
        report_unknown(json, kr_json_place(json, value), value->string ? value->string : "name",
                       value->valuestring, names);
        return false;
    }
    *choice = found;
    return true;
}

char *kr_json_quote(const char *text) {
    cJSON *string = kr_require_memory(cJSON_CreateString(text));
    char *quoted = kr_require_memory(cJSON_PrintUnformatted(string));
    cJSON_Delete(string);
    return quoted;
}
