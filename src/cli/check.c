// keyrender check
#include "cli/cli.h"

typedef struct {
    bool json;
    bool printed_any;
} check_run;

static void collect(const kr_diagnostic *diagnostic, void *context) {
    check_run *run = context;
    if (!run->json) {
        console_reporter.report(diagnostic, console_reporter.context);
        return;
    }
    printf("%s\n", run->printed_any ? "," : "");
    print_owned(kr_diagnostic_to_json(diagnostic));
    run->printed_any = true;
}

static void finish_json(const kr_project *project, kr_status status) {
    printf("],\n\"ok\":%s,\"summary\":", status == KR_OK ? "true" : "false");
    if (project) {
        print_owned(kr_project_describe(project, KR_DESCRIBE_SUMMARY_JSON));
    }
    printf("%s}\n", project ? "" : "null");
}

int run_check(const invocation *call) {
    check_run run = {.json = call->flags & FLAG_JSON};
    if (run.json) {
        printf("{\"version\":%d,\"diagnostics\":[", JSON_VERSION);
    }
    kr_project *project = NULL;
    kr_status status = kr_project_load(call->options, (kr_reporter){collect, &run}, &project);
    if (status == KR_OK) {
        status = kr_project_review(project);
    }
    if (run.json) {
        finish_json(project, status);
    } else if (project && call->flags & (FLAG_TREE | FLAG_DOT)) {
        bool tree = call->flags & FLAG_TREE;
        print_owned(kr_project_describe(project, tree ? KR_DESCRIBE_TREE : KR_DESCRIBE_DOT));
    } else if (project && !(call->flags & FLAG_QUIET)) {
        print_owned(kr_project_describe(project, KR_DESCRIBE_SUMMARY));
    }
    kr_project_destroy(project);
    return (int)status;
}
