// A whole render, from planning its outputs to finishing them.
#include "batch/advice.h"
#include "batch/direction.h"
#include "batch/live.h"
#include "batch/observer.h"
#include "batch/pipeline.h"
#include "batch/simulation.h"

static kr_status draw_and_write(kr_renderer *renderer, kr_outputs *outputs, size_t threads,
                                kr_observer observer) {
    kr_project *project = renderer->project;
    kr_status status = kr_outputs_open(outputs);
    if (status != KR_OK) {
        return status;
    }
    bool is_live = kr_options_are_live(project->options);
    if (observer.progress && !is_live) {
        observer.progress(0, project->timeline.chosen_count, observer.context);
    }
    bool saw_something = is_live;
    if (renderer->layout->panels.items[0].shot == &project->shot) { // others bring their own bakes
        project->shot.bake = &project->bake;
        status = is_live ? KR_OK : kr_project_simulate(project, observer);
    }
    if (status != KR_OK) {
        return status;
    }
    status = is_live ? kr_live_run(renderer, outputs, threads, observer)
                     : kr_pipeline_run(renderer, outputs, threads, observer, &saw_something);
    if (status == KR_OK && !saw_something) {
        kr_advise_of_empty_view(project);
    }
    status = status == KR_OK ? kr_project_judge(project) : status;
    double since = 0;
    kr_observe_stage(observer, NULL, &since);
    status = status != KR_OK || kr_outputs_finish(outputs, observer) ? status : KR_ERROR_OUTPUT;
    kr_observe_stage(observer, "encode", &since);
    return kr_outputs_blame(outputs, status);
}

kr_status kr_project_render_layout(kr_project *project, const kr_layout *layout,
                                   kr_observer observer) {
    if (!project->options->scene_path) {
        kr_log_error(&project->log, "usage", KR_NOWHERE,
                     "no scene is given; name one with --in FILE.ray");
        return KR_ERROR_USAGE;
    }
    size_t threads = kr_options_threads(project->options);
    kr_outputs outputs;
    kr_status status = kr_outputs_plan(&outputs, project);
    if (status == KR_OK && project->timeline.chosen_count > 0) {
        outputs.stamp = kr_stamp_make(project, layout);
        kr_renderer renderer;
        kr_advise_on_lights(project);
        double since = 0;
        kr_observe_stage(observer, NULL, &since);
        status = kr_renderer_open(&renderer, project, layout, threads);
        kr_observe_stage(observer, "build", &since);
        status = status == KR_OK ? kr_project_judge(project) : status;
        if (status == KR_OK) {
            status = draw_and_write(&renderer, &outputs, threads, observer);
        }
        kr_renderer_close(&renderer);
    }
    kr_outputs_release(&outputs);
    return status;
}

kr_status kr_project_render(kr_project *project, kr_observer observer) {
    bool is_live = kr_options_are_live(project->options);
    if (project->options->save_cues_path && !is_live) {
        kr_log_error(&project->log, "usage", KR_NOWHERE,
                     "--save-cues keeps what is typed live, so it needs --cues -");
        return KR_ERROR_USAGE;
    }
    if (is_live && !kr_live_check(project)) {
        return KR_ERROR_USAGE;
    }
    kr_panel whole = {.shot = &project->shot, .seconds = NAN};
    kr_layout layout = {.panels = {&whole, 1, 1}, .draw = project->options->draw};
    return kr_project_render_layout(project, &layout, observer);
}
