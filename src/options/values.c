// Reads the text of one option into its field, or says what it should have been.
#include "format/values.h"
#include "base/suggest.h"
#include "options/option.h"
#include "report/codes.h"

#include <string.h>
#include <strings.h>

static bool refuse(const kr_option *option, const char *value, const char *wanted, kr_log *log) {
    kr_log_error(log, "usage", KR_NOWHERE, "--%s takes %s, not '%s'", option->info.name, wanted,
                 value);
    return false;
}

static bool read_text(const kr_option *option, const char *value, void *field, kr_log *log) {
    if (!*value) {
        return refuse(option, value, "a name", log);
    }
    char **path = field;
    free(*path);
    *path = kr_text_format("%s", value);
    return true;
}

static bool add_text(const kr_option *option, const char *value, void *field, kr_log *log) {
    char *path = NULL;
    if (read_text(option, value, &path, log)) {
        KR_PUSH(*(kr_text_list *)field, path);
    }
    return path != NULL;
}

static bool read_in_range(const kr_option *option, const char *value, bool whole, double *number,
                          kr_log *log) {
    if (kr_parse_number(value, number) && *number >= option->least && *number <= option->most &&
        (!whole || *number == floor(*number))) {
        return true;
    }
    char *wanted =
        kr_text_format("a %snumber from %.10g to %.10g%s", whole ? "whole " : "", option->least,
                       option->most, strchr(value, ',') ? ", with no comma" : "");
    refuse(option, value, wanted, log);
    free(wanted);
    return false;
}

static bool read_integer(const kr_option *option, const char *value, void *field, kr_log *log) {
    double number = 0;
    bool valid = read_in_range(option, value, true, &number, log);
    if (valid) {
        *(int *)field = (int)number;
    }
    return valid;
}

static bool read_number(const kr_option *option, const char *value, void *field, kr_log *log) {
    double number = 0;
    bool valid = read_in_range(option, value, false, &number, log);
    if (valid) {
        *(double *)field = number;
    }
    return valid;
}

static int find_choice(const kr_option *option, const char *value) {
    for (int i = 0; option->names[i]; i++) {
        if (strcasecmp(value, option->names[i]) == 0) {
            return i;
        }
    }
    for (int i = 0; option->numbering && option->numbering[i] >= 0; i++) {
        if (value[0] == '1' + i && !value[1]) {
            return option->numbering[i];
        }
    }
    return -1;
}

static bool read_choice(const kr_option *option, const char *value, void *field, kr_log *log) {
    int choice = find_choice(option, value);
    if (choice >= 0) {
        memcpy(field, &choice, sizeof choice); // the field is an enum
        return true;
    }
    char *choices = kr_text_list_choices(option->names);
    char *hint = kr_suggest(value, option->names, "");
    kr_log_error(log, "usage", KR_NOWHERE, "--%s takes %s, not '%s'%s", option->info.name,
                 option->info.same_as ? option->info.help : choices, value, hint);
    free(choices);
    free(hint);
    return false;
}

static bool read_choices(const kr_option *option, const char *value, void *field, kr_log *log) {
    kr_choices choices = {0};
    unsigned taken = 0;
    do {
        char *name = kr_text_copy(value, strcspn(value, ","));
        int choice = 0;
        bool known = read_choice(option, name, &choice, log);
        value += strlen(name);
        free(name);
        if (!known) {
            return false;
        }
        if (!(taken & 1U << choice)) {
            choices.items[choices.count++] = choice;
        }
        taken |= 1U << choice;
    } while (*value++);
    *(kr_choices *)field = choices;
    return true;
}

static bool add_override(KR_UNUSED const kr_option *option, const char *value, void *field,
                         kr_log *log) {
    kr_override override;
    bool valid = kr_override_parse(value, log, &override);
    if (valid) {
        KR_PUSH(*(kr_overrides *)field, override);
    }
    return valid;
}

static bool turn_on(KR_UNUSED const kr_option *option, KR_UNUSED const char *value, void *field,
                    KR_UNUSED kr_log *log) {
    *(bool *)field = true;
    return true;
}

static bool turn_off(KR_UNUSED const kr_option *option, KR_UNUSED const char *value, void *field,
                     KR_UNUSED kr_log *log) {
    *(bool *)field = false;
    return true;
}

static bool read_rate(const kr_option *option, const char *value, void *field, kr_log *log) {
    return kr_parse_rate(value, field) ||
           refuse(option, value, "a number or a ratio like 30000/1001, from 0.001 to 1000", log);
}

static bool read_shard(const kr_option *option, const char *value, void *field, kr_log *log) {
    return kr_parse_shard(value, field) ||
           refuse(option, value, "I/N, with I from 0 to N - 1", log);
}

static bool read_frames(const kr_option *option, const char *value, void *field, kr_log *log) {
    kr_frame_ranges ranges = {0};
    if (strcmp(value, "all") != 0 && !kr_parse_frames(value, &ranges)) {
        free(ranges.items);
        return refuse(option, value, "frame numbers and rising ranges, like 0-99x2,150; or all",
                      log);
    }
    free(((kr_frame_ranges *)field)->items);
    *(kr_frame_ranges *)field = ranges;
    return true;
}

static bool read_colour(const kr_option *option, const char *value, void *field, kr_log *log) {
    kr_vec3 colour;
    if (!kr_parse_colour(value, &colour)) {
        return refuse(option, value, "white, black, '#ff8000', or three shares like 1,0.5,0", log);
    }
    *(kr_vec3 *)field = colour;
    return true;
}

static bool is_warning_code(const char *code) {
    for (size_t i = 0; kr_warning_codes[i]; i++) {
        if (strcmp(code, kr_warning_codes[i]) == 0) {
            return true;
        }
    }
    return false;
}

static bool add_codes(const kr_option *option, const char *value, void *field, kr_log *log) {
    do {
        char *code = kr_text_copy(value, strcspn(value, ","));
        value += strlen(code);
        KR_PUSH(*(kr_text_list *)field, code);
        if (!is_warning_code(code)) {
            char *hint = kr_suggest(code, kr_warning_codes, "");
            kr_log_error(log, "usage", KR_NOWHERE, "--%s: no warning has the code '%s'%s",
                         option->info.name, code, hint);
            free(hint);
            return false;
        }
    } while (*value++);
    return true;
}

static void clear_number(void *field) {
    *(double *)field = NAN;
}

static void clear_colour(void *field) {
    *(kr_vec3 *)field = kr_vec3_splat(NAN);
}

static void clear_to_on(void *field) {
    *(bool *)field = true;
}

static void release_text(void *field) {
    free(*(char **)field);
}

static void release_texts(void *field) {
    kr_text_list_release(field);
}

static void release_frames(void *field) {
    free(((kr_frame_ranges *)field)->items);
}

static void release_overrides(void *field) {
    kr_overrides *overrides = field;
    for (size_t i = 0; i < overrides->count; i++) {
        free(overrides->items[i].name);
    }
    free(overrides->items);
}

const kr_value_kind kr_text_value = {read_text, .release = release_text};
const kr_value_kind kr_text_values = {add_text, .release = release_texts};
const kr_value_kind kr_code_values = {add_codes, .release = release_texts};
const kr_value_kind kr_integer_value = {.read = read_integer};
const kr_value_kind kr_number_value = {read_number, .clear = clear_number};
const kr_value_kind kr_choice_value = {.read = read_choice};
const kr_value_kind kr_choices_value = {.read = read_choices};
const kr_value_kind kr_switch_on = {.read = turn_on};
const kr_value_kind kr_switch_off = {turn_off, .clear = clear_to_on};
const kr_value_kind kr_rate_value = {.read = read_rate};
const kr_value_kind kr_frames_value = {read_frames, .release = release_frames};
const kr_value_kind kr_shard_value = {.read = read_shard};
const kr_value_kind kr_colour_value = {read_colour, .clear = clear_colour};
const kr_value_kind kr_override_values = {add_override, .release = release_overrides};
