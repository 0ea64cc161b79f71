#include "commands/commands.h"
#include "render/job.h"
#include "render/shot_source.h"

kr_status kr_command_render(const kr_run *run, kr_playback *playback) {
    const kr_options *options = run->options;
    if (kr_options_are_live(options)) {
        return kr_command_play_live(run, playback->shot);
    }
    if (options->save_cues_path) {
        kr_log_error(run->log, "usage", KR_NOWHERE,
                     "--save-cues keeps what is typed live, so it needs --cues -");
        return KR_ERROR_USAGE;
    }
    kr_shot_source shot;
    kr_status status = kr_shot_source_make(&shot, run, playback);
    if (status == KR_OK) {
        status = kr_job_run(run, &shot.source, options->output_paths, options->sheet_path);
    }
    kr_shot_source_release(&shot);
    return status;
}
