#include "link/joints.h"

#include "base/suggest.h"

typedef struct {
    const kr_clip_choice *choice;
    const kr_clip *all; // the scene's
    kr_script *script;
    kr_log *log;
} binder;

void kr_clip_choice_add(kr_clip_choice *choice, const kr_scene *scene, uint32_t clip) {
    int32_t position = (int32_t)choice->clips.count;
    KR_PUSH(choice->clips, clip);
    if (clip == UINT32_MAX) {
        choice->is_broken = true;
        return;
    }
    const kr_clip *own = &scene->clips.items[clip];
    choice->has_untimed |= !own->is_timed;
    for (size_t i = 0; i < own->track_count; i++) {
        kr_named_list had = kr_name_index_matches(&choice->tracks, own->tracks[i].name);
        if (had.count == 0 || KR_LAST(had).value != position) {
            kr_name_index_add(&choice->tracks, own->tracks[i].name, position);
        }
    }
}

void kr_clip_choice_release(kr_clip_choice *choice) {
    free(choice->clips.items);
    kr_name_index_release(&choice->tracks);
}

bool kr_clip_choice_moves(const kr_clip_choice *choice, const kr_prototype *prototype) {
    for (size_t i = 0; i < prototype->nodes.count; i++) {
        const char *name = prototype->nodes.items[i].name;
        if (name && kr_name_index_matches(&choice->tracks, name).count > 0) {
            return true;
        }
    }
    return false;
}

// `holders` are the clips that have the joint's name, in any letter case.
static kr_binding find_binding(const binder *b, const kr_prototype_node *joint,
                               kr_named_list holders) {
    bool is_layered = b->choice->is_layered;
    bool backwards = is_layered || joint->last_clip_wins;
    kr_binding binding = KR_UNBOUND;
    for (int ignore_case = is_layered; ignore_case < 2; ignore_case++) {
        for (size_t i = 0; i < holders.count; i++) {
            int32_t position = holders.items[backwards ? holders.count - 1 - i : i].value;
            uint32_t index = b->choice->clips.items[position];
            const kr_clip *clip = &b->all[index];
            int32_t track = ignore_case ? kr_clip_match_track(clip, joint->name)
                                        : kr_clip_find_track(clip, joint->name, false);
            if (!clip->is_timed && track != KR_NO_TRACK) {
                binding.clip = index;
                binding.track = track;
                return binding;
            }
        }
    }
    return binding;
}

// From the last clip back to the one that is bound, which overrides all before it.
static void add_timed_tracks(const binder *b, kr_prototype_node *joint, kr_named_list holders) {
    kr_cast *cast = &b->script->cast;
    kr_binding *binding = &joint->binding;
    for (size_t i = holders.count; i-- > 0;) {
        uint32_t clip = b->choice->clips.items[holders.items[i].value];
        if (b->choice->is_layered && binding->track != KR_NO_TRACK && clip == binding->clip) {
            break;
        }
        if (b->all[clip].is_timed) {
            int32_t track = kr_clip_match_track(&b->all[clip], joint->name);
            KR_PUSH(cast->timed_tracks, (kr_timed_track){clip, track, binding->timed});
            binding->timed = (int32_t)cast->timed_tracks.count - 1;
        }
    }
}

static void bind_joint(const binder *b, kr_prototype_node *joint) {
    const kr_subjects *scripted = &b->script->subjects[KR_SUBJECT_JOINT];
    kr_named_list holders = kr_name_index_matches(&b->choice->tracks, joint->name);
    joint->binding = find_binding(b, joint, holders);
    joint->binding.subject = kr_subjects_find(scripted, joint->name);
    if (joint->binding.subject == KR_NONE && joint->rest && joint->rest->morph) {
        joint->binding.subject = kr_subjects_find(scripted, joint->rest->morph);
    }
    add_timed_tracks(b, joint, holders);
}

static char *suggest_track(const binder *b, const char *name) {
    KR_ARRAY(const char *) names = {0};
    for (size_t i = 0; i < b->choice->clips.count; i++) {
        const kr_clip *clip = &b->all[b->choice->clips.items[i]];
        for (size_t track = 0; track < clip->track_count; track++) {
            KR_PUSH(names, clip->tracks[track].name);
        }
    }
    KR_PUSH(names, NULL);
    char *hint = kr_suggest(name, names.items, "");
    free(names.items);
    return hint;
}

// One warning, where all the still joints have one cause. Returns whether it gave one.
static bool warn_of_cause(const binder *b, const kr_prototype *prototype,
                          const kr_prototype_node *joint) {
    if (b->choice->clips.count == 0) {
        kr_log_warning(b->log, "no-keys", joint->place,
                       "this file has joints but no keys, so they stay still; "
                       "give --key FILE, or add #key_file");
        return true;
    }
    const char *own = prototype->key_files.count > 0 ? prototype->key_files.items[0].name : NULL;
    if (own && b->choice->is_layered && !b->choice->has_untimed) {
        kr_log_warning(b->log, "keys-replaced", joint->place,
                       "joint '%s' stays still, since --key replaces the scene's own keys; to "
                       "play a file with a #START over them, give --key %s first",
                       joint->name, own);
        return true;
    }
    return false;
}

static void warn_of_still_joints(const binder *b, const kr_prototype *prototype) {
    size_t count = 0;
    for (size_t i = 0; i < prototype->nodes.count; i++) {
        const kr_prototype_node *joint = &prototype->nodes.items[i];
        if (joint->kind != KR_NODE_JOINT || !joint->name || joint->may_rest ||
            kr_binding_moves(joint->binding)) {
            continue;
        }
        if (warn_of_cause(b, prototype, joint)) {
            return;
        }
        bool is_shown = count++ < KR_MOST_OF_A_KIND;
        char *hint = is_shown ? suggest_track(b, joint->name) : NULL;
        kr_log_warning(b->log, "still-joint", joint->place,
                       "no key file names joint '%s', so it stays still%s", joint->name,
                       hint ? hint : "");
        free(hint);
    }
}

void kr_prototype_bind(kr_prototype *prototype, const kr_clip_choice *choice, const kr_scene *scene,
                       kr_script *script, kr_log *log) {
    if (choice->is_broken) {
        return;
    }
    binder b = {choice, scene->clips.items, script, log};
    for (size_t i = 0; i < prototype->nodes.count; i++) {
        kr_prototype_node *joint = &prototype->nodes.items[i];
        if (joint->kind == KR_NODE_JOINT && joint->name) {
            bind_joint(&b, joint);
        }
    }
    bool is_scripted = script->subjects[KR_SUBJECT_JOINT].count > 0 || script->ignores_scene_keys ||
                       script->physics.systems.count > 0;
    if (!kr_cast_moves_joints(&script->cast) && (choice->clips.count > 0 || !is_scripted)) {
        warn_of_still_joints(&b, prototype);
    }
}
