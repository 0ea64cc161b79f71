// Decimal numbers as people type them, in any locale.
#ifndef KR_FORMAT_NUMBER_H
#define KR_FORMAT_NUMBER_H

#include "base/text.h"
#include "math/vector.h"

// Reads the number at the start of `text`, and returns its length in bytes, or 0 if there is
// none. Takes typographic minus signs and C's `f` suffix. The value may overflow to infinity.
size_t kr_number_scan(const char *text, double *value);

// To that many significant digits, with a point in any locale. A vector is "[x, y, z]".
void kr_number_append(kr_text *text, double value, int digits);
void kr_vector_append(kr_text *text, kr_vec3 vector, int digits);

#endif
