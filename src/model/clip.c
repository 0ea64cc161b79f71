#include "model/clip.h"

#include "base/memory.h"

#include <string.h>
#include <strings.h>

static int compare_tracks(const void *left, const void *right) {
    const kr_track *a = *(const kr_track *const *)left;
    const kr_track *b = *(const kr_track *const *)right;
    int order = strcasecmp(a->name, b->name);
    return order ? order : (a > b) - (a < b);
}

void kr_clip_index_names(kr_clip *clip) {
    clip->by_name = KR_NEW(const kr_track *, clip->track_count);
    for (size_t i = 0; i < clip->track_count; i++) {
        clip->by_name[i] = &clip->tracks[i];
    }
    qsort(clip->by_name, clip->track_count, sizeof(const kr_track *), compare_tracks);
}

int32_t kr_clip_find_track(const kr_clip *clip, const char *name, bool ignore_case) {
    size_t low = 0;
    size_t high = clip->track_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (strcasecmp(clip->by_name[middle]->name, name) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    for (; low < clip->track_count && strcasecmp(clip->by_name[low]->name, name) == 0; low++) {
        if (ignore_case || strcmp(clip->by_name[low]->name, name) == 0) {
            return (int32_t)(clip->by_name[low] - clip->tracks);
        }
    }
    return KR_NO_TRACK;
}

int32_t kr_clip_match_track(const kr_clip *clip, const char *name) {
    int32_t track = kr_clip_find_track(clip, name, false);
    return track == KR_NO_TRACK ? kr_clip_find_track(clip, name, true) : track;
}

void kr_clip_release(kr_clip *clip) {
    for (size_t i = 0; i < clip->track_count; i++) {
        free(clip->tracks[i].name);
    }
    free(clip->tracks);
    free(clip->by_name);
    free(clip->keys);
    *clip = (kr_clip){0};
}
