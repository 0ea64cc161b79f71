// keyrender [render]
#include "cli/cli.h"

static kr_status render(kr_project *project, kr_observer observer, job *run) {
    kr_status status = kr_project_render(project, observer);
    if (status == KR_OK && !run->quiet) {
        run->results = kr_project_describe(project, KR_DESCRIBE_OVERRIDES);
    }
    return status;
}

int run_render(const invocation *call) {
    return run_job(call, "frame", render);
}
