// What is known of one scene. It is a JSON object, since it is made from the reports of other
// processes, kept between runs, and written as it is. docs/class.md lists its members.
#ifndef KR_CLASS_ROW_H
#define KR_CLASS_ROW_H

#include "base/log.h"
#include "format/json.h"
#include "report/json_tree.h"

enum { KR_MAX_ROW_DIAGNOSTICS = 50 }; // but the first of each code is always kept

typedef KR_ARRAY(cJSON *) kr_rows;

// These serve any JSON object, and NULL. A missing member gives NULL, "" or 0.
cJSON *kr_row_member(const cJSON *row, const char *key);
const char *kr_row_text(const cJSON *row, const char *key);
size_t kr_row_count(const cJSON *row, const char *key);
// The strings of a list, with the separator between them. The caller frees it.
char *kr_row_join(const cJSON *row, const char *key, const char *separator);
// Adds the member, or replaces it. `key` is a string literal.
void kr_row_set(cJSON *row, const char *key, cJSON *value);
// Adds to a list of strings. False if the text was there already.
bool kr_row_add_once(cJSON *row, const char *key, const char *text);

cJSON *kr_row_create(const char *scene);
// Copies a diagnostic as `check --json` gives it, and updates the row's status and codes.
void kr_row_add_diagnostic(cJSON *row, const cJSON *diagnostic);
// Adds all that a log is told to the row.
kr_reporter kr_row_reporter(cJSON *row);
KR_PRINTF(3) void kr_row_error(cJSON *row, const char *code, const char *format, ...);
KR_PRINTF(3) void kr_row_note(cJSON *row, const char *code, const char *format, ...);

// NULL if there is none.
const cJSON *kr_row_first_error(const cJSON *row);

// A file among the scene's pictures, under the output folder `out`. The caller frees the path.
char *kr_row_poster_path(const cJSON *row, const char *out);
char *kr_row_video_path(const cJSON *row, const char *out);
char *kr_row_frame_path(const cJSON *row, const char *out, size_t frame);

#endif
