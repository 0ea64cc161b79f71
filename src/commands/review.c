// What `check` looks into, once a shot has loaded.
#include "anim/analysis/review.h"
#include "commands/commands.h"
#include "render/shot_source.h"

kr_status kr_command_review(const kr_run *run, const kr_playback *playback) {
    const kr_shot *shot = playback->shot;
    kr_rig_review(&shot->rig, run->log);
    if (shot->options->scene_path) {
        double end = kr_timeline_last_seconds(run->timeline);
        double start = run->timeline->chosen_count > 0 ? kr_timeline_seconds(run->timeline, 0) : 0;
        kr_advice_request advice = kr_shot_advice_request(shot, start, end, run->log);
        kr_advice_review(&advice);
    }
    return kr_run_judge(run);
}
