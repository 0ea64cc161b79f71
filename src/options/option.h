// What a row of the table of options says, and the kinds of value that options take.
#ifndef KR_OPTIONS_OPTION_H
#define KR_OPTIONS_OPTION_H

#include "base/log.h"
#include "format/override.h"

#include <keyrender/keyrender.h>

typedef enum {
    KR_OPTION_PIXELS = 1 << 0, // it is part of a frame's fingerprint
    KR_OPTION_MOTION = 1 << 1, // it is part of a bake's fingerprint too
    // It names files, which no output may replace. A shot file's are looked for beside it, and
    // inside --root. In a fingerprint their contents count, not their names.
    KR_OPTION_READS = 1 << 2,
    KR_OPTION_WRITES = 1 << 3,        // it names files; a shot file's must be inside --root
    KR_OPTION_UNCONFINED = 1 << 4,    // it can reach any file, so under --root no file may give it
    KR_OPTION_NEVER_IN_FILE = 1 << 5, // only the command line can give it
    KR_OPTION_OWN_KEY = 1 << 6, // a file gives it by a key of its own, not among its "options"
    // A sequence hands its options down to its shots, but for those with one of the next three.
    KR_OPTION_SHOT_ONLY = 1 << 7,       // a sequence refuses it
    KR_OPTION_FILM_ONLY = 1 << 8,       // its shots' own values are ignored too
    KR_OPTION_NOT_HANDED_DOWN = 1 << 9, // the sequence and each shot have their own
    KR_OPTION_FRAME_FORMAT = 1 << 10    // every shot gets the sequence's value, said or not
} kr_option_flag;

// As bits. `check` takes whatever `render` does.
typedef enum {
    KR_COMMAND_RENDER = 1 << 0,
    KR_COMMAND_COMPARE = 1 << 1,
    KR_COMMAND_CURVES = 1 << 2,
    KR_COMMAND_CONVERT = 1 << 3,
    KR_COMMAND_ENCODE = 1 << 4,
    KR_COMMAND_DIFF = 1 << 5,
    KR_COMMAND_POSE = 1 << 6,
    KR_COMMAND_CLASS = 1 << 7,
    KR_COMMANDS_THAT_LOAD = KR_COMMAND_RENDER | KR_COMMAND_POSE | KR_COMMAND_COMPARE |
                            KR_COMMAND_CURVES | KR_COMMAND_CONVERT
} kr_command;

typedef struct kr_option kr_option;

// How a field is filled and freed.
typedef struct {
    // Reports what the value should have been. `value` is NULL for a switch.
    bool (*read)(const kr_option *option, const char *value, void *field, kr_log *log);
    void (*clear)(void *field);   // to what it is until it is given; NULL for zero
    void (*release)(void *field); // NULL if the field owns nothing, and so its bytes are its value
} kr_value_kind;

struct kr_option {
    kr_option_info info;
    const kr_value_kind *kind;
    size_t offset, size;      // of its field in kr_options
    const char *initial;      // as it would be typed; NULL leaves the field cleared
    unsigned flags;           // of kr_option_flag
    unsigned commands;        // that use it; 0 for KR_COMMANDS_THAT_LOAD
    double least, most;       // of a number
    const char *const *names; // of a choice, by enum; ends with NULL
    const int *numbering;     // the courses' numbers for those, from 1; ends with -1
};

typedef KR_ARRAY(kr_override) kr_overrides;

typedef struct {
    int items[8]; // no choice has more
    size_t count;
} kr_choices;

// values.c. A number or a colour is NaN until it is given.
extern const kr_value_kind kr_text_value, kr_text_values, kr_integer_value, kr_number_value,
    kr_choice_value, kr_choices_value, kr_switch_on, kr_switch_off, kr_rate_value, kr_frames_value,
    kr_shard_value, kr_colour_value, kr_override_values, kr_code_values;

#endif
