// keyrender encode
#include "cli/cli.h"

static kr_status encode(job *run) {
    start_work(run);
    return kr_encode(run->options, run->reporter, run->observer);
}

int run_encode(const invocation *call) {
    return run_job(call, "frame", encode);
}
