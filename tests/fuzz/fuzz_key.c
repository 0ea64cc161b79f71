// Reads a key file. If it is valid, its first track must blend to finite numbers in every way.
#include "anim/rig.h"
#include "format/key/reader.h"
#include "fuzz.h"

static void blend(kr_clip *clip, size_t choice) {
    kr_node joint = {.end = 1};
    kr_scene scene = {.clips = {clip, 1, 1}, .nodes = {&joint, 1, 1}};
    kr_script script = {0};
    for (kr_factor factor = KR_FACTOR_MATRIX; factor <= KR_FACTOR_SLERP; factor++) {
        kr_rig rig = kr_rig_create(
            &scene, &script,
            (kr_motion_settings){factor, choice % 6, choice / 6 % 6, choice / 36 % 2});
        kr_affine key = kr_rig_sample_clip(&rig, 0, rig.settings.wrap, 0.37 * clip->duration);
        if (!kr_affine_is_within(&key, 1e40)) {
            abort();
        }
        kr_rig_release(&rig);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    kr_log log;
    kr_log_open(&log, (kr_reporter){format_and_drop, NULL});
    kr_source *source = source_of(data, size, &log);
    kr_clip clip;
    if (source && kr_key_read(source, &log, &clip)) {
        blend(&clip, size);
        kr_clip_release(&clip);
    }
    kr_log_close(&log);
    kr_source_destroy(source);
    return 0;
}
