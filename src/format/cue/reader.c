#include "format/cue/reader.h"

#include "base/limits.h"
#include "base/suggest.h"
#include "format/values.h"

#include <string.h>
#include <strings.h>

#define NO_BREAK_SPACE "\xC2\xA0"

typedef struct {
    const kr_cast *cast;
    kr_log *log;
    const char *line, *rest;
    kr_place start, place; // of the line, and of the word
    char *word;            // "" at the end
} cue_reader;

static size_t separator_length(const char *at) {
    if (strncmp(at, NO_BREAK_SPACE, strlen(NO_BREAK_SPACE)) == 0) {
        return strlen(NO_BREAK_SPACE);
    }
    return *at && strchr(KR_CUE_SEPARATORS, *at) ? 1 : 0;
}

static void advance(cue_reader *r) {
    while (separator_length(r->rest) > 0) {
        r->rest += separator_length(r->rest);
    }
    bool is_comment = *r->rest == '#' || strncmp(r->rest, "//", 2) == 0;
    size_t length = 0;
    while (!is_comment && !strchr("\n#", r->rest[length]) &&
           separator_length(r->rest + length) == 0) {
        length++;
    }
    free(r->word);
    r->word = kr_text_copy(r->rest, length);
    r->place = (kr_place){r->start.source, r->start.offset + (uint32_t)(r->rest - r->line)};
    r->rest += length;
}

static bool take_word(cue_reader *r, const char *word) {
    bool is_there = strcasecmp(r->word, word) == 0;
    if (is_there) {
        advance(r);
    }
    return is_there;
}

static bool at_number(const cue_reader *r) {
    double number = 0;
    return kr_parse_number(r->word, &number);
}

static bool take_number(cue_reader *r, const char *what, double least, double most,
                        double *number) {
    if (!kr_parse_number(r->word, number)) {
        kr_log_error(r->log, "syntax", r->place, "expected %s", what);
        return false;
    }
    if (*number < least || *number > most) {
        kr_log_error(r->log, "syntax", r->place, "expected %s, from %g to %g", what, least, most);
        return false;
    }
    advance(r);
    return true;
}

// The caller frees it.
static char *suggest_name(const kr_cast *cast, const char *word, bool any_word, const kr_log *log) {
    if (log->errors > KR_MOST_OF_A_KIND) {
        return kr_text_format("%s", "");
    }
    KR_ARRAY(const char *) names = {0};
    for (size_t i = 0; i < cast->actions.count; i++) {
        KR_PUSH(names, cast->actions.items[i].name);
    }
    for (size_t i = 0; any_word && i < cast->actors.count; i++) {
        KR_PUSH(names, cast->actors.items[i].name);
    }
    for (size_t i = 0; any_word && kr_verb_names[i]; i++) {
        KR_PUSH(names, kr_verb_names[i]);
    }
    KR_PUSH(names, NULL);
    char *hint = kr_suggest(word, names.items, "");
    free(names.items);
    return hint;
}

int32_t kr_cue_find_action(const kr_cast *cast, const char *name, kr_place place, kr_log *log) {
    int32_t action = kr_cast_find_action(cast, name);
    if (action == KR_NONE) {
        char *hint = suggest_name(cast, name, false, log);
        kr_log_error(log, "unknown-name", place, "there is no action '%s'%s", name, hint);
        free(hint);
    }
    return action;
}

static bool read_subject_and_verb(cue_reader *r, kr_cue *cue) {
    cue->actor = kr_cast_find_actor(r->cast, r->word);
    bool names_actor = cue->actor != KR_NONE;
    if (names_actor) {
        advance(r);
    }
    while (kr_verb_names[cue->verb] && strcasecmp(r->word, kr_verb_names[cue->verb]) != 0) {
        cue->verb++;
    }
    cue->action = cue->verb == KR_CUE_PLAY ? kr_cast_find_action(r->cast, r->word) : KR_NONE;
    if (!*r->word) {
        kr_log_error(r->log, "syntax", r->place,
                     "expected an action, or a word such as go, turn or stop");
        return false;
    }
    if (cue->verb == KR_CUE_PLAY && cue->action == KR_NONE) {
        char *hint = suggest_name(r->cast, r->word, true, r->log);
        kr_log_error(r->log, "unknown-name", r->place, "there is no %s '%s'%s",
                     names_actor ? "action" : "action or actor", r->word, hint);
        free(hint);
        return false;
    }
    if (!names_actor && cue->verb != KR_CUE_END && r->cast->actors.count != 1) {
        kr_log_error(r->log, "bad-value", r->place, "%s",
                     r->cast->actors.count > 0
                         ? "say which actor, before this word"
                         : "there is no actor; a shot file's \"actors\" name them");
        return false;
    }
    if (cue->verb == KR_CUE_END) {
        cue->actor = KR_NONE;
    } else if (!names_actor) {
        cue->actor = 0;
    }
    advance(r);
    return true;
}

// Pairs of x and z; one point alone may have a y between them.
static bool read_points(cue_reader *r, kr_cue *cue) {
    const double most = KR_MAX_SHOT_NUMBER;
    cue->is_pixel = cue->verb != KR_CUE_FOLLOW && take_word(r, "pixel");
    const char *what = cue->is_pixel ? "a pixel's x and y" : "a point on the floor: x and z";
    do {
        kr_vec3 point = {0};
        if (!take_number(r, what, -most, most, &point.x) ||
            !take_number(r, what, -most, most, cue->is_pixel ? &point.y : &point.z)) {
            return false;
        }
        if (cue->verb != KR_CUE_FOLLOW && !cue->is_pixel && at_number(r) &&
            !take_number(r, what, -most, most, &point.z)) {
            return false;
        }
        KR_PUSH(cue->points, point);
    } while (cue->verb == KR_CUE_FOLLOW && at_number(r) && cue->points.count < KR_MAX_PATH_POINTS);
    return true;
}

static bool read_count(cue_reader *r, kr_cue *cue) {
    cue->amount = take_word(r, "loop") ? (double)INFINITY : 1;
    return isinf(cue->amount) || !at_number(r) ||
           take_number(r, "a count", 1e-3, KR_MAX_STRIPS, &cue->amount);
}

static bool read_with(cue_reader *r, kr_cue *cue) {
    if (!take_word(r, "with")) {
        return true;
    }
    cue->action = kr_cue_find_action(r->cast, r->word, r->place, r->log);
    if (cue->action == KR_NONE) {
        return false;
    }
    if (r->cast->actions.items[cue->action].lane != KR_MAIN_LANE) {
        kr_log_error(r->log, "bad-value", r->place,
                     "only an action in the lane \"body\" can carry an actor");
        return false;
    }
    advance(r);
    return true;
}

// A lane's name, or an action's for the lane that it plays in.
static bool read_lane(cue_reader *r, kr_cue *cue) {
    if (!*r->word) {
        cue->lane = cue->verb == KR_CUE_STOP ? KR_NONE : KR_MAIN_LANE;
        return true;
    }
    int32_t action = kr_cast_find_action(r->cast, r->word);
    cue->action = cue->verb == KR_CUE_STOP ? action : KR_NONE;
    cue->lane = action == KR_NONE ? kr_cast_find_lane(r->cast, r->word)
                                  : (int32_t)r->cast->actions.items[action].lane;
    if (cue->lane == KR_NONE) {
        char *hint = suggest_name(r->cast, r->word, false, r->log);
        kr_log_error(r->log, "unknown-name", r->place, "there is no action or lane '%s'%s", r->word,
                     hint);
        free(hint);
        return false;
    }
    advance(r);
    return true;
}

static bool read_arguments(cue_reader *r, kr_cue *cue) {
    switch (cue->verb) {
    case KR_CUE_PLAY:
        cue->lane = (int32_t)r->cast->actions.items[cue->action].lane;
        return read_count(r, cue);
    case KR_CUE_STEP:
    case KR_CUE_BACK:
        return read_count(r, cue) && read_with(r, cue);
    case KR_CUE_TURN:
        return take_number(r, "degrees to the actor's left", -1e6, 1e6, &cue->amount) &&
               read_with(r, cue);
    case KR_CUE_WAIT:
        return take_number(r, "seconds", 0, KR_MAX_SECONDS, &cue->amount) && read_lane(r, cue);
    case KR_CUE_STOP:
        return read_lane(r, cue);
    case KR_CUE_END:
        return true;
    default:
        return read_points(r, cue) && read_with(r, cue);
    }
}

static bool read_cue(cue_reader *r, double *time, kr_cue *cue) {
    *cue = (kr_cue){.time = *time, .place = r->place};
    if ((at_number(r) && !take_number(r, "a time", 0, KR_MAX_SECONDS, &cue->time)) ||
        !read_subject_and_verb(r, cue) || !read_arguments(r, cue)) {
        return false;
    }
    if (*r->word) {
        kr_log_error(r->log, "syntax", r->place, "the cue is complete before '%s'", r->word);
    }
    *time = cue->time;
    return !*r->word;
}

bool kr_cue_parse(const kr_cast *cast, const char *line, kr_place place, double *time, kr_log *log,
                  kr_cue *cue) {
    cue_reader r = {cast, log, line, line, .start = place};
    *cue = (kr_cue){0};
    advance(&r);
    bool is_header = take_word(&r, KR_CUES_HEADER);
    double version = 0;
    if (is_header && take_number(&r, "a version", 1, 1e9, &version) && version > KR_CUES_VERSION) {
        kr_log_error(log, "later-version", place,
                     "these cues are for a later keyrender; this one reads version %d",
                     KR_CUES_VERSION);
    }
    bool is_cue = !is_header && *r.word && read_cue(&r, time, cue);
    if (!is_cue) {
        free(cue->points.items);
    }
    free(r.word);
    return is_cue;
}

bool kr_cues_are_live(const kr_source *source) {
    static const char header[] = KR_CUES_HEADER " 1 live";
    return strncmp(source->text, header, strlen(header)) == 0;
}

bool kr_cues_read(const kr_source *source, const kr_cast *cast, kr_cues *cues, kr_log *log) {
    size_t errors = log->errors;
    double time = 0;
    for (size_t at = 0; at < source->length; at += strcspn(source->text + at, "\n") + 1) {
        kr_cue cue;
        if (kr_cue_parse(cast, source->text + at, (kr_place){source, (uint32_t)at}, &time, log,
                         &cue)) {
            kr_cues_append(cues, cue, log);
        }
    }
    kr_cues_sort(cues);
    return log->errors == errors;
}
