// The rows as CSV and JSON.
#include "class/class.h"
#include "format/number.h"
#include "report/report.h"

#include <string.h>

static void append_text(kr_text *text, const char *value, char end) {
    char *quoted = kr_csv_quote(value);
    kr_text_append(text, "%s%c", quoted, end);
    free(quoted);
}

static void append_list(kr_text *text, const cJSON *row, const char *key, const char *separator) {
    char *joined = kr_row_join(row, key, separator);
    append_text(text, joined, ',');
    free(joined);
}

static void append_number(kr_text *text, const cJSON *row, const char *key) {
    const cJSON *number = kr_row_member(row, key);
    if (cJSON_IsNumber(number)) {
        kr_number_append(text, number->valuedouble, 6);
    }
    kr_text_append(text, ",");
}

// The first error, or else the first warning.
static const char *main_problem(const cJSON *row) {
    KR_JSON_FOR_EACH(diagnostic, kr_row_member(row, "diagnostics")) {
        if (strcmp(kr_row_text(diagnostic, "severity"), kr_row_text(row, "status")) == 0) {
            return kr_row_text(diagnostic, "message");
        }
    }
    return "";
}

char *kr_class_table(kr_rows rows) {
    kr_text text = {0};
    kr_text_append(&text, "entry,scene,status,codes,cures,joints,length,same_as,problem\n");
    for (size_t i = 0; i < rows.count; i++) {
        const cJSON *row = rows.items[i];
        append_text(&text, kr_row_text(row, "entry"), ',');
        append_text(&text, kr_row_text(row, "scene"), ',');
        append_text(&text, kr_row_text(row, "status"), ',');
        append_list(&text, row, "codes", " ");
        append_list(&text, row, "cures", " ");
        append_number(&text, row, "joints");
        append_number(&text, row, "length");
        append_list(&text, row, "same_as", "; ");
        append_text(&text, main_problem(row), '\n');
    }
    return kr_text_take(&text);
}

char *kr_class_key(kr_rows shown) {
    kr_text text = {0};
    kr_text_append(&text, "number,entry,scene\n");
    for (size_t i = 0; i < shown.count; i++) {
        kr_text_append(&text, "%zu,", i + 1);
        append_text(&text, kr_row_text(shown.items[i], "entry"), ',');
        append_text(&text, kr_row_text(shown.items[i], "scene"), '\n');
    }
    return kr_text_take(&text);
}

char *kr_class_report(kr_rows rows) {
    kr_text text = {0};
    kr_text_append(&text, "{\"version\":1,\"scenes\":[");
    for (size_t i = 0; i < rows.count; i++) {
        char *row = kr_json_finish(kr_require_memory(cJSON_Duplicate(rows.items[i], true)));
        kr_text_append(&text, "%s\n%s", i > 0 ? "," : "", row);
        free(row);
    }
    kr_text_append(&text, "]}\n");
    return kr_text_take(&text);
}
