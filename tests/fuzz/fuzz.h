// What the libFuzzer targets share.
#ifndef KR_TESTS_FUZZ_FUZZ_H
#define KR_TESTS_FUZZ_FUZZ_H

#include "format/encoding.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// Formats every message, so that places and excerpts are exercised too.
static inline void format_and_drop(const kr_diagnostic *diagnostic, KR_UNUSED void *context) {
    free(kr_diagnostic_to_text(diagnostic));
    free(kr_diagnostic_to_json(diagnostic));
}

static inline kr_source *source_of(const void *data, size_t size, kr_log *log) {
    return kr_source_decode("input", (kr_bytes){kr_text_copy(data, size), size}, KR_NOWHERE, log);
}

#endif
