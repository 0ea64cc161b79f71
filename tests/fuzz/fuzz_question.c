// Answers one of the preview page's questions about a small shot, with its trial and its cues.
#include "format/json.h"
#include "fuzz.h"
#include "preview/answers.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    cJSON *question = cJSON_ParseWithLength((const char *)data, size);
    const cJSON *trial = kr_json_member(question, "trial");
    if (!kr_trial_is_valid(trial)) {
        cJSON_Delete(question);
        return 0;
    }
    kr_options *options = kr_options_create();
    const char *const flags[][2] = {
        {"shot", "tests/fuzz/question.json"}, {"width", "8"}, {"height", "6"}, {"threads", "1"}};
    for (size_t i = 0; i < KR_COUNT(flags); i++) {
        kr_options_set(options, flags[i][0], flags[i][1], (kr_reporter){format_and_drop, NULL});
    }
    kr_monitor monitor = kr_monitor_make((kr_observer){0});
    kr_session session = {.flags = options, .monitor = &monitor};
    kr_session_load(&session, trial);
    free(kr_answer_question(&session, question, 0).body.data);
    kr_session_unload(&session);
    kr_options_destroy(options);
    cJSON_Delete(question);
    return 0;
}
