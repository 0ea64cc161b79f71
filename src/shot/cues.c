#include "shot/cues.h"

#include "base/limits.h"

#include <string.h>
#include <strings.h>

const char *const kr_verb_names[] = {"step", "back", "turn", "go",  "follow",
                                     "face", "wait", "stop", "end", NULL};

static bool is_number(const char *text) {
    char *end = NULL;
    (void)strtod(text, &end);
    return !*end && !text[strspn(text, "0123456789+-.eE")]; // words such as "inf" are names
}

const char *kr_cue_name_fault(const char *name, kr_verb first_reserved) {
    for (kr_verb verb = first_reserved; kr_verb_names[verb]; verb++) {
        if (strcasecmp(name, kr_verb_names[verb]) == 0) {
            return "is a cue's own word; choose another name";
        }
    }
    if (strpbrk(name, KR_CUE_SEPARATORS "\n#/") || is_number(name)) {
        return "cannot be typed in a cue; a name is one word, and no number";
    }
    return NULL;
}

bool kr_cues_append(kr_cues *cues, kr_cue cue, kr_log *log) {
    if (cues->count >= KR_MAX_CUES) {
        kr_log_error(log, "limit", cue.place, "the cues pass the limit of %d", KR_MAX_CUES);
        free(cue.points.items);
        return false;
    }
    KR_PUSH(*cues, cue);
    return true;
}

static int compare_cues(const void *left, const void *right) {
    const kr_cue *a = *(const kr_cue *const *)left;
    const kr_cue *b = *(const kr_cue *const *)right;
    if (a->time != b->time) {
        return a->time < b->time ? -1 : 1;
    }
    return (a > b) - (a < b);
}

// Through pointers, so that cues at one time keep their order.
void kr_cues_sort(kr_cues *cues) {
    kr_cue *unsorted = kr_duplicate(cues->items, cues->count, sizeof(kr_cue));
    const kr_cue **order = KR_NEW(const kr_cue *, cues->count);
    for (size_t i = 0; i < cues->count; i++) {
        order[i] = &unsorted[i];
    }
    qsort(order, cues->count, sizeof(const kr_cue *), compare_cues);
    for (size_t i = 0; i < cues->count; i++) {
        cues->items[i] = *order[i];
    }
    free(order);
    free(unsorted);
}

kr_cue *kr_cues_add(kr_cues *cues, kr_cue cue, kr_log *log) {
    if (!kr_cues_append(cues, cue, log)) {
        return NULL;
    }
    kr_cue *slot = &KR_LAST(*cues);
    for (; slot > cues->items && slot[-1].time > cue.time; slot--) {
        *slot = slot[-1];
    }
    *slot = cue;
    return slot;
}

const kr_cue *kr_cues_find_end(const kr_cues *cues) {
    for (size_t i = 0; i < cues->count; i++) {
        if (cues->items[i].verb == KR_CUE_END) {
            return &cues->items[i];
        }
    }
    return NULL;
}

kr_cues kr_cues_copy(const kr_cues *cues) {
    kr_cues copy = {0};
    for (size_t i = 0; i < cues->count; i++) {
        kr_cue cue = cues->items[i];
        cue.points.items = kr_duplicate(cue.points.items, cue.points.count, sizeof(kr_vec3));
        cue.points.capacity = cue.points.count;
        KR_PUSH(copy, cue);
    }
    return copy;
}

void kr_cues_release(kr_cues *cues) {
    for (size_t i = 0; i < cues->count; i++) {
        free(cues->items[i].points.items);
    }
    free(cues->items);
    *cues = (kr_cues){0};
}
