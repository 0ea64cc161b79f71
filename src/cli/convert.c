// keyrender convert
#include "cli/cli.h"

static kr_status convert(kr_project *project, kr_observer observer, job *run) {
    (void)run;
    return kr_project_convert(project, observer);
}

int run_convert(const invocation *call) {
    return run_job(call, NULL, convert);
}
