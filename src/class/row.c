#include "class/row.h"

#include <string.h>

cJSON *kr_row_member(const cJSON *row, const char *key) {
    return cJSON_GetObjectItemCaseSensitive(row, key);
}

const char *kr_row_text(const cJSON *row, const char *key) {
    const char *text = cJSON_GetStringValue(kr_row_member(row, key));
    return text ? text : "";
}

size_t kr_row_count(const cJSON *row, const char *key) {
    const cJSON *number = kr_row_member(row, key);
    return cJSON_IsNumber(number) && number->valueint > 0 ? (size_t)number->valueint : 0;
}

char *kr_row_join(const cJSON *row, const char *key, const char *separator) {
    kr_text text = {0};
    KR_JSON_FOR_EACH(item, kr_row_member(row, key)) {
        if (cJSON_IsString(item)) {
            kr_text_append(&text, "%s%s", text.length > 0 ? separator : "", item->valuestring);
        }
    }
    return kr_text_take(&text);
}

void kr_row_set(cJSON *row, const char *key, cJSON *value) {
    if (kr_row_member(row, key)) {
        cJSON_ReplaceItemInObjectCaseSensitive(row, key, kr_require_memory(value));
    } else {
        kr_json_add(row, key, value);
    }
}

cJSON *kr_row_create(const char *scene) {
    cJSON *row = kr_require_memory(cJSON_CreateObject());
    char *printable = kr_text_printable(scene, strlen(scene));
    kr_json_add_text(row, "entry", "");
    kr_json_add_text(row, "scene", printable);
    free(printable);
    kr_json_add_text(row, "status", "ok");
    kr_json_add(row, "codes", cJSON_CreateArray());
    kr_json_add(row, "cures", cJSON_CreateArray());
    kr_json_add(row, "joints", cJSON_CreateNull());
    kr_json_add(row, "length", cJSON_CreateNull());
    kr_json_add(row, "pictures", cJSON_CreateNull());
    kr_json_add_count(row, "frames", 0);
    kr_json_add_count(row, "held_frames", 0);
    kr_json_add(row, "digests", cJSON_CreateArray());
    kr_json_add(row, "diagnostics", cJSON_CreateArray());
    return row;
}

bool kr_row_add_once(cJSON *row, const char *key, const char *text) {
    cJSON *list = kr_row_member(row, key);
    KR_JSON_FOR_EACH(known, list) {
        if (strcmp(known->valuestring, text) == 0) {
            return false;
        }
    }
    kr_json_add_text(list, NULL, text);
    return true;
}

void kr_row_add_diagnostic(cJSON *row, const cJSON *diagnostic) {
    const char *severity = kr_row_text(diagnostic, "severity");
    bool is_news = false;
    if (strcmp(severity, "note") != 0) {
        is_news = kr_row_add_once(row, "codes", kr_row_text(diagnostic, "code"));
        const char *status = kr_row_text(row, "status");
        if (strcmp(status, "error") != 0 && strcmp(status, severity) != 0) {
            kr_row_set(row, "status", cJSON_CreateString(severity));
            is_news = true;
        }
    }
    cJSON *list = kr_row_member(row, "diagnostics");
    if (is_news || cJSON_GetArraySize(list) < KR_MAX_ROW_DIAGNOSTICS) {
        cJSON *copy = kr_json_add(list, NULL, cJSON_Duplicate(diagnostic, true));
        cJSON_DeleteItemFromObjectCaseSensitive(copy, "event");
    }
}

static void add_reported(const kr_diagnostic *diagnostic, void *row) {
    char *text = kr_diagnostic_to_json(diagnostic);
    cJSON *parsed = kr_require_memory(cJSON_Parse(text));
    kr_row_add_diagnostic(row, parsed);
    cJSON_Delete(parsed);
    free(text);
}

kr_reporter kr_row_reporter(cJSON *row) {
    return (kr_reporter){add_reported, row};
}

// Frees the message.
static void report(cJSON *row, __typeof__(&kr_log_error) log_it, const char *code, char *message) {
    kr_log log;
    kr_log_open(&log, kr_row_reporter(row));
    log_it(&log, code, KR_NOWHERE, "%s", message);
    kr_log_close(&log);
    free(message);
}

void kr_row_error(cJSON *row, const char *code, const char *format, ...) {
    va_list values;
    va_start(values, format);
    report(row, kr_log_error, code, kr_text_format_list(format, values));
    va_end(values);
}

void kr_row_note(cJSON *row, const char *code, const char *format, ...) {
    va_list values;
    va_start(values, format);
    report(row, kr_log_note, code, kr_text_format_list(format, values));
    va_end(values);
}

const cJSON *kr_row_first_error(const cJSON *row) {
    KR_JSON_FOR_EACH(diagnostic, kr_row_member(row, "diagnostics")) {
        if (strcmp(kr_row_text(diagnostic, "severity"), "error") == 0) {
            return diagnostic;
        }
    }
    return NULL;
}

char *kr_row_poster_path(const cJSON *row, const char *out) {
    return kr_text_format("%s/%s/poster.png", out, kr_row_text(row, "pictures"));
}

char *kr_row_video_path(const cJSON *row, const char *out) {
    return kr_text_format("%s/%s/video.mp4", out, kr_row_text(row, "pictures"));
}

char *kr_row_frame_path(const cJSON *row, const char *out, size_t frame) {
    return kr_text_format("%s/%s/frame_%04zu.png", out, kr_row_text(row, "pictures"), frame);
}
