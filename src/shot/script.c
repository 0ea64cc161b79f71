#include "shot/script.h"

void *kr_script_keep(kr_script *script, void *memory) {
    KR_PUSH(script->kept, memory);
    return memory;
}

void kr_script_release(kr_script *script) {
    kr_cast_release(&script->cast);
    kr_cues_release(&script->cues);
    for (int kind = 0; kind < KR_SUBJECT_KINDS; kind++) {
        kr_subjects_release(&script->subjects[kind], (kr_subject_kind)kind);
    }
    for (size_t i = 0; i < script->channels.count; i++) {
        kr_channel_release(&script->channels.items[i]);
    }
    for (size_t i = 0; i < script->event_cuts.count; i++) {
        kr_trigger_release(&script->event_cuts.items[i].trigger);
    }
    for (size_t i = 0; i < script->includes.count; i++) {
        kr_source_destroy(script->includes.items[i]);
    }
    for (size_t i = 0; i < script->kept.count; i++) {
        free(script->kept.items[i]);
    }
    kr_sound_cues_release(&script->sounds);
    free(script->channels.items);
    free(script->cuts.items);
    free(script->event_cuts.items);
    free(script->includes.items);
    free(script->kept.items);
    free(script->clip_files.items);
    free(script->scene_files.items);
    free(script->keyed_lights.items);
    free(script->keyed_materials.items);
    *script = (kr_script){0};
}

kr_subject *kr_script_add_subject(kr_script *script, kr_subject_kind kind, const char *name,
                                  kr_place place) {
    return kr_subjects_add(&script->subjects[kind], kind, name, place);
}

void kr_script_add_channel(kr_script *script, kr_subject *subject, kr_channel channel) {
    KR_PUSH(subject->channels, (uint32_t)script->channels.count);
    KR_PUSH(script->channels, channel);
}

void kr_subject_drop(const kr_script *script, kr_subject *subject, kr_property property) {
    size_t kept = 0;
    for (size_t i = 0; i < subject->channels.count; i++) {
        if (script->channels.items[subject->channels.items[i]].property != property) {
            subject->channels.items[kept++] = subject->channels.items[i];
        }
    }
    subject->channels.count = kept;
}

int32_t kr_subject_find_channel(const kr_script *script, const kr_subject *subject,
                                kr_property property) {
    for (size_t i = 0; i < subject->channels.count; i++) {
        if (script->channels.items[subject->channels.items[i]].property == property) {
            return (int32_t)subject->channels.items[i];
        }
    }
    return KR_NONE;
}

static int compare_cuts(const void *left, const void *right) {
    const kr_cut *a = left;
    const kr_cut *b = right;
    if (a->time != b->time) {
        return a->time < b->time ? -1 : 1;
    }
    return (int)a->camera - (int)b->camera;
}

void kr_script_sort_cuts(kr_script *script) {
    if (script->cuts.count > 1) {
        qsort(script->cuts.items, script->cuts.count, sizeof(kr_cut), compare_cuts);
    }
}

static void drop_timed_event_cuts(kr_script *script) {
    size_t kept = 0;
    for (size_t i = 0; i < script->cuts.count; i++) {
        if (!script->cuts.items[i].is_from_event) {
            script->cuts.items[kept++] = script->cuts.items[i];
        }
    }
    script->cuts.count = kept;
}

bool kr_script_time_cuts(kr_script *script, const kr_events *events, kr_log *log) {
    drop_timed_event_cuts(script);
    kr_event_index index = kr_event_index_create(events);
    bool fits = true;
    for (size_t i = 0; fits && i < script->event_cuts.count; i++) {
        const kr_event_cut *cut = &script->event_cuts.items[i];
        kr_time_spans spans = kr_trigger_fire(&cut->trigger, &index, log);
        for (size_t k = 0; k < spans.count; k++) {
            KR_PUSH(script->cuts, (kr_cut){kr_max(0, spans.items[k].start), cut->camera, true});
        }
        free(spans.items);
        fits = script->cuts.count <= KR_MAX_CUTS;
        if (!fits) {
            kr_log_error(log, "limit", cut->trigger.place, "the shot passes the limit of %d cuts",
                         KR_MAX_CUTS);
        }
    }
    kr_event_index_release(&index);
    kr_script_sort_cuts(script);
    return fits;
}
