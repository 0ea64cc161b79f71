// The first byte picks an option, and the rest is its value, and also a file name pattern.
#include "fuzz.h"
#include "options/timeline.h"
#include "output/pattern.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const kr_option_info *option = size > 0 ? kr_option_at(data[0]) : NULL;
    if (!option) {
        return 0;
    }
    kr_log log;
    kr_log_open(&log, (kr_reporter){format_and_drop, NULL});
    char *value = kr_text_copy((const char *)data + 1, size - 1);
    kr_options *options = kr_options_create();
    if (kr_options_set(options, option->name, value, log.reporter) == KR_OK) {
        kr_timeline timeline;
        if (kr_timeline_plan(&timeline, options, (kr_length){.seconds = 2, .closed = 1}, &log) ==
                KR_OK &&
            !isfinite(kr_timeline_seconds(&timeline, timeline.chosen_count - 1))) {
            abort();
        }
        kr_timeline_release(&timeline);
    }
    kr_pattern pattern = kr_pattern_parse(value);
    free(kr_pattern_path(&pattern, size));
    kr_pattern_release(&pattern);
    kr_options_destroy(options);
    free(value);
    kr_log_close(&log);
    return 0;
}
