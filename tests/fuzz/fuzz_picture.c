// Our reading of picture headers, and our use of the decoders behind it.
#include "fuzz.h"
#include "media/decode.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    kr_log log;
    kr_log_open(&log, (kr_reporter){format_and_drop, NULL});
    kr_bytes bytes = {kr_text_copy((const char *)data, size), size};
    kr_picture picture;
    if (kr_picture_decode_with_alpha(bytes, "input", KR_NOWHERE, 1 << 18, &log, &picture)) {
        float colour[4];
        kr_picture_sample(&picture, 0.999F, 0.999F, colour);
        kr_picture_release(&picture);
    }
    free(bytes.data);
    kr_log_close(&log);
    return 0;
}
