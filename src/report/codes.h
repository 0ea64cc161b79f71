// The codes that warnings have. docs/diagnostics.md explains each.
#ifndef KR_REPORT_CODES_H
#define KR_REPORT_CODES_H

// In alphabetical order, and then NULL.
extern const char *const kr_warning_codes[];

#endif
