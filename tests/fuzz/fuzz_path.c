// Reads a camera path. If it is valid, it must have a finite position and heading.
#include "curve/path.h"
#include "format/path_reader.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    kr_log log;
    kr_log_open(&log, (kr_reporter){format_and_drop, NULL});
    kr_source *source = source_of(data, size, &log);
    kr_point_list points = {0};
    if (source && kr_path_file_read(source, &log, &points)) {
        kr_path path = kr_path_create(points.items, points.count);
        double share = (double)(size % 11) / 10;
        if (!isfinite(kr_vec3_dot(kr_path_position(&path, share), kr_path_heading(&path, share)))) {
            abort();
        }
        kr_path_release(&path);
    }
    free(points.items);
    kr_log_close(&log);
    kr_source_destroy(source);
    return 0;
}
