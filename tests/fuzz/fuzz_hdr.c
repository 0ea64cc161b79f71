// Our reader of Radiance files, and our unpacking of the chunks of OpenEXR files.
#include "fuzz.h"
#include "media/hdr/panorama.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    kr_log log;
    kr_log_open(&log, (kr_reporter){format_and_drop, NULL});
    kr_bytes bytes = {kr_text_copy((const char *)data, size), size};
    kr_plane light;
    kr_picture picture;
    if (kr_panorama_is_hdr(bytes) &&
        kr_panorama_decode(bytes, "input", KR_NOWHERE, 1 << 16, &log, &light, &picture)) {
        kr_plane_release(&light);
        kr_picture_release(&picture);
    }
    free(bytes.data);
    kr_log_close(&log);
    return 0;
}
