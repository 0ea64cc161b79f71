// keyrender [render]
#include "cli/cli.h"

static kr_status render(job *run) {
    kr_status status = load_project(run);
    if (status == KR_OK) {
        run->can_resume = true;
        status = kr_project_render(run->project, run->observer);
    }
    if (status == KR_OK && !run->quiet) {
        run->results = kr_project_describe(run->project, KR_DESCRIBE_OVERRIDES);
    }
    return status;
}

int run_render(const invocation *call) {
    return run_job(call, "frame", render);
}
