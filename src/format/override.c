#include "format/override.h"

#include "base/suggest.h"
#include "format/json.h"
#include "format/number.h"
#include "format/values.h"

#include <string.h>

static bool find_property(const char *name, kr_log *log, kr_override *override) {
    const char *names[KR_PROPERTY_COUNT + 1] = {0};
    size_t count = 0;
    for (kr_property p = 0; p < KR_PROPERTY_COUNT; p++) {
        if (kr_properties[p].subjects & 1U << override->kind) {
            names[count++] = kr_properties[p].name;
            override->property = p;
            if (strcmp(name, kr_properties[p].name) == 0) {
                return true;
            }
        }
    }
    char *choices = kr_text_list_choices(names);
    char *hint = kr_suggest(name, names, "");
    kr_log_error(log, "usage", KR_NOWHERE, "--set %s.PROPERTY takes %s, not '%s'%s",
                 override->kind == KR_SUBJECT_JOINT ? "JOINT" : "camera", choices, name,
                 *hint || override->kind != KR_SUBJECT_JOINT
                     ? hint
                     : "; any camera is called 'camera' here");
    free(choices);
    free(hint);
    return false;
}

static bool read_value(const char *text, kr_log *log, kr_override *override) {
    static const char *const wanted[] = {"one number", "three numbers, like 0,1.5,0",
                                         "one number or three", "true or false"};
    const kr_property_info *info = &kr_properties[override->property];
    bool is_true = strcmp(text, "true") == 0;
    double number = is_true;
    override->is_one_number = info->shape == KR_TRUE_OR_FALSE
                                  ? is_true || strcmp(text, "false") == 0
                                  : kr_parse_number(text, &number);
    override->value = kr_vec3_splat(number);
    bool valid = override->is_one_number
                     ? info->shape != KR_THREE_NUMBERS || override->property == KR_ROTATE
                     : (info->shape == KR_THREE_NUMBERS || info->shape == KR_ONE_OR_THREE) &&
                           kr_parse_vector(text, &override->value);
    if (!valid) {
        kr_log_error(log, "usage", KR_NOWHERE, "--set %s takes %s, not '%s'", override->name,
                     wanted[info->shape], text);
        return false;
    }
    for (int i = 0; i < 3; i++) {
        if (override->value.at[i] < info->least || override->value.at[i] > info->most) {
            kr_log_error(log, "usage", KR_NOWHERE, "--set %s.%s must be from %g to %g",
                         override->name, info->name, info->least, info->most);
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
        override->kind =
            strcmp(override->name, "camera") == 0 ? KR_SUBJECT_CAMERA : KR_SUBJECT_JOINT;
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
        camera->path.count = 0;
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

bool kr_override_apply(const kr_override *override, kr_script *script, kr_subject *subject,
                       kr_log *log) {
    if (override->value.x < subject->least || override->value.x > subject->most) {
        kr_log_error(log, "usage", KR_NOWHERE, "--set %s must be within its range, %g to %g",
                     override->name, subject->least, subject->most);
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

void kr_override_append_as_key(kr_text *text, const kr_override *override, double seconds) {
    char *name = kr_json_quote(override->name);
    kr_text_append(text, "%s: {\"%s\": [{\"time\": ", name, kr_properties[override->property].name);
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
