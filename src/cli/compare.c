// keyrender compare
#include "cli/cli.h"

static kr_status compare(kr_project *project, kr_observer observer, job *run) {
    return kr_project_compare(project, observer, &run->results);
}

int run_compare(const invocation *call) {
    return run_job(call, "frame", compare);
}
