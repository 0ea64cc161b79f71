#include "format/path_reader.h"

#include "base/limits.h"
#include "format/encoding.h"
#include "format/lexer.h"
#include "format/number.h"

#include <string.h>

#define OPENING "([{<"
#define CLOSING ")]}>"
#define CELL_MARKS ",; \t\r\""
#define PUNCTUATION OPENING CLOSING ",;\""

bool kr_path_points_check(const kr_point_list *points, kr_place place, kr_log *log) {
    bool moves = false;
    for (size_t i = 1; i < points->count; i++) {
        moves |= kr_vec3_distance(points->items[0], points->items[i]) > 0;
    }
    if (!moves) {
        kr_log_error(log, "bad-value", place, "a path needs at least two different points");
    } else if (points->count > KR_MAX_PATH_POINTS) {
        kr_log_error(log, "limit", place, "the path passes the limit of %d points",
                     KR_MAX_PATH_POINTS);
    }
    return moves && points->count <= KR_MAX_PATH_POINTS;
}

typedef struct {
    kr_lexer lexer; // passes over spaces and comments
    kr_point_list *points;
    int depth;   // of open brackets
    int axes[3]; // by column

    // The point being read.
    kr_place start;
    kr_vec3 point;
    size_t count;         // of its numbers
    size_t commas;        // between them
    const char *doubtful; // the first that a comma and a digit follow, as in "0,5"; or NULL
    bool has_comma_due;   // one has come since the last number
} path_reader;

static const char *skip_blanks(const path_reader *reader, const char *at) {
    return kr_lexer_skip_blanks(&reader->lexer, at);
}

static kr_place place_of(const path_reader *reader, const char *at) {
    return kr_lexer_place(&reader->lexer, (kr_token){.text = at});
}

static void end_point(path_reader *reader) {
    kr_log *log = reader->lexer.log;
    // Some programs write the number of points first.
    bool is_count = reader->count == 1 && reader->points->count == 0 && reader->depth == 0;
    if (reader->count == 0 || is_count) {
        reader->count = 0;
        return;
    }
    if (reader->doubtful && reader->commas + 1 < reader->count) {
        int length = (int)kr_min(60, (double)strcspn(reader->doubtful, " \t\n;"));
        kr_log_error(log, "bad-value", place_of(reader, reader->doubtful),
                     "'%.*s' has a comma; write decimals with a point (0.5), and part all the "
                     "numbers alike",
                     length, reader->doubtful);
    } else if (reader->count != 3) {
        kr_log_error(log, "bad-value", reader->start,
                     "a point is 3 numbers on a line, x y z, but this line has %zu", reader->count);
    }
    KR_PUSH(*reader->points, reader->point);
    reader->count = 0;
}

static void add_number(path_reader *reader, const char *at, double number) {
    if (reader->count == 0) {
        reader->start = place_of(reader, at);
        reader->commas = 0;
        reader->doubtful = NULL;
    }
    reader->commas += reader->count > 0 && reader->has_comma_due;
    reader->has_comma_due = false;
    reader->point.at[reader->axes[reader->count++ % 3]] = number;
}

// Returns where the number ends, or NULL if none stands here.
static const char *read_number(path_reader *reader, const char *at) {
    double number = 0;
    const char *end = at + kr_number_scan(at, &number);
    bool ends_well = strchr(PUNCTUATION "#", *end) || skip_blanks(reader, end) > end;
    if (end == at || !ends_well || fabs(number) > KR_MAX_MAGNITUDE) {
        return NULL;
    }
    add_number(reader, at, number);
    if (!reader->doubtful && end[0] == ',' && end[1] >= '0' && end[1] <= '9') {
        reader->doubtful = at;
    }
    return end;
}

static void read_punctuation(path_reader *reader, char mark) {
    reader->has_comma_due |= mark == ',';
    if (strchr(OPENING, mark)) {
        end_point(reader);
        reader->depth++;
    } else if (strchr(CLOSING, mark)) {
        end_point(reader);
        reader->depth -= reader->depth > 0;
    }
}

// Whether a line that starts with a word is a point whose first number is spoilt, as in "n/a,1,6".
static bool is_spoilt_point(const char *line, const char *end) {
    const char *cell_marks = memchr(line, ',', (size_t)(end - line)) ? ",\n" : "; \t\n";
    const char *at = line + strcspn(line, cell_marks);
    for (int i = 0; i < 2; i++) {
        double unused = 0;
        at += strspn(at, CELL_MARKS);
        size_t length = kr_number_scan(at, &unused);
        if (length == 0) {
            return false;
        }
        at += length;
    }
    return at + strspn(at, CELL_MARKS) >= end;
}

// A header such as "x,z,y" says which column is which.
static void read_header(path_reader *reader, const char *at, const char *end) {
    int axes[3] = {0};
    unsigned seen = 0;
    for (int i = 0; i < 3; i++) {
        at += strspn(at, CELL_MARKS);
        if (at >= end || !strchr("xyzXYZ", *at)) {
            return;
        }
        axes[i] = (*at++ | 0x20) - 'x';
        seen |= 1U << axes[i];
    }
    if (seen == 7 && at + strspn(at, CELL_MARKS) >= end) {
        memcpy(reader->axes, axes, sizeof axes);
    }
}

// Words before the first point are a title or a header, and "#word" is a comment. Returns where
// they end.
static const char *skip_words(path_reader *reader, const char *at) {
    kr_lexer *lexer = &reader->lexer;
    kr_lexer_move(lexer, place_of(reader, at));
    const char *end = strchrnul(at, '\n');
    bool has_begun = reader->points->count > 0 || reader->count > 0;
    bool is_comment = lexer->token.kind == KR_TOKEN_DIRECTIVE;
    if (is_comment && (!strchr("/!?,;", at[lexer->token.length]) || !is_spoilt_point(at, end))) {
        return end; // and no spreadsheet's #N/A
    }
    if (kr_lexer_at_number(lexer)) {
        double unused = 0;
        kr_lexer_take_number(lexer, &unused); // says what is wrong with it
    } else if (has_begun || is_spoilt_point(at, end)) {
        kr_log_error(lexer->log, "syntax", kr_lexer_here(lexer), "expected a number, not '%.*s'",
                     KR_TOKEN_TEXT(lexer->token));
    } else {
        read_header(reader, at, end);
        // The points may start on the same line, as in "path = [(0, 1, 6), ...".
        const char *bracket = memchr(at, '[', (size_t)(end - at));
        return bracket && bracket[1] && strchr(OPENING, bracket[1]) ? bracket : end;
    }
    reader->count = 0;
    return end;
}

// Returns where the item ends.
static const char *read_item(path_reader *reader, const char *at) {
    if (strchr(PUNCTUATION, *at)) {
        read_punctuation(reader, *at);
        return at + 1;
    }
    const char *end = read_number(reader, at);
    return end ? end : skip_words(reader, at);
}

bool kr_path_file_read(const kr_source *source, kr_log *log, kr_point_list *points) {
    size_t errors = log->errors;
    path_reader reader = {
        .lexer = kr_lexer_start(source, log), .points = points, .axes = {0, 1, 2}};
    const char *at = reader.lexer.token.text;
    while (*at && points->count <= KR_MAX_PATH_POINTS) {
        const char *end = read_item(&reader, at);
        at = skip_blanks(&reader, end);
        // Inside brackets a point may run over several lines.
        bool ends_line = memchr(end, '\n', (size_t)(at - end));
        if (ends_line && (reader.depth == 0 || reader.count >= 3)) {
            end_point(&reader);
        }
    }
    end_point(&reader);
    return log->errors == errors &&
           kr_path_points_check(points, (kr_place){source, KR_WHOLE_FILE}, log);
}

bool kr_path_file_load(const char *path, kr_place named_at, kr_log *log, kr_point_list *points) {
    kr_source *source = kr_source_load(path, named_at, log);
    bool read = source && kr_path_file_read(source, log, points);
    kr_source_destroy(source);
    return read;
}
