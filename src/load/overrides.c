#include "load/overrides.h"

static bool apply_override(kr_script *script, const kr_override *override, kr_log *log) {
    kr_subjects *subjects = &script->subjects[override->kind];
    if (override->kind == KR_SUBJECT_CAMERA) { // whichever one is shown
        bool applied = true;
        for (size_t i = 0; applied && i < subjects->count; i++) {
            applied = kr_override_apply(override, script, &subjects->items[i], log);
        }
        return applied;
    }
    int32_t found = kr_subjects_find(subjects, override->name);
    if (found == KR_NONE && override->kind == KR_SUBJECT_VARIABLE) {
        char *hint = kr_subjects_suggest(subjects, override->name);
        kr_log_error(log, "unknown-name", KR_NOWHERE, "--set: there is no variable '%s'%s",
                     override->name, hint);
        free(hint);
        return false;
    }
    kr_subject *subject = found != KR_NONE ? &subjects->items[found]
                                           : kr_script_add_subject(script, override->kind,
                                                                   override->name, KR_NOWHERE);
    return kr_override_apply(override, script, subject, log);
}

static bool hold(kr_shot *shot, bool cameras, kr_log *log) {
    const kr_overrides *overrides = &shot->options->overrides;
    for (size_t i = 0; i < overrides->count; i++) {
        const kr_override *override = &overrides->items[i];
        if ((override->kind == KR_SUBJECT_CAMERA) == cameras &&
            !apply_override(&shot->script, override, log)) {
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
