#include "shot/cues.h"

#include "base/limits.h"

const char *const kr_verb_names[] = {"step", "back", "turn", "go",  "follow",
                                     "face", "wait", "stop", "end", NULL};

kr_cue *kr_cues_add(kr_cues *cues, kr_cue cue, kr_log *log) {
    if (cues->count >= KR_MAX_CUES) {
        kr_log_error(log, "limit", cue.place, "the cues pass the limit of %d", KR_MAX_CUES);
        free(cue.points.items);
        return NULL;
    }
    KR_PUSH(*cues, cue);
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
