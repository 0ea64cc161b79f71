#include "render/job.h"

#include "render/pipeline.h"

static kr_status open_source(const kr_run *run, const kr_frame_source *source) {
    double since = 0;
    kr_monitor_spent(run->monitor, NULL, &since);
    kr_status status = source->open ? source->open(source->context) : KR_OK;
    kr_monitor_spent(run->monitor, "build", &since);
    return status == KR_OK ? kr_run_judge(run) : status;
}

static kr_status make_frames(const kr_frame_source *source, const kr_outputs *outputs) {
    const kr_run *run = outputs->run;
    if (!source->is_live) {
        kr_monitor_progress(run->monitor, 0, run->timeline->chosen_count);
    }
    bool saw_something = false;
    kr_status status = kr_pipeline_run(source, outputs, &saw_something);
    if (status == KR_OK && !saw_something && source->warn_of_empty_view) {
        source->warn_of_empty_view(source->context);
    }
    kr_status verdict = kr_run_judge(run);
    return status == KR_OK ? verdict : status;
}

static kr_status run_planned(const kr_frame_source *source, kr_outputs *outputs) {
    kr_status status = open_source(outputs->run, source);
    if (status != KR_OK) {
        return status;
    }
    double since = 0;
    kr_monitor_spent(outputs->run->monitor, NULL, &since);
    status = kr_outputs_open(outputs, &source->format);
    kr_monitor_spent(outputs->run->monitor, "build", &since);
    if (status != KR_OK) {
        return status;
    }
    if (outputs->run->options->dry_run) {
        return kr_run_judge(outputs->run);
    }
    status = make_frames(source, outputs);
    if (status != KR_OK) {
        return status;
    }
    kr_monitor_spent(outputs->run->monitor, NULL, &since);
    bool finished = kr_outputs_finish(outputs);
    kr_monitor_spent(outputs->run->monitor, "encode", &since);
    return finished ? KR_OK : KR_ERROR_OUTPUT;
}

kr_status kr_job_run(const kr_run *run, const kr_frame_source *source, kr_text_list paths,
                     const char *sheet_path) {
    kr_outputs outputs;
    kr_status status = kr_outputs_plan(&outputs, run, paths, sheet_path);
    if (status == KR_OK && run->timeline->chosen_count > 0) {
        status = run_planned(source, &outputs);
    }
    kr_outputs_release(&outputs);
    return status;
}
