#include "class/child.h"

#include "base/path.h"
#include "class/process.h"

#include <math.h>
#include <string.h>

// The usual limit on time: this for each second of film, and for a check.
#define USUAL_SECONDS 60.0

static kr_text_list list_arguments(const kr_class_entry *entry, const char *command,
                                   kr_class_scene scene, kr_text_list flags) {
    kr_text_list list = {0};
    KR_PUSH(list, kr_text_format("keyrender"));
    KR_PUSH(list, kr_text_format("%s", command));
    KR_PUSH(list, kr_text_format("--json"));
    KR_PUSH(list, kr_text_format("--quiet"));
    KR_PUSH(list, kr_text_format("--threads=%zu", entry->threads));
    if (scene.path) {
        KR_PUSH(list, kr_text_format("--%s=%s", scene.is_shot ? "shot" : "in", scene.path));
    }
    if (scene.keys) {
        KR_PUSH(list, kr_text_format("--key=%s", scene.keys));
    }
    // The figure is the teacher's own, and a .key file names no other file.
    if (scene.path != entry->run->figure) {
        KR_PUSH(list, kr_text_format("--root=."));
    }
    for (size_t i = 0; i < entry->run->flags.count; i++) {
        KR_PUSH(list, kr_text_format("%s", entry->run->flags.items[i]));
    }
    for (size_t i = 0; i < flags.count; i++) {
        KR_PUSH(list, kr_text_format("%s", flags.items[i]));
    }
    KR_PUSH(list, NULL);
    return list;
}

static void explain_failure(kr_class_entry *entry, const kr_process_request *request,
                            const kr_process_result *result, cJSON *report) {
    switch (result->ending) {
    case KR_PROCESS_OUT_OF_TIME:
        kr_row_error(report, "limit", "it was stopped after %g s; --time-limit allows more",
                     request->seconds);
        entry->stops++;
        return;
    case KR_PROCESS_OUT_OF_MEMORY:
        kr_row_error(report, "limit",
                     "it was stopped for using over %zu MB of memory; --memory-limit allows more",
                     request->memory >> 20);
        entry->stops++;
        return;
    case KR_PROCESS_TOO_MUCH_OUTPUT:
        kr_row_error(report, "limit", "it was stopped after %d MB of messages",
                     KR_MAX_PROCESS_OUTPUT >> 20);
        entry->stops++;
        return;
    case KR_PROCESS_NOT_STARTED:
        kr_row_error(report, "process-failed", "cannot start '%s': %s", request->program,
                     strerror(result->number));
        break;
    case KR_PROCESS_EXITED:
        kr_row_error(report, "process-failed", "keyrender ended with status %d", result->number);
        break;
    default:
        kr_row_error(report, "process-failed", "keyrender was ended by signal %d", result->number);
    }
    entry->is_unsure = true;
}

static void read_check(char *output, cJSON *report) {
    cJSON *parsed = cJSON_Parse(output);
    KR_JSON_FOR_EACH(diagnostic, kr_row_member(parsed, "diagnostics")) {
        kr_json_add(kr_row_member(report, "diagnostics"), NULL, cJSON_Duplicate(diagnostic, true));
    }
    if (cJSON_IsObject(kr_row_member(parsed, "summary"))) {
        kr_row_set(report, "summary", cJSON_DetachItemFromObjectCaseSensitive(parsed, "summary"));
    }
    cJSON_Delete(parsed);
}

static void read_events(char *output, cJSON *report) {
    char *rest = NULL;
    for (char *line = strtok_r(output, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        cJSON *event = cJSON_Parse(line);
        if (strcmp(kr_row_text(event, "event"), "diagnostic") == 0) {
            kr_json_add(kr_row_member(report, "diagnostics"), NULL, event);
        } else {
            cJSON_Delete(event);
        }
    }
}

// Takes over the text, and gives another.
static char *replace_all(char *text, const char *sought, const char *replacement) {
    kr_text changed = {0};
    const char *rest = text;
    for (const char *at = strstr(rest, sought); at; at = strstr(rest, sought)) {
        kr_text_append(&changed, "%.*s%s", (int)(at - rest), rest, replacement);
        rest = at + strlen(sought);
    }
    kr_text_append(&changed, "%s", rest);
    free(text);
    return kr_text_take(&changed);
}

// The working copy is gone by the time that anyone reads a message, and its path is no one else's
// business.
static char *hide_working_copy(const kr_class_entry *entry, char *output) {
    char *copy = kr_path_resolve(entry->copy);
    char *quoted = kr_text_to_json(copy);
    char *root = kr_text_format("--root %.*s", (int)strlen(quoted) - 2, quoted + 1);
    output = replace_all(output, root, "the entry");
    free(root);
    free(quoted);
    free(copy);
    return output;
}

static cJSON *run_child(kr_class_entry *entry, kr_text_list arguments, double seconds,
                        void (*read_output)(char *output, cJSON *report)) {
    const kr_options *options = entry->run->options;
    cJSON *report = kr_row_create("");
    if (entry->stops >= KR_MAX_ENTRY_STOPS) {
        kr_row_error(report, "limit",
                     "it was not tried, since %d other scenes of the entry had to be stopped",
                     KR_MAX_ENTRY_STOPS);
        kr_text_list_release(&arguments);
        return report;
    }
    kr_process_request request = {.program = entry->run->request.program,
                                  .arguments = arguments.items,
                                  .folder = entry->copy,
                                  .seconds = isnan(options->time_limit)
                                                 ? USUAL_SECONDS * fmax(1, seconds)
                                                 : options->time_limit,
                                  .memory = (size_t)options->memory_limit << 20,
                                  .threads = entry->threads,
                                  .monitor = entry->run->monitor};
    kr_process_result result = kr_process_run(&request);
    bool has_exited = result.ending == KR_PROCESS_EXITED;
    if (has_exited) {
        result.output = hide_working_copy(entry, result.output);
        read_output(result.output, report);
        entry->is_unsure |=
            result.number == KR_ERROR_OUTPUT || kr_child_count(report, "not-installed");
    }
    if ((!has_exited || result.number != 0) && !kr_row_first_error(report)) {
        explain_failure(entry, &request, &result, report);
    }
    free(result.output);
    kr_text_list_release(&arguments);
    return report;
}

cJSON *kr_child_check(kr_class_entry *entry, kr_class_scene scene, kr_text_list flags) {
    return run_child(entry, list_arguments(entry, "check", scene, flags), 0, read_check);
}

cJSON *kr_child_render(kr_class_entry *entry, kr_class_scene scene, kr_text_list flags,
                       double seconds) {
    return run_child(entry, list_arguments(entry, "render", scene, flags), seconds, read_events);
}

size_t kr_child_count(const cJSON *report, const char *code) {
    size_t count = 0;
    KR_JSON_FOR_EACH(diagnostic, kr_row_member(report, "diagnostics")) {
        count += strcmp(kr_row_text(diagnostic, "code"), code) == 0;
    }
    return count;
}
