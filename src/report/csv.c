#include "format/number.h"
#include "report/report.h"

#include <string.h>

enum { DIGITS = 10 };

char *kr_csv_quote(const char *name) {
    char *printable = kr_text_printable(name, strlen(name));
    kr_text text = {0};
    kr_text_append(&text, "\"%s", *printable && strchr("=+-@ ", *printable) ? "'" : "");
    for (const char *at = printable; *at; at++) {
        kr_text_append(&text, "%s%c", *at == '"' ? "\"" : "", *at);
    }
    kr_text_append(&text, "\"");
    free(printable);
    return kr_text_take(&text);
}

void kr_csv_finish_row(kr_text *text, const double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        kr_text_append_bytes(text, ",", 1);
        kr_number_append(text, numbers[i], DIGITS);
    }
    kr_text_append_bytes(text, "\n", 1);
}

static void append_rows(kr_text *text, const kr_series *series, const char *kind,
                        const kr_points *points) {
    char *name = kr_csv_quote(series->name);
    for (size_t i = 0; i < points->count; i++) {
        kr_text_append(text, "%s,%s,", name, kind);
        kr_number_append(text, points->items[i].time, DIGITS);
        for (int c = 0; c < 3; c++) {
            kr_text_append(text, ",");
            if (c < series->components) {
                kr_number_append(text, points->items[i].value.at[c], DIGITS);
            }
        }
        kr_text_append(text, "\n");
    }
    free(name);
}

char *kr_report_series_csv(const kr_series *series, size_t count) {
    kr_text text = {0};
    kr_text_append(&text, "track,kind,time,x,y,z\n");
    for (size_t i = 0; i < count; i++) {
        append_rows(&text, &series[i], "curve", &series[i].curve);
        append_rows(&text, &series[i], "key", &series[i].keys);
    }
    return kr_text_take(&text);
}
