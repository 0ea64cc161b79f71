#include "import/biovision.h"

#include "base/limits.h"
#include "base/name_set.h"
#include "format/lexer.h"
#include "math/quaternion.h"

#include <string.h>
#include <strings.h>

enum { FIRST_ROTATION = 3, FIRST_SCALE = 6, CHANNEL_KINDS = 9 };

static const char *const channel_names[CHANNEL_KINDS] = {"Xposition", "Yposition", "Zposition",
                                                         "Xrotation", "Yrotation", "Zrotation",
                                                         "Xscale",    "Yscale",    "Zscale"};

typedef struct {
    uint32_t bone;
    int kind;
} channel;

typedef struct {
    kr_lexer lexer;
    kr_log *log;
    kr_name_set names;
    KR_ARRAY(kr_bone) bones;
    KR_ARRAY(kr_track) tracks;
    KR_ARRAY(channel) channels;
    kr_affine *keys; // as a clip's, with whole translations
    bool is_scaled;
    double frames, frame_seconds;
} reader;

// Returns false.
static bool expected(reader *r, const char *what) {
    kr_place place = kr_lexer_here(&r->lexer);
    if (r->lexer.token.kind == KR_TOKEN_END) {
        kr_log_error(r->log, "syntax", place, "expected %s, but the BVH file ends here", what);
    } else {
        kr_log_error(r->log, "syntax", place, "expected %s, not '%.*s'", what,
                     KR_TOKEN_TEXT(r->lexer.token));
    }
    return false;
}

// Passes over `word` if the token starts with it, as in "Frames:12" or "}}".
static bool skip_word(reader *r, const char *word) {
    kr_place place = kr_lexer_here(&r->lexer);
    if (strncasecmp(r->lexer.token.text, word, strlen(word)) != 0) {
        return false;
    }
    place.offset += (uint32_t)strlen(word);
    kr_lexer_move(&r->lexer, place);
    return true;
}

static bool require(reader *r, const char *word) {
    return skip_word(r, word) || expected(r, word);
}

static bool read_number(reader *r, double *number) {
    return kr_lexer_at_number(&r->lexer) ? kr_lexer_take_number(&r->lexer, number)
                                         : expected(r, "a number");
}

static bool read_offset(reader *r, kr_vec3 *offset) {
    return require(r, "OFFSET") && read_number(r, &offset->x) && read_number(r, &offset->y) &&
           read_number(r, &offset->z);
}

// A name runs to the line's end or the brace, since it may hold spaces.
static char *read_name(reader *r) {
    const char *start = r->lexer.token.text;
    kr_place end = kr_lexer_here(&r->lexer);
    size_t length = strcspn(start, "{\r\n");
    end.offset += (uint32_t)length;
    kr_lexer_move(&r->lexer, end);
    for (size_t i = 0; i < length; i++) {
        bool is_comment = start[i] == '/' && (start[i + 1] == '/' || start[i + 1] == '*');
        length = is_comment ? i : length;
    }
    char *name = kr_text_copy_trimmed(start, length);
    if (*name) {
        return name;
    }
    free(name);
    return kr_text_format("joint");
}

static bool read_channels(reader *r) {
    double count = 0;
    kr_place place = kr_lexer_here(&r->lexer);
    if (!read_number(r, &count)) {
        return false;
    }
    if (count < 0 || count > CHANNEL_KINDS || count != floor(count)) {
        kr_log_error(r->log, "bad-value", place, "a joint has 0 to %d channels, not %g",
                     CHANNEL_KINDS, count);
        return false;
    }
    for (int i = 0; i < (int)count; i++) {
        int kind = 0;
        while (kind < CHANNEL_KINDS && !skip_word(r, channel_names[kind])) {
            kind++;
        }
        if (kind == CHANNEL_KINDS) {
            return expected(r, "a channel like Xposition or Zrotation");
        }
        KR_PUSH(r->channels, (channel){(uint32_t)r->bones.count - 1, kind});
    }
    return true;
}

static bool open_joint(reader *r, int32_t parent) {
    kr_place place = kr_lexer_here(&r->lexer);
    if (r->bones.count == KR_MAX_KEY_JOINTS) {
        kr_log_error(r->log, "limit", place, "the file passes the limit of %d joints",
                     KR_MAX_KEY_JOINTS);
        return false;
    }
    char *name = read_name(r);
    KR_PUSH(r->tracks, (kr_track){.name = kr_name_set_claim(&r->names, name), .place = place});
    KR_PUSH(r->bones, (kr_bone){.parent = parent});
    free(name);
    return require(r, "{") && read_offset(r, &KR_LAST(r->bones).offset) &&
           (!skip_word(r, "CHANNELS") || read_channels(r));
}

static bool read_end_site(reader *r, int32_t bone) {
    free(read_name(r));
    return require(r, "{") && read_offset(r, &r->bones.items[bone].tip) && require(r, "}");
}

static bool read_hierarchy(reader *r) {
    if (!skip_word(r, "HIERARCHY")) {
        return expected(r, "HIERARCHY, with which a BVH file starts");
    }
    for (int32_t open = KR_NONE;;) {
        if (skip_word(r, open == KR_NONE ? "ROOT" : "JOINT")) {
            if (!open_joint(r, open)) {
                return false;
            }
            open = (int32_t)r->bones.count - 1;
        } else if (open == KR_NONE) {
            return r->bones.count > 0 ? require(r, "MOTION") : expected(r, "ROOT");
        } else if (skip_word(r, "}")) {
            open = r->bones.items[open].parent;
        } else if (!skip_word(r, "End")) {
            return expected(r, "JOINT, End Site or }");
        } else if (!read_end_site(r, open)) {
            return false;
        }
    }
}

static bool read_heading(reader *r, const char *word, double *number, kr_place *place) {
    if (!require(r, word)) {
        return false;
    }
    skip_word(r, ":");
    *place = kr_lexer_here(&r->lexer);
    return read_number(r, number);
}

static bool read_timing(reader *r) {
    kr_place count;
    kr_place time;
    if (!read_heading(r, "Frames", &r->frames, &count) || !require(r, "Frame") ||
        !read_heading(r, "Time", &r->frame_seconds, &time)) {
        return false;
    }
    if (r->frames < 0 || r->frames != floor(r->frames)) {
        kr_log_error(r->log, "bad-value", count, "the count of frames must be a whole number");
    } else if (r->frames * (double)r->bones.count > KR_MAX_KEYS) {
        kr_log_error(r->log, "limit", count, "joints times frames pass the limit of %d",
                     KR_MAX_KEYS);
    } else if (r->frame_seconds < 1e-9 || r->frame_seconds * (r->frames + 1) > KR_MAX_SECONDS) {
        kr_log_error(r->log, "bad-value", time,
                     "the frame time must be above 0, and come to under 1e9 seconds");
    } else {
        r->frames = r->channels.count > 0 ? r->frames : 0;
        return true;
    }
    return false;
}

// Memory that is not touched costs nothing, so a file that ends early costs only what it holds.
static kr_affine *start_frame(reader *r, size_t frame) {
    kr_affine *keys = &r->keys[frame * r->bones.count];
    for (size_t i = 0; i < r->bones.count; i++) {
        keys[i] = kr_affine_scaling(1, r->bones.items[i].offset);
    }
    return keys;
}

// A position channel replaces the offset along its axis. Rotations compose in the order listed.
static void apply_value(reader *r, channel c, double value, kr_affine *keys) {
    kr_affine *key = &keys[c.bone];
    if (c.kind < FIRST_ROTATION) {
        key->translation.at[c.kind] = value;
    } else if (c.kind < FIRST_SCALE) {
        kr_vec3 turn = kr_vec3_splat(0);
        turn.at[c.kind - FIRST_ROTATION] = kr_radians(fmod(value, 360));
        key->linear = kr_mat3_multiply(key->linear, kr_quat_to_matrix(kr_quat_exp(turn)));
    } else {
        r->is_scaled |= fabs(value - 1) > 1e-3;
    }
}

// A file with no frames has one key, at rest.
static size_t count_keys(const reader *r) {
    return r->frames > 0 ? (size_t)r->frames : 1;
}

static bool read_values(reader *r) {
    r->keys = KR_NEW(kr_affine, count_keys(r) * r->bones.count);
    kr_affine *keys = start_frame(r, 0);
    size_t per_frame = r->channels.count;
    size_t first_line = 0; // how many numbers it has, once that is known
    for (size_t count = 0; count < (size_t)r->frames * per_frame;) {
        double value = 0;
        const char *start = r->lexer.token.text;
        if (r->lexer.token.kind == KR_TOKEN_END) {
            kr_log_error(r->log, "syntax", kr_lexer_here(&r->lexer),
                         "the file ends in frame %zu of %.0f; each has %zu numbers",
                         count / per_frame + 1, r->frames, per_frame);
            return false;
        }
        kr_place place = kr_lexer_here(&r->lexer);
        if (!read_number(r, &value)) {
            return false;
        }
        keys = count % per_frame == 0 ? start_frame(r, count / per_frame) : keys;
        apply_value(r, r->channels.items[count++ % per_frame], value, keys);
        bool ends_line = r->lexer.token.kind == KR_TOKEN_END ||
                         memchr(start, '\n', (size_t)(r->lexer.token.text - start));
        first_line = !first_line && ends_line ? count : first_line;
        // Lines may be wrapped anyhow. But if each is a frame, a slip would garble all the rest.
        bool ends_frame = count % per_frame == 0;
        if ((first_line == per_frame && ends_line != ends_frame) ||
            (first_line > per_frame && first_line < 2 * per_frame)) {
            kr_log_error(r->log, "bad-value", place,
                         "this frame does not have the %zu numbers of the CHANNELS", per_frame);
            return false;
        }
    }
    if (r->lexer.token.kind != KR_TOKEN_END) {
        kr_log_warning(r->log, "wrong-count", kr_lexer_here(&r->lexer),
                       "the rest is ignored: Frames says %.0f, and they end here", r->frames);
    }
    return true;
}

bool kr_biovision_read(const kr_source *source, kr_log *log, kr_capture *capture) {
    size_t errors = log->errors;
    reader r = {.lexer = kr_lexer_start(source, log), .log = log};
    bool good = read_hierarchy(&r) && read_timing(&r) && read_values(&r) && log->errors == errors;
    *capture = (kr_capture){r.bones.items,
                            {.place = {source, KR_WHOLE_FILE},
                             .tracks = r.tracks.items,
                             .track_count = r.tracks.count,
                             .keys = r.keys}};
    if (good && r.is_scaled) {
        kr_log_warning(log, "left-out", capture->clip.place, "the scale channels are ignored");
    }
    if (good) {
        capture->clip.key_count = count_keys(&r);
        capture->clip.duration = (double)capture->clip.key_count * r.frame_seconds;
        kr_capture_settle(capture);
        kr_clip_index_names(&capture->clip);
    } else {
        kr_capture_release(capture);
    }
    kr_name_set_release(&r.names);
    free(r.channels.items);
    return good;
}
