// Reads a shot file. If it is valid, its tracks must play to finite numbers.
#include "anim/player.h"
#include "format/shot/reader.h"
#include "fuzz.h"

static void play(const kr_script *script, kr_spline spline) {
    kr_player player = kr_player_create(script, spline);
    for (uint32_t i = 0; i < 4 * script->channels.count; i++) {
        if (!isfinite(kr_vec3_length(kr_player_value(&player, i / 4, 0.7 * (i % 4) - 0.1)))) {
            abort();
        }
    }
    const kr_subjects *joints = &script->subjects[KR_SUBJECT_JOINT];
    for (size_t i = 0; i < joints->count; i++) {
        kr_player_move_joint(&player, &joints->items[i], 0.4, NULL, kr_affine_identity());
    }
    kr_player_release(&player);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    kr_log log;
    kr_log_open(&log, (kr_reporter){format_and_drop, NULL});
    kr_source *source = source_of(data, size, &log);
    kr_finder finder;
    kr_script script = {0};
    kr_shot_options options = {0};
    // The root keeps invented camera paths to the examples.
    if (kr_finder_open(&finder, "data/shot/input", "data", &log) && source &&
        kr_shot_read(source, &finder, &script, &options)) {
        play(&script, size % (KR_SPLINE_MONOTONE + 1));
    }
    kr_shot_options_release(&options);
    kr_script_release(&script);
    kr_finder_release(&finder);
    kr_log_close(&log);
    kr_source_destroy(source);
    return 0;
}
