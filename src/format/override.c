#include "format/override.h"

#include "base/suggest.h"
#include "format/json.h"
#include "format/number.h"
#include "format/values.h"

#include <string.h>

// Takes the prefix off the name, if it is there.
static bool take_prefix(char *name, const char *prefix) {
    size_t length = strlen(prefix);
    if (strncmp(name, prefix, length) != 0 || !name[length]) {
        return false;
    }
    memmove(name, name + length, strlen(name + length) + 1);
    return true;
}

static bool kind_has(kr_subject_kind kind, const char *property) {
    return kr_property_find(kind, property) != KR_PROPERTY_COUNT;
}

// No joint's property is a light's or a material's too.
static kr_subject_kind choose_kind(kr_override *override, const char *property) {
    if (strcmp(override->name, "camera") == 0) {
        return KR_SUBJECT_CAMERA;
    }
    if (kind_has(KR_SUBJECT_JOINT, property)) {
        return KR_SUBJECT_JOINT;
    }
    if (take_prefix(override->name, "light.") || take_prefix(override->name, "lights.")) {
        return KR_SUBJECT_LIGHT;
    }
    if (take_prefix(override->name, "material.") || take_prefix(override->name, "materials.")) {
        return KR_SUBJECT_MATERIAL;
    }
    if (kind_has(KR_SUBJECT_MATERIAL, property)) {
        override->may_be_light = kind_has(KR_SUBJECT_LIGHT, property);
        return KR_SUBJECT_MATERIAL;
    }
    return kind_has(KR_SUBJECT_LIGHT, property) ? KR_SUBJECT_LIGHT : KR_SUBJECT_JOINT;
}

static char *suggest_property(kr_subject_kind kind, const char *name) {
    const char *names[KR_PROPERTY_COUNT + 1] = {0};
    kr_property_list_names(kind, names);
    return kr_suggest(name, names, "");
}

static void report_unknown_property(kr_subject_kind kind, const char *name, kr_log *log) {
    static const char *const forms[KR_SUBJECT_KINDS] = {[KR_SUBJECT_JOINT] = "JOINT",
                                                        [KR_SUBJECT_LIGHT] = "LIGHT",
                                                        [KR_SUBJECT_MATERIAL] = "MATERIAL",
                                                        [KR_SUBJECT_CAMERA] = "camera"};
    const char *names[KR_PROPERTY_COUNT + 1] = {0};
    kr_property_list_names(kind, names);
    char *choices = kr_text_list_choices(names);
    char *hint = suggest_property(kind, name);
    bool is_guess = kind == KR_SUBJECT_JOINT; // as any unknown property is taken to be
    bool means_camera = is_guess && kind_has(KR_SUBJECT_CAMERA, name);
    for (kr_subject_kind other = KR_SUBJECT_LIGHT; is_guess && !*hint && other < KR_SUBJECT_CAMERA;
         other++) {
        free(hint);
        hint = suggest_property(other, name);
    }
    kr_log_error(log, "usage", KR_NOWHERE, "--set %s.PROPERTY takes %s, not '%s'%s", forms[kind],
                 choices, name, means_camera ? "; any camera is called 'camera' here" : hint);
    free(choices);
    free(hint);
}

static bool find_property(const char *name, kr_log *log, kr_override *override) {
    override->kind = choose_kind(override, name);
    override->property = kr_property_find(override->kind, name);
    if (override->property == KR_PROPERTY_COUNT) {
        report_unknown_property(override->kind, name, log);
    }
    return override->property != KR_PROPERTY_COUNT;
}

static bool read_value(const char *text, kr_log *log, kr_override *override) {
    static const char *const wanted[] = {"one number", "three numbers, like 0,1.5,0",
                                         "one number or three", "true or false"};
    kr_property_info info = kr_property_describe(override->property);
    bool is_true = strcmp(text, "true") == 0;
    double number = is_true;
    override->is_one_number = info.shape == KR_TRUE_OR_FALSE ? is_true || strcmp(text, "false") == 0
                                                             : kr_parse_number(text, &number);
    override->value = kr_vec3_splat(number);
    bool valid = override->is_one_number
                     ? info.shape != KR_THREE_NUMBERS || override->property == KR_ROTATE
                     : (info.shape == KR_THREE_NUMBERS || info.shape == KR_ONE_OR_THREE) &&
                           kr_parse_vector(text, &override->value);
    if (!valid) {
        kr_log_error(log, "usage", KR_NOWHERE, "--set %s takes %s, not '%s'", override->name,
                     wanted[info.shape], text);
        return false;
    }
    for (int i = 0; i < 3; i++) {
        if (override->value.at[i] < info.least || override->value.at[i] > info.most) {
            kr_log_error(log, "usage", KR_NOWHERE, "--set %s.%s must be from %g to %g",
                         override->name, info.name, info.least, info.most);
            return false;
        }
    }
    return true;
}

bool kr_override_parse(const char *text, kr_log *log, kr_override *override) {
    const char *equals = strrchr(text, '=');
    if (!equals || equals == text) {
        kr_log_error(
            log, "usage", KR_NOWHERE,
            "--set takes VARIABLE=0.5, JOINT.rotate=0,90,0 or camera.position=0,1,5, not '%s'",
            text);
        return false;
    }
    *override = (kr_override){KR_SUBJECT_VARIABLE, kr_text_copy(text, (size_t)(equals - text)),
                              .property = KR_VALUE};
    char *dot = strrchr(override->name, '.');
    if (dot) {
        *dot = '\0';
    }
    if ((dot && !find_property(dot + 1, log, override)) || !read_value(equals + 1, log, override)) {
        free(override->name);
        return false;
    }
    return true;
}

// A camera stands in one way at a time.
static void drop_other_placings(kr_script *script, kr_subject *camera, kr_property property) {
    bool orbits = property == KR_LATITUDE || property == KR_LONGITUDE || property == KR_DISTANCE;
    if (orbits || property == KR_POSITION) {
        kr_subject_drop(script, camera, KR_POSITION);
        camera->camera.path.count = 0;
    }
    if (property == KR_POSITION) {
        kr_subject_drop(script, camera, KR_LATITUDE);
        kr_subject_drop(script, camera, KR_LONGITUDE);
        kr_subject_drop(script, camera, KR_DISTANCE);
    }
    if (property == KR_FOV) {
        kr_subject_drop(script, camera, KR_SIZE);
    }
}

static bool hold_property(const kr_override *override, kr_script *script, kr_subject *subject,
                          kr_log *log) {
    const kr_variable_settings *variable = &subject->variable;
    if (override->kind == KR_SUBJECT_VARIABLE &&
        (override->value.x < variable->least || override->value.x > variable->most)) {
        kr_log_error(log, "usage", KR_NOWHERE, "--set %s must be within its range, %g to %g",
                     override->name, variable->least, variable->most);
        return false;
    }
    if (override->kind == KR_SUBJECT_CAMERA) {
        drop_other_placings(script, subject, override->property);
    }
    int32_t first = kr_subject_find_channel(script, subject, override->property);
    if (first == KR_NONE) {
        first = (int32_t)script->channels.count;
        kr_script_add_channel(script, subject,
                              kr_channel_constant(override->property, override->value));
    }
    // The first track keeps its place, axis and pivot, so that the value can be pasted into it.
    kr_channel *channel = &script->channels.items[first];
    channel->is_held = true;
    channel->held = override->value;
    if (!override->is_one_number && kr_channel_shape(channel) == KR_ONE_NUMBER) {
        kr_log_error(log, "usage", KR_NOWHERE,
                     "--set %s.rotate takes one angle, since its track has an axis",
                     override->name);
        return false;
    }
    if (override->is_one_number && kr_channel_shape(channel) == KR_THREE_NUMBERS) {
        kr_log_error(log, "usage", KR_NOWHERE,
                     "--set %s.rotate takes three angles, like 0,90,0, since its track has no axis",
                     override->name);
        return false;
    }
    return true;
}

// A name is a light's if the shot has such a light, and else a material's. Both are numbered.
static bool settle_kind(const kr_override *override, const kr_script *script, kr_log *log,
                        kr_subject_kind *kind) {
    *kind = override->kind;
    if (!override->may_be_light) {
        return true;
    }
    const char *name = override->name;
    bool is_light = kr_subjects_find(&script->subjects[KR_SUBJECT_LIGHT], name) != KR_NONE;
    bool is_material = kr_subjects_find(&script->subjects[KR_SUBJECT_MATERIAL], name) != KR_NONE;
    if (is_light == is_material && (is_light || !name[strspn(name, "0123456789")])) {
        kr_log_error(log, "usage", KR_NOWHERE,
                     "--set: '%s' could be a light or a material; write light.%s or material.%s",
                     name, name, name);
        return false;
    }
    *kind = is_light ? KR_SUBJECT_LIGHT : KR_SUBJECT_MATERIAL;
    return true;
}

bool kr_override_apply_to_script(const kr_override *override, kr_script *script, kr_log *log) {
    kr_subject_kind kind = override->kind;
    if (!settle_kind(override, script, log, &kind)) {
        return false;
    }
    kr_subjects *subjects = &script->subjects[kind];
    if (kind == KR_SUBJECT_CAMERA) {
        bool applied = true;
        for (size_t i = 0; applied && i < subjects->count; i++) {
            applied = hold_property(override, script, &subjects->items[i], log);
        }
        return applied;
    }
    int32_t found = kr_subjects_find(subjects, override->name);
    if (found == KR_NONE && kind == KR_SUBJECT_VARIABLE) {
        char *hint = kr_subjects_suggest(subjects, override->name);
        kr_log_error(log, "unknown-name", KR_NOWHERE, "--set: there is no variable '%s'%s",
                     override->name, hint);
        free(hint);
        return false;
    }
    kr_subject *subject = found == KR_NONE
                              ? kr_subjects_add(subjects, kind, override->name, KR_NOWHERE)
                              : &subjects->items[found];
    return hold_property(override, script, subject, log);
}

void kr_override_append_as_key(kr_text *text, const kr_override *override, double seconds) {
    char *name = kr_json_quote(override->name);
    kr_text_append(text, "%s: {\"%s\": [{\"time\": ", name, kr_property_name(override->property));
    kr_number_append(text, seconds, 10);
    kr_text_append(text, ", \"value\": ");
    if (override->property == KR_VISIBLE) {
        kr_text_append(text, "%s", override->value.x > 0 ? "true" : "false");
    } else if (override->is_one_number) {
        kr_number_append(text, override->value.x, 10);
    } else {
        kr_vector_append(text, override->value, 10);
    }
    kr_text_append(text, "}]}\n");
    free(name);
}
