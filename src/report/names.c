#include "report/names.h"

#include <string.h>

void kr_report_append_name(kr_text *text, const char *name) {
    char *printable = kr_text_printable(name, strlen(name));
    kr_text_append(text, "%s", printable);
    free(printable);
}

void kr_report_append_dot_label(kr_text *text, const char *name) {
    char *printable = kr_text_printable(name, strlen(name));
    for (const char *at = printable; *at; at++) {
        if (*at == '&') { // Graphviz expands entities even in quoted labels
            kr_text_append(text, "&amp;");
        } else {
            kr_text_append(text, "%s%c", *at == '"' || *at == '\\' ? "\\" : "", *at);
        }
    }
    free(printable);
}
