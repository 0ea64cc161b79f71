// keyrender pose
#include "cli/cli.h"

int run_pose(const invocation *call) {
    kr_project *project = NULL;
    kr_status status = kr_project_load(call->options, console_reporter, &project);
    if (status == KR_OK && kr_project_is_sequence(project)) {
        print_error("pose takes one shot, not a sequence; give one of its entries");
        status = KR_ERROR_USAGE;
    }
    if (status == KR_OK) {
        status = kr_project_judge(project);
    }
    if (status == KR_OK) {
        bool json = call->flags & FLAG_JSON;
        print_owned(kr_project_describe(project, json ? KR_DESCRIBE_POSE_JSON : KR_DESCRIBE_POSE));
        printf("%s", json ? "\n" : "");
    }
    kr_project_destroy(project);
    return (int)status;
}
