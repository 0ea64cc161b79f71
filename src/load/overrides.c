#include "load/overrides.h"

static bool hold(kr_shot *shot, bool cameras, kr_log *log) {
    const kr_overrides *overrides = &shot->options->overrides;
    for (size_t i = 0; i < overrides->count; i++) {
        const kr_override *override = &overrides->items[i];
        if ((override->kind == KR_SUBJECT_CAMERA) == cameras &&
            !kr_override_apply_to_script(override, &shot->script, log)) {
            return false;
        }
    }
    return true;
}

bool kr_shot_hold_subjects(kr_shot *shot, kr_log *log) {
    return hold(shot, false, log);
}

bool kr_shot_hold_cameras(kr_shot *shot, kr_log *log) {
    return hold(shot, true, log);
}
