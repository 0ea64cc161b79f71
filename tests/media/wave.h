// Sound files whose samples are known exactly.
#ifndef KR_TESTS_MEDIA_WAVE_H
#define KR_TESTS_MEDIA_WAVE_H

#include "support/support.h"

#include <stdio.h>

enum { RATE = 48000 };

// Sun's AU format: a header of six big-endian words, and here 32-bit floats in two channels. The
// right channel is the left's negative.
static inline void write_wave(const char *path, size_t count, double (*sample)(size_t index)) {
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    const uint32_t header[] = {0x2E736E64, 24, (uint32_t)(8 * count), 6, RATE, 2};
    for (size_t i = 0; i < KR_COUNT(header) + 2 * count; i++) {
        uint32_t word = i < KR_COUNT(header) ? header[i] : 0;
        if (i >= KR_COUNT(header)) {
            float value = (float)sample((i - KR_COUNT(header)) / 2) * (i % 2 ? -1.0F : 1.0F);
            memcpy(&word, &value, sizeof word);
        }
        for (int shift = 24; shift >= 0; shift -= 8) {
            assert_int_not_equal(fputc((int)(word >> shift & 0xFF), file), EOF);
        }
    }
    assert_int_equal(fclose(file), 0);
}

#endif
