// Reads the text of one option into its field, or says what it should have been.
#include "base/suggest.h"
#include "batch/options.h"

#include <string.h>
#include <strings.h>

static bool refuse(const kr_option *option, const char *value, const char *wanted, kr_log *log) {
    kr_log_error(log, "usage", KR_NOWHERE, "--%s takes %s, not '%s'", option->info.name, wanted,
                 value);
    return false;
}

bool kr_option_read_text(const kr_option *option, const char *value, void *field, kr_log *log) {
    if (!*value) {
        return refuse(option, value, "a name", log);
    }
    char **path = field;
    free(*path);
    *path = kr_text_format("%s", value);
    return true;
}

bool kr_option_add_text(const kr_option *option, const char *value, void *field, kr_log *log) {
    char *path = NULL;
    if (kr_option_read_text(option, value, &path, log)) {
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

bool kr_option_read_integer(const kr_option *option, const char *value, void *field, kr_log *log) {
    double number = 0;
    bool valid = read_in_range(option, value, true, &number, log);
    if (valid) {
        *(int *)field = (int)number;
    }
    return valid;
}

bool kr_option_read_number(const kr_option *option, const char *value, void *field, kr_log *log) {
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

bool kr_option_read_choice(const kr_option *option, const char *value, void *field, kr_log *log) {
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

bool kr_option_read_choices(const kr_option *option, const char *value, void *field, kr_log *log) {
    kr_choices choices = {0};
    unsigned taken = 0;
    do {
        char *name = kr_text_copy(value, strcspn(value, ","));
        int choice = 0;
        bool known = kr_option_read_choice(option, name, &choice, log);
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

bool kr_option_add_override(KR_UNUSED const kr_option *option, const char *value, void *field,
                            kr_log *log) {
    kr_override override;
    bool valid = kr_override_parse(value, log, &override);
    if (valid) {
        KR_PUSH(*(kr_overrides *)field, override);
    }
    return valid;
}

bool kr_option_turn_on(KR_UNUSED const kr_option *option, KR_UNUSED const char *value, void *field,
                       KR_UNUSED kr_log *log) {
    *(bool *)field = true;
    return true;
}

bool kr_option_turn_off(KR_UNUSED const kr_option *option, KR_UNUSED const char *value, void *field,
                        KR_UNUSED kr_log *log) {
    *(bool *)field = false;
    return true;
}

bool kr_option_read_rate(const kr_option *option, const char *value, void *field, kr_log *log) {
    return kr_parse_rate(value, field) ||
           refuse(option, value, "a number or a ratio like 30000/1001, from 0.001 to 1000", log);
}

bool kr_option_read_shard(const kr_option *option, const char *value, void *field, kr_log *log) {
    return kr_parse_shard(value, field) ||
           refuse(option, value, "I/N, with I from 0 to N - 1", log);
}

bool kr_option_read_frames(const kr_option *option, const char *value, void *field, kr_log *log) {
    kr_frame_ranges ranges = {0};
    if (!kr_parse_frames(value, &ranges)) {
        free(ranges.items);
        return refuse(option, value, "frame numbers and rising ranges, like 0-99x2,150", log);
    }
    free(((kr_frame_ranges *)field)->items);
    *(kr_frame_ranges *)field = ranges;
    return true;
}

bool kr_option_read_colour(const kr_option *option, const char *value, void *field, kr_log *log) {
    kr_vec3 colour;
    if (!kr_parse_colour(value, &colour)) {
        return refuse(option, value, "white, black, '#ff8000', or three shares like 1,0.5,0", log);
    }
    *(kr_vec3 *)field = colour;
    return true;
}
