#include "link/joints.h"

#include "base/suggest.h"

static kr_binding find_binding(const kr_module_node *joint, kr_clip_choice clips) {
    bool backwards = clips.layered || joint->last_clip_wins;
    for (int ignore_case = 0; ignore_case < 2; ignore_case++) {
        for (size_t i = 0; i < clips.chosen_count; i++) {
            uint32_t clip = clips.chosen[backwards ? clips.chosen_count - 1 - i : i];
            if (clips.all[clip].is_timed) {
                continue;
            }
            int32_t track = kr_clip_find_track(&clips.all[clip], joint->name, ignore_case);
            if (track == KR_NO_TRACK && clips.layered) { // a layer overrides in any letter case
                track = kr_clip_find_track(&clips.all[clip], joint->name, true);
            }
            if (track != KR_NO_TRACK) {
                kr_binding binding = KR_UNBOUND;
                binding.clip = clip;
                binding.track = track;
                return binding;
            }
        }
    }
    return KR_UNBOUND;
}

// From the last clip back to the one that is bound, which overrides all before it.
static void add_timed_tracks(kr_module_node *joint, kr_clip_choice clips) {
    kr_cast *cast = &clips.script->cast;
    kr_binding *binding = &joint->binding;
    for (size_t i = clips.chosen_count; i-- > 0;) {
        const kr_clip *clip = &clips.all[clips.chosen[i]];
        if (clips.layered && binding->track != KR_NO_TRACK && clips.chosen[i] == binding->clip) {
            break;
        }
        int32_t track = clip->is_timed ? kr_clip_match_track(clip, joint->name) : KR_NO_TRACK;
        if (track != KR_NO_TRACK) {
            KR_PUSH(cast->timed_tracks, (kr_timed_track){clips.chosen[i], track, binding->timed});
            binding->timed = (int32_t)cast->timed_tracks.count - 1;
        }
    }
}

static char *suggest_track(const char *name, kr_clip_choice clips) {
    KR_ARRAY(const char *) names = {0};
    for (size_t i = 0; i < clips.chosen_count; i++) {
        const kr_clip *clip = &clips.all[clips.chosen[i]];
        for (size_t track = 0; track < clip->track_count; track++) {
            KR_PUSH(names, clip->tracks[track].name);
        }
    }
    KR_PUSH(names, NULL);
    char *hint = kr_suggest(name, names.items, "");
    free(names.items);
    return hint;
}

void kr_module_bind(kr_module *module, kr_clip_choice clips, kr_log *log) {
    const kr_subjects *scripted = &clips.script->subjects[KR_SUBJECT_JOINT];
    bool is_directed = kr_cast_moves_joints(&clips.script->cast);
    bool is_scripted = scripted->count > 0 || clips.script->ignores_scene_keys ||
                       clips.script->physics.systems.count > 0;
    size_t unbound = 0;
    for (size_t i = 0; i < module->nodes.count; i++) {
        kr_module_node *joint = &module->nodes.items[i];
        if (joint->kind != KR_NODE_JOINT || !joint->name) {
            continue;
        }
        joint->binding = find_binding(joint, clips);
        joint->binding.subject = kr_subjects_find(scripted, joint->name);
        add_timed_tracks(joint, clips);
        if (joint->may_rest || kr_binding_moves(joint->binding) || is_directed ||
            (clips.chosen_count == 0 && is_scripted)) {
            continue;
        }
        if (clips.chosen_count == 0) {
            kr_log_warning(log, "no-keys", joint->place,
                           "this file has joints but no keys, so they stay still; "
                           "give --key FILE, or add #key_file");
            return;
        }
        char *hint = unbound++ < KR_MOST_OF_A_KIND ? suggest_track(joint->name, clips) : NULL;
        kr_log_warning(log, "still-joint", joint->place,
                       "no key file names joint '%s', so it stays still%s", joint->name,
                       hint ? hint : "");
        free(hint);
    }
}

void kr_module_add_script_scenes(kr_module *module, const kr_script *script) {
    for (size_t i = 0; i < script->scene_files.count; i++) {
        kr_reference file = script->scene_files.items[i];
        file.name = kr_text_format("%s", file.name);
        KR_PUSH(module->nodes, (kr_module_node){.kind = KR_NODE_INSTANCE,
                                                .anchor = {0, KR_NO_CSG, kr_affine_identity()},
                                                .place = file.place,
                                                .binding = KR_UNBOUND,
                                                .include = (uint32_t)module->includes.count});
        KR_PUSH(module->includes, file);
    }
}
