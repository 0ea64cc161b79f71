#include "format/key/writer.h"

#include "format/json.h"
#include "format/lexer.h"
#include "format/number.h"
#include "format/shot/header.h"
#include "shot/property.h"

#include <assert.h>
#include <string.h>

// The courses' programs read floats.
enum { DIGITS = 7, TIME_DIGITS = 12, KEYS_A_LINE = 2 };

// Rounding noise would print as 6.123e-17.
static double settle(double value, double scale) {
    return fabs(value) < 1e-9 * scale ? 0 : value;
}

// Whether the reader would take `written`, on a line of its own, for the name.
static bool reads_back(const char *written, const char *name) {
    char *printable = kr_text_printable(written, strlen(written));
    kr_source line = {.text = kr_text_format("%s\n", printable)};
    line.length = strlen(line.text);
    kr_lexer lexer = kr_lexer_start(&line, NULL);
    char *read = kr_lexer_at_argument(&lexer) ? kr_lexer_take_name(&lexer) : NULL;
    bool is_same = read && strcmp(read, name) == 0;
    free(read);
    free(line.text);
    free(printable);
    return is_same;
}

static bool append_name(kr_text *text, const kr_track *track, bool may_quote, kr_log *log) {
    const char *name = track->name;
    bool is_plain = !strchr("\"'", *name) && reads_back(name, name);
    char *written = kr_text_format(is_plain ? "%s" : "\"%s\"", name);
    bool fits = is_plain || (may_quote && reads_back(written, name));
    if (fits) {
        kr_text_append(text, "  %s\n", written);
    } else {
        kr_log_error(log, "bad-value", track->place, "a strict key file cannot hold the name '%s'",
                     name);
    }
    free(written);
    return fits;
}

static char *write_clip(const kr_clip *clip, bool may_quote, kr_log *log) {
    assert(!clip->has_channels);
    kr_text text = {0};
    kr_text_append(&text, "#DOFS %zu\n", clip->track_count);
    for (size_t i = 0; i < clip->track_count; i++) {
        if (!append_name(&text, &clip->tracks[i], may_quote, log)) {
            free(text.bytes);
            return NULL;
        }
    }
    if (clip->is_timed) {
        kr_text_append(&text, "#START ");
        kr_number_append(&text, clip->start, TIME_DIGITS);
        kr_text_append(&text, "\n");
    }
    kr_text_append(&text, "#DURATION ");
    kr_number_append(&text, clip->duration, TIME_DIGITS);
    kr_text_append(&text, "\n#FRAMES %zu\n", clip->key_count);
    for (size_t i = 0; i < clip->key_count * clip->track_count; i++) {
        double scale = kr_mat3_norm(clip->keys[i].linear);
        kr_text_append(&text, "%s", i % clip->track_count == 0 ? "\n" : "");
        for (int entry = 0; entry < 16; entry++) {
            double value = kr_affine_entry(&clip->keys[i], entry % 4, entry / 4);
            kr_number_append(&text, entry == 15 ? value : settle(value, scale), DIGITS);
            kr_text_append(&text, "%c", entry < 15 ? ' ' : '\n');
        }
    }
    return kr_text_take(&text);
}

char *kr_key_write(const kr_clip *clip, kr_log *log) {
    return write_clip(clip, false, log);
}

char *kr_key_write_quoting(const kr_clip *clip, kr_log *log) {
    return write_clip(clip, true, log);
}

static kr_vec3 settle_vector(kr_vec3 v) {
    return kr_vec3_make(settle(v.x, 1), settle(v.y, 1), settle(v.z, 1));
}

// Key files have six digits, so less than this is no change.
static bool stays_at(const kr_vec3 *values, size_t count, kr_vec3 value) {
    for (size_t k = 0; k < count; k++) {
        if (kr_vec3_distance(values[k], value) > 1e-5 * kr_vec3_length(value)) {
            return false;
        }
    }
    return true;
}

static void append_track(kr_text *text, const kr_readable_joint *joint, kr_property property,
                         kr_spline curve) {
    const kr_vec3 *values = joint->values[property - KR_TRANSLATE];
    bool reordered = property == KR_ROTATE && joint->order != KR_EULER_XYZ;
    if (!reordered && stays_at(values, joint->count, values[0])) {
        kr_vector_append(text, settle_vector(values[0]), DIGITS);
        return;
    }
    kr_text_append(text, "{\"curve\": \"%s\", ", kr_spline_names[curve]);
    if (reordered) {
        kr_text_append(text, "\"order\": \"%s\", ", kr_euler_order_names[joint->order]);
    }
    if (joint->period > 0) {
        kr_text_append(text, "\"loop\": ");
        kr_number_append(text, joint->period, TIME_DIGITS);
        kr_text_append(text, ", ");
    }
    kr_text_append(text, "\"keys\": [");
    for (size_t k = 0; k < joint->count; k++) {
        kr_text_append(text, "%s%s[", k ? "," : "", k % KEYS_A_LINE ? " " : "\n        ");
        kr_number_append(text, joint->times[k], TIME_DIGITS);
        kr_text_append(text, ", ");
        kr_vector_append(text, settle_vector(values[k]), DIGITS);
        kr_text_append(text, "]");
    }
    kr_text_append(text, "\n      ]}");
}

static void append_joint(kr_text *text, const kr_readable_joint *joint, kr_spline curve) {
    char *name = kr_json_quote(joint->name);
    kr_text_append(text, "\n    %s: {", name);
    free(name);
    const char *separator = "";
    for (int i = 0; i < 3; i++) {
        kr_property property = (kr_property)(KR_TRANSLATE + i);
        if (!stays_at(joint->values[i], joint->count, kr_vec3_splat(property == KR_SCALE))) {
            kr_text_append(text, "%s\n      \"%s\": ", separator, kr_property_name(property));
            append_track(text, joint, property, curve);
            separator = ",";
        }
    }
    kr_text_append(text, "%s}", *separator ? "\n    " : "");
}

char *kr_shot_write(const char *scene_path, const kr_readable_joint *joints, size_t count,
                    kr_spline curve) {
    kr_text text = {0};
    kr_text_append(&text, "{\n  \"version\": %d,\n", KR_SHOT_VERSION);
    if (scene_path) {
        char *path = kr_json_quote(scene_path);
        kr_text_append(&text, "  \"scene\": %s,\n", path);
        free(path);
    }
    kr_text_append(&text, "  \"keys\": [],\n  \"joints\": {");
    for (size_t i = 0; i < count; i++) {
        append_joint(&text, &joints[i], curve);
        kr_text_append(&text, "%s", i + 1 < count ? "," : "");
    }
    kr_text_append(&text, "\n  }\n}\n");
    return kr_text_take(&text);
}
