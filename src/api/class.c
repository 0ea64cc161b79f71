// The public function of `class`.
#include "class/class.h"

kr_status kr_class(kr_class_request request, const kr_options *options, kr_reporter reporter,
                   kr_observer observer, kr_class_result *result) {
    kr_options *settled = kr_options_create();
    kr_options_replay(settled, options, 0);
    kr_options_settle(settled, options);
    kr_log log;
    kr_log_open(&log, reporter);
    log.muted = &options->muted_codes;
    kr_options_review(settled, KR_COMMAND_CLASS, &log);

    kr_monitor monitor = kr_monitor_make(observer);
    kr_class_run run = {.request = request, .options = settled, .log = &log, .monitor = &monitor};
    *result = (kr_class_result){0};
    kr_status status = kr_class_run_all(&run, result);
    kr_log_close(&log);
    kr_options_destroy(settled);
    return status;
}
