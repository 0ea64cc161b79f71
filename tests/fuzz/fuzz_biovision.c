// Reads a capture, builds its figure, and fits the capture to that.
#include "format/key/map.h"
#include "fuzz.h"
#include "import/biovision.h"
#include "import/figure.h"
#include "scene/adapt.h"
#include "scene/expand.h"

static void fit(const kr_capture *capture, kr_log *log) {
    kr_scene scene = {0};
    kr_prototype prototype = kr_figure_make(capture, true);
    kr_clip copy;
    uint32_t *bones = kr_key_map_apply(&(kr_key_map){0}, &capture->clip, log, &copy);
    KR_PUSH(scene.clips, copy);
    if (bones && kr_scene_expand(&scene, &prototype, 1, log)) {
        kr_capture_retarget(capture, bones, &scene, 0);
    }
    free(bones);
    kr_prototype_release(&prototype);
    kr_scene_release(&scene);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    kr_log log;
    kr_log_open(&log, (kr_reporter){format_and_drop, NULL});
    kr_source *source = source_of(data, size, &log);
    kr_capture capture;
    if (source && kr_biovision_read(source, &log, &capture)) {
        if (size % 2) {
            kr_capture_turn(&capture, kr_turn_from_z_up());
        }
        fit(&capture, &log);
        kr_capture_release(&capture);
    }
    kr_log_close(&log);
    kr_source_destroy(source);
    return 0;
}
