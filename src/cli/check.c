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

static void print_member(const kr_project *project, const char *name, kr_description what) {
    printf(",\"%s\":", name);
    if (project) {
        print_owned(kr_project_describe(project, what));
    } else {
        printf("null");
    }
}

static void finish_json(const kr_project *project, kr_status status, unsigned flags) {
    printf("],\n\"ok\":%s", status == KR_OK ? "true" : "false");
    print_member(project, "summary", KR_DESCRIBE_SUMMARY_JSON);
    if (flags & FLAG_TIMELINE) {
        print_member(project, "timeline", KR_DESCRIBE_TIMELINE_JSON);
    }
    printf("}\n");
}

static kr_description choose_description(unsigned flags) {
    if (flags & FLAG_MODULES) {
        return flags & FLAG_DOT ? KR_DESCRIBE_MODULE_DOT : KR_DESCRIBE_MODULE_TREE;
    }
    if (flags & (FLAG_TREE | FLAG_DOT)) {
        return flags & FLAG_TREE ? KR_DESCRIBE_TREE : KR_DESCRIBE_DOT;
    }
    return flags & FLAG_TIMELINE ? KR_DESCRIBE_TIMELINE : KR_DESCRIBE_SUMMARY;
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
    kr_description what = choose_description(call->flags);
    if (run.json) {
        finish_json(project, status, call->flags);
    } else if (project && (what != KR_DESCRIBE_SUMMARY || !(call->flags & FLAG_QUIET))) {
        print_owned(kr_project_describe(project, what));
    }
    kr_project_destroy(project);
    return (int)status;
}
