#include "options/options.h"

#include "base/limits.h"
#include "base/suggest.h"
#include "export/export.h"

#include <assert.h>
#include <string.h>

static const char *const up_names[] = {"y", "z", NULL};
static const char *const bits_names[] = {"8", "16", NULL};
static const char *const preset_names[] = {"normal", "draft", "good", "final", NULL};
static const char *const simd_names[] = {"auto", "baseline", NULL};
static const char *const gl_context_names[] = {"auto", "osmesa", "egl", NULL};
static const char *const denoiser_names[] = {"auto", "off", "builtin", "oidn", NULL};
static const char *const tone_names[] = {"filmic", "none", NULL};

static const int factors_of_2018[] = {KR_FACTOR_MATRIX, KR_FACTOR_EULER,      KR_FACTOR_CLOSEST,
                                      KR_FACTOR_LOG,    KR_FACTOR_QUATERNION, -1};
static const int factors_of_2020[] = {KR_FACTOR_MATRIX, KR_FACTOR_CLOSEST,    KR_FACTOR_EULER,
                                      KR_FACTOR_LOG,    KR_FACTOR_QUATERNION, -1};
static const int interpolants[] = {KR_SPLINE_NEAREST, KR_SPLINE_LINEAR, KR_SPLINE_CATMULL_ROM,
                                   KR_SPLINE_BSPLINE, -1};

// The short words that the rows are written in.
enum {
    PIXELS = KR_OPTION_PIXELS,
    MOTION = KR_OPTION_MOTION,
    READS = KR_OPTION_READS,
    WRITES = KR_OPTION_WRITES,
    UNCONFINED = KR_OPTION_UNCONFINED,
    NEVER_IN_FILE = KR_OPTION_NEVER_IN_FILE,
    OWN_KEY = KR_OPTION_OWN_KEY,
    SHOT_ONLY = KR_OPTION_SHOT_ONLY,
    FILM_ONLY = KR_OPTION_FILM_ONLY,
    NOT_HANDED_DOWN = KR_OPTION_NOT_HANDED_DOWN,
    FRAME_FORMAT = KR_OPTION_FRAME_FORMAT
};
enum {
    RENDER = KR_COMMAND_RENDER,
    COMPARE = KR_COMMAND_COMPARE,
    CURVES = KR_COMMAND_CURVES,
    CONVERT = KR_COMMAND_CONVERT,
    ENCODE = KR_COMMAND_ENCODE,
    DIFF = KR_COMMAND_DIFF,
    POSE = KR_COMMAND_POSE,
    CLASS = KR_COMMAND_CLASS,
    DRAWING = RENDER | COMPARE,
    ALL_LOADING = KR_COMMANDS_THAT_LOAD
};

// NOLINTBEGIN(bugprone-macro-parentheses): these are designators, not expressions.
#define TEXT .kind = &kr_text_value
#define TEXTS .kind = &kr_text_values, .info.repeats = true
#define SWITCH_ON .kind = &kr_switch_on
#define SWITCH_OFF .kind = &kr_switch_off
#define COLOUR .kind = &kr_colour_value
// NOLINTEND(bugprone-macro-parentheses)
#define INTEGER(low, high) .kind = &kr_integer_value, .least = (low), .most = (high)
#define NUMBER(low, high) .kind = &kr_number_value, .least = (low), .most = (high)
#define CHOICE(choices) .kind = &kr_choice_value, .names = (choices)
#define CHOICES(choices) .kind = &kr_choices_value, .names = (choices)

#define OPTION(type, ...) SETTING(__VA_ARGS__)
#define SETTING(field, group_, name_, value_, help_, ...)                                          \
    {.info.name = (name_),                                                                         \
     .info.value = (value_),                                                                       \
     .info.help = (help_),                                                                         \
     .info.group = (group_),                                                                       \
     .offset = offsetof(kr_options, field),                                                        \
     .size = sizeof(__typeof__(((kr_options *)NULL)->field)),                                      \
     __VA_ARGS__},

static const kr_option table[] = {
#include "options/table.h"
};

const kr_option *kr_option_row(size_t index) {
    return index < KR_COUNT(table) ? &table[index] : NULL;
}

const kr_option_info *kr_option_at(size_t index) {
    return index < KR_COUNT(table) ? &table[index].info : NULL;
}

bool kr_option_serves(const kr_option_info *option, const char *command) {
    static const struct {
        const char *name;
        unsigned bits;
    } commands[] = {{"render", RENDER},   {"check", RENDER},  {"pose", POSE},
                    {"compare", COMPARE}, {"curves", CURVES}, {"convert", CONVERT},
                    {"encode", ENCODE},   {"diff", DIFF},     {"class", CLASS}};
    for (size_t i = 0; i < KR_COUNT(commands); i++) {
        if (strcmp(command, commands[i].name) == 0) {
            return kr_option_commands(kr_option_find(option->name)) & commands[i].bits;
        }
    }
    return false;
}

// `class` also takes those of `render` that suit any scene, and are not about the files written.
unsigned kr_option_commands(const kr_option *option) {
    option = kr_option_original(option);
    unsigned commands = option->commands ? option->commands : KR_COMMANDS_THAT_LOAD;
    bool suits_any_scene =
        !(option->flags & (SHOT_ONLY | FILM_ONLY | FRAME_FORMAT | NEVER_IN_FILE));
    return commands & RENDER && suits_any_scene ? commands | CLASS : commands;
}

const kr_option *kr_option_find(const char *name) {
    for (size_t i = 0; i < KR_COUNT(table); i++) {
        if (strcmp(name, table[i].info.name) == 0) {
            return &table[i];
        }
    }
    return NULL;
}

const kr_option *kr_option_original(const kr_option *option) {
    return option->info.same_as ? kr_option_find(option->info.same_as) : option;
}

char *kr_option_suggest(const char *name, const char *prefix) {
    const char *names[KR_COUNT(table) + 1] = {0};
    for (size_t i = 0; i < KR_COUNT(table); i++) {
        names[i] = table[i].info.name;
    }
    return kr_suggest(name, names, prefix);
}

static void *field_of(const kr_options *options, const kr_option *option) {
    return (char *)options + option->offset;
}

kr_options *kr_options_create(void) {
    kr_options *options = KR_NEW(kr_options, 1);
    for (const kr_option *row = table; row < table + KR_COUNT(table); row++) {
        if (row->initial) {
            row->kind->read(row, row->initial, field_of(options, row), NULL);
        } else if (row->kind->clear && !row->info.same_as) {
            row->kind->clear(field_of(options, row));
        }
    }
    return options;
}

void kr_options_destroy(kr_options *options) {
    if (!options) {
        return;
    }
    for (const kr_option *row = table; row < table + KR_COUNT(table); row++) {
        if (row->kind->release && !row->info.same_as) {
            row->kind->release(field_of(options, row));
        }
    }
    for (size_t i = 0; i < options->given.count; i++) {
        free(options->given.items[i].value);
    }
    free(options->given.items);
    free(options);
}

kr_text_list kr_options_paths(const kr_options *options, const kr_option *option) {
    if (option->kind == &kr_text_values) {
        return *(kr_text_list *)field_of(options, option);
    }
    assert(option->kind == &kr_text_value);
    char **path = field_of(options, option);
    return (kr_text_list){path, *path != NULL, 1};
}

const kr_given_option *kr_options_find_given(const kr_options *options, const char *name) {
    for (size_t i = options->given.count; i-- > 0;) {
        if (strcmp(kr_option_original(options->given.items[i].option)->info.name, name) == 0) {
            return &options->given.items[i];
        }
    }
    return NULL;
}

static bool give(kr_options *options, const kr_option *option, const char *value, kr_log *log) {
    if (!option->kind->read(option, value, field_of(options, option), log)) {
        return false;
    }
    KR_PUSH(options->given,
            (kr_given_option){option, value ? kr_text_format("%s", value) : NULL, false});
    return true;
}

// What was valid once is valid again, so nothing is logged.
void kr_options_replay(kr_options *options, const kr_options *given, unsigned left_out) {
    for (size_t i = 0; i < given->given.count; i++) {
        const kr_given_option *own = &given->given.items[i];
        if (!(kr_option_original(own->option)->flags & left_out)) {
            give(options, own->option, own->value, NULL);
            KR_LAST(options->given).is_from_file = own->is_from_file;
        }
    }
}

bool kr_options_give(kr_options *options, const char *name, const char *value, kr_log *log) {
    const kr_option *option = kr_option_find(name);
    if (!option) {
        char *hint = kr_option_suggest(name, "--");
        kr_log_error(log, "usage", KR_NOWHERE, "unknown option '--%s'%s", name, hint);
        free(hint);
        return false;
    }
    if (!value != !option->info.value) {
        kr_log_error(log, "usage", KR_NOWHERE, "--%s %s value", name,
                     value ? "takes no" : "needs a");
        return false;
    }
    return give(options, option, value, log);
}

kr_status kr_options_set(kr_options *options, const char *name, const char *value,
                         kr_reporter reporter) {
    kr_log log;
    kr_log_open(&log, reporter);
    bool set = kr_options_give(options, name, value, &log);
    kr_log_close(&log);
    return set ? KR_OK : KR_ERROR_USAGE;
}
