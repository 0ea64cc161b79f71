// Names from people's files, made safe for a terminal or for Graphviz.
#ifndef KR_REPORT_NAMES_H
#define KR_REPORT_NAMES_H

#include "base/text.h"

void kr_report_append_name(kr_text *text, const char *name);
// Without the quotes around it.
void kr_report_append_dot_label(kr_text *text, const char *name);

#endif
