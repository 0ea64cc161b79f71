// Decimal numbers as people type them, in any locale.
#ifndef KR_FORMAT_NUMBER_H
#define KR_FORMAT_NUMBER_H

#include <stddef.h>

// Reads the number at the start of `text`, and returns its length in bytes, or 0 if there is
// none. Takes typographic minus signs and C's `f` suffix. The value may overflow to infinity.
size_t kr_number_scan(const char *text, double *value);

#endif
