// Reads a key map, and renames a small clip by it.
#include "format/key/map.h"
#include "fuzz.h"

static void rename_clip(kr_key_map *map, kr_log *log) {
    static const char *const names[] = {"a", "b", "B", "c d"};
    kr_clip clip = {.tracks = KR_NEW(kr_track, KR_COUNT(names)),
                    .key_count = 2,
                    .keys = KR_NEW(kr_affine, 2 * KR_COUNT(names))};
    for (; clip.track_count < KR_COUNT(names); clip.track_count++) {
        clip.tracks[clip.track_count].name = kr_text_format("%s", names[clip.track_count]);
    }
    kr_clip_index_names(&clip);
    kr_clip renamed;
    free(kr_key_map_apply(map, &clip, log, &renamed));
    kr_key_map_warn_of_unused(map, log);
    kr_clip_release(&renamed);
    kr_clip_release(&clip);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    kr_log log;
    kr_log_open(&log, (kr_reporter){format_and_drop, NULL});
    kr_source *source = source_of(data, size, &log);
    kr_key_map map = {0};
    if (source && kr_key_map_read(source, &log, &map)) {
        rename_clip(&map, &log);
    }
    kr_key_map_release(&map);
    kr_log_close(&log);
    kr_source_destroy(source);
    return 0;
}
