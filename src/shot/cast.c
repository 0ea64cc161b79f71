#include "shot/cast.h"

#include <string.h>
#include <strings.h>

const char *const kr_gait_names[KR_GAIT_KINDS] = {"step", "back", "turn"};

void kr_cast_release(kr_cast *cast) {
    for (size_t i = 0; i < cast->performers.count; i++) {
        free(cast->performers.items[i].tracks);
    }
    free(cast->timed_tracks.items);
    free(cast->performers.items);
    free(cast->bound_constraints.items);
}

// Among items that start with their names.
static int32_t find_name(const void *items, size_t count, size_t size, const char *name) {
    int32_t found = KR_NONE;
    for (size_t i = 0; i < count; i++) {
        const char *own = *(const char *const *)((const char *)items + i * size);
        if (strcasecmp(own, name) == 0 && (found == KR_NONE || strcmp(own, name) == 0)) {
            found = (int32_t)i;
        }
    }
    return found;
}

int32_t kr_cast_find_action(const kr_cast *cast, const char *name) {
    return find_name(cast->actions.items, cast->actions.count, sizeof(kr_motion), name);
}

int32_t kr_cast_find_actor(const kr_cast *cast, const char *name) {
    return find_name(cast->actors.items, cast->actors.count, sizeof(kr_actor), name);
}

int32_t kr_cast_find_lane(const kr_cast *cast, const char *name) {
    return find_name(cast->lanes.items, cast->lanes.count, sizeof(const char *), name);
}

kr_motion kr_motion_default(kr_place place) {
    return (kr_motion){.place = place,
                       .file = KR_NONE,
                       .clip = KR_NONE,
                       .speed = 1,
                       .repeats = 1,
                       .start = NAN,
                       .fade_in = NAN,
                       .fade_out = NAN,
                       .weight = KR_NONE,
                       .on_contact = KR_NONE};
}

kr_motion kr_motion_of_timed_clip(const kr_clip *clips, uint32_t clip) {
    kr_motion motion = kr_motion_default(clips[clip].place);
    motion.clip = (int32_t)clip;
    motion.duration = clips[clip].duration;
    motion.start = clips[clip].start;
    motion.fade_in = clips[clip].fade_in;
    motion.fade_out = clips[clip].fade_out;
    return motion;
}
