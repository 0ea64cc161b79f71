// keyrender curves
#include "cli/cli.h"

static kr_status plot(job *run) {
    kr_status status = load_project(run);
    return status == KR_OK ? kr_project_plot(run->project, run->observer, &run->count) : status;
}

int run_curves(const invocation *call) {
    return run_job(call, "point", plot);
}
