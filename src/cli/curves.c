// keyrender curves
#include "cli/cli.h"

static kr_status plot(kr_project *project, kr_observer observer, job *run) {
    return kr_project_plot(project, observer, &run->count);
}

int run_curves(const invocation *call) {
    return run_job(call, "point", plot);
}
