#include "format/path_reader.h"

#include "base/limits.h"
#include "format/encoding.h"
#include "format/lexer.h"

#include <string.h>

bool kr_path_points_check(const kr_point_list *points, kr_place place, kr_log *log) {
    bool moves = false;
    for (size_t i = 1; i < points->count; i++) {
        moves |= kr_vec3_distance(points->items[0], points->items[i]) > 0;
    }
    if (!moves) {
        kr_log_error(log, "syntax", place, "a path needs at least two different points");
    } else if (points->count > KR_MAX_PATH_POINTS) {
        kr_log_error(log, "limit", place, "the path passes the limit of %d points",
                     KR_MAX_PATH_POINTS);
    }
    return moves && points->count <= KR_MAX_PATH_POINTS;
}

// Reads the numbers that stand on one line, and returns their count.
static size_t read_line(kr_lexer *lexer, kr_vec3 *point, bool *valid) {
    const char *line_end = strchrnul(lexer->token.text, '\n');
    size_t count = 0;
    for (; kr_lexer_at_number(lexer) && lexer->token.text < line_end; count++) {
        *valid &= kr_lexer_take_number(lexer, &point->at[count % 3]);
    }
    return count;
}

// Words before the first point are a title or a header, and "#word" is a comment.
static void skip_words(kr_lexer *lexer, bool before_points) {
    if (lexer->token.kind == KR_TOKEN_WORD && !before_points) {
        kr_log_error(lexer->log, "syntax", kr_lexer_here(lexer), "expected a number, not '%.*s'",
                     KR_TOKEN_TEXT(lexer->token));
    }
    for (const char *line_end = strchrnul(lexer->token.text, '\n'); lexer->token.text < line_end;) {
        kr_lexer_advance(lexer);
    }
}

bool kr_path_file_read(const kr_source *source, kr_log *log, kr_point_list *points) {
    size_t errors = log->errors;
    kr_lexer lexer = kr_lexer_start(source, log);
    while (lexer.token.kind != KR_TOKEN_END && points->count <= KR_MAX_PATH_POINTS) {
        if (!kr_lexer_at_number(&lexer)) {
            skip_words(&lexer, points->count == 0);
            continue;
        }
        kr_place place = kr_lexer_here(&lexer);
        kr_vec3 point = kr_vec3_splat(0);
        bool valid = true;
        size_t count = read_line(&lexer, &point, &valid);
        // Some programs write the number of points first.
        bool is_count = count == 1 && points->count == 0;
        if (valid && count != 3 && !is_count) {
            kr_log_error(log, "bad-value", place,
                         "a point is 3 numbers on a line, x y z, but this line has %zu", count);
        }
        if (!is_count) {
            KR_PUSH(*points, point);
        }
    }
    return log->errors == errors &&
           kr_path_points_check(points, (kr_place){source, KR_WHOLE_FILE}, log);
}

bool kr_path_file_load(const char *path, kr_place named_at, kr_log *log, kr_point_list *points) {
    kr_source *source = kr_source_load(path, named_at, log);
    bool read = source && kr_path_file_read(source, log, points);
    kr_source_destroy(source);
    return read;
}
