// Reads a frame and its stamp, as --resume, encode and diff do.
#include "fuzz.h"
#include "media/png.h"
#include "output/stamp.h"

#include <math.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    kr_stamp stamp;
    char *text =
        kr_text_copy((const char *)data, size); // checksums would hide stamps from the fuzzer
    if (kr_stamp_parse(text, &stamp) && !isfinite(kr_rate_time_of(stamp.rate, stamp.frame))) {
        abort();
    }
    free(text);
    text = NULL;
    kr_picture picture;
    if (kr_png_decode(data, size, &picture, &text)) {
        kr_picture_blend_backdrop(&picture, 0);
    }
    kr_picture_release(&picture);
    free(text);
    return 0;
}
