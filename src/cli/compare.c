// keyrender compare
#include "cli/cli.h"

static kr_status compare(job *run) {
    kr_status status = load_project(run);
    return status == KR_OK ? kr_project_compare(run->project, run->observer, &run->results)
                           : status;
}

int run_compare(const invocation *call) {
    return run_job(call, "frame", compare);
}
