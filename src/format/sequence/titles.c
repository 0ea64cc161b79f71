// Cards, credits and captions.
#include "base/limits.h"
#include "format/sequence/parts.h"
#include "format/values.h"

#include <string.h>

void kr_sequence_read_colour(const kr_json *json, const cJSON *value, kr_vec3 *colour) {
    if (cJSON_IsString(value)) {
        kr_json_expect(json, value, kr_parse_colour(value->valuestring, colour),
                       "a colour: \"white\", \"black\", \"#ff8000\" or [1, 0.5, 0]");
    } else {
        kr_json_read_vector(json, value, 0, 1, colour);
    }
}

void kr_sequence_read_fades(const kr_json *json, const cJSON *value, double *in, double *out) {
    bool is_pair = cJSON_IsArray(value) && cJSON_GetArraySize(value) == 2;
    if (!value || !kr_json_expect(json, value, is_pair || cJSON_IsNumber(value),
                                  "seconds to fade: [in, out], or one number for both")) {
        return;
    }
    if (kr_json_read_number(json, is_pair ? value->child : value, 0, KR_MAX_SECONDS, in)) {
        kr_json_read_number(json, is_pair ? value->child->next : value, 0, KR_MAX_SECONDS, out);
    }
}

void kr_sequence_read_name(const kr_json *json, const cJSON *value, char **name) {
    if (value && kr_json_expect(json, value, cJSON_IsString(value) && *value->valuestring,
                                "a name in quotes")) {
        *name = kr_text_format("%s", value->valuestring);
    }
}

// A line is a text, or in credits a pair of a role and a name.
static void append_line(const kr_json *json, const cJSON *line, kr_text *text) {
    bool is_pair = cJSON_IsArray(line) && cJSON_GetArraySize(line) == 2 &&
                   cJSON_IsString(line->child) && cJSON_IsString(line->child->next);
    if (is_pair) {
        kr_text_append(text, "%s\t%s", line->child->valuestring, line->child->next->valuestring);
    } else if (kr_json_expect(json, line, cJSON_IsString(line),
                              "text in quotes, or a list of lines")) {
        kr_text_append(text, "%s", line->valuestring);
    }
}

// The caller frees it.
static char *read_text(const kr_json *json, const cJSON *value) {
    kr_text text = {0};
    if (!cJSON_IsArray(value)) {
        append_line(json, value, &text);
    } else {
        KR_JSON_FOR_EACH(line, value) {
            append_line(json, line, &text);
            kr_text_append(&text, "%s", line->next ? "\n" : "");
        }
    }
    return kr_text_take(&text);
}

void kr_sequence_read_title(const kr_json *json, const cJSON *object, const cJSON *text,
                            kr_title_kind kind, kr_entry *entry) {
    kr_caption title = {.kind = kind,
                        .text = read_text(json, text),
                        .place = kr_json_place(json, text),
                        .size = NAN,
                        .colour = kr_vec3_splat(NAN),
                        .anchor = -1,
                        .to = NAN};
    kr_sequence_read_name(json, kr_json_member(object, "font"), &title.font);
    kr_json_read_number(json, kr_json_member(object, "size"), 0.005, 1, &title.size);
    kr_sequence_read_colour(json, kr_json_member(object, "colour"), &title.colour);
    kr_json_read_choice(json, kr_json_member(object, "place"), kr_anchor_names, &title.anchor);
    KR_PUSH(entry->captions, title);
}

static void read_caption(const kr_json *json, const cJSON *value, kr_entry *entry) {
    static const char *const keys[] = {"text", "style", "from", "to", "fade", KR_STYLE_KEYS, NULL};
    static const char *const styles[] = {"card", "caption", "credits", NULL}; // by kr_title_kind
    if (!cJSON_IsObject(value)) {
        kr_sequence_read_title(json, NULL, value, KR_TITLE_CAPTION, entry);
        return;
    }
    const cJSON *text = kr_json_member(value, "text");
    if (!kr_json_check_object(json, value, keys)) {
        return;
    }
    if (!text) {
        kr_json_expect(json, value, false, "a caption with a \"text\"");
        return;
    }
    int style = KR_TITLE_CAPTION;
    kr_json_read_choice(json, kr_json_member(value, "style"), styles, &style);
    kr_sequence_read_title(json, value, text, (kr_title_kind)style, entry);
    kr_caption *caption = &KR_LAST(entry->captions);
    const cJSON *to = kr_json_member(value, "to");
    kr_json_read_number(json, kr_json_member(value, "from"), 0, KR_MAX_SECONDS, &caption->from);
    if (to && kr_json_read_number(json, to, 0, KR_MAX_SECONDS, &caption->to)) {
        kr_json_expect(json, to, caption->to > caption->from,
                       "a time after the caption's \"from\"");
    }
    kr_sequence_read_fades(json, kr_json_member(value, "fade"), &caption->fade_in,
                           &caption->fade_out);
}

void kr_sequence_read_captions(const kr_json *json, const cJSON *value, kr_entry *entry) {
    bool has_objects = false;
    KR_JSON_FOR_EACH(item, cJSON_IsArray(value) ? value : NULL) {
        has_objects |= cJSON_IsObject(item);
    }
    if (!has_objects) { // a list of texts alone is the lines of one caption
        if (value) {
            read_caption(json, value, entry);
        }
        return;
    }
    KR_JSON_FOR_EACH(item, value) {
        read_caption(json, item, entry);
    }
}
