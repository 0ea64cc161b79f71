// A program written against the headers of keyrender 0.1.0. It calls each of their functions, and
// fills or reads each of their structs.
#include "include/keyrender/keyrender.h"

#include <stdio.h>
#include <stdlib.h>

static void print(char *text) {
    printf("%s\n", text);
    free(text);
}

static void report(const kr_diagnostic *diagnostic, void *context) {
    (void)context;
    printf("severity %d at %s:%zu\n", (int)diagnostic->severity, diagnostic->location.file,
           diagnostic->location.line);
}

static void count_output(const char *path, void *context) {
    (void)path;
    ++*(int *)context;
}

static kr_options *make_options(const char *in, const char *name, const char *out) {
    kr_options *options = kr_options_create();
    kr_options_set(options, in, name, (kr_reporter){0});
    kr_options_set(options, "out", out, (kr_reporter){0});
    return options;
}

static kr_project *load(const char *out) {
    kr_options *options = make_options("shot", "cart.json", out);
    kr_options_set(options, "cues", "cart.cues", (kr_reporter){0});
    kr_project *project = NULL;
    kr_project_load(options, (kr_reporter){0}, &project);
    kr_options_destroy(options);
    return project;
}

static void use_tools(kr_observer observer) {
    kr_options *options = make_options("in", "new", "new.y4m");
    printf("encode %d\n", (int)kr_encode(options, (kr_reporter){0}, observer));
    kr_options_destroy(options);
    options = kr_options_create();
    kr_diff_result diff;
    kr_diff(".", "new", options, (kr_reporter){0}, &diff);
    printf("diff %zu of %zu\n", diff.differing, diff.frames);
    kr_options_set(options, "in", "faulty.ray", (kr_reporter){0});
    kr_project *project = NULL;
    printf("load %d\n", (int)kr_project_load(options, (kr_reporter){report, NULL}, &project));
    kr_options_destroy(options);
}

static void use_commands(kr_observer observer) {
    kr_project *project = load("new/frame_%04d.png");
    kr_joint_pose joints[1];
    kr_project_pose(project, 0.5, joints);
    printf("%zu joint %s at z %g\n", kr_project_joint_count(project), joints[0].name,
           joints[0].world[2][3]);
    print(kr_project_describe(project, KR_DESCRIBE_POSE));
    printf("review %d\n", (int)(kr_project_review(project) | kr_project_judge(project)));
    printf("render %d\n", (int)kr_project_render(project, observer));
    kr_project_destroy(project);

    project = load("cart.key");
    printf("convert %d\n", (int)kr_project_convert(project, observer));
    kr_project_destroy(project);
}

static void study_keys(kr_observer observer) {
    kr_options *options = make_options("in", "cart.ray", "study.png");
    kr_options_set(options, "key", "cart.key", (kr_reporter){0});
    kr_options_set(options, "samples", "1", (kr_reporter){0});
    kr_project *project = NULL;
    kr_project_load(options, (kr_reporter){0}, &project);
    char *table = NULL;
    size_t points = 0;
    printf("compare %d\n", (int)kr_project_compare(project, observer, &table));
    printf("plot %d\n", (int)kr_project_plot(project, observer, &points));
    free(table);
    kr_project_destroy(project);
    kr_options_destroy(options);
}

int main(void) {
    kr_on_out_of_memory(abort);
    int outputs = 0;
    kr_observer observer = {.wrote = count_output, .context = &outputs};
    use_commands(observer);
    study_keys(observer);
    use_tools(observer);
    printf("%d outputs\n", outputs);
    kr_diagnostic own = {.severity = KR_WARNING, .message = "mine"};
    print(kr_diagnostic_to_text(&own));
    print(kr_diagnostic_to_json(&own));
    print(kr_text_to_json(kr_nearest_name("facter", (const char *const[]){"factor", NULL})));
    const kr_option_info *first = kr_option_at(0);
    printf("--%s %s in %s; version %d\n", first->name, first->value, first->group,
           *kr_version() != 0);
    return 0;
}
