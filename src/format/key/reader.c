#include "format/key/reader.h"

#include "base/limits.h"
#include "base/suggest.h"
#include "format/lexer.h"
#include "format/matrix.h"

#include <string.h>

enum { DOFS, DURATION, FRAMES, START, FADE, HEADER_COUNT }; // the last two may be left out
enum { MATRIX_NUMBERS = 16 };

static const char *const header_names[] = {"#DOFS",  "#DURATION", "#FRAMES",
                                           "#START", "#FADE",     NULL};

typedef struct {
    kr_lexer lexer;
    kr_log *log;
    double values[HEADER_COUNT];
    kr_place places[HEADER_COUNT]; // of the values; without a source until they are read
    double fade_out;
    KR_ARRAY(kr_track) tracks;
    KR_ARRAY(kr_affine) keys; // grows with what is there, not with what a header claims
    size_t number_count;
    // By kr_matrix_order, as the keys would be if read in that order:
    bool translates[2];
    size_t first_skewed[2]; // the first key whose bottom row is wrong, or SIZE_MAX
    kr_place body;
} key_reader;

static bool check_header(key_reader *r, int header, double value) {
    static const double limits[] = {KR_MAX_KEY_JOINTS, KR_MAX_SECONDS, KR_MAX_KEYS, KR_MAX_SECONDS,
                                    KR_MAX_SECONDS};
    if (header == FADE && value < 0) {
        kr_log_error(r->log, "bad-value", r->places[header],
                     "a fade cannot last less than 0 seconds");
        return false;
    }
    if (header < START && (value <= 0 || (header != DURATION && value != floor(value)))) {
        kr_log_error(r->log, "bad-value", r->places[header], "%s must be a %s above 0",
                     header_names[header],
                     header == DURATION ? "number of seconds" : "whole number");
        return false;
    }
    if (fabs(value) > limits[header]) {
        kr_log_error(r->log, "limit", r->places[header], "%s is past the limit of %.0f",
                     header_names[header], limits[header]);
        return false;
    }
    return true;
}

static bool read_names(key_reader *r) {
    size_t claimed = (size_t)r->values[DOFS];
    while (kr_lexer_at_argument(&r->lexer) &&
           (r->tracks.count < claimed || r->lexer.token.kind == KR_TOKEN_WORD)) {
        kr_place place = kr_lexer_here(&r->lexer);
        if (r->tracks.count == KR_MAX_KEY_JOINTS) {
            kr_log_error(r->log, "limit", place, "the names pass the limit of %d joints",
                         KR_MAX_KEY_JOINTS);
            return false;
        }
        KR_PUSH(r->tracks, (kr_track){.name = kr_lexer_take_name(&r->lexer), .place = place});
    }
    if (r->tracks.count == 0) {
        kr_log_error(r->log, "bad-value", r->places[DOFS],
                     "the joints' names must follow #DOFS and its count");
    } else if (r->tracks.count != claimed) {
        kr_log_warning(r->log, "wrong-count", r->places[DOFS],
                       "#DOFS says %zu, but %zu names follow; using those", claimed,
                       r->tracks.count);
    }
    return r->tracks.count > 0;
}

static void report_unknown_header(key_reader *r) {
    char *word = kr_text_format("%.*s", KR_TOKEN_TEXT(r->lexer.token));
    char *hint = kr_suggest(word, header_names, "");
    kr_log_error(r->log, "unknown-word", kr_lexer_here(&r->lexer), "unknown header '%s'%s", word,
                 *hint ? hint : "; a key file has #DOFS, #DURATION, #FRAMES, #START and #FADE");
    free(hint);
    free(word);
}

static bool read_fade_out(key_reader *r) {
    if (!kr_lexer_at_number(&r->lexer)) {
        kr_log_error(r->log, "bad-value", r->places[FADE],
                     "two numbers must follow #FADE: seconds in, and out");
        return false;
    }
    r->places[FADE] = kr_lexer_here(&r->lexer);
    return kr_lexer_take_number(&r->lexer, &r->fade_out) && check_header(r, FADE, r->fade_out);
}

static bool read_header(key_reader *r) {
    int header = 0;
    while (header < HEADER_COUNT && !kr_token_is(r->lexer.token, header_names[header])) {
        header++;
    }
    kr_place place = kr_lexer_here(&r->lexer);
    if (header == HEADER_COUNT) {
        report_unknown_header(r);
        return false;
    }
    if (r->places[header].source) {
        kr_log_error(r->log, "bad-value", place, "a second %s", header_names[header]);
        return false;
    }
    kr_lexer_advance(&r->lexer);
    if (!kr_lexer_at_number(&r->lexer)) {
        kr_log_error(r->log, "bad-value", place, "a number must follow %s", header_names[header]);
        return false;
    }
    r->places[header] = kr_lexer_here(&r->lexer);
    return kr_lexer_take_number(&r->lexer, &r->values[header]) &&
           check_header(r, header, r->values[header]) && (header != DOFS || read_names(r)) &&
           (header != FADE || read_fade_out(r));
}

static bool read_headers(key_reader *r) {
    if (kr_lexer_at_argument(&r->lexer)) {
        kr_place title = kr_lexer_here(&r->lexer);
        kr_lexer_skip_arguments(&r->lexer);
        if (r->lexer.token.kind == KR_TOKEN_DIRECTIVE) {
            kr_log_warning(r->log, "ignored-text", title,
                           "the text before the first header is ignored");
        }
    }
    while (r->lexer.token.kind == KR_TOKEN_DIRECTIVE) {
        if (!read_header(r)) {
            return false;
        }
    }
    r->body = kr_lexer_here(&r->lexer);
    if (r->places[FADE].source && !r->places[START].source) {
        kr_log_warning(r->log, "idle-setting", r->places[FADE],
                       "#FADE does nothing without a #START");
    }
    for (int header = 0; header < START; header++) {
        if (!r->places[header].source) {
            kr_log_error(r->log, "syntax", r->body,
                         "expected %s; a key file starts with #DOFS, #DURATION and #FRAMES",
                         header_names[header]);
            return false;
        }
    }
    if ((double)r->tracks.count * r->values[FRAMES] > KR_MAX_KEYS) {
        kr_log_error(r->log, "limit", r->places[FRAMES],
                     "%.0f frames of %zu joints pass the limit of %d keys", r->values[FRAMES],
                     r->tracks.count, KR_MAX_KEYS);
        return false;
    }
    return true;
}

static void report_short_body(key_reader *r, size_t keys) {
    kr_place here = kr_lexer_here(&r->lexer);
    if (r->lexer.token.kind != KR_TOKEN_END) {
        kr_log_error(r->log, "syntax", here, "expected a number, not '%.*s'",
                     KR_TOKEN_TEXT(r->lexer.token));
    } else if (r->number_count == keys && keys % MATRIX_NUMBERS != 0) {
        kr_log_error(r->log, "bad-value", r->body,
                     "there is one number for each key, as in the oldest dialect, whose animation "
                     "is not supported; each key must be a matrix of 16 numbers");
    } else {
        kr_log_error(r->log, "syntax", here,
                     "the file ends after %zu of the %zu numbers that %.0f frames of %zu joint%s "
                     "need, at 16 a key%s",
                     r->number_count, keys * MATRIX_NUMBERS, r->values[FRAMES], r->tracks.count,
                     kr_plural(r->tracks.count),
                     r->number_count == keys ? " (the oldest dialect's one number a key is not "
                                               "supported)"
                                             : "");
    }
}

static bool is_zero(kr_vec3 v) {
    return v.x == 0 && v.y == 0 && v.z == 0;
}

// The order is known only at the end, and keeping all 16 numbers till then would more than double
// the memory. So a key is stored by columns, but until one of them translates by columns, it holds
// the translation that it would have by rows.
static void add_key(key_reader *r, const double numbers[MATRIX_NUMBERS]) {
    kr_affine key = kr_matrix_to_affine(numbers, KR_BY_COLUMNS);
    kr_vec3 by_rows = kr_matrix_to_affine(numbers, KR_BY_ROWS).translation;
    if (!r->translates[KR_BY_COLUMNS] && !is_zero(key.translation)) {
        r->translates[KR_BY_COLUMNS] = true;
        for (size_t i = 0; i < r->keys.count; i++) {
            r->keys.items[i].translation = kr_vec3_splat(0);
        }
    }
    if (!r->translates[KR_BY_COLUMNS] && !is_zero(by_rows)) {
        r->translates[KR_BY_ROWS] = true;
        key.translation = by_rows;
    }
    for (int order = 0; order < 2; order++) {
        if (r->first_skewed[order] == SIZE_MAX &&
            !kr_matrix_is_affine(numbers, (kr_matrix_order)order)) {
            r->first_skewed[order] = r->keys.count;
        }
    }
    KR_PUSH(r->keys, key);
}

static bool read_body(key_reader *r, size_t keys) {
    bool good = true;
    double numbers[MATRIX_NUMBERS] = {0};
    while (r->number_count < keys * MATRIX_NUMBERS && kr_lexer_at_number(&r->lexer)) {
        good &= kr_lexer_take_number(&r->lexer, &numbers[r->number_count++ % MATRIX_NUMBERS]);
        if (r->number_count % MATRIX_NUMBERS == 0) {
            add_key(r, numbers);
        }
    }
    if (good && r->number_count < keys * MATRIX_NUMBERS) {
        report_short_body(r, keys);
        return false;
    }
    if (good && r->lexer.token.kind != KR_TOKEN_END) {
        kr_log_warning(r->log, "wrong-count", kr_lexer_here(&r->lexer),
                       "the rest is ignored: #FRAMES says %.0f, and they end here",
                       r->values[FRAMES]);
    }
    return good;
}

// The courses' syntax page says rows, and their programs read columns.
static void settle_order(key_reader *r) {
    kr_matrix_order order = KR_BY_COLUMNS;
    if (r->translates[KR_BY_ROWS] && !r->translates[KR_BY_COLUMNS]) {
        order = KR_BY_ROWS;
        kr_log_warning(r->log, "matrix-by-rows", r->body,
                       "these keys have their translation in numbers 4, 8 and 12, so they are read "
                       "by rows; the courses' programs read keys by columns");
        for (size_t i = 0; i < r->keys.count; i++) {
            r->keys.items[i].linear = kr_mat3_transpose(r->keys.items[i].linear);
        }
    }
    size_t skewed = r->first_skewed[order];
    if (skewed != SIZE_MAX) {
        kr_place place =
            skewed > 0 ? kr_lexer_find_argument(r->body, skewed * MATRIX_NUMBERS - 1) : r->body;
        kr_log_warning(r->log, "bottom-row", place,
                       "this key's bottom row is not 0 0 0 1; it is made so, "
                       "here and in any later key");
    }
}

static void warn_of_repeated_names(const kr_clip *clip, kr_log *log) {
    for (size_t i = 1; i < clip->track_count; i++) {
        const kr_track *track = &clip->tracks[i];
        if (kr_clip_find_track(clip, track->name, false) != (int32_t)i) {
            kr_log_warning(log, "named-twice", track->place,
                           "'%s' is named twice; the first one's keys are used", track->name);
        }
    }
}

bool kr_key_read(const kr_source *source, kr_log *log, kr_clip *clip) {
    size_t errors = log->errors;
    key_reader r = {.lexer = kr_lexer_start(source, log),
                    .log = log,
                    .values[FADE] = KR_DEFAULT_FADE,
                    .fade_out = KR_DEFAULT_FADE,
                    .first_skewed = {SIZE_MAX, SIZE_MAX}};
    bool good = read_headers(&r);
    size_t key_count = good ? (size_t)r.values[FRAMES] : 0;
    good = good && read_body(&r, key_count * r.tracks.count) && log->errors == errors;
    *clip = (kr_clip){.place = {source, KR_WHOLE_FILE},
                      .tracks = r.tracks.items,
                      .track_count = r.tracks.count,
                      .key_count = key_count,
                      .duration = r.values[DURATION],
                      .is_timed = r.places[START].source != NULL,
                      .start = r.values[START],
                      .fade_in = r.values[FADE],
                      .fade_out = r.fade_out,
                      .keys = r.keys.items};
    if (good) {
        settle_order(&r);
        kr_clip_index_names(clip);
        warn_of_repeated_names(clip, log);
    } else {
        kr_clip_release(clip);
    }
    return good;
}
