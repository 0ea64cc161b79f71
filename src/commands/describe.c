// What `check` and `pose` print.
#include "commands/commands.h"
#include "report/report.h"
#include "report/summary.h"

static double first_seconds(const kr_timeline *timeline) {
    return timeline->chosen_count > 0 ? kr_timeline_seconds(timeline, 0) : 0;
}

static char *describe_pose(const kr_shot *shot, double seconds, bool json) {
    kr_affine *world = kr_rig_pose(&shot->rig, seconds);
    char *text = json ? kr_report_pose_json(&shot->scene, world, seconds)
                      : kr_report_pose(&shot->scene, world);
    free(world);
    return text;
}

static char *describe_overrides(const kr_overrides *overrides, double seconds) {
    kr_text text = {0};
    for (size_t i = 0; i < overrides->count; i++) {
        kr_override_append_as_key(&text, &overrides->items[i], seconds);
    }
    return kr_text_take(&text);
}

char *kr_command_describe(const kr_run *run, const kr_shot *shot, kr_description what) {
    kr_summary summary = {&shot->scene, &shot->script, run->inputs,
                          kr_film_seconds(run->options, shot->length), run->timeline->film_frames};
    switch (what) {
    case KR_DESCRIBE_SUMMARY:
        return kr_report_summary(&summary);
    case KR_DESCRIBE_SUMMARY_JSON:
        return kr_report_summary_json(&summary);
    case KR_DESCRIBE_TREE:
        return kr_report_tree(&shot->scene);
    case KR_DESCRIBE_DOT:
        return kr_report_dot(&shot->scene);
    case KR_DESCRIBE_MODULE_TREE:
        return kr_report_module_tree(&shot->scene);
    case KR_DESCRIBE_MODULE_DOT:
        return kr_report_module_dot(&shot->scene);
    case KR_DESCRIBE_OVERRIDES:
        return describe_overrides(&run->options->overrides, first_seconds(run->timeline));
    default:
        return describe_pose(shot, first_seconds(run->timeline), what == KR_DESCRIBE_POSE_JSON);
    }
}
