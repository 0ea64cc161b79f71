// keyrender convert
#include "cli/cli.h"

static kr_status convert(job *run) {
    kr_status status = load_project(run);
    return status == KR_OK ? kr_project_convert(run->project, run->observer) : status;
}

int run_convert(const invocation *call) {
    return run_job(call, NULL, convert);
}
